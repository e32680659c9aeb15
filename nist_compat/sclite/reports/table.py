"""sclite's boxed tables.

A row's layout has a letter for each column: `l`, `c` or `r` to justify it, or `a` to add it to the
column before. A `|` or `=` after a letter draws one or two bars. In a cell, `//` breaks the line.
Rows with equally many columns share their widths, and all rows are stretched to the widest.
"""

from __future__ import annotations

from nist_compat.sclite.reports.numbers import rounded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

PAGE_WIDTH = 80
_BARS = {" ": b" ", "|": b"|", "=": b"||"}


class Page:
    """What one table leaves behind for the next, as in sclite, where it can alter widths and bars.

    `cells` is by row, and `separators` by the order in which the table first used each layout.
    """

    def __init__(self) -> None:
        self.is_centred = False
        self.cells: dict[int, list[bytes]] = {}
        self.separators: dict[int, str] = {}


class _Layout:
    """`spans` has each cell's range of columns. Columns and sizes are set once it is full."""

    def __init__(self, text: str, number: int, page: Page) -> None:
        self.letters = text.replace("|", "").replace("=", "")
        follow = zip(text, text[1:] + " ", strict=True)
        separators = "".join(b if b in "|=" else " " for a, b in follow if a not in "|=")
        self.separators = separators + page.separators.get(number, "")[len(separators) :]
        page.separators[number] = self.separators
        starts = [at for at, letter in enumerate(self.letters) if letter != "a"]
        self.spans = list(map(range, starts, [*starts[1:], len(self.letters)]))
        self.rows: list[list[bytes]] = []
        self.columns: list[tuple[bytes, ...]] = []
        self.sizes: list[int] = []
        self.text_sizes: list[int] = []

    def least_width(self, widths: list[int], padding: int) -> int:
        doubled = self.separators.count("=", 0, len(widths))
        return sum(widths) + (2 * padding + 1) * len(widths) + doubled + 1

    def stretch(self, widths: list[int], padding: int, table_width: int) -> None:
        spare = table_width - self.least_width(widths, padding)
        for span in self.spans:
            shares = [int(rounded(spare / len(widths) * at, 0)) for at in (span.start, span.stop)]
            self.text_sizes.append(_spanned(widths, span, padding))
            self.sizes.append(self.text_sizes[-1] + 2 * padding + shares[1] - shares[0])

    def rule(self, fill: bytes, above: _Layout) -> bytes:
        parts = []
        for span, size in zip(self.spans, self.sizes, strict=True):
            bars = _BARS[self.separators[span[-1]]]
            crosses = fill == b"-" and bars != b" " and above.separators[span[-1] :][:1].strip()
            parts += [
                fill * size,
                bars if fill == b" " else (b"+" if crosses else fill) * len(bars),
            ]
        return b"|%b|\n" % b"".join(parts[:-1])

    def lines(self, indent: bytes) -> list[bytes]:
        """The text of each row. Working by columns makes a table of many speakers quick."""
        template = indent + b"|"
        columns = []
        for span, size, text_size in zip(self.spans, self.sizes, self.text_sizes, strict=True):
            margin = (size - text_size) // 2
            bars = b"|\n" if span is self.spans[-1] else _BARS[self.separators[span[-1]]]
            template += b" " * margin + b"%b" + b" " * (size - text_size - margin) + bars
            columns.append(self.columns[span.start])
        if not any(b"//" in b" ".join(column) for column in columns):
            return self._filled(template, columns)
        texts = []
        for row in zip(*columns, strict=True):
            cells = list(map(_wrapped, row, self.text_sizes))
            height = max(map(len, cells))
            cells = [cell + [b""] * (height - len(cell)) for cell in cells]
            texts.append(b"".join(self._filled(template, cells)))
        return texts

    def _filled(self, template: bytes, columns: Sequence[Sequence[bytes]]) -> list[bytes]:
        letters = (self.letters[span.start] for span in self.spans)
        justified = map(_justified, columns, self.text_sizes, letters)
        return list(map(template.__mod__, zip(*justified, strict=True)))


class Table:
    def __init__(self, page: Page, padding: int) -> None:
        self._page = page
        self._padding = padding
        self._layouts: dict[str, _Layout] = {}
        self._rows: list[tuple[_Layout, bytes, bool]] = []

    def add(
        self, layout: str, cells: list[bytes], above: bytes = b"", gap_below: bool = False
    ) -> None:
        """`above` has the character of a line to draw over the row. Missing cells are empty."""
        known = self._layout(layout)
        row = self._page.cells.get(len(self._rows), [])[:]
        row += [b""] * (len(known.letters) - len(row))
        for span, cell in zip(known.spans, cells + [b""] * len(row), strict=False):
            row[span.start] = cell
        self.add_rows(layout, [row], above, gap_below)

    def add_rows(
        self, layout: str, rows: list[list[bytes]], above: bytes, gap_below: bool = False
    ) -> None:
        """As `add`, for rows that have a cell for every column."""
        known = self._layout(layout)
        cells = self._page.cells
        for number, row in enumerate(rows, len(self._rows)):
            cells[number] = row + cells[number][len(row) :] if number in cells else row
        known.rows += rows
        self._rows += [(known, above, gap_below)] * len(rows)

    def _layout(self, text: str) -> _Layout:
        if text not in self._layouts:
            self._layouts[text] = _Layout(text, len(self._layouts), self._page)
        return self._layouts[text]

    def text(self) -> bytes:
        layouts = self._layouts.values()
        for layout in layouts:
            layout.columns = list(zip(*layout.rows, strict=False))
        widths = self._widths()
        width = max(one.least_width(widths[len(one.letters)], self._padding) for one in layouts)
        indent = b" " * ((PAGE_WIDTH - width) // 2 * self._page.is_centred)
        for layout in layouts:
            layout.stretch(widths[len(layout.letters)], self._padding, width)
        rows = {layout: iter(layout.lines(indent)) for layout in layouts}
        rules: dict[tuple[_Layout, bytes, _Layout], bytes] = {}
        lines = [b"%b,%b.\n" % (indent, b"-" * (width - 2))]
        previous = self._rows[0][0]
        for layout, above, gap_below in self._rows:
            if above:
                key = (layout, above, previous)
                lines.append(
                    rules.get(key) or rules.setdefault(key, indent + layout.rule(*key[1:]))
                )
            lines.append(next(rows[layout]))
            if gap_below:
                lines.append(indent + layout.rule(b" ", layout))
            previous = layout
        return b"".join(lines) + b"%b`%b'\n" % (indent, b"-" * (width - 2))

    def _widths(self) -> dict[int, list[int]]:
        """The columns' widths, by the number of columns."""
        widths: dict[int, list[int]] = {}
        for layout in self._layouts.values():
            own = widths.setdefault(len(layout.letters), [0] * len(layout.letters))
            for span in layout.spans:  # What an earlier table left in a span's last column counts.
                own[span[-1]] = max(own[span[-1]], _widest(layout.columns[span[-1]]))
        spanning = [one for one in self._layouts.values() if "a" in one.letters]
        for layout in spanning:
            own = widths[len(layout.letters)]
            for row in layout.rows:
                for span in layout.spans:
                    lacking = _widest([row[span.start]]) - _spanned(own, span, self._padding)
                    for at in span if lacking > 0 else ():
                        share = lacking if at == span[-1] else int(rounded(lacking / len(span), 0))
                        own[at] += share
                        lacking -= share
        return widths


def _justified(cells: Sequence[bytes], size: int, letter: str) -> Sequence[bytes]:
    if min(map(len, cells)) >= size:
        return cells
    share = "lcr".index(letter)
    return [(b" " * ((size - len(cell)) * share // 2) + cell).ljust(size) for cell in cells]


def _spanned(widths: list[int], span: range, padding: int) -> int:
    return sum(widths[span.start : span.stop]) + (2 * padding + 1) * (len(span) - 1)


def _widest(cells: Sequence[bytes]) -> int:
    if b"//" in b" ".join(cells):
        cells = [line for cell in cells for line in cell.replace(b"// ", b"//").split(b"//")]
    return max(map(len, cells))


def _wrapped(cell: bytes, size: int) -> list[bytes]:
    """A space after `//` was not measured, so its line may not fit. It then breaks at a space."""
    lines = []
    while True:
        line, _, rest = cell.partition(b"//")
        if len(line) > size:
            end = line.rfind(b" ", 0, size + 1)
            line, rest = (line[:end], cell[end + 1 :]) if end >= 0 else (line, rest)
        lines.append(line)
        cell = rest
        if not cell:
            return lines
