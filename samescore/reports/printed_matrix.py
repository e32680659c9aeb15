"""The confusion matrix of `HResults -p`, whose columns are measured in bytes."""

import re
from collections import Counter
from itertools import zip_longest

from samescore.reports.rows import Role, Row

HEADING = r"-+ Confusion Matrix -+(?:\n {5}.*){0,1000}"
_RATES = re.compile(rb" \[ *(\d{1,3}\.\d)/ *(\d{1,3}\.\d)\]$")
_COUNT = re.compile(rb"-?\d{1,18}")  # HTK's counts wrap round past 32767.
_BLANK = ord(" ")
_MARGIN = 5
_CELL_WIDTH = 4


class PrintedMatrix:
    def __init__(self, heading: str) -> None:
        """The heading spells each label downwards."""
        lines = _encoded(heading.removesuffix(" Del [ %c / %e]")).split(b"\n")[1:]
        letters = [line[_MARGIN + 2 :: _CELL_WIDTH] for line in lines]
        labels = [_decoded(bytes(column)) for column in zip_longest(*letters, fillvalue=_BLANK)]
        seen: Counter[str] = Counter()
        self.columns = []
        for label in filter(None, labels):
            seen[label] += 1  # Labels are cut short, so two may look alike.
            self.columns.append(label if seen[label] == 1 else f"{label}#{seen[label]}")
        self._cells = [f"as {column}" for column in self.columns]
        self._roles: dict[str, Role] = dict.fromkeys([*self._cells, "Del"], "number")
        self._roles |= {"%c": "rate", "%e": "rate"}

    def parse(self, line: str) -> Row | None:
        """A row, without the cells that hold 0."""
        data = _encoded(line)
        rates = _RATES.search(data, max(len(data) - 20, 0))
        cells = data[_MARGIN : rates.start() if rates else None]
        insertions = data.startswith(b"Ins ")  # A label would be flush right.
        names = self._cells if insertions else [*self._cells, "Del"]
        counts = cells.split()
        if len(counts) != len(names):  # Counts of four digits touch their neighbours.
            counts = [cells[at : at + _CELL_WIDTH] for at in range(0, len(cells), _CELL_WIDTH)]
            counts = [count.strip() for count in counts]
        if len(counts) != len(names) or not all(map(_COUNT.fullmatch, counts)):
            return None
        fields = {name: n.decode() for name, n in zip(names, counts, strict=True) if n != b"0"}
        fields["%c"], fields["%e"] = map(bytes.decode, rates.groups()) if rates else ("", "")
        name = "Ins" if insertions else _decoded(data[: _MARGIN - 1])
        kind = "insertions" if insertions else "confusion"
        return Row(kind, name, f"confusion {name}", fields, self._roles)


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _decoded(label: bytes) -> str:
    return label.strip(b" ").decode(errors="surrogateescape")
