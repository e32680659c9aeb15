"""How far chance alone could move a score. docs/statistics.md gives the methods and the reasons.

A score is a ratio of two sums over independent units: errors over words in each utterance or
speaker, or a value over 1 in each keyword. Sum what is not independent into one unit.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from operator import sub
from typing import NamedTuple

SIGNIFICANCE_LEVEL = 0.05
NORMAL_QUANTILE = 1.959964  # 95% of a normal distribution is within this many deviations.
# Student's quantile as a series in 1 / degrees of freedom (Abramowitz and Stegun, 26.7.5).
STUDENT_SERIES = (NORMAL_QUANTILE, 2.372271, 2.822499, 2.555850, 1.589534, 0.732898)
# Flipping whole pools of units is as valid a test, and with this many it is as powerful.
# A prime keeps the pools out of step with any period in the test set.
MOST_POOLS = 4093

Interval = tuple[float, float]


class Ratio(NamedTuple):
    """The score sum(numerators) / sum(denominators). Each sequence has an item for each unit."""

    numerators: Sequence[float]
    denominators: Sequence[float]


def mean_of(values: Sequence[float]) -> Ratio:
    return Ratio(values, [1] * len(values))


def interval(ratio: Ratio) -> Interval | None:
    """The 95% interval, or None unless two units have a denominator."""
    if not (estimate := _jackknife(ratio)):
        return None
    score, margin = estimate
    return score - margin, score + margin


def loss_interval(ratio: Ratio) -> Interval | None:
    """As `interval`, for a score that is never negative and is high in a few units.

    A sample that lacks those units looks both better and steadier than the truth. So the interval
    is taken on a log scale, where it reaches further up than down.
    """
    if not (estimate := _jackknife(ratio)):
        return None
    score, margin = estimate
    if not score:
        return 0.0, 0.0
    shrink = math.exp(-margin / score)
    if score <= shrink:
        return score * shrink, score / shrink
    # Two or three units give a vast margin. It stops at 1, or at the worst loss that was seen.
    losses = (top / (bottom or 1) for top, bottom in zip(*ratio, strict=True))
    ceiling = max(1.0, score, max(losses))
    return score * shrink, score / shrink if score < ceiling * shrink else ceiling


def error_rate_interval(ratio: Ratio) -> Interval | None:
    """As `loss_interval`, for errors over words.

    Units may agree by luck, as when none has an error. So the interval is at least Wilson's, which
    would hold if every word were independent.
    """
    if not (ends := loss_interval(ratio)):
        return None
    errors, words = map(sum, ratio)
    if errors > words:
        return ends
    square = NORMAL_QUANTILE**2
    margin = NORMAL_QUANTILE * math.sqrt(errors * (words - errors) / words + square / 4)
    low, high = ((errors + square / 2 + side * margin) / (words + square) for side in (-1, 1))
    return max(0.0, min(ends[0], low)), max(ends[1], min(1.0, high))


def difference_interval(first: Ratio, second: Ratio) -> Interval | None:
    """The 95% interval of the second score less the first, on the same units."""
    (before, after), sizes = _on_common_denominators([first, second])
    return interval(Ratio(list(map(sub, after, before)), sizes))


def p_values(ratios: Sequence[Ratio], replications: int, seed: int) -> list[float]:
    """For each system, the two-sided p of its gap from the first, which itself gets 1.

    The values allow for every pair of these systems, so the first may be the one that scored best:
    the chance that any p falls below 0.05 between truly equal systems is 5%. This is Westfall and
    Young's step-down test, on t statistics whose units' differences are negated at random.
    """
    from random import Random

    from scoring_core.sign_flips import SignFlips

    columns, sizes = _on_common_denominators(ratios)
    # If no unit has a denominator, the numerators alone are compared.
    sizes = sizes if any(sizes) else [1] * len(sizes)
    flips = SignFlips(list(map(_pooled, columns)), _pooled(sizes))
    # The observed pattern, which flips nothing, is always among those tried.
    tries = 1 << max(flips.units - 1, 0)  # Flipping every unit gives the same gaps as none.
    patterns: Iterable[int] = range(tries)
    if tries > replications + 1:
        tries, coins = replications + 1, Random(int(seed)).getrandbits
        patterns = (coins(flips.units) if tried else 0 for tried in range(tries))
    counts = flips.count_as_great(patterns)
    values, most = [1.0] * len(ratios), 0
    for (first, second), count in zip(reversed(flips.pairs), reversed(counts), strict=True):
        most = max(most, count)  # A smaller gap is never the more significant.
        if first == 0:
            values[second] = most / tries
    return values


def _jackknife(ratio: Ratio) -> tuple[float, float] | None:
    """The score and its 95% margin, from how far it moves when each unit is left out."""
    units = Counter(zip(*ratio, strict=True))  # A large test set has few distinct ones.
    del units[0, 0]
    if sum(times for (_, bottom), times in units.items() if bottom) < 2:
        return None
    size = sum(ratio.denominators)
    score = sum(ratio.numerators) / size
    moves = weights = weight_squares = 0.0
    for (top, bottom), times in units.items():
        moves += times * ((top - score * bottom) / (size - bottom)) ** 2
        # A unit's variance grows as its size if its errors are independent, and as the square if
        # it has a rate of its own. Satterthwaite's degrees of freedom are taken half way between.
        weights += times * bottom**1.5
        weight_squares += times * bottom**3
    freedom = max(1, weights**2 / weight_squares - 1)
    quantile = sum(term / freedom**power for power, term in enumerate(STUDENT_SERIES))
    return score, quantile * math.sqrt(moves * (1 - 1 / units.total()))


def _on_common_denominators(
    ratios: Sequence[Ratio],
) -> tuple[list[Sequence[float]], Sequence[float]]:
    """Numerators that give each system its own score over the systems' mean denominators.

    Denominators differ where each system chose its own path through a reference's alternatives.
    """
    sizes = ratios[0].denominators
    if all(ratio.denominators == sizes for ratio in ratios):
        return [ratio.numerators for ratio in ratios], sizes
    by_unit = zip(*(ratio.denominators for ratio in ratios), strict=True)
    sizes = [sum(unit) / len(ratios) for unit in by_unit]
    columns: list[Sequence[float]] = []
    for tops, bottoms in ratios:
        score = sum(tops) / (sum(bottoms) or 1)
        units = zip(tops, bottoms, sizes, strict=True)
        columns.append([top + score * (size - bottom) for top, bottom, size in units])
    return columns, sizes


def _pooled(column: Sequence[float]) -> Sequence[float]:
    if len(column) <= MOST_POOLS:
        return column
    return [sum(column[pool::MOST_POOLS]) for pool in range(MOST_POOLS)]
