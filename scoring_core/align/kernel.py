"""What the kernels share: the loop over pairs, and the parts of a path that need no matrix.

Rows are reference words and columns hypothesis words, both counted from 1.
"""

from __future__ import annotations

import cython

from scoring_core.align.alignments import Paths
from scoring_core.align.rules import DELETION, DIAGONAL, HIT, INSERTION, Rule

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from typing import TypeAlias

    from scoring_core.runtime.primitives import Byte, Index, Int32s, Void, prefetch

    WordIds: TypeAlias = "bytearray | Int32s"  # A function is compiled once for each.
    LANES = 16  # The bytes in one of the processor's vectors.

    def runs_avx2() -> bool:
        return False


# What ends the name of a kernel's module. setup.py builds each a second time for x86-64.
BUILD_SUFFIX = "_avx2" if runs_avx2() else ""
_HIT = cython.declare(Byte, HIT)
_DELETION = cython.declare(Byte, DELETION)
_INSERTION = cython.declare(Byte, INSERTION)


class Kernel:
    """The working memory of one thread. A subclass supplies `trace`."""

    def __init__(self, rule: Rule, paths: Paths) -> None:
        self.reference = paths.reference.tokens
        self.reference_starts = paths.reference.starts
        self.reference_ends = paths.reference.ends
        self.hypothesis = paths.hypothesis.tokens
        self.hypothesis_starts = paths.hypothesis.starts
        self.hypothesis_ends = paths.hypothesis.ends
        self.steps = paths.steps
        self.starts = paths.starts
        self.ends = paths.ends
        self.hits = paths.hits
        self.diagonal_before_deletion = rule.prefers(DIAGONAL, DELETION)
        self.diagonal_before_insertion = rule.prefers(DIAGONAL, INSERTION)
        # The head of the path, which grows backwards, and where its step is in `steps`.
        self.row = self.column = self.step_at = 0
        self.hit_count = 0  # On the path so far.

    def trace(self, reference_at: Index, hypothesis_at: Index) -> Index:
        """Move the head to row 0 or column 0 of the matrix whose words start at these tokens.

        Returns 1, or 0 if this kernel cannot, and has left everything as it was.
        """
        return 0

    def align(self, first: Index, last: Index) -> bool:
        """Align those of pairs `first` to `last - 1` that have no path. True if all now have."""
        left: Index = 0
        pair: Index
        with cython.nogil:
            for pair in range(first, last):
                _prefetch_pair(self, min(pair + 4, last - 1))
                if self.hits[pair] < 0:
                    left += 1 - _align_pair(self, pair)
        return left == 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _prefetch_pair(kernel: Kernel, pair: Index) -> Void:
    """A shuffled side would otherwise miss the cache at both ends of each transcript."""
    if kernel.reference_starts[pair] < kernel.reference_ends[pair]:
        prefetch(kernel.reference[kernel.reference_starts[pair]])
        prefetch(kernel.reference[kernel.reference_ends[pair] - 1])
    if kernel.hypothesis_starts[pair] < kernel.hypothesis_ends[pair]:
        prefetch(kernel.hypothesis[kernel.hypothesis_starts[pair]])
        prefetch(kernel.hypothesis[kernel.hypothesis_ends[pair] - 1])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def _align_pair(kernel: Kernel, pair: Index) -> Index:
    reference_at: Index = kernel.reference_starts[pair]
    hypothesis_at: Index = kernel.hypothesis_starts[pair]
    row: Index = kernel.reference_ends[pair] - reference_at
    column: Index = kernel.hypothesis_ends[pair] - hypothesis_at
    suffix: Index = 0
    # Only a rule that prefers the diagonal is sure to take a common suffix as hits.
    if kernel.diagonal_before_deletion and kernel.diagonal_before_insertion:
        suffix = _common_words(
            kernel.reference,
            reference_at + row - 1,
            kernel.hypothesis,
            hypothesis_at + column - 1,
            -1,
            min(row, column),
        )
    row -= suffix
    column -= suffix
    prefix: Index = _common_words(
        kernel.reference, reference_at, kernel.hypothesis, hypothesis_at, 1, min(row, column)
    )
    step_at: Index = kernel.ends[pair] - suffix  # `steps` starts out as all hits.
    kernel.hit_count = suffix
    if prefix < min(row, column):
        kernel.row = row - prefix
        kernel.column = column - prefix
        kernel.step_at = step_at
        if not kernel.trace(reference_at + prefix, hypothesis_at + prefix):
            return 0
        row = prefix + kernel.row
        column = prefix + kernel.column
        step_at = kernel.step_at

    # What is left of one side now starts the other, so only gaps and hits are cheapest.
    while row != column:
        deleting: cython.bint = row > column
        hit: cython.bint = (
            (kernel.diagonal_before_deletion if deleting else kernel.diagonal_before_insertion)
            and min(row, column) > 0
            and kernel.reference[reference_at + row - 1]
            == kernel.hypothesis[hypothesis_at + column - 1]
        )
        step_at -= 1
        kernel.steps[step_at] = _HIT if hit else _DELETION if deleting else _INSERTION
        kernel.hit_count += hit
        row -= hit or deleting
        column -= hit or not deleting
    kernel.starts[pair] = step_at - row
    kernel.hits[pair] = kernel.hit_count + row
    return 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _common_words(
    first: Int32s, first_at: Index, second: Int32s, second_at: Index, direction: Index, most: Index
) -> Index:
    count: Index = 0
    while count < most and (
        first[first_at + direction * count] == second[second_at + direction * count]
    ):
        count += 1
    return count
