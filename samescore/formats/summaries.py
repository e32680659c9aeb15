"""The rows of totals and means that people put below a table's utterances."""

import re

Row = tuple[int, list[str]]  # Its first line, and its cells.

MOST_LABEL_WORDS = 3  # For a label that stands where a transcript could.
_FIGURE = re.compile(r"[-+]?[\d.,]*\d(e[-+]?\d+)? ?%?", re.IGNORECASE)
_NOTHING = re.compile(r"-*|nan|n/a|(?-i:ALL)", re.IGNORECASE)
_LABEL = re.compile(
    r"[^\d.]*(?<![a-z])(totals?|sum|summary|average|avg|mean|median|std|overall|[wc]er)(?![a-z])"
    r"[^\d.]*",
    re.IGNORECASE,
)


def summary_start(rows: list[Row], texts: set[int], ids: set[int]) -> int:
    """Where the summary starts: at a label such as Total, or after a blank row. No row from there
    on has speech. `rows` starts with the heading, and the sets have the columns of each kind.
    """
    start = len(rows)
    for at in range(len(rows) - 1, 1, -1):
        cells = {
            column: cell
            for column, cell in enumerate(map(str.strip, rows[at][1]))
            if not _NOTHING.fullmatch(cell)
        }
        if not cells:
            continue
        words = {column for column, cell in cells.items() if not _FIGURE.fullmatch(cell)}
        first = min(cells)
        if len(words) == len(cells) or words & texts - {first}:
            break
        is_pair = texts <= cells.keys()  # Of numbers, which may have been spoken.
        if first in words and _is_label(cells[first], first in texts, is_pair):
            start = at
        elif is_pair or first in texts:
            break
        elif _follows_blank(rows, at) or (ids and cells.keys().isdisjoint(words | ids | texts)):
            start = at  # pandas keeps the label in its index, which is often not saved.
    return start


def _is_label(cell: str, could_be_said: bool, is_pair: bool) -> bool:
    if could_be_said and (is_pair or len(cell.split()) > MOST_LABEL_WORDS):
        return False
    return bool(_LABEL.fullmatch(cell)) and not (cell.islower() and (could_be_said or is_pair))


def _follows_blank(rows: list[Row], at: int) -> bool:
    """Or an empty line, unless one follows every row."""

    def skips_a_line(at: int) -> bool:
        return rows[at][0] > rows[at - 1][0] + 1 + "".join(rows[at - 1][1]).count("\n")

    return not any(rows[at - 1][1]) or (skips_a_line(at) and not skips_a_line(1))
