"""Matching a system's hits with the occurrences of their keywords."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right

import cython

from nist_compat.formats.kwslist import SystemList
from nist_compat.kws.assignment import best_assignment
from scoring_core.errors import LimitError
from scoring_core.keywords.detections import NO_PARTNER, Spans

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Index, Int32s

# A pair weighs 1 and a little more. So the most pairs win, then the best scores, then the overlap.
SCORE_WEIGHT, OVERLAP_WEIGHT = 1e-6, 1e-8
LEAST_DIVISOR = 1e-5  # Stands in for a range of scores, or a duration, of 0.
MOST_PAIRS = 100_000


def match(occurrences: Spans, system: SystemList, numbers: list[int], margin: float) -> array[int]:
    """Each hit's occurrence, or NO_PARTNER. `numbers` renumbers the system's channels."""
    # By keyword and channel: the occurrences, and the hits that compete for them.
    contests: dict[tuple[int, int], tuple[list[int], list[int]]] = {}
    for row, place in enumerate(zip(occurrences.keywords, occurrences.channels, strict=True)):
        contests.setdefault(place, ([], []))[0].append(row)
    keywords: Int32s = system.keywords
    channels: Int32s = system.channels
    hit: Index
    for hit in range(len(keywords)):
        if contest := contests.get((keywords[hit], numbers[channels[hit]])):
            contest[1].append(hit)
    partners = array("i", [NO_PARTNER]) * len(keywords)
    for rows, hits in contests.values():
        if hits:
            weights = _weights(occurrences, rows, system, hits, margin)
            for hit, row in best_assignment(weights).items():
                partners[hit] = rows[row]
    return partners


def _weights(
    occurrences: Spans, rows: list[int], system: SystemList, hits: list[int], margin: float
) -> list[dict[int, float]]:
    """For each of the rows, the hits that it may match and what each pair weighs."""
    starts, durations, scores = system.starts, system.durations, system.scores
    by_midpoint = sorted([(starts[hit] + durations[hit] / 2, hit) for hit in hits])
    midpoints = [midpoint for midpoint, _ in by_midpoint]
    bounds = [scores[hit] for hit in hits] + system.score_bounds
    least: float = min(bounds)
    score_range: float = max(max(bounds) - least, LEAST_DIVISOR)
    weights = []
    pairs: Index = 0
    for row in rows:
        start: float = occurrences.starts[row]
        end: float = occurrences.ends[row]
        candidates = {}
        first = bisect_left(midpoints, start - margin)
        for _, hit in by_midpoint[first : bisect_right(midpoints, end + margin)]:
            overlap: float = min(end, starts[hit] + durations[hit]) - max(start, starts[hit])
            candidates[hit] = (
                1
                + OVERLAP_WEIGHT * (overlap / max(end - start, LEAST_DIVISOR))
                + SCORE_WEIGHT * ((scores[hit] - least) / score_range)
            )
        weights.append(candidates)
        pairs += len(candidates)
        if pairs > MOST_PAIRS:
            raise LimitError(
                f"{system.source}: in {system.channel_names[system.channels[hits[0]]]}, one keyword"
                f" has over {MOST_PAIRS:,} pairs of a hit and an occurrence that could match;"
                " lower the margin, or drop repeated hits"
            )
    return weights
