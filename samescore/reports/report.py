"""What the reports of all the tools have in common."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar

from samescore.reports.rows import Layout, Row

_LINE = re.compile(r"[^\n]+")


@dataclass(frozen=True)
class Report:
    """One run's output, without its date. A figure that it does not print is None.

    Text is decoded as UTF-8, and other bytes as by `errors="surrogateescape"`.
    """

    source: str
    line: int
    text: str = field(repr=False)

    tool: ClassVar[str]
    # Whether unknown lines beside it may be its own, and so must be compared outside a log.
    fills_its_file: ClassVar[bool] = False
    _layouts: ClassVar[tuple[Layout, ...]] = ()
    # The text that is searched has a newline before every line, and so a span starts with one:
    # a pattern that begins with a literal is found many times faster than one with `^`.
    _span: ClassVar[re.Pattern[str]]
    _markers: ClassVar[tuple[str, ...]]

    @classmethod
    def may_be_in(cls, text: str) -> bool:
        """A quick test, which saves searching most files for most tools."""
        return any(marker in text for marker in cls._markers)

    @classmethod
    def spans(cls, text: str) -> Iterator[tuple[int, int]]:
        return (match.span() for match in cls._span.finditer(text))

    @property
    def kind(self) -> str:
        """Which of its tool's reports this is. Most tools have one."""
        return self.tool

    def lines(self) -> Iterator[str]:
        """The units in which reports are compared, without blank lines and trailing blanks."""
        return filter(None, (match[0].rstrip(" \t") for match in _LINE.finditer(self.text)))

    def lines_without_paths(self) -> Iterator[str]:
        """The same, less what changes when an experiment is moved."""
        return self.lines()

    def parse(self, line: str) -> Row | None:
        """One of `lines` taken apart, or None if it has no known form."""
        return next(filter(None, (layout.parse(line) for layout in self._layouts)), None)

    @property
    def figures(self) -> dict[str, float]:
        """Every number, under the name that `samescore diff` gives it, such as `WORD Acc`.

        Of two rows with one name, this has the last.
        """
        return {
            row.label(name): int(value) if value.lstrip("-").isdigit() else float(value)
            for row in filter(None, map(self.parse, self.lines()))
            for name, value in row.fields.items()
            if name in row.roles and value
        }

    def _rows(self, kind: str) -> Iterator[Row]:
        layouts = [layout for layout in self._layouts if layout.kind == kind]
        return (row for line in self.lines() for layout in layouts if (row := layout.parse(line)))

    def _figure(self, kind: str, name: str = "") -> float | None:
        return next((float(row.fields[name]) for row in self._rows(kind)), None)

    def _count(self, kind: str, name: str = "") -> int | None:
        return next((int(row.fields[name]) for row in self._rows(kind)), None)
