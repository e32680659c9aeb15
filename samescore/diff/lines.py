"""Comparing the lines of two reports, and naming the figures that moved."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from samescore.diff.findings import Comparison, Difference, DiffOptions, merged
from samescore.diff.sequences import paired, unshared
from samescore.reports.rows import Row

MOST_NAMED_LINES = 20_000
# What to show first: the totals stand at the end of a long report.
_RANKS = {
    "words": 0,
    "sentences": 1,
    "system": 1,
    "speaker": 2,
    "file": 4,
    "list": 4,
    "alignment": 5,
}
_USUAL_RANK = 3

Parser = Callable[[str], Row | None]


class _Line(NamedTuple):
    position: int
    text: str
    row: Row | None

    @property
    def key(self) -> tuple[str, str] | None:
        return (self.row.kind, self.row.subject) if self.row else None


def compare_lines(
    old: Iterable[str],
    new: Iterable[str],
    options: DiffOptions,
    parsers: tuple[Parser, Parser] = (lambda line: None, lambda line: None),
    subject: str = "text",
) -> Comparison:
    """Unless the lines are equal and in one order, something is found or tolerated.

    Only lines that the other side lacks are parsed. One with no known form is called `subject`,
    in which `{}` stands for its number.
    """
    only_old, only_new, indices, moved = unshared(old, new)
    too_many = max(len(only_old), len(only_new)) > MOST_NAMED_LINES
    old_lines, new_lines = _parsed(only_old, parsers[0]), _parsed(only_new, parsers[1])

    def name(line: _Line) -> str:
        return subject.format(indices[line.position] + 1)

    found: list[tuple[int, Comparison]] = []
    all_paired = True
    keys = [line.key for line in old_lines], [line.key for line in new_lines]
    for old_index, new_index in paired(*keys):
        if old_index is not None and new_index is not None:
            line, partner = old_lines[old_index], new_lines[new_index]
            if line.position != partner.position:
                in_its_place = new_lines[min(old_index, len(new_lines) - 1)]
                moved = moved or (line.text, in_its_place.text)
            comparison = _compare_pair(line, partner, options, name(line))
        else:
            all_paired = False
            if too_many:
                continue  # Its partner may be among those that were not parsed.
            line = new_lines[new_index or 0] if old_index is None else old_lines[old_index]
            values = (None, line.text.strip()) if old_index is None else (line.text.strip(), None)
            comparison = Comparison(
                (Difference(line.row.subject if line.row else name(line).rstrip(":"), *values),)
            )
        found.append((_RANKS.get(line.row.kind if line.row else "", _USUAL_RANK), comparison))
    if too_many:
        counts = f"{len(only_old)} lines", f"{len(only_new)} lines"
        found.append((2, Comparison((Difference("too many changes to name all:", *counts),))))
    elif moved and all_paired:
        found.append((_USUAL_RANK, Comparison((Difference("order of lines", *_shown(*moved)),))))
    return merged(comparison for _, comparison in sorted(found, key=lambda item: item[0]))


def _parsed(lines: list[tuple[int, str]], parse: Parser) -> list[_Line]:
    if len(lines) > MOST_NAMED_LINES:
        lines = lines[: MOST_NAMED_LINES // 2] + lines[-MOST_NAMED_LINES // 2 :]
    return [_Line(position, text, parse(text)) for position, text in lines]


def _compare_pair(old: _Line, new: _Line, options: DiffOptions, subject: str) -> Comparison:
    differences: list[Difference] = []
    tolerated: list[Difference] = []
    if old.row and new.row:
        for field, before, after in _changes(old.row, new.row):
            small = _is_small(field, old.row, new.row, options.tolerance)
            change = Difference(old.row.label(field), before, after)
            (tolerated if small else differences).append(change)
    if not differences and not tolerated:
        differences.append(Difference(subject, *_shown(old.text, new.text)))
    return Comparison(tuple(differences), tuple(tolerated))


def _shown(old: str, new: str) -> tuple[str, str]:
    """Without their line ends, unless it is there that they differ."""
    bare = old.rstrip("\r\n"), new.rstrip("\r\n")
    return (old, new) if bare[0] == bare[1] else bare


def _changes(old: Row, new: Row) -> Iterator[tuple[str, str | None, str | None]]:
    for field in {**old.fields, **new.fields}:
        # Only a confusion matrix leaves fields out: its zeros.
        absent = "0" if old.kind in ("confusion", "insertions") else ""
        before, after = (row.fields.get(field, absent) for row in (old, new))
        if old.kind == "path":
            before, after = before.strip(" "), after.strip(" ")
        if before != after:
            yield field, before or None, after or None


def _is_small(field: str, old: Row, new: Row, tolerance: float) -> bool:
    """Decimal, so that 80.58 and 80.61 are just 0.03 apart."""
    role = old.roles.get(field)
    if not tolerance or role not in ("rate", "count") or role != new.roles.get(field):
        return False
    before, after = (Decimal(row.fields[field] or "nan") for row in (old, new))
    if not (before.is_finite() and after.is_finite()):
        return False
    change, allowed = abs(after - before), Decimal(str(tolerance))
    if role == "rate":
        return change <= allowed
    # No rate can move unless a count does, so a count is judged by its share of the total.
    if totals := [old.fields[name] for name in old.roles if old.roles[name] == "total"]:
        return 100 * change <= allowed * int(totals[0])
    rates = [name for name, _, _ in _changes(old, new) if old.roles.get(name) == "rate"]
    return bool(rates) and all(_is_small(name, old, new, tolerance) for name in rates)
