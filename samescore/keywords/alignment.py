"""Writing the alignment CSV, in F4DE's columns."""

import csv
import io
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from operator import itemgetter

from kaldi_compat.formats.csv_writer import HEADER
from samescore.keywords.values import decoded, least_score, score_as_given
from samescore.spreadsheets import as_text
from scoring_core.keywords.detections import NO_PARTNER, Spans
from scoring_core.keywords.twv import TermWeightedValues
from scoring_core.runtime.output import WholeFile

# By whether a hit is true, then by whether it is accepted.
OUTCOMES = (("NO,CORR!DET", "YES,FA"), ("NO,MISS", "YES,CORR"))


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
        file.write(HEADER)
        for rows in _rows_by_keyword(twv, threshold, places):
            file.write(rows.encode(errors="surrogateescape"))


def _rows_by_keyword(
    twv: TermWeightedValues, threshold: float | None, places: Places
) -> Iterator[str]:
    detections, references, hits = twv.detections, places.references, places.hits
    least, decisions = least_score(twv, threshold), detections.decisions or b""
    hits_of, references_of = (_by_keyword(spans, twv) for spans in (hits, references))
    taken = set(detections.partners)
    place = cache(lambda channel: _cells(places.language, *places.name(channel)))
    for keyword in sorted(range(len(hits_of)), key=detections.keywords.__getitem__):
        rows = []  # Each is a channel, a time, and the columns from ref_bt on.
        for hit in hits_of[keyword]:
            score, partner = detections.scores[hit], detections.partners[hit]
            accepted = decisions[hit] if least is None else score >= least
            reference = "," if partner == NO_PARTNER else _times(references, partner)
            outcome = OUTCOMES[partner != NO_PARTNER][accepted]
            text = f"{reference},{_times(hits, hit)},{score_as_given(twv, score)},{outcome}"
            rows.append((hits.channels[hit], hits.starts[hit], text))
        for row in references_of[keyword]:
            if row not in taken:
                text = f"{_times(references, row)},,,,,MISS"
                rows.append((references.channels[row], references.starts[row], text))
        rows.sort(key=itemgetter(0, 1))
        names = _cells(decoded(detections.keywords[keyword]), decoded(detections.terms[keyword]))
        yield "".join([f"{place(channel)},{names},{text}\n" for channel, _, text in rows])


def _by_keyword(spans: Spans, twv: TermWeightedValues) -> list[list[int]]:
    rows: list[list[int]] = [[] for _ in twv.detections.keywords]
    for row, keyword in enumerate(spans.keywords):
        rows[keyword].append(row)
    return rows


def _cells(*names: str) -> str:
    """Only names can need quotes. Sparing the numbers the csv module halves the time."""
    text = io.StringIO()
    csv.writer(text).writerow(map(as_text, names))
    return text.getvalue().removesuffix("\r\n")


def _times(spans: Spans, row: int) -> str:
    """Twelve digits keep any time that was typed, and hide the error in a sum."""
    return f"{spans.starts[row]:.12g},{spans.ends[row]:.12g}"
