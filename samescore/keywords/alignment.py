"""Writing the alignment CSV, in F4DE's columns."""

import csv
import io
import os
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from kaldi_compat.formats.csv_writer import HEADER
from samescore.keywords.alignment_rows import RowWriter, by_keyword
from samescore.keywords.values import decoded, least_score, score_as_given
from samescore.spreadsheets import as_text
from scoring_core.keywords.detections import Spans
from scoring_core.keywords.twv import TermWeightedValues
from scoring_core.runtime.output import WholeFile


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
    detections, least = twv.detections, least_score(twv, threshold)
    scores, accepted = detections.scores, detections.decisions or bytearray()
    if least is not None:
        accepted = bytearray(score >= least for score in scores)
    if twv.single_precision:
        scores = array("d", [score_as_given(twv, score) for score in scores])
    writer = RowWriter(places.references, places.hits, scores, accepted, detections.partners)
    keywords, taken = detections.keywords, set(detections.partners)
    hits, references = (by_keyword(it, len(keywords)) for it in (places.hits, places.references))
    place = cache(lambda channel: _cells(places.language, *places.name(channel)))
    with WholeFile(path) as file:
        file.write(HEADER)
        for keyword in sorted(range(len(keywords)), key=keywords.__getitem__):
            names = _cells(decoded(keywords[keyword]), decoded(detections.terms[keyword]))
            misses = [row for row in references[keyword] if row not in taken]
            file.write(writer.rows(hits[keyword], misses, names, place))


def _cells(*names: str) -> bytes:
    """Each with its comma. Only names can need quotes."""
    text = io.StringIO()
    csv.writer(text).writerow(map(as_text, names))
    return (text.getvalue().removesuffix("\r\n") + ",").encode(errors="surrogateescape")
