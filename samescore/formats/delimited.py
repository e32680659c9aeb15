"""CSV and TSV, with or without a row of headings."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter

from samescore.formats.inputs import Input, decoded, encoded
from samescore.formats.tables import ID_NAMES, KNOWN_NAMES, Table, plain_name
from scoring_core.errors import InputError, shown
from scoring_core.runtime.files import MOST_BYTES

MOST_TITLE_LINES = 10
_DELIMITER = r'\A\s*(?:"[^"]*"|[^\t,;|"\n])*([\t,;|])'
# Tabs and bars are not looked for inside quotes, where a stray quote would hide whole rows.
_QUOTED_CELL = r'"(?<![^%s\n]")[^"%s]*(?:""[^"%s]*)*"(?![^%s\n])'


def has_tsv_heading(file: Input) -> bool:
    return _first_line_is_heading(file, "\t")


def has_csv_heading(file: Input) -> bool:
    return any(_first_line_is_heading(file, delimiter) for delimiter in ",;|")


def has_heading_or_quotes(file: Input) -> bool:
    """Whether two columns parted by a tab need more care than Kaldi's text does."""
    rows = [decoded(line).split("\t") for line in islice(file.sample.values(), MOST_TITLE_LINES)]
    headed = _heading_index(rows, set()) == 0 and len(rows[0][-1].split()) <= 2
    return headed or (b'\t"' in file.text and _is_quoted(file.text, "\t"))


def parse_tsv(file: Input) -> Table:
    return _parse(file, "\t")


def parse_csv(file: Input) -> Table:
    """The delimiter is the first that a line has: a comma, a semicolon, a bar or a tab."""
    lines = list(map(decoded, islice(file.sample.values(), MOST_TITLE_LINES)))
    if lines and plain_name(lines[0].strip('"')) in KNOWN_NAMES:  # The only column.
        return _parse(file, ",")
    found = next(filter(None, (re.match(_DELIMITER, line) for line in lines)), None)
    return _parse(file, found[1] if found else ",")


def _first_line_is_heading(file: Input, delimiter: str) -> bool:
    """Without an extension to say so, it takes two names that are known, or one that was given."""
    cells = decoded(next(iter(file.sample.values()), b"")).split(delimiter)
    names = {plain_name(cell.strip('"')) for cell in cells}
    return len(cells) > 1 and (len(names & KNOWN_NAMES) > 1 or bool(names & _given_names(file)))


def _given_names(file: Input) -> set[str]:
    names = (*file.reading.columns, file.file.column)
    return {plain_name(name) for name in names if name and not name.isdigit()}


def _parse(file: Input, delimiter: str) -> Table:
    numbered = list(_rows(file.text, delimiter, file.name))
    if not numbered:
        raise InputError("this table is empty", file.name)
    start = _heading_index([row for _, row in numbered[:MOST_TITLE_LINES]], _given_names(file))
    first = numbered[start or 0][1]
    width = len(first)
    has_ids = start is None or not set(ID_NAMES).isdisjoint(map(plain_name, first))
    rows, lines = [], []
    for line, row in numbered[0 if start is None else start + 1 :]:
        if start is not None and row == first and width > 1:  # `cat` has joined two tables.
            continue
        if has_ids and not any(row):  # A spreadsheet's blank row.
            continue
        if len(row) == width - 1 and delimiter == "\t":  # Editors drop a tab at a line's end.
            row.append("")
        if len(row) != width and (len(row) < width or any(map(str.strip, row[width:]))):
            problem = f"this row has {len(row)} cells, and the first has {width}"
            if len(row) > width:
                problem += f"; a cell that holds {delimiter!r} needs quotes round it"
            raise InputError(problem, file.name, line)
        rows.append(row)
        lines.append(line)

    def column(at: int) -> list[str]:
        return list(map(itemgetter(at), rows))

    keyed = (width == 2 or (start is None and width > 2)) and all(
        len(row[0].split()) == 1 for row in rows
    )
    if start is not None:
        roles = list(map(plain_name, first))
        if keyed and width == 2 and roles[0] not in KNOWN_NAMES | _given_names(file):
            roles[0] = "id"
        return Table(file.name, first, column, lines.__getitem__, roles)
    if width == 1 and not (file.file.column or any(file.reading.columns)):
        problem = f"this has no heading and no {delimiter!r}; if it is not a table, say"
        raise InputError(f"{problem} {file.option} text or {file.option} sentences", file.name)
    names = [str(number) for number in range(1, width + 1)]
    roles = ["id", "text" if width == 2 else ""] if keyed else [""]
    table = Table(file.name, names, column, lines.__getitem__, roles)
    examples = (
        f"{name} ({shown(encoded(cell), 20)})" for name, cell in zip(names, first, strict=True)
    )
    table.description = ", ".join(examples)
    return table


def _heading_index(rows: list[list[str]], given: set[str]) -> int | None:
    """Which row has the headings. A title may stand above it, alone in its row."""
    for at, row in enumerate(rows):
        names = set(map(plain_name, row))
        known = len(names & KNOWN_NAMES)
        if names & given or known > 1 or (known and not _has_digit(row[0])):
            return at
        if sum(map(bool, row)) > 1:
            # Names that are not known still differ from the ids below them.
            below = [row[0] for row in rows[at + 1 :]]
            unlike = below and all(map(_has_digit, below)) and not _has_digit(row[0])
            return at if unlike else None
    return None


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _rows(text: bytes, delimiter: str, source: str) -> Iterator[tuple[int, list[str]]]:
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
