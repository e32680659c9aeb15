"""An utterance's alignment as sclite prints it: a heading, and then its steps in columns."""

from __future__ import annotations

from array import array
from itertools import accumulate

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
        put_bytes,
        put_eight_bytes,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nist_compat.sclite.encoding import Encoding
    from nist_compat.sclite.system import Details, System

UTTERANCES_AT_ONCE = 128
FIGURE_WIDTH = 7
# The lines in their order: the label, the figure that brings the line, and the values in it.
_LINES = (
    (b"REF:  ", "", ""),
    (b"R_T1: ", "r_t1+t2", "r_t1"),
    (b"R_T2: ", "r_t1+t2", "r_t2"),
    (b"RCNF: ", "r_conf", "r_conf"),
    (b"HYP:  ", "", ""),
    (b"H_T1: ", "h_t1+t2", "h_t1"),
    (b"H_T2: ", "h_t1+t2", "h_t2"),
    (b"CONF: ", "h_conf", "h_conf"),
    (b"R_WE: ", "r_weight", "r_weight"),
    (b"H_WE: ", "h_weight", "h_weight"),
    (b"Eval: ", "", ""),
)
_REFERENCE_LINE = cython.declare(Index, 0)
_HYPOTHESIS_LINE = cython.declare(Index, 4)
_EVALUATION_LINE = cython.declare(Index, 10)
_HIT = cython.declare(Byte, HIT)
_DELETION = cython.declare(Byte, DELETION)
_INSERTION = cython.declare(Byte, INSERTION)
_SPACES = cython.declare(UInt64, int.from_bytes(b" " * 8, "little"))


@cython.final
@cython.cclass
class _Printer:
    """Everything printed is a cell: cell c is text[offsets[c]:offsets[c + 1]].

    The cells are the steps' letters, the lines' labels, the words, their capitals, and figures.
    A negative cell stands for -1 - c asterisks.
    """

    text: Bytes
    offsets: Int64s
    first_label: Index
    first_word: Index
    word_count: Index
    figures: dict[int, array[int]]  # By line: a cell for each step of the system.

    # The steps of some utterances. Line n shows grid[n * len(steps) + step].
    steps: Bytes
    references: Int32s
    hypotheses: Int32s
    grid: Int32s
    widths: Int32s
    output_bytes: bytearray
    output: MutableBytes

    def __init__(self, system: System, encoding: Encoding, figures: set[str]) -> None:
        cells = [b"", b"S", b"D", b"I"]
        self.first_label = len(cells)
        cells += [start + line[0].rstrip() for line in _LINES for start in (b"", b">> ")]
        self.first_word = len(cells) + 1  # So that GAP is the empty word.
        words = b"\n" + b"\n".join(system.spellings())
        cells += words.split(b"\n")
        self.word_count = len(cells) - self.first_word + 1
        cells += encoding.upper(words).split(b"\n")
        self.figures = {
            line: _figure_cells(system, name, cells)
            for line, (_, figure, name) in enumerate(_LINES)
            if figure in figures
        }
        self.text = b"".join(cells) + bytes(8)
        self.offsets = array("q", accumulate(map(len, cells), initial=0))
        self.output = self.output_bytes = bytearray()
        self.grid = self.widths = array("i")

    def load(self, system: System, first: int, last: int, first_step: Index) -> None:
        self.steps = system.alignments.paths(first, last)
        self.references, self.hypotheses = system.alignments.side_by_side(first, last)
        size: Index = len(self.steps)
        if len(self.widths) < size:
            self.widths = array("i", [0]) * (size + size // 4)
            self.grid = array("i", [0]) * (len(_LINES) * len(self.widths))
        line: Index
        for line, figure_cells in self.figures.items():
            cells: Int32s = figure_cells
            self.grid[line * size : (line + 1) * size] = cells[first_step : first_step + size]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _length(self, cell: Index) -> Index:
        return self.offsets[cell + 1] - self.offsets[cell]

    @cython.cfunc
    @cython.exceptval(check=False)
    def choose_words(self, start: Index, end: Index, least: Index, raises: cython.bint) -> Index:
        """Set the widths and the cells of words. With `raises`, errors are in capitals."""
        size: Index = len(self.steps)
        at: Index
        for at in range(start, end):
            step: Byte = self.steps[at]
            said: Index = self.first_word + self.references[at]
            heard: Index = self.first_word + self.hypotheses[at]
            longer: Index = max(self._length(said), self._length(heard))
            self.widths[at] = max(longer, least, step >= _DELETION)
            raised: Index = self.word_count if raises and step != _HIT else 0
            said = -1 - longer if step == _INSERTION else said + raised
            heard = -1 - longer if step == _DELETION else heard + raised
            self.grid[_REFERENCE_LINE * size + at] = said
            self.grid[_HYPOTHESIS_LINE * size + at] = heard
            self.grid[_EVALUATION_LINE * size + at] = step
        return 0

    @cython.cfunc
    def blocks(self, first: Index, last: Index, lines: bytes, width: Index) -> bytearray:
        """Cut these steps into blocks that fit `width`. sclite's count includes the labels."""
        size: Index = 0
        start: Index = first
        line: Byte
        at: Index
        while start < last:
            continued: Index = start > first
            end: Index = start
            used: Index = self._length(self.first_label + continued) + 2
            while end < last and (used < width or end == start):
                used += self.widths[end] + 1
                end += 1
            if start + 1 < end < last:
                end -= 1
            if continued:
                self.output[size] = ord("\n")
                size += 1
            for line in lines:
                label: Index = self.first_label + 2 * line + continued
                size = self._put(size, label, self._length(self.first_label + continued) + 1)
                for at in range(start, end):
                    size = self._put(size, self.grid[line * len(self.steps) + at], self.widths[at])
                self.output[size] = ord("\n")
                size += 1
            start = end
        return self.output_bytes[:size]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _put(self, start: Index, cell: Index, width: Index) -> Index:
        """Write a cell and pad it to `width`, then a space. Returns where that ends."""
        length: Index = self._length(cell) if cell >= 0 else -1 - cell
        end: Index = start + max(length, width) + 1
        if end + 16 > len(self.output):
            self.output = self.output_bytes = self.output_bytes + bytes(end + 16)
        at: Index
        if cell >= 0:
            put_bytes(self.output, start, self.text, self.offsets[cell], self.offsets[cell + 1])
        else:
            for at in range(start, start + length):
                self.output[at] = ord("*")
        for at in range(start + length, end, 8):
            put_eight_bytes(self.output, at, _SPACES)
        return end


def _figure_cells(system: System, name: str, cells: list[bytes]) -> array[int]:
    """Add a cell for each distinct value, and give each step's, or 0 at a gap."""
    form = b"%.2f" if name.endswith(("t1", "t2")) else b"%.4f"
    gap = INSERTION if name.startswith("r") else DELETION
    values = system.figure(name)
    bits = array("q", values.tobytes())  # As keys, 0.0 and -0.0 would be one.
    distinct = dict(zip(bits, values, strict=True))
    cell_of = {key: cell for cell, key in enumerate(distinct, len(cells))}
    cells += [form % value for value in distinct.values()]
    steps = system.alignments.paths(0, len(system.alignments))
    return array("i", [cell_of[key] * (step != gap) for key, step in zip(bits, steps, strict=True)])


def _heading(details: Details, full: bool) -> tuple[bytes, bytes]:
    """The lines before the counts, and those after them."""
    before = after = b""
    if details.labels:
        before += b"Labels: %b\n" % details.labels
    if details.file:
        before += b"File: %b\n" % details.file
    if details.channel:
        before += b"Channel: %b\n" % details.channel
    attributes = b"Case_sensitve " * details.case_sensitive
    if full:
        attributes = b"Character_align " * details.characters + attributes
        attributes += b"Ref_weight " * ("r_weight" in details.figures)
        attributes += b"Hyp_weight " * ("h_weight" in details.figures)
    if attributes:
        after += b"Attributes: %b\n" % attributes
    if full and details.reference_times:
        after += b"Ref times: t1= %.2f t2= %.2f\n" % details.reference_times
    if full and details.hypothesis_times:
        after += b"Hyp times: t1= %.2f t2= %.2f\n" % details.hypothesis_times
    return before, after


def printed_alignments(
    system: System, encoding: Encoding, width: int, full: bool = True
) -> list[bytes]:
    """Each utterance's text. Only the `full` one has times, confidences and weights."""
    kinds = {details.figures for details in set(system.details)}
    lines_by_figures = {
        figures: bytes(
            at for at, line in enumerate(_LINES) if not line[1] or (full and line[1] in figures)
        )
        for figures in kinds
    }
    printer: _Printer = _Printer(system, encoding, set().union(*kinds) if full else set())
    score_of, counts = system.alignments.counts_by_pair()
    scores = [
        b"Scores: (#C #S #D #I) %d %d %d %d\n"
        % (c.hits, c.substitutions, c.deletions, c.insertions)
        for c in counts
    ]
    ids = system.ids()
    offsets: Int64s = system.step_offsets()
    at_once: Index = UTTERANCES_AT_ONCE
    printed = []
    details = None
    first_step: Index = 0
    least: Index = 0
    at: Index
    for at in range(len(ids)):
        if at % at_once == 0:
            first_step = offsets[at]
            printer.load(system, at, min(at + at_once, len(ids)), first_step)
        if system.details[at] is not details:
            details = system.details[at]
            before, after = _heading(details, full)
            lines = lines_by_figures[details.figures]
            least = FIGURE_WIDTH if full and details.figures else 0
        start: Index = offsets[at] - first_step
        end: Index = offsets[at + 1] - first_step
        printer.choose_words(start, end, least, not system.details[at].case_sensitive)
        blocks = printer.blocks(start, end, lines, width)
        printed.append(
            b"".join((b"id: ", ids[at], b"\n", before, scores[score_of[at]], after, blocks))
        )
    return printed
