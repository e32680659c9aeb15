"""The edit matrix, filled by anti-diagonals so that the C compiler can vectorise it.

Rows are reference words and columns hypothesis words, both counted from 1. No cost is stored,
only its difference from the cell above (`down`) and to the left (`across`), plus one gap, which
fits a byte at any length. A long pair takes three passes:

1. A narrow beam finds some path, whose cost bounds the best one's.
2. A band drops the cells that no path within that bound can visit, so it keeps every best path
   and with them the tie-break. It saves its state at intervals.
3. Going backwards, the triangle between the path and the previous checkpoint is filled again,
   now recording ties, and the path is followed through it.

A short pair is one such triangle.
"""

from __future__ import annotations

from array import array

import cython

from scoring_core.rules import DELETION, DIAGONAL, HIT, INSERTION, SUBSTITUTION, Rule
from scoring_core.transcripts import Transcripts

if cython.compiled:
    from cython.cimports.scoring_core.views import Byte, Index, Int32s, Int64s, MutableBytes, Void
else:
    from scoring_core.views import Byte, Index, Int32s, Int64s, MutableBytes, Void

COMPILED: bool = cython.compiled

_LANES = cython.declare(Index, 16)
_BEAM_WIDTH = cython.declare(Index, 32)
_HIT = cython.declare(Byte, HIT)
_SUBSTITUTION = cython.declare(Byte, SUBSTITUTION)
_DELETION = cython.declare(Byte, DELETION)
_INSERTION = cython.declare(Byte, INSERTION)


def _step_by_ties(rule: Rule) -> bytearray:
    """The step to take for each set of flags that `_fill` records."""
    flag = {DIAGONAL: 1, DELETION: 2, INSERTION: 4}
    steps = bytearray(16)
    for ties in range(16):
        for step in reversed(rule.order):
            if ties & flag[step]:
                steps[ties] = SUBSTITUTION if step == DIAGONAL and ties & 8 else step
    return steps


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fill(
    row_words: Int32s,
    column_words: Int32s,
    down: MutableBytes,
    across: MutableBytes,
    row: Index,
    column_slot: Index,
    cells: Index,
    substitution: Byte,
    two_gaps: Byte,
    ties: MutableBytes,
    ties_at: Index,
    record: cython.bint,
) -> Void:
    """Fill one anti-diagonal from its top cell down.

    Whole vectors are much faster than a remainder, so this runs on past the last cell. That
    spoils only columns that are finished and rows that are reset when they are reached.
    """
    lane: Index
    for lane in range((cells + 15) & -16):
        differ: Byte = 255 * (row_words[row + lane] != column_words[column_slot + lane])
        by_diagonal: Byte = substitution & differ
        by_insertion: Byte = down[row + lane]
        by_deletion: Byte = across[column_slot + lane]
        by_gap: Byte = min(by_insertion, by_deletion)
        best: Byte = min(by_diagonal, by_gap)
        down[row + lane] = best + two_gaps - by_deletion
        across[column_slot + lane] = best + two_gaps - by_insertion
        if record:
            ties[ties_at + lane] = (
                (best == by_diagonal)
                | (best == by_deletion) << 1
                | (best == by_insertion) << 2
                | differ & 8
            )


@cython.final
@cython.cclass
class Matrix:
    """The working memory of one thread."""

    substitution: Byte
    gap: Byte
    step_by_ties: MutableBytes
    diagonal_before_deletion: cython.bint
    diagonal_before_insertion: cython.bint
    least_interval: Index

    # Column j is stored at slot `columns - j`, so that an anti-diagonal runs forwards in both.
    rows: Index
    columns: Index
    row_words: Int32s
    column_words: Int32s
    down: MutableBytes
    across: MutableBytes
    ties: MutableBytes
    interval: Index
    checkpoints: Int64s  # The band's top row, its bottom row and a position in `saved`.
    saved: MutableBytes

    # The head of the path, which grows backwards.
    row: Index
    column: Index
    steps: MutableBytes
    step_at: Index

    def __init__(self, rule: Rule, least_interval: int = 128) -> None:
        self.substitution = rule.substitution
        self.gap = rule.gap
        self.step_by_ties = _step_by_ties(rule)
        rank = rule.order.index
        self.diagonal_before_deletion = rank(DIAGONAL) < rank(DELETION)
        self.diagonal_before_insertion = rank(DIAGONAL) < rank(INSERTION)
        self.least_interval = least_interval
        self.row_words = self.column_words = array("i")
        self.down = self.across = self.ties = self.saved = bytearray()
        self.checkpoints = array("q")

    def align(
        self,
        reference: Transcripts,
        hypothesis: Transcripts,
        first: Index,
        last: Index,
        counts: Int32s,
        steps: MutableBytes,
        step_starts: Int64s,
        step_ends: Int64s,
    ) -> None:
        """Align pairs `first` to `last - 1`, without the GIL.

        Pair n's path is written so as to end at step_ends[n], and its four counts at 4n.
        """
        reference_tokens: Int32s = reference.tokens
        reference_starts: Int64s = reference.starts
        reference_ends: Int64s = reference.ends
        hypothesis_tokens: Int32s = hypothesis.tokens
        hypothesis_starts: Int64s = hypothesis.starts
        hypothesis_ends: Int64s = hypothesis.ends
        self.steps = steps
        pair: Index
        at: Index
        for pair in range(first, last):
            self._reserve(
                reference_ends[pair] - reference_starts[pair],
                hypothesis_ends[pair] - hypothesis_starts[pair],
            )
        with cython.nogil:
            for pair in range(first, last):
                rows: Index = reference_ends[pair] - reference_starts[pair]
                columns: Index = hypothesis_ends[pair] - hypothesis_starts[pair]
                self.step_at = step_ends[pair]
                self._find_path(
                    reference_tokens,
                    reference_starts[pair],
                    rows,
                    hypothesis_tokens,
                    hypothesis_starts[pair],
                    columns,
                )
                step_starts[pair] = self.step_at
                length: Index = step_ends[pair] - self.step_at
                hits: Index = 0
                for at in range(self.step_at, step_ends[pair]):
                    hits += steps[at] == _HIT
                counts[4 * pair + _HIT] = hits
                counts[4 * pair + _SUBSTITUTION] = rows + columns - length - hits
                counts[4 * pair + _DELETION] = length - columns
                counts[4 * pair + _INSERTION] = length - rows

    @cython.cfunc
    @cython.inline
    def _reserve(self, rows: Index, columns: Index) -> cython.int:
        longer: Index = max(rows, columns) + 1 + _LANES
        if len(self.down) < longer:
            self.row_words = array("i", [0]) * (2 * longer)
            self.column_words = array("i", [0]) * (2 * longer)
            self.down = bytearray(2 * longer)
            self.across = bytearray(2 * longer)
        interval: Index = self._interval_for(rows, columns)
        if len(self.ties) < interval * (interval + _LANES):
            self.ties = bytearray(interval * (interval + _LANES))
        if rows + columns > interval:
            saved: Index = 2 * (rows * columns // interval + min(rows, columns) + 1)
            if len(self.saved) < saved:
                self.saved = bytearray(saved)
        if len(self.checkpoints) * interval < 3 * (rows + columns + interval):
            self.checkpoints = array("q", [0]) * (3 * ((rows + columns) // interval + 2))
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _interval_for(self, rows: Index, columns: Index) -> Index:
        """Anti-diagonals between checkpoints: enough to keep them in 16 MB, if a triangle fits."""
        return self.least_interval + min(rows * columns >> 23, 8192)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _find_path(
        self,
        reference: Int32s,
        reference_at: Index,
        rows: Index,
        hypothesis: Int32s,
        hypothesis_at: Index,
        columns: Index,
    ) -> Void:
        self.interval = self._interval_for(rows, columns)
        if self.diagonal_before_deletion and self.diagonal_before_insertion:
            # Only such a rule is sure to take a common suffix as hits.
            while (
                rows
                and columns
                and reference[reference_at + rows - 1] == hypothesis[hypothesis_at + columns - 1]
            ):
                self._prepend(_HIT)
                rows -= 1
                columns -= 1
        prefix: Index = 0
        while (
            prefix < min(rows, columns)
            and reference[reference_at + prefix] == hypothesis[hypothesis_at + prefix]
        ):
            prefix += 1

        at: Index
        if prefix < min(rows, columns):
            self.row = self.rows = rows - prefix
            self.column = self.columns = columns - prefix
            for at in range(rows - prefix):
                self.row_words[at + 1] = reference[reference_at + prefix + at]
            for at in range(columns - prefix):
                self.column_words[at] = hypothesis[hypothesis_at + columns - 1 - at]
            if self.rows + self.columns - 1 > self.interval:
                self._sweep(self._sweep(-1))
            while self.row and self.column:
                self._trace_triangle()
            rows = prefix + self.row
            columns = prefix + self.column

        # What is left of one side now starts the other, so only gaps and hits are cheapest.
        while rows != columns:
            if (
                (
                    self.diagonal_before_deletion
                    if rows > columns
                    else self.diagonal_before_insertion
                )
                and min(rows, columns) > 0
                and reference[reference_at + rows - 1] == hypothesis[hypothesis_at + columns - 1]
            ):
                self._prepend(_HIT)
                rows -= 1
                columns -= 1
            elif rows > columns:
                self._prepend(_DELETION)
                rows -= 1
            else:
                self._prepend(_INSERTION)
                columns -= 1
        self.step_at -= rows
        for at in range(self.step_at, self.step_at + rows):
            self.steps[at] = _HIT

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _prepend(self, step: Byte) -> Void:
        self.step_at -= 1
        self.steps[self.step_at] = step

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _sweep(self, bound: Index) -> Index:
        """Pass 2, or pass 1 if `bound` is negative. Returns the cost of the best path seen."""
        rows: Index = self.rows
        columns: Index = self.columns
        gap: Index = self.gap
        # Each edge of the band is a staircase. They start just short of cell (1, 1).
        top: Index = 1
        bottom: Index = 0
        top_cost: Index = gap
        bottom_cost: Index = gap
        # A cell next to one on a best path looks at most two gaps worse.
        limit: Index = bound + 2 * gap
        saved_at: Index = 0
        checkpoint: Index = 1
        diagonal: Index
        at: Index
        for at in range(columns):
            self.across[at] = 2 * gap
        for diagonal in range(1, rows + columns):
            top_descends: cython.bint
            bottom_descends: cython.bint
            if bound >= 0:
                top_descends = top_cost + gap * self._gaps_left(top, diagonal) > limit
                bottom_descends = bottom_cost + gap * self._gaps_left(bottom, diagonal) <= limit
            elif bottom - top + 1 < _BEAM_WIDTH:
                top_descends = False
                bottom_descends = True
            else:
                top_descends = bottom_descends = bottom_cost < top_cost
            top_descends |= diagonal - top == columns
            bottom_descends &= bottom < rows
            top += top_descends
            bottom += bottom_descends
            if bottom_descends:
                self.down[bottom] = 2 * gap
            slot: Index = columns - (diagonal + 1 - top)
            cells: Index = bottom - top + 1
            _fill(
                self.row_words,
                self.column_words,
                self.down,
                self.across,
                top,
                slot,
                cells,
                self.substitution,
                2 * gap,
                self.ties,
                0,
                False,
            )
            top_cost += (self.down[top] if top_descends else self.across[slot]) - gap
            bottom_cost += (
                self.down[bottom] if bottom_descends else self.across[slot + cells - 1]
            ) - gap
            if bound >= 0 and diagonal == checkpoint * self.interval:
                self.checkpoints[3 * checkpoint] = top
                self.checkpoints[3 * checkpoint + 1] = bottom
                self.checkpoints[3 * checkpoint + 2] = saved_at
                for at in range(cells):
                    self.saved[saved_at + 2 * at] = self.down[top + at]
                    self.saved[saved_at + 2 * at + 1] = self.across[slot + at]
                saved_at += 2 * cells
                checkpoint += 1
        return bottom_cost

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _gaps_left(self, row: Index, diagonal: Index) -> Index:
        """The fewest gaps on any way from a cell to the end."""
        surplus: Index = (self.rows - row) - (self.columns - (diagonal - row))
        return max(surplus, -surplus)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _trace_triangle(self) -> Void:
        """Pass 3: move the head of the path back to the previous checkpoint."""
        last_row: Index = self.row
        last_column: Index = self.column
        columns: Index = self.columns
        two_gaps: Byte = 2 * self.gap
        checkpoint: Index = 0
        top: Index = 1
        bottom: Index = 0
        if last_row + last_column - 2 >= self.interval:
            checkpoint = (last_row + last_column - 2) // self.interval
            top = self.checkpoints[3 * checkpoint]
            bottom = self.checkpoints[3 * checkpoint + 1]
        start: Index = 1 + checkpoint * self.interval
        at: Index
        for at in range(columns - last_column, columns - max(start - top, start - last_row)):
            self.across[at] = two_gaps
        for at in range(max(top, start - last_column), min(bottom, last_row) + 1):
            saved_at: Index = self.checkpoints[3 * checkpoint + 2] + 2 * (at - top)
            self.down[at] = self.saved[saved_at]
            self.across[columns - (start - at)] = self.saved[saved_at + 1]

        stride: Index = min(last_row, last_column, self.interval) + _LANES
        diagonal: Index
        first_row: Index
        for diagonal in range(start + 1, last_row + last_column + 1):
            first_row = max(top, diagonal - last_column)
            bottom += 1
            if bottom <= last_row:
                self.down[bottom] = two_gaps
            _fill(
                self.row_words,
                self.column_words,
                self.down,
                self.across,
                first_row,
                columns - (diagonal - first_row),
                min(bottom, last_row) - first_row + 1,
                self.substitution,
                two_gaps,
                self.ties,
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
            row -= step != _INSERTION
            column -= step != _DELETION
        self.row = row
        self.column = column
        self.step_at = step_at
