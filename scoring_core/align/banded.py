"""The edit matrix, filled by anti-diagonals so that the C compiler can vectorise it.

No cost is stored, only how much cheaper a cell is than a gap from the cell above (`down`) or from
the one to the left (`across`) would make it. That fits a byte at any length. A long pair takes
three passes:

1. A narrow beam finds some path, whose cost bounds the best one's.
2. A band drops the cells that no path within that bound can visit, so it keeps every best path
   and with them the tie-break. It saves its state at checkpoints. The cost still to come is at
   least the remaining gaps, and at least an error for each reference n-gram that the hypothesis
   lacks.
3. Going backwards, the triangle between the path and the previous checkpoint is filled again,
   now recording ties, and the path is followed through it.

A short pair is one such triangle.
"""

from __future__ import annotations

import cython

from scoring_core.align.alignments import Paths
from scoring_core.align.rules import DELETION, DIAGONAL, HIT, INSERTION, SUBSTITUTION, Rule
from scoring_core.runtime.memory import unset_array

if cython.compiled:
    from cython.cimports.scoring_core.align.kernel import LANES, Kernel, WordIds
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.align.kernel import LANES, Kernel, WordIds
    from scoring_core.runtime.primitives import (
        Byte,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        UInt16s,
        UInt64,
        Void,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_BEAM_WIDTH = cython.declare(Index, 32)
_LONGEST_NGRAM = cython.declare(Index, 10)
_CELLS_BETWEEN_POLLS = cython.declare(Index, 1 << 28)  # A few hundredths of a second.
_HIT = cython.declare(Byte, HIT)
_DELETION = cython.declare(Byte, DELETION)
_INSERTION = cython.declare(Byte, INSERTION)


def _step_by_ties(rule: Rule) -> bytearray:
    """The step to take for each cell that `_fill` records.

    Bits 0 to 2 are set if the diagonal, a deletion and an insertion are among its cheapest steps,
    and bit 3 if its words differ.
    """
    steps = bytearray(16)
    for step in reversed(rule.order):
        bit: Index = (DIAGONAL, DELETION, INSERTION).index(step)
        ties: Index
        for ties in range(16):
            if ties >> bit & 1:
                steps[ties] = SUBSTITUTION if step == DIAGONAL and ties >> 3 else step
    return steps


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fill(
    kernel: Banded,
    row_words: WordIds,
    column_words: WordIds,
    down: MutableBytes,
    across: MutableBytes,
    ties: MutableBytes,
    row: Index,
    column_slot: Index,
    cells: Index,
    ties_at: Index,
    record: cython.bint,
) -> Void:
    """Fill one anti-diagonal from its top cell down. Only with `record` is `ties` touched.

    Whole vectors are much faster than a remainder, so this runs on past the last
    cell. That spoils only columns that are finished and rows that are reset when reached.
    """
    for_hit: Byte = 2 * kernel.gap
    for_substitution: Byte = for_hit - kernel.substitution
    lane: Index
    for lane in range((cells + LANES - 1) & -LANES):
        same: cython.bint = row_words[row + lane] == column_words[column_slot + lane]
        by_diagonal: Byte = for_hit if same else for_substitution
        by_insertion: Byte = down[row + lane]
        by_deletion: Byte = across[column_slot + lane]
        by_gap: Byte = max(by_insertion, by_deletion)
        best: Byte = max(by_diagonal, by_gap)
        down[row + lane] = best - by_deletion
        across[column_slot + lane] = best - by_insertion
        if record:
            ties[ties_at + lane] = (
                (best == by_diagonal)
                | (best == by_deletion) << 1
                | (best == by_insertion) << 2
                | (0 if same else 8)
            )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _extended(ngram: UInt64, word: Index) -> UInt64:
    """The hash of an n-gram, given that of all but its last word."""
    golden_ratio: UInt64 = 0x9E3779B97F4A7C15
    all_bits: UInt64 = 0xFFFFFFFFFFFFFFFF
    return ((ngram + word + 1) * golden_ratio) & all_bits


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _either(condition: Index, if_1: Index, if_0: Index) -> Index:
    """Without a branch, which the processor would often guess wrong."""
    return if_0 + (if_1 - if_0 & -condition)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _clear(target: MutableBytes, start: Index, end: Index) -> Void:
    at: Index
    for at in range(start, end):
        target[at] = 0


@cython.final
@cython.cclass
class Banded(Kernel):
    """`poll` is called with the GIL during a long pair, and may raise to stop the work."""

    substitution: Byte
    gap: Byte
    step_by_ties: MutableBytes
    least_interval: Index
    poll: Callable[[], None]

    # Column j is stored at slot `columns - j`, so that an anti-diagonal runs forwards in both.
    rows: Index
    columns: Index
    # A pair's words go into the narrowest arrays that hold its ids, since those compare fastest.
    # That takes 40% off characters-longform, and 30% off hresults-longform's alignment.
    rows_8: MutableBytes
    columns_8: MutableBytes
    rows_16: UInt16s
    columns_16: UInt16s
    rows_32: Int32s
    columns_32: Int32s
    down: MutableBytes
    across: MutableBytes
    ties: MutableBytes
    interval: Index
    checkpoints: Int64s  # The band's top row, its bottom row and a position in `saved`.
    saved: MutableBytes
    ngrams: MutableBytes  # A bit for the hash of each n-gram of the hypothesis.
    least_cost_after: Int32s  # By row, for the reference words that follow it.

    def __init__(
        self, rule: Rule, paths: Paths, poll: Callable[[], None], least_interval: int = 96
    ) -> None:
        Kernel.__init__(self, rule, paths)
        self.substitution = rule.substitution
        self.gap = rule.gap
        self.step_by_ties = _step_by_ties(rule)
        self.least_interval = least_interval
        self.poll = poll
        self.down = self.ties = self.saved = bytearray()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def trace(self, reference_at: Index, hypothesis_at: Index) -> Index:
        rows: Index = self.row
        columns: Index = self.column
        self.rows = rows
        self.columns = columns
        # Anti-diagonals between checkpoints: enough to keep them in 32 MB, if a triangle fits.
        self.interval = self.least_interval + min(rows * columns >> 24, 8192)
        if rows + columns <= 4 * self.least_interval:  # Up to here, one triangle is quicker.
            self.interval = max(self.interval, rows + columns)
        self._reserve()
        bits: cython.int = 0
        at: Index
        for at in range(rows):
            bits |= self.reference[reference_at + at]
        for at in range(columns):
            bits |= self.hypothesis[hypothesis_at + at]
        if bits >> 8 == 0:
            return self._trace(self.rows_8, self.columns_8, reference_at, hypothesis_at)
        if bits >> 16 == 0:
            return self._trace(self.rows_16, self.columns_16, reference_at, hypothesis_at)
        return self._trace(self.rows_32, self.columns_32, reference_at, hypothesis_at)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def _trace(
        self,
        row_words: WordIds,
        column_words: WordIds,
        reference_at: Index,
        hypothesis_at: Index,
    ) -> Index:
        at: Index
        for at in range(self.rows):
            row_words[at + 1] = self.reference[reference_at + at]
        for at in range(self.columns):
            column_words[at] = self.hypothesis[hypothesis_at + self.columns - 1 - at]
        if self.rows + self.columns - 1 > self.interval:
            bound: Index = self._sweep(row_words, column_words, -1)
            # The wider the band would be, the more it pays to look for long n-grams.
            longest: Index = min(3 + bound // self.gap // 1024, _LONGEST_NGRAM)
            self._count_absent_ngrams(row_words, column_words, longest)
            self._sweep(row_words, column_words, bound)
        while self.row and self.column:
            self._trace_triangle(row_words, column_words)
            if self.rows * self.columns > 64 * _CELLS_BETWEEN_POLLS:
                with cython.gil:
                    self.poll()
        return 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def _reserve(self) -> Index:
        """Takes the GIL only if the pair needs more memory than those before it did."""
        longer: Index = max(self.rows, self.columns) + 1 + LANES
        if len(self.down) < longer:
            with cython.gil:
                self.rows_8 = unset_array("B", 2 * longer)
                self.columns_8 = unset_array("B", 2 * longer)
                self.rows_16 = unset_array("H", 2 * longer)
                self.columns_16 = unset_array("H", 2 * longer)
                self.rows_32 = unset_array("i", 2 * longer)
                self.columns_32 = unset_array("i", 2 * longer)
                self.least_cost_after = unset_array("i", 2 * longer)
                self.checkpoints = unset_array("q", 12 * longer // self.least_interval + 6)
                self.down = unset_array("B", 2 * longer)
                self.across = unset_array("B", 2 * longer)
                self.ngrams = unset_array("B", 16 * longer)
        ties: Index = self.interval * (self.interval + LANES)
        if len(self.ties) < ties:
            with cython.gil:
                self.ties = unset_array("B", ties)
        # Room for a band as wide as the matrix. A narrower one leaves most of it untouched.
        saved: Index = 2 * (self.rows * self.columns // self.interval + longer)
        if len(self.saved) < saved:
            with cython.gil:
                self.saved = unset_array("B", saved)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _sweep(self, row_words: WordIds, column_words: WordIds, bound: Index) -> Index:
        """Pass 2, or pass 1 if `bound` is negative. Returns the cost of the best path seen."""
        rows: Index = self.rows
        columns: Index = self.columns
        gap: Index = self.gap
        # Each edge of the band is a staircase. They start just short of cell (1, 1).
        top: Index = 1
        bottom: Index = 0
        top_cost: Index = gap
        bottom_cost: Index = gap
        top_should_descend: Index = False
        bottom_should_descend: Index = True
        # A cell two steps from one on a best path looks at most four gaps worse.
        limit: Index = bound + 4 * gap
        saved_at: Index = 0
        checkpoint: Index = 1
        cells_since_poll: Index = 0
        diagonal: Index
        at: Index
        # A store of bytes may change any field, so the compiler would read these again each time.
        down: MutableBytes = self.down
        across: MutableBytes = self.across
        saved: MutableBytes = self.saved
        _clear(across, 0, columns)
        for diagonal in range(1, rows + columns):
            top_descends: Index = top_should_descend
            bottom_descends: Index = bottom_should_descend
            # Each move is planned a diagonal ahead, so that no fill waits for the last one's costs.
            if bound >= 0:
                top_should_descend = top_cost + self._least_left(top, diagonal) > limit
                bottom_should_descend = bottom_cost + self._least_left(bottom, diagonal) <= limit
            elif bottom - top + 1 < _BEAM_WIDTH:
                top_descends, bottom_descends = False, True
                top_should_descend = bottom_should_descend = False
            else:
                top_should_descend = bottom_should_descend = bottom_cost < top_cost
            top_descends |= diagonal - top == columns
            bottom_descends &= bottom < rows
            down[bottom + 1] = 0
            top += top_descends
            bottom += bottom_descends
            slot: Index = columns - (diagonal + 1 - top)
            cells: Index = bottom - top + 1
            _fill(self, row_words, column_words, down, across, down, top, slot, cells, 0, False)
            top_cost += gap - _either(top_descends, down[top], across[slot])
            bottom_cost += gap - _either(bottom_descends, down[bottom], across[slot + cells - 1])
            if bound >= 0 and diagonal == checkpoint * self.interval:
                self.checkpoints[3 * checkpoint] = top
                self.checkpoints[3 * checkpoint + 1] = bottom
                self.checkpoints[3 * checkpoint + 2] = saved_at
                for at in range(cells):
                    saved[saved_at + 2 * at] = down[top + at]
                    saved[saved_at + 2 * at + 1] = across[slot + at]
                saved_at += 2 * cells
                checkpoint += 1
                cells_since_poll += cells * self.interval
                if cells_since_poll > _CELLS_BETWEEN_POLLS:
                    cells_since_poll = 0
                    with cython.gil:
                        self.poll()
        return bottom_cost

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _least_left(self, row: Index, diagonal: Index) -> Index:
        """No way from a cell to the end costs less."""
        surplus: Index = (self.rows - row) - (self.columns - (diagonal - row))
        return max(self.gap * max(surplus, -surplus), self.least_cost_after[row])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _count_absent_ngrams(
        self, row_words: WordIds, column_words: WordIds, longest: Index
    ) -> Void:
        """Fill `least_cost_after`.

        A reference n-gram that the hypothesis lacks holds an error on any path, so n-grams that
        do not overlap hold one each. A clash of hashes only lowers the count.
        """
        bits: UInt64 = 64 * self.columns
        ngram: UInt64
        bit: Index
        first: Index
        at: Index
        _clear(self.ngrams, 0, 8 * self.columns)
        for first in range(self.columns):
            ngram = 0
            for at in range(first, max(first - longest, -1), -1):
                ngram = _extended(ngram, column_words[at])
                bit = (ngram >> 32) * bits >> 32
                self.ngrams[bit >> 3] |= 1 << (bit & 7)
        free_end: Index = self.rows + 1
        self.least_cost_after[self.rows] = 0
        for first in range(self.rows, 0, -1):
            ngram = 0
            present: Index = 1
            for at in range(first, min(first + longest, free_end)):
                ngram = _extended(ngram, row_words[at])
                bit = (ngram >> 32) * bits >> 32
                present &= self.ngrams[bit >> 3] >> (bit & 7)
            error: Index = (1 - present) * min(self.gap, self.substitution)
            self.least_cost_after[first - 1] = self.least_cost_after[first] + error
            free_end = free_end if present else first

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _trace_triangle(self, row_words: WordIds, column_words: WordIds) -> Void:
        """Pass 3: move the head of the path back to the previous checkpoint."""
        last_row: Index = self.row
        last_column: Index = self.column
        columns: Index = self.columns
        checkpoint: Index = 0
        top: Index = 1
        bottom: Index = 0
        if last_row + last_column - 2 >= self.interval:
            checkpoint = (last_row + last_column - 2) // self.interval
            top = self.checkpoints[3 * checkpoint]
            bottom = self.checkpoints[3 * checkpoint + 1]
        start: Index = 1 + checkpoint * self.interval
        at: Index
        _clear(self.across, columns - last_column, columns - start + min(top, last_row))
        for at in range(max(top, start - last_column), min(bottom, last_row) + 1):
            saved_at: Index = self.checkpoints[3 * checkpoint + 2] + 2 * (at - top)
            self.down[at] = self.saved[saved_at]
            self.across[columns - (start - at)] = self.saved[saved_at + 1]

        stride: Index = min(last_row, last_column, self.interval) + LANES
        diagonal: Index
        first_row: Index
        for diagonal in range(start + 1, last_row + last_column + 1):
            first_row = max(top, diagonal - last_column)
            bottom += 1
            if bottom <= last_row:
                self.down[bottom] = 0
            slot: Index = columns - (diagonal - first_row)
            cells: Index = min(bottom, last_row) - first_row + 1
            _fill(
                self,
                row_words,
                column_words,
                self.down,
                self.across,
                self.ties,
                first_row,
                slot,
                cells,
                (diagonal - start - 1) * stride,
                True,
            )

        row: Index = last_row
        column: Index = last_column
        step_at: Index = self.step_at
        while row and column and row + column > start:
            diagonal = row + column
            first_row = max(top, diagonal - last_column)
            step: Byte = self.step_by_ties[
                self.ties[(diagonal - start - 1) * stride + row - first_row]
            ]
            step_at -= 1
            self.steps[step_at] = step
            self.hit_count += step == _HIT
            row -= step != _INSERTION
            column -= step != _DELETION
        self.row = row
        self.column = column
        self.step_at = step_at
