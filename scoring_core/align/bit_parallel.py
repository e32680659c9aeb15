"""Myers's bit-parallel edit distance, for a rule whose errors all cost the same.

Costs are kept as differences between neighbouring cells, each of which is -1, 0 or +1, so a
machine word holds 64 cells of a column. As in Hyyrö's banded form, those cells move down a row
with each column: bit n stays on one diagonal. Leaving such a band takes 64 errors, so a pair with
fewer, as nearly every sentence is, has all its best paths inside.
"""

from __future__ import annotations

from array import array

import cython

from scoring_core.align.alignments import Paths
from scoring_core.align.rules import DELETION, INSERTION, SUBSTITUTION, Rule

if cython.compiled:
    from cython.cimports.scoring_core.align.kernel import Kernel
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.align.kernel import Kernel
    from scoring_core.runtime.primitives import Byte, Index, UInt64, UInt64s, Void

_NO_BITS = array("Q", [0])
_MOST_SLOTS = 4096
_MOST_COLUMNS = cython.declare(Index, 2048)
_SUBSTITUTION = cython.declare(Byte, SUBSTITUTION)
_DELETION = cython.declare(Byte, DELETION)
_INSERTION = cython.declare(Byte, INSERTION)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _rotated(bits: UInt64, places: Index) -> UInt64:
    every: UInt64 = 0xFFFFFFFFFFFFFFFF
    return (bits >> (places & 63) | bits << (-places & 63)) & every


@cython.final
@cython.cclass
class BitParallel(Kernel):
    deletion_before_insertion: cython.bint
    rows_by_slot: UInt64s  # Where a word stands in the band. Row n + 1 has bit n % 64.
    last_slot: cython.int  # Words whose ids end in the same bits pass for equal, until checked.
    # For each column, the cells where the path takes a gap, and those where that is a deletion.
    choices: UInt64s

    def __init__(self, rule: Rule, paths: Paths) -> None:
        Kernel.__init__(self, rule, paths)
        self.deletion_before_insertion = rule.prefers(DELETION, INSERTION)
        self.last_slot = min(_MOST_SLOTS, 1 << len(self.steps).bit_length()) - 1
        self.rows_by_slot = _NO_BITS * (self.last_slot + 1)
        self.choices = _NO_BITS * (2 * min(len(self.steps), _MOST_COLUMNS))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def trace(self, reference_at: Index, hypothesis_at: Index) -> Index:
        surplus: Index = self.row - self.column
        if self.column > _MOST_COLUMNS or not -64 < surplus < 64:
            return 0
        # The first and the last cell lie equally far from the edges of the band.
        first_bit: Index = (63 - surplus) // 2
        errors: Index = self._fill(reference_at, hypothesis_at, first_bit)
        return errors < 64 and self._follow(reference_at, hypothesis_at, first_bit, errors)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _fill(self, reference_at: Index, hypothesis_at: Index, first_bit: Index) -> Index:
        """Set `choices`, and return the least number of errors within the band.

        The band overhangs the matrix, where no word has any effect on the cells inside.
        """
        rows: Index = self.row
        surplus: Index = rows - self.column
        one: UInt64 = 1
        every: UInt64 = 0xFFFFFFFFFFFFFFFF
        deletion_over_diagonal: UInt64 = 0 if self.diagonal_before_deletion else every
        insertion_over_diagonal: UInt64 = 0 if self.diagonal_before_insertion else every
        last_cell: UInt64 = one << first_bit + surplus
        errors: Index = max(surplus, -surplus)
        # The cells that cost more, and less, than the one above.
        rises: UInt64 = (every << first_bit) & every
        falls: UInt64 = rises ^ every
        at: Index
        for at in range(min(rows, 64)):
            self._toggle(reference_at, at)
        for at in range(self.column):
            top: Index = at - first_bit
            if 0 < top <= rows - 64:
                self._toggle(reference_at, top - 1)
                self._toggle(reference_at, top + 63)
            word: Index = self.hypothesis[hypothesis_at + at]
            same: UInt64 = _rotated(self.rows_by_slot[word & self.last_slot], top)
            as_diagonal: UInt64 = (((same & rises) + rises) ^ rises | same | falls) & every
            rises_across: UInt64 = falls | (as_diagonal | rises) ^ every
            rises = as_diagonal & rises | (as_diagonal >> 1 | rises_across) ^ every
            falls = as_diagonal >> 1 & rises_across
            errors += not as_diagonal & last_cell
            by_deletion: UInt64 = (rises << 1) & every
            self.choices[2 * at] = (
                as_diagonal ^ same
                | by_deletion & deletion_over_diagonal
                | rises_across & insertion_over_diagonal
            )
            self.choices[2 * at + 1] = (
                by_deletion if self.deletion_before_insertion else rises_across ^ every
            )
        for at in range(max(rows - 64, 0), rows):
            self.rows_by_slot[self.reference[reference_at + at] & self.last_slot] = 0
        return errors

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _toggle(self, reference_at: Index, row: Index) -> Void:
        one: UInt64 = 1
        self.rows_by_slot[self.reference[reference_at + row] & self.last_slot] ^= one << (row & 63)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _follow(
        self, reference_at: Index, hypothesis_at: Index, first_bit: Index, errors: Index
    ) -> cython.bint:
        """Write the path, unless it has more than `errors` because two words shared a slot."""
        row: Index = self.row
        column: Index = self.column
        step_at: Index = self.step_at
        one: UInt64 = 1
        cell: UInt64 = one << first_bit + row - column
        made: Index = 0
        while row and column:
            step_at -= 1
            if not self.choices[2 * column - 2] & cell:
                row -= 1
                column -= 1
                differs: Index = (
                    self.reference[reference_at + row] != self.hypothesis[hypothesis_at + column]
                )
                self.steps[step_at] = differs * _SUBSTITUTION
                made += differs
            else:
                deleted: Index = self.choices[2 * column - 1] & cell != 0
                self.steps[step_at] = _DELETION if deleted else _INSERTION
                row -= deleted
                column -= 1 - deleted
                cell = one << first_bit + row - column
                made += 1
        if made + row + column > errors:
            at: Index
            for at in range(step_at, self.step_at):
                self.steps[at] = 0
            return False
        self.hit_count += self.step_at - step_at - made
        self.row = row
        self.column = column
        self.step_at = step_at
        return True
