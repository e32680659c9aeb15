"""Myers's bit-parallel edit distance, for short pairs under a rule whose errors all cost the same.

A column of the matrix is a machine word with a bit for each row. Costs are kept as differences
between neighbouring cells, each of which is -1, 0 or +1.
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
    from scoring_core.runtime.primitives import Byte, Index, UInt64, UInt64s

_MOST_ROWS = cython.declare(Index, 64)
_MOST_COLUMNS = cython.declare(Index, 128)
_SUBSTITUTION = cython.declare(Byte, SUBSTITUTION)
_DELETION = cython.declare(Byte, DELETION)
_INSERTION = cython.declare(Byte, INSERTION)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _slot(word: Index, byte: Index) -> Index:
    """In `rows_by_byte`, the place for the value that one of a word id's four bytes has."""
    return 256 * byte + (word >> 8 * byte & 255)


@cython.final
@cython.cclass
class BitParallel(Kernel):
    deletion_before_insertion: cython.bint
    rows_by_byte: UInt64s  # A word's rows are those that share all four bytes of its id.
    choices: UInt64s  # For each column: the rows that delete, that insert, and whose words differ.

    def __init__(self, rule: Rule, paths: Paths) -> None:
        Kernel.__init__(self, rule, paths)
        self.deletion_before_insertion = rule.prefers(DELETION, INSERTION)
        self.rows_by_byte = array("Q", [0]) * (4 * 256)
        self.choices = array("Q", [0]) * (3 * _MOST_COLUMNS)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def trace(self, reference_at: Index, hypothesis_at: Index) -> Index:
        row: Index = self.row
        column: Index = self.column
        if row > _MOST_ROWS or column > _MOST_COLUMNS:
            return 0
        one: UInt64 = 1
        every: UInt64 = 0xFFFFFFFFFFFFFFFF
        at: Index
        byte: Index
        for at in range(row):
            for byte in range(4):
                self.rows_by_byte[_slot(self.reference[reference_at + at], byte)] |= one << at
        diagonal_over_deletion: UInt64 = every * self.diagonal_before_deletion
        diagonal_over_insertion: UInt64 = every * self.diagonal_before_insertion
        deletion_over_insertion: UInt64 = every * self.deletion_before_insertion
        # The rows that cost more, and less, than the cell above.
        rises: UInt64 = every
        falls: UInt64 = 0
        for at in range(column):
            same: UInt64 = every
            for byte in range(4):
                same &= self.rows_by_byte[_slot(self.hypothesis[hypothesis_at + at], byte)]
            as_diagonal: UInt64 = (((same & rises) + rises) ^ rises | same | falls) & every
            rises_across: UInt64 = falls | (as_diagonal | rises) ^ every
            above_rises_across: UInt64 = (rises_across << 1 | 1) & every
            rises = ((as_diagonal & rises) << 1 | ~(as_diagonal | above_rises_across)) & every
            falls = as_diagonal & above_rises_across
            by_diagonal: UInt64 = same | ~as_diagonal
            self.choices[3 * at] = rises & ~(
                by_diagonal & diagonal_over_deletion | rises_across & ~deletion_over_insertion
            )
            self.choices[3 * at + 1] = rises_across & ~(
                by_diagonal & diagonal_over_insertion | rises & deletion_over_insertion
            )
            self.choices[3 * at + 2] = same ^ every
        for at in range(row):
            for byte in range(4):
                self.rows_by_byte[_slot(self.reference[reference_at + at], byte)] = 0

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
        return 1
