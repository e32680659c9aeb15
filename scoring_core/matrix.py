"""The edit matrix, filled by anti-diagonals so that the C compiler can vectorise it.

Rows are reference words and columns hypothesis words, both counted from 1. No cost is stored,
only its difference from the cell above (`down`) and to the left (`across`), plus one gap, which
fits a byte at any length. A long pair takes three passes:

1. A narrow beam finds some path, whose cost bounds the best one's.
2. A band drops the cells that no path within that bound can visit, so it keeps every best path
   and with them the tie-break. It saves its state at intervals. What a path has yet to pay is
   at least its remaining gaps, and at least an error for each phrase ahead that was never heard.
3. Going backwards, the triangle between the path and the previous checkpoint is filled again,
   now recording ties, and the path is followed through it.

A short pair is one such triangle or, if every error costs the same, a word of bits per column.
"""

from __future__ import annotations

from array import array

import cython

from scoring_core.rules import DELETION, DIAGONAL, HIT, INSERTION, SUBSTITUTION, Rule
from scoring_core.transcripts import Transcripts

if cython.compiled:
    from cython.cimports.scoring_core.views import (
        Byte,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        UInt64,
        UInt64s,
        Void,
    )
else:
    from scoring_core.views import Byte, Index, Int32s, Int64s, MutableBytes, UInt64, UInt64s, Void

COMPILED: bool = cython.compiled

_LANES = cython.declare(Index, 16)
_BEAM_WIDTH = cython.declare(Index, 32)
_LONGEST_PHRASE = cython.declare(Index, 10)
_HIT = cython.declare(Byte, HIT)
_SUBSTITUTION = cython.declare(Byte, SUBSTITUTION)
_DELETION = cython.declare(Byte, DELETION)
_INSERTION = cython.declare(Byte, INSERTION)


def _step_by_ties(rule: Rule) -> bytearray:
    """The step to take for each set of flags that `_fill` records."""
    steps = bytearray(16)
    step: Byte
    ties: Index
    for step in reversed(rule.order):
        flag: Index = {DIAGONAL: 1, DELETION: 2, INSERTION: 4}[step]
        for ties in range(16):
            if ties & flag:
                steps[ties] = _SUBSTITUTION if step == _HIT and ties & 8 else step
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


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _extended(phrase: UInt64, word: Index) -> UInt64:
    """The hash of a phrase, given that of all but its last word."""
    golden_ratio: UInt64 = 0x9E3779B97F4A7C15
    all_bits: UInt64 = 0xFFFFFFFFFFFFFFFF
    return ((phrase + word + 1) * golden_ratio) & all_bits


@cython.final
@cython.cclass
class Matrix:
    """The working memory of one thread."""

    substitution: Byte
    gap: Byte
    step_by_ties: MutableBytes
    diagonal_before_deletion: cython.bint
    diagonal_before_insertion: cython.bint
    deletion_before_insertion: cython.bint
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
    heard: MutableBytes  # A bit for the hash of each short phrase of the hypothesis.
    owed: Int32s  # By row, the least cost of the reference words after it.

    rows_by_digit: UInt64s  # For each byte of a word id and each value, the rows that have it.
    choices: UInt64s  # For each column, the rows that delete, that insert and that differ.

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
        self.deletion_before_insertion = rank(DELETION) < rank(INSERTION)
        self.least_interval = least_interval
        self.rows_by_digit = array("Q", [0]) * 1024
        self.choices = array("Q", [0]) * (3 * least_interval + 3)
        self.row_words = self.column_words = self.owed = array("i")
        self.down = self.across = self.ties = self.saved = self.heard = bytearray()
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
            # Hypotheses that are out of order miss the cache; let them do so together.
            for pair in range(first, last):
                if hypothesis_starts[pair] < hypothesis_ends[pair]:
                    counts[4 * pair] = (
                        hypothesis_tokens[hypothesis_starts[pair]]
                        ^ hypothesis_tokens[hypothesis_ends[pair] - 1]
                    )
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
    @cython.exceptval(-1)
    def _reserve(self, rows: Index, columns: Index) -> Index:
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
            if len(self.owed) < longer:
                self.owed = array("i", [0]) * longer
                self.heard = bytearray(8 * longer)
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
        if (
            prefix < min(rows, columns)
            and self.substitution == self.gap
            and rows - prefix <= 64
            and columns - prefix <= self.least_interval
        ):
            self.row = rows - prefix
            self.column = columns - prefix
            self._trace_bits(reference, reference_at + prefix, hypothesis, hypothesis_at + prefix)
            rows = prefix + self.row
            columns = prefix + self.column
        elif prefix < min(rows, columns):
            self.row = self.rows = rows - prefix
            self.column = self.columns = columns - prefix
            for at in range(rows - prefix):
                self.row_words[at + 1] = reference[reference_at + prefix + at]
            for at in range(columns - prefix):
                self.column_words[at] = hypothesis[hypothesis_at + columns - 1 - at]
            if self.rows + self.columns - 1 > self.interval:
                bound: Index = self._sweep(-1)
                # The wider the band would be, the more it pays to look for long phrases.
                self._count_unheard_phrases(min(3 + bound // self.gap // 1024, _LONGEST_PHRASE))
                self._sweep(bound)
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
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _trace_bits(
        self, reference: Int32s, reference_at: Index, hypothesis: Int32s, hypothesis_at: Index
    ) -> Void:
        """Myers's recurrence, with a bit per row. Moves the head of the path to an edge."""
        one: UInt64 = 1
        every: UInt64 = 0xFFFFFFFFFFFFFFFF
        row: Index = self.row
        column: Index = self.column
        at: Index
        digit: Index
        word: Index
        for at in range(row):
            word = reference[reference_at + at]
            for digit in range(4):
                self.rows_by_digit[256 * digit + (word >> 8 * digit & 255)] |= one << at
        diagonal_over_deletion: UInt64 = every * self.diagonal_before_deletion
        diagonal_over_insertion: UInt64 = every * self.diagonal_before_insertion
        deletion_over_insertion: UInt64 = every * self.deletion_before_insertion
        # Where the cost rises and falls from the cell above. The `across` pair is from the left.
        rises: UInt64 = every
        falls: UInt64 = 0
        for at in range(column):
            word = hypothesis[hypothesis_at + at]
            same: UInt64 = every
            for digit in range(4):
                same &= self.rows_by_digit[256 * digit + (word >> 8 * digit & 255)]
            level: UInt64 = (((same & rises) + rises) ^ rises | same | falls) & every
            rises_across: UInt64 = falls | (level | rises) ^ every
            rose: UInt64 = (rises_across << 1 | 1) & every
            rises = ((level & rises) << 1 | ~(level | rose)) & every
            falls = level & rose
            diagonal: UInt64 = same | ~level
            self.choices[3 * at] = rises & ~(
                diagonal & diagonal_over_deletion | rises_across & ~deletion_over_insertion
            )
            self.choices[3 * at + 1] = rises_across & ~(
                diagonal & diagonal_over_insertion | rises & deletion_over_insertion
            )
            self.choices[3 * at + 2] = same ^ every
        for at in range(row):
            word = reference[reference_at + at]
            for digit in range(4):
                self.rows_by_digit[256 * digit + (word >> 8 * digit & 255)] = 0

        step_at: Index = self.step_at
        while row and column:
            deleted: Index = self.choices[3 * column - 3] >> (row - 1) & 1
            inserted: Index = self.choices[3 * column - 2] >> (row - 1) & 1
            differs: Index = self.choices[3 * column - 1] >> (row - 1) & 1
            step_at -= 1
            self.steps[step_at] = (
                deleted * _DELETION
                + inserted * _INSERTION
                + (differs & ~(deleted | inserted)) * _SUBSTITUTION
            )
            row -= 1 - inserted
            column -= 1 - deleted
        self.row = row
        self.column = column
        self.step_at = step_at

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
                top_descends = top_cost + self._least_left(top, diagonal) > limit
                bottom_descends = bottom_cost + self._least_left(bottom, diagonal) <= limit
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
    def _least_left(self, row: Index, diagonal: Index) -> Index:
        """No way from a cell to the end costs less."""
        surplus: Index = (self.rows - row) - (self.columns - (diagonal - row))
        return max(self.gap * max(surplus, -surplus), self.owed[row])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _count_unheard_phrases(self, longest: Index) -> Void:
        """Fill `owed`. A phrase that is nowhere in the hypothesis holds an error on any path, so
        phrases that do not overlap hold one each. A clash of hashes only lowers the count.
        """
        bits: UInt64 = 64 * self.columns
        phrase: UInt64
        bit: Index
        first: Index
        at: Index
        for at in range(8 * self.columns):
            self.heard[at] = 0
        for first in range(self.columns):
            phrase = 0
            for at in range(first, max(first - longest, -1), -1):
                phrase = _extended(phrase, self.column_words[at])
                bit = (phrase >> 32) * bits >> 32
                self.heard[bit >> 3] |= 1 << (bit & 7)
        free_end: Index = self.rows + 1
        self.owed[self.rows] = 0
        for first in range(self.rows, 0, -1):
            phrase = 0
            heard: Index = 1
            for at in range(first, min(first + longest, free_end)):
                phrase = _extended(phrase, self.row_words[at])
                bit = (phrase >> 32) * bits >> 32
                heard &= self.heard[bit >> 3] >> (bit & 7)
            self.owed[first - 1] = self.owed[first] + (1 - heard) * min(self.gap, self.substitution)
            free_end = free_end if heard else first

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
