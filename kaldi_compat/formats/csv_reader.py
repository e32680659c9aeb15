"""Reading the alignment CSV of compute-atwv or of NIST's F4DE."""

from __future__ import annotations

import csv
import io
from array import array
from collections.abc import Iterator

from kaldi_compat.formats.csv_writer import HEADER
from scoring_core.errors import InputError, shown
from scoring_core.keywords.detections import NO_PARTNER, Detections
from scoring_core.runtime.text import HEAD_BYTES, clean_text, without_marks

COLUMNS = tuple(HEADER.decode().strip().split(","))
OUTCOMES = {b"CORR", b"MISS", b"FA", b"CORR!DET"}
DELIMITERS = (b",", b";", b"\t")  # Spreadsheets save any of these.


def is_alignment_csv(data: bytes) -> bool:
    """Whether the text starts with the header."""
    lines = without_marks(data[:HEAD_BYTES])[:].lstrip().splitlines()
    return bool(lines) and _layout(lines[0]) is not None


def alignment_rows(data: bytes, source: str) -> Iterator[tuple[int, list[bytes]]]:
    """Each row's line number and its fields, in the order of COLUMNS and the file's encoding."""
    lines = enumerate(io.BytesIO(clean_text(data, source)), 1)
    number, header = next(((number, line) for number, line in lines if line.strip()), (1, b""))
    layout = _layout(header)
    if layout is None:
        problem = f"the first line must name the columns {','.join(COLUMNS)}"
        raise InputError(f"{problem}, but is '{shown(header.strip(), 120)}'", source, number)
    delimiter, names = layout
    width, outcome = len(names), names.index("alignment")
    places = [names.index(column) for column in COLUMNS]
    rearranged = tuple(names) != COLUMNS
    quoting = b'"' in data
    for number, line in lines:
        fields = line.rstrip().split(delimiter)
        if len(fields) != width or fields[outcome] not in OUTCOMES or (quoting and b'"' in line):
            if not line.strip(b' \t\r\n",;') or _layout(line) == layout:
                continue  # An empty row, or the header of a second file joined to the first.
            fields = _irregular_fields(line.rstrip(b"\r\n"), delimiter, names)
            if len(fields) != width:
                raise InputError(f"{width} fields expected, {len(fields)} given", source, number)
            if fields[outcome] not in OUTCOMES:
                problem = f"alignment is '{shown(fields[outcome])}', not CORR, MISS, FA or CORR!DET"
                raise InputError(problem, source, number)
        yield number, [fields[place] for place in places] if rearranged else fields


def parse_alignment_csv(data: bytes, source: str) -> tuple[Detections, bool]:
    """The rows as detections, and whether compute-atwv wrote them: it names no language."""
    ids: dict[bytes, int] = {}
    terms = []
    reference_counts, keyword_ids, partners, scores = array("i"), array("i"), array("i"), array("d")
    decisions, language = bytearray(), b""
    for number, fields in alignment_rows(data, source):
        language, _, _, name, term, reference_start, _, start, _, score, decision, outcome = fields
        keyword = ids.get(name)
        if keyword is None:
            if not name:
                raise InputError("termid is empty", source, number)
            keyword = ids[name] = len(ids)
            terms.append(term)
            reference_counts.append(0)
        if reference_start or outcome == b"CORR" or outcome == b"MISS":
            _number(reference_start, "ref_bt", source, number)
            reference_counts[keyword] += 1
        if score or decision or start or not reference_start:
            # The last column is no guide: for segments, F4DE calls a rejected false hit FA too.
            if decision != b"NO" and decision != b"YES":
                problem = f"sys_decision is '{shown(decision)}', not YES or NO"
                raise InputError(problem, source, number)
            scores.append(_number(score, "sys_score", source, number))
            keyword_ids.append(keyword)
            partners.append(0 if reference_start else NO_PARTNER)
            decisions.append(decision == b"YES")
    found = Detections(list(ids), reference_counts, keyword_ids, scores, partners, decisions, terms)
    return found, not language


def _number(field: bytes, column: str, source: str, line: int) -> float:
    try:
        value = float(field)
        if value == value:
            return value
    except ValueError:
        pass
    cure = "; write decimals with a point" if b"," in field else ""
    raise InputError(f"{column} is '{shown(field)}', not a number{cure}", source, line)


def _layout(header: bytes) -> tuple[bytes, list[str]] | None:
    """The delimiter and the names of the columns, if the line is a header."""
    text = header.translate(None, b'" \r\n').lower()
    for delimiter in DELIMITERS:
        names = [name.decode("latin-1") for name in text.split(delimiter)]
        if set(names).issuperset(COLUMNS):
            return delimiter, names
    return None


def _irregular_fields(line: bytes, delimiter: bytes, names: list[str]) -> list[bytes]:
    """Neither program quotes anything, but a spreadsheet that saves the file again does."""
    try:
        cells = next(
            csv.reader([line.decode("latin-1")], delimiter=delimiter.decode(), strict=True)
        )
    except csv.Error:
        cells = []
    if len(cells) == len(names):
        return [cell.encode("latin-1").strip() for cell in cells]
    fields = line.strip(b" ").split(delimiter)
    surplus = len(fields) - len(names)
    if surplus > 0:
        # Those delimiters are in the term, which compute-atwv also writes as the termid.
        term = names.index("term")
        both = fields[term - 1 : term + surplus + 1]
        half = len(both) // 2
        if both and both[:half] == both[half:]:
            fields[term - 1 : term + surplus + 1] = [delimiter.join(both[:half])] * 2
        else:
            fields[term : term + surplus + 1] = [delimiter.join(fields[term : term + surplus + 1])]
    return fields
