"""An utterance's alignment as sclite prints it: a heading, and then its steps in columns."""

from __future__ import annotations

from array import array

import cython

from scoring_core.align.rules import DELETION, HIT, INSERTION

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Byte,
        Bytes,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        UInt64,
        bytes_between,
        eight_bytes,
        put_eight_bytes,
        put_text,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from nist_compat.sclite.encoding import Encoding
    from nist_compat.sclite.system import Details, System

FEEDBACK_WIDTH = 199
# The lines in their order: the label, the figure that brings the line, and the values in it.
_LINES = (
    (b"REF: ", "", ""),
    (b"R_T1:", "r_t1+t2", "r_t1"),
    (b"R_T2:", "r_t1+t2", "r_t2"),
    (b"RCNF:", "r_conf", "r_conf"),
    (b"HYP: ", "", ""),
    (b"H_T1:", "h_t1+t2", "h_t1"),
    (b"H_T2:", "h_t1+t2", "h_t2"),
    (b"CONF:", "h_conf", "h_conf"),
    (b"R_WE:", "r_weight", "r_weight"),
    (b"H_WE:", "h_weight", "h_weight"),
    (b"Eval:", "", ""),
)
_REFERENCE_LINE = cython.declare(Index, 0)
_HYPOTHESIS_LINE = cython.declare(Index, 4)
_EVALUATION_LINE = cython.declare(Index, 10)
_FIGURE_WIDTH = cython.declare(Index, 7)
_HIT = cython.declare(Byte, HIT)
_DELETION = cython.declare(Byte, DELETION)
_INSERTION = cython.declare(Byte, INSERTION)
_SMALL_COUNTS = cython.declare(list[bytes], [b" %d" % count for count in range(100)])
_ASTERISKS = cython.declare(UInt64, int.from_bytes(b"*" * 8, "little"))
_SPACES = cython.declare(UInt64, int.from_bytes(b" " * 8, "little"))


@cython.final
@cython.cclass
class Printer:
    """Only a `full` printer shows times, confidences and weights.

    Everything in the columns is a cell: cell c is the line of `cells` that starts at offsets[c].
    They are the steps' letters, the lines' labels, the words, their capitals, and the figures.
    A negative cell stands for -1 - c asterisks.
    """

    system: System
    width: Index
    full: cython.bint
    ids: list[bytes]
    styles: dict[Details, tuple[bytes, bytes, bytes]]

    cells: Bytes
    offsets: Int64s
    widest_figure: Index
    first_label: Index
    first_word: Index
    word_count: Index
    figures: dict[int, array[int]]  # By line: a cell for each step of the system.
    step_offsets: Int64s

    steps: Bytes
    step_starts: Int64s
    step_counts: Int32s
    references: Int32s
    reference_starts: Int64s
    hypotheses: Int32s
    hypothesis_starts: Int64s

    widths: Int32s
    grid: Int32s  # Line n of the current utterance shows grid[n * len(widths) + step].
    output_bytes: bytearray
    output: MutableBytes
    size: Index

    def __init__(self, system: System, encoding: Encoding, width: int, full: bool = True) -> None:
        self.system = system
        self.width = width
        self.full = full
        self.ids = system.ids()
        self.styles = {details: _style(details, full) for details in system.distinct_details()}
        alignments = system.alignments
        self._make_cells(encoding)
        self.steps, self.step_starts = alignments.steps()
        self.step_counts = alignments.lengths
        self.references = alignments.reference.tokens
        self.reference_starts = alignments.reference.starts
        self.hypotheses = alignments.hypothesis.tokens
        self.hypothesis_starts = alignments.hypothesis.starts
        self.widths = array("i", [0]) * alignments.longest
        self.grid = array("i", [0]) * (len(_LINES) * len(self.widths))
        self.output = self.output_bytes = bytearray()

    def _make_cells(self, encoding: Encoding) -> None:
        letters = [b"", b"S", b"D", b"I"]
        labels = [start + line[0] for line in _LINES for start in (b"", b">> ")]
        spellings = self.system.spellings()
        self.first_label = len(letters)
        self.first_word = len(letters) + len(labels) + 1  # The cell before is empty, for GAP.
        self.word_count = len(spellings) + 1
        words = b"\n".join([b"", *spellings])
        texts = [*letters, *labels, words, encoding.upper(words)]
        cell_count = self.first_word - 1 + 2 * self.word_count
        self.figures = {}
        self.widest_figure = 0
        for line in set(b"".join([style[2] for style in self.styles.values()])):
            if name := _LINES[line][2]:
                self.figures[line], figures = _figure_cells(self.system, name, cell_count)
                self.widest_figure = max(self.widest_figure, max(map(len, figures), default=0))
                texts += figures
                cell_count += len(figures)
        self.step_offsets = self.system.step_offsets() if self.figures else array("q")
        self.cells = b"\n".join([*texts, bytes(8)])
        self.offsets = array("q", [0]) * (cell_count + 1)
        cell: Index = 0
        at: Index
        for at in range(len(self.cells)):
            if self.cells[at] == ord("\n"):
                cell += 1
                self.offsets[cell] = at + 1

    def text(self, utterances: Iterable[int]) -> bytes:
        """Their alignments, each followed by an empty line."""
        self.size = 0
        all_details: list[Details] = self.system.details
        details = None
        least_width: Index = 0
        to_capitals: Index = 0
        at: Index
        for at in utterances:
            if all_details[at] is not details:
                details = all_details[at]
                before, after, lines = self.styles[details]
                least_width = _FIGURE_WIDTH if self.full and details.figures else 0
                to_capitals = 0 if details.case_sensitive else self.word_count
            self._write(b"id: ")
            self._write(self.ids[at])
            self._write(before)
            self._write_scores(at)
            self._write(after)
            if self.full:
                for side, times in zip((b"Ref", b"Hyp"), self.system.times(at), strict=True):
                    self._write(side + b" times: t1= %.2f t2= %.2f\n" % times if times else b"")
                self._lay_out_figures(at)
            self._lay_out(at, least_width, to_capitals)
            self._write_blocks(self.step_counts[at], lines)
            self._write(b"\n")
        return bytes_between(self.output, 0, self.size)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _reserve(self, more: Index) -> Index:
        if self.size + more + 8 > len(self.output):
            self.output = self.output_bytes = self.output_bytes + bytes(self.size + more + 8)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _write(self, text: bytes) -> Index:
        self._reserve(len(text))
        self.size = put_text(self.output, self.size, text)
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _write_count(self, count: Index) -> Index:
        return self._write(_SMALL_COUNTS[count] if count < len(_SMALL_COUNTS) else b" %d" % count)

    @cython.cfunc
    @cython.exceptval(-1)
    def _write_scores(self, utterance: Index) -> Index:
        self._write(b"Scores: (#C #S #D #I)")
        start: Index = self.step_starts[utterance]
        hits: Index = 0
        deletions: Index = 0
        insertions: Index = 0
        at: Index
        for at in range(start, start + self.step_counts[utterance]):
            hits += self.steps[at] == _HIT
            deletions += self.steps[at] == _DELETION
            insertions += self.steps[at] == _INSERTION
        self._write_count(hits)
        self._write_count(self.step_counts[utterance] - hits - deletions - insertions)
        self._write_count(deletions)
        self._write_count(insertions)
        return self._write(b"\n")

    @cython.cfunc
    @cython.exceptval(-1)
    def _lay_out(self, utterance: Index, least_width: Index, to_capitals: Index) -> Index:
        """Fill `widths`, and the grid's lines of words and letters."""
        room: Index = len(self.widths)
        said_at: Index = self.reference_starts[utterance]
        heard_at: Index = self.hypothesis_starts[utterance]
        count: Index = self.step_counts[utterance]
        at: Index
        for at in range(count):
            step: Byte = self.steps[self.step_starts[utterance] + at]
            said: Index = self.first_word + (-1 if step == _INSERTION else self.references[said_at])
            heard: Index = self.first_word + (
                -1 if step == _DELETION else self.hypotheses[heard_at]
            )
            said_at += step != _INSERTION
            heard_at += step != _DELETION
            longer: Index = max(self._length(said), self._length(heard))
            self.widths[at] = max(longer, least_width, step >= _DELETION)
            raised: Index = to_capitals * (step != _HIT)
            said = -1 - longer if step == _INSERTION else said + raised
            heard = -1 - longer if step == _DELETION else heard + raised
            self.grid[_REFERENCE_LINE * room + at] = said
            self.grid[_HYPOTHESIS_LINE * room + at] = heard
            self.grid[_EVALUATION_LINE * room + at] = step
        return 0

    def _lay_out_figures(self, utterance: Index) -> None:
        line: Index
        at: Index
        for line, figure in self.figures.items():
            cells: Int32s = figure
            for at in range(self.step_counts[utterance]):
                self.grid[line * len(self.widths) + at] = cells[self.step_offsets[utterance] + at]

    @cython.cfunc
    @cython.exceptval(-1)
    def _write_blocks(self, count: Index, lines: bytes) -> Index:
        """Cut the columns into blocks that fit the width, labels included."""
        start: Index = 0
        line: Byte
        at: Index
        while start < count:
            label: Index = self.first_label + (start > 0)
            used: Index = self._length(label) + 1
            end: Index = start
            while end < count and (used < self.width or end == start):
                used += self.widths[end] + 1
                end += 1
            if start + 1 < end < count:
                end -= 1
            if start:
                self._write(b"\n")
            for line in lines:
                # A figure may overflow its column, and a capital may have twice the bytes.
                self._reserve(2 * used + (end - start) * self.widest_figure)
                size: Index = self._put(self.size, label + 2 * line, 0)
                grid_at: Index = line * len(self.widths)
                for at in range(start, end):
                    size = self._put(size, self.grid[grid_at + at], self.widths[at])
                self.output[size] = ord("\n")
                self.size = size + 1
            start = end
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _length(self, cell: Index) -> Index:
        return self.offsets[cell + 1] - self.offsets[cell] - 1

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _put(self, start: Index, cell: Index, width: Index) -> Index:
        """Write a cell, pad it to `width`, and add a space. Returns where that ends."""
        length: Index = self._length(cell) if cell >= 0 else -1 - cell
        word: UInt64 = eight_bytes(self.cells, self.offsets[cell]) if cell >= 0 else _ASTERISKS
        put_eight_bytes(self.output, start, word)
        at: Index
        for at in range(8, length, 8):
            word = eight_bytes(self.cells, self.offsets[cell] + at) if cell >= 0 else _ASTERISKS
            put_eight_bytes(self.output, start + at, word)
        put_eight_bytes(self.output, start + length, _SPACES)
        for at in range(length + 8, width + 1, 8):
            put_eight_bytes(self.output, start + at, _SPACES)
        return start + max(length, width) + 1


def _figure_cells(system: System, name: str, first_cell: int) -> tuple[array[int], list[bytes]]:
    """Each step's cell, or 0 at a gap, and the texts of the cells from `first_cell` on."""
    form = b"%.2f" if name.endswith(("t1", "t2")) else b"%.4f"
    gap = INSERTION if name.startswith("r") else DELETION
    values = system.figure(name)
    bits = array("q", values.tobytes())  # As keys, 0.0 and -0.0 would be one.
    distinct = dict(zip(bits, values, strict=True))
    cell_of = {key: cell for cell, key in enumerate(distinct, first_cell)}
    steps = system.alignments.paths(0, len(system.alignments))
    cells = [cell_of[key] * (step != gap) for key, step in zip(bits, steps, strict=True)]
    return array("i", cells), [form % value for value in distinct.values()]


def _style(details: Details, full: bool) -> tuple[bytes, bytes, bytes]:
    """What follows the id, what follows the counts, and which of the lines are shown."""
    named = ((b"Labels", details.labels), (b"File", details.file), (b"Channel", details.channel))
    before = b"\n" + b"".join([b"%b: %b\n" % pair for pair in named if pair[1]])
    figures = details.figures if full else ()
    attributes = (
        b"Character_align " * (full and details.characters)
        + b"Case_sensitve " * details.case_sensitive
        + b"Ref_weight " * ("r_weight" in figures)
        + b"Hyp_weight " * ("h_weight" in figures)
    )
    lines = bytes([at for at, line in enumerate(_LINES) if not line[1] or line[1] in figures])
    return before, attributes and b"Attributes: %b\n" % attributes, lines
