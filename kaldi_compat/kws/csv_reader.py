"""Reading the alignment CSV of compute-atwv or of NIST's F4DE."""

from __future__ import annotations

import csv
import io
from array import array
from collections.abc import Iterator
from os import PathLike

from kaldi_compat.kws.csv_writer import HEADER
from kaldi_compat.kws.detections import Detections, keyword_hashes
from kaldi_compat.kws.hash_order import keyword_order
from kaldi_compat.streams import read_file
from scoring_core.errors import InputError, shown
from scoring_core.files import BYTE_ORDER_MARK, plain_text

COLUMNS = tuple(HEADER.decode().strip().split(","))
TERMID, TERM = COLUMNS.index("termid"), COLUMNS.index("term")
AFTER_TERM = len(COLUMNS) - TERM - 1
OUTCOMES = {b"CORR", b"MISS", b"FA", b"CORR!DET"}
DELIMITERS = (b",", b";", b"\t")  # Spreadsheets save any of these.


def is_alignment_csv(data: bytes) -> bool:
    """Whether the text starts with the header."""
    lines = data[:1000].removeprefix(BYTE_ORDER_MARK).lstrip().splitlines()
    return bool(lines) and _delimiter(lines[0]) is not None


def alignment_rows(data: bytes, source: str) -> Iterator[tuple[int, list[bytes]]]:
    """Each row's line number and its fields, in the order of COLUMNS and the file's encoding."""
    data = plain_text(data, source)
    lines = enumerate(io.BytesIO(data if b"\n" in data else data.replace(b"\r", b"\n")), 1)
    number, header = next(((number, line) for number, line in lines if line.strip()), (1, b""))
    delimiter = _delimiter(header)
    if delimiter is None:
        raise InputError(f"an alignment CSV starts with {','.join(COLUMNS)}", source, number)
    quoting = b'"' in data
    for number, line in lines:
        fields = line.rstrip().split(delimiter)
        if len(fields) != 12 or fields[11] not in OUTCOMES or (quoting and b'"' in line):
            if not line.strip(b' \t\r\n",;') or _delimiter(line):
                continue  # An empty row, or the header of a second file joined to the first.
            fields = _irregular_fields(line.strip(b"\r\n"), delimiter)
            if len(fields) != len(COLUMNS):
                problem = f"{len(COLUMNS)} fields expected, {len(fields)} given"
                raise InputError(problem, source, number)
            if fields[-1] not in OUTCOMES:
                problem = f"the last field is '{shown(fields[-1])}', not CORR, MISS, FA or CORR!DET"
                raise InputError(problem, source, number)
        yield number, fields


def parse_alignment_csv(data: bytes, source: str) -> Detections:
    """The rows as detections with the file's own decisions. `source` is for messages."""
    ids: dict[bytes, int] = {}
    terms = []
    reference_counts, keyword_ids, partners, scores = array("i"), array("i"), array("i"), array("f")
    decisions = bytearray()
    for number, fields in alignment_rows(data, source):
        _, _, _, name, term, reference_start, _, start, _, score, decision, _ = fields
        keyword = ids.get(name)
        if keyword is None:
            keyword = ids[name] = len(ids)
            terms.append(term)
            reference_counts.append(0)
        if reference_start:
            _number(reference_start, "ref_bt", source, number)
            reference_counts[keyword] += 1
        if score or decision or start or not reference_start:
            # The last column is no guide: for segments, F4DE calls a rejected false hit FA too.
            if decision != b"NO" and decision != b"YES":
                problem = f"sys_decision is '{shown(decision)}', not YES or NO"
                raise InputError(problem, source, number)
            scores.append(_number(score, "sys_score", source, number))
            keyword_ids.append(keyword)
            partners.append(0 if reference_start else -1)
            decisions.append(decision == b"YES")
    keywords = list(ids)
    order = keyword_order(keyword_hashes(keywords), array("i", range(len(keywords))))
    return Detections(
        keywords, reference_counts, order, keyword_ids, scores, partners, decisions, terms
    )


def read_alignment_csv(path: str | PathLike[str]) -> Detections:
    return parse_alignment_csv(read_file(path), str(path))


def _number(field: bytes, column: str, source: str, line: int) -> float:
    try:
        value = float(field)
        if value == value:
            return value
    except ValueError:
        pass
    cure = "; write decimals with a point" if b"," in field else ""
    raise InputError(f"{column} is '{shown(field)}', not a number{cure}", source, line)


def _delimiter(header: bytes) -> bytes | None:
    """What parts the fields, if the line is the header."""
    names = header.removeprefix(BYTE_ORDER_MARK).translate(None, b'" \r\n').lower()
    for delimiter in DELIMITERS:
        if (
            names.rstrip(delimiter).replace(delimiter, b",") == HEADER.strip()
            and delimiter in names
        ):
            return delimiter
    return None


def _irregular_fields(line: bytes, delimiter: bytes) -> list[bytes]:
    """Neither program quotes anything, but a spreadsheet that saves the file again does."""
    line = line.rstrip(delimiter + b" ")
    try:
        cells = next(
            csv.reader([line.decode("latin-1")], delimiter=delimiter.decode(), strict=True)
        )
    except csv.Error:
        cells = []
    if len(cells) == len(COLUMNS):
        return [cell.encode("latin-1").strip() for cell in cells]
    fields = line.split(delimiter)
    if len(fields) <= len(COLUMNS):
        return fields
    # The surplus delimiters are in the term, which compute-atwv also writes as the termid.
    names = fields[TERMID:-AFTER_TERM]
    half = len(names) // 2
    cut = half if names[:half] == names[half:] else 1
    joined = [delimiter.join(names[:cut]), delimiter.join(names[cut:])]
    return fields[:TERMID] + joined + fields[-AFTER_TERM:]
