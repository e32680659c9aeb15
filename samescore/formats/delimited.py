"""CSV and TSV, with or without a row of headings."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, product
from operator import itemgetter

from samescore.formats.headings import (
    ID_NAMES,
    TEXT_ROLES,
    is_known,
    names_audio,
    plain_name,
    role,
)
from samescore.formats.reading import Input, decoded, encoded
from samescore.formats.summaries import Row, summary_start
from samescore.formats.tables import MOST_COLUMNS_SHOWN, Table
from scoring_core.errors import InputError, shown
from scoring_core.runtime.files import MOST_BYTES

DELIMITERS = ",;|\t"
MOST_TITLE_LINES = 10
_DELIMITER = r'\A\s*(?:"[^"]*"|[^\t,;|"\n])*([\t,;|])'
# Tabs and bars are not looked for inside quotes, where a stray quote would hide whole rows.
_QUOTED_CELL = r'"(?<![^%s\n]")[^"%s]*(?:""[^"%s]*)*"(?![^%s\n])'


class NoTableError(InputError):
    """Lines of text, whatever their extension says."""


def has_tsv_heading(file: Input) -> bool:
    return _first_line_is_heading(file, "\t")


def has_csv_heading(file: Input) -> bool:
    return any(_first_line_is_heading(file, delimiter) for delimiter in ",;|")


def has_heading_or_quotes(file: Input) -> bool:
    """Whether two columns parted by a tab need more care than Kaldi's text does."""
    rows = [decoded(line).split("\t") for line in islice(file.sample.values(), MOST_TITLE_LINES)]
    headed = _heading_index(rows, set()) == 0 or _may_be_heading(rows)
    return headed or (b'\t"' in file.text and _is_quoted(file.text, "\t"))


def parse_tsv(file: Input) -> Table:
    return _parse(file, "\t")


def parse_csv(file: Input) -> Table:
    """The delimiter is the one between known headings, or else the first that a line has."""
    lines = list(map(decoded, islice(file.sample.values(), MOST_TITLE_LINES)))
    if lines and is_known(lines[0].strip('"')):  # The only column.
        return _parse(file, ",")
    for line, delimiter in product(lines, DELIMITERS):
        if _is_heading(line, delimiter, file):
            return _parse(file, delimiter)
    found = next(filter(None, (re.match(_DELIMITER, line) for line in lines)), None)
    return _parse(file, found[1] if found else ",")


def _first_line_is_heading(file: Input, delimiter: str) -> bool:
    return _is_heading(decoded(next(iter(file.sample.values()), b"")), delimiter, file)


def _is_heading(line: str, delimiter: str, file: Input) -> bool:
    """It takes two names that are known, or one that was given, and no id before some words."""
    cells = [cell.strip('"') for cell in line.split(delimiter)]
    if len(cells) < 2 or (
        " " in cells[0].strip() and not is_known(cells[0]) and ":" not in cells[0]
    ):
        return False
    return sum(map(is_known, cells)) > 1 or not _given_names(file).isdisjoint(
        map(plain_name, cells)
    )


def _given_names(file: Input) -> set[str]:
    names = (*file.reading.columns, file.file.column)
    return {plain_name(name) for name in names if isinstance(name, str) and not name.isdigit()}


def _parse(file: Input, delimiter: str) -> Table:
    numbered = list(_rows(file.text, delimiter, file.name))
    top = [row for _, row in numbered[:MOST_TITLE_LINES]]
    start = _heading_index(top, _given_names(file))
    if start is None:
        return _without_heading(numbered, delimiter, file)
    names = top[start]
    roles = list(map(role, names))
    if len(names) == 2 and names[1] in ("0", "1"):  # As pandas numbers columns that have no names.
        roles = ["id", "text"]
    ids = {at for at, name in enumerate(roles) if name in ID_NAMES}
    end = start + summary_start(numbered[start:], _text_columns(names, roles, file), ids)
    # `cat` repeats the heading, and a spreadsheet's blank row is all delimiters.
    has_summary = end < len(numbered)
    skipped = [names, [""] * len(names) * (bool(ids) or has_summary)]
    rows = [item for item in numbered[start + 1 : end] if item[1] not in skipped or not names[1:]]
    table = _table(rows, names, roles, delimiter, file.name)
    table.summary_rows = sum(any(row) for _, row in numbered[end:])
    return table


def _text_columns(names: list[str], roles: list[str], file: Input) -> set[int]:
    sides = (file.reading.columns.ref, file.reading.columns.hyp, file.file.column)
    given = {plain_name(str(name)) for name in sides if name}
    known = {at for at, name in enumerate(roles) if name in TEXT_ROLES}
    return known | {at for at, name in enumerate(names) if plain_name(name) in given}


def _without_heading(numbered: list[Row], delimiter: str, file: Input) -> Table:
    """Its columns are named by number. Two are an id and a text."""
    numbered = [item for item in numbered if any(item[1])]
    rows = [row for _, row in numbered]
    width = max((at for row in rows for at, cell in enumerate(row, 1) if cell.strip()), default=0)
    has_numbers = any(str(name).isdigit() for name in (*file.reading.columns, file.file.column))
    if max(map(len, rows), default=0) < 2 and not has_numbers:
        raise NoTableError(f"this has no heading and no {delimiter!r}", file.name)
    names = [str(number) for number in range(1, max(width, 2) + 1)]
    roles = [""] * len(names)
    if all(len(row[0].split()) == 1 or (_is_spaced_id(row[0]) and not has_numbers) for row in rows):
        roles[0] = "id"
        if len(names) == 2 and (has_numbers or not _may_be_heading(rows[:MOST_TITLE_LINES])):
            roles[1] = "text"
    table = _table(numbered, names, roles, delimiter, file.name)
    first = ", ".join(shown(encoded(cell), 30) for cell in rows[0][:MOST_COLUMNS_SHOWN])
    table.description = (
        f"{first}, if the first row is a heading; if not, numbers from 1 to {names[-1]}"
    )
    return table


def _table(
    numbered: list[Row], names: list[str], roles: list[str], delimiter: str, source: str
) -> Table:
    width = len(names)
    rows = [row for _, row in numbered]
    for line, row in numbered if set(map(len, rows)) != {width} else ():
        if len(row) == width - 1 and delimiter == "\t":  # Editors drop a tab at a line's end.
            row.append("")
        if len(row) != width and (len(row) < width or any(map(str.strip, row[width:]))):
            problem = f"this row has {len(row)} cells, and the table has {width} columns"
            if len(row) > width and delimiter in ",;":
                problem += f"; a cell that holds {delimiter!r} needs quotes round it"
            raise InputError(problem, source, line)

    def column(at: int) -> list[str]:
        return list(map(itemgetter(at), rows))

    return Table(source, names, column, lambda row: numbered[row][0], roles)


def _heading_index(rows: list[list[str]], given: set[str]) -> int | None:
    """Which row has a known or given heading. A title may stand above it, alone in its row."""
    for at, row in enumerate(rows):
        known = sum(map(is_known, row))
        is_named = not given.isdisjoint(map(plain_name, row))
        if (
            is_named
            or known > 1
            or (known and not _has_digit(row[0]))
            or row in (["0", "1"], ["", "0"])
        ):
            return at
        if sum(map(bool, row)) > 1:
            break
    return None


def _may_be_heading(rows: list[list[str]]) -> bool:
    """Whether the first of two columns' rows is less like the others than an utterance would be."""
    first, *others = rows
    if not others or len(first) != 2 or len(first[1].split()) != 1 or _has_digit(first[0]):
        return False
    sentences = sum(" " in row[-1].strip() for row in others)
    return all(_has_digit(row[0]) for row in others) or 2 * sentences > len(others)


def _is_spaced_id(cell: str) -> bool:
    """Such as `team review.wav` or `take 2`."""
    return _has_digit(cell) or names_audio(cell)


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _rows(text: bytes, delimiter: str, source: str) -> Iterator[Row]:
    """Each row that is not a blank line, and the line that it starts on."""
    is_raw = delimiter in "\t|" and not _is_quoted(text, delimiter)
    text = re.sub(rb"\n +(?=\n|\Z)", b"\n", text)  # Lines of spaces are blank too.
    reader = csv.reader(
        io.TextIOWrapper(io.BytesIO(text), "utf-8", "surrogateescape", newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if is_raw else csv.QUOTE_MINIMAL,
        skipinitialspace=not is_raw,
        strict=True,
    )
    usual_limit = csv.field_size_limit(MOST_BYTES)
    line = 1
    try:
        for row in reader:
            if row:
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        problem = f"the quotes of this row do not pair up ({error})"
        raise InputError(problem, source, line) from None
    finally:
        csv.field_size_limit(usual_limit)


def _is_quoted(data: bytes, delimiter: str) -> bool:
    """Whether a program put the quotes round the cells, and not a transcriber round some speech.

    Then every quote is part of a quoted cell, and some cell needed its quotes or all have them.
    """
    if b'"' not in data:
        return False
    text = decoded(data)
    cell = re.compile(_QUOTED_CELL % ((re.escape(delimiter),) * 4))
    bare, quoted = cell.sub("", text), "".join(found[1:-1] for found in cell.findall(text))
    if '"' in bare:
        return False
    needed = '"' in quoted or "\n" in quoted or ("," in quoted and "," not in bare)
    return needed or not any(map(str.isalpha, bare.partition("\n")[2]))
