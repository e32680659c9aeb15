"""Writing the alignment CSV, in F4DE's columns."""

import csv
import io
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from kaldi_compat.formats.csv_reader import COLUMNS
from samescore.keywords.values import decoded, least_score, score_as_given
from samescore.spreadsheets import as_text
from scoring_core.keywords.detections import NO_PARTNER, Spans
from scoring_core.keywords.twv import TermWeightedValues
from scoring_core.runtime.output import WholeFile

# By whether a hit is true, then by whether it is accepted.
OUTCOMES = ((("NO", "CORR!DET"), ("YES", "FA")), (("NO", "MISS"), ("YES", "CORR")))
TIME_DECIMALS = 6  # Enough for any time that was typed, and it hides the error in a sum.

Row = tuple[object, ...]


@dataclass(frozen=True)
class Places:
    """Where the references and hits are. `name` gives a channel's file and its number there."""

    language: str
    references: Spans
    hits: Spans
    name: Callable[[int], tuple[str, str]]


def write_alignment(
    twv: TermWeightedValues, threshold: float | None, places: Places, path: str | os.PathLike[str]
) -> None:
    """A row for each hit and each unmatched reference, by keyword, file, channel and time."""
    with WholeFile(path) as file:
        text = io.TextIOWrapper(file, "utf-8", "surrogateescape", newline="")
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(COLUMNS)
        writer.writerows(_rows(twv, threshold, places))
        text.detach()


def _rows(twv: TermWeightedValues, threshold: float | None, places: Places) -> Iterator[Row]:
    detections, references, hits = twv.detections, places.references, places.hits
    least = least_score(twv, threshold)
    hits_of, references_of = (_by_keyword(spans, twv) for spans in (hits, references))
    taken = set(detections.partners)
    place = cache(lambda channel: tuple(map(as_text, (places.language, *places.name(channel)))))

    def hit_cells(hit: int) -> Row:
        score, partner = detections.scores[hit], detections.partners[hit]
        accepted = (detections.decisions or b"")[hit] if least is None else score >= least
        return (
            *(("", "") if partner == NO_PARTNER else _times(references, partner)),
            *_times(hits, hit),
            score_as_given(twv, score),
            *OUTCOMES[partner != NO_PARTNER][accepted],
        )

    for keyword in sorted(range(len(hits_of)), key=detections.keywords.__getitem__):
        names = [
            as_text(decoded(name[keyword])) for name in (detections.keywords, detections.terms)
        ]
        rows = [(hits.channels[at], hits.starts[at], hit_cells(at)) for at in hits_of[keyword]]
        for at in references_of[keyword]:
            if at not in taken:
                cells = (*_times(references, at), "", "", "", "", "MISS")
                rows.append((references.channels[at], references.starts[at], cells))
        rows.sort(key=lambda row: row[:2])
        yield from ((*place(channel), *names, *cells) for channel, _, cells in rows)


def _by_keyword(spans: Spans, twv: TermWeightedValues) -> list[list[int]]:
    rows: list[list[int]] = [[] for _ in twv.detections.keywords]
    for row, keyword in enumerate(spans.keywords):
        rows[keyword].append(row)
    return rows


def _times(spans: Spans, row: int) -> tuple[float, float]:
    return round(spans.starts[row], TIME_DECIMALS), round(spans.ends[row], TIME_DECIMALS)
