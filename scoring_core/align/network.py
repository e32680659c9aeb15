"""The edit matrix of two networks, in single precision, as sclite has it.

Each side is a list of states: the start, one after each word, and a join after each alternation.
A cell is the least cost of reaching two states, and at a join it is the least of the branches'.
A long pair takes three passes:

1. A beam finds some path, whose cost bounds the best one's.
2. The rows are filled again, less the cells that cost more than that. Costs never fall along a
   path, so the others are exact. A row is kept only if a later block of rows needs it.
3. Going backwards, each block is filled once more, and the path is followed through it.

A short pair is one block.
"""

from __future__ import annotations

from array import array

import cython

from scoring_core.align.alignments import GAP
from scoring_core.align.choices import Choices
from scoring_core.align.lexicon import BAR, CLOSE, EMPTY, FRAGMENT, OPEN, OPTIONAL
from scoring_core.align.rules import DELETION, HIT, INSERTION, SUBSTITUTION, Rule
from scoring_core.errors import LimitError, SamescoreError

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Byte,
        Bytes,
        Float32s,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        Void,
        f32,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MOST_CELLS = 1 << 28  # A gigabyte. Only thousands of branches side by side need more.
_OPTIONAL = cython.declare(Byte, OPTIONAL)
_FRAGMENT = cython.declare(Byte, FRAGMENT)
_EMPTY = cython.declare(Byte, EMPTY)
_OPEN = cython.declare(Byte, OPEN)
_BAR = cython.declare(Byte, BAR)
_JOIN = cython.declare(Byte, CLOSE)
_HIT = cython.declare(Byte, HIT)
_SUBSTITUTION = cython.declare(Byte, SUBSTITUTION)
_DELETION = cython.declare(Byte, DELETION)
_INSERTION = cython.declare(Byte, INSERTION)
_GAP = cython.declare(Index, GAP)
_BEAM_GAPS = cython.declare(Index, 24)
_UNREACHED = cython.declare(cython.float, float("inf"))


@cython.final
@cython.cclass
class _States:
    """One side of the current pair. State 0 is the start."""

    tokens: Int32s
    token_starts: Int64s
    token_ends: Int64s
    token_kinds: Bytes
    compared: Int32s
    gap_by_kind: Float32s
    no_word: Index  # What is compared where there is no word. The two sides' differ.

    size: Index
    kinds: MutableBytes
    words: Int32s
    positions: Int32s
    gaps: Float32s
    # State s follows sources[first_source[s]:first_source[s + 1]]. Only a join has several.
    first_source: Int32s
    sources: Int32s
    # For each open alternation: the state before it, and where its `branch_ends` start.
    open_alternations: Int32s
    branch_ends: Int32s

    def __init__(self, rule: Rule, choices: Choices, side: int) -> None:
        self.tokens = choices.sides[side].tokens
        self.token_starts = choices.sides[side].starts
        self.token_ends = choices.sides[side].ends
        self.token_kinds = choices.lexicon.kinds
        self.compared = choices.lexicon.compared
        gaps = [rule.gap, rule.optional_gap, rule.gap, rule.optional_gap, rule.empty_gap]
        self.gap_by_kind = array("f", gaps)
        self.no_word = -1 - side
        room = array("i", [0]) * (2 * choices.longest + 2)
        self.kinds = bytearray(len(room))
        self.words, self.positions, self.first_source = room[:], room[:], room[:]
        self.sources, self.open_alternations, self.branch_ends = room * 2, room[:], room[:]
        self.gaps = array("f", [0]) * len(room)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def load(self, pair: Index) -> Index:
        self.size = 0
        current: Index = self._add_word(0, _EMPTY, _GAP)
        depth: Index = 0
        ended: Index = 0
        previous: Byte = 0
        end: Index = self.token_ends[pair]
        at: Index
        for at in range(self.token_starts[pair], end):
            kind: Byte = self.token_kinds[self.tokens[at]]
            if kind < _OPEN:
                current = self._add_word(current, kind, at)
            elif kind == _OPEN:
                self.open_alternations[2 * depth] = current
                self.open_alternations[2 * depth + 1] = ended
                depth += 1
            elif not depth:
                raise SamescoreError("a branch ends outside any alternation")
            else:
                if previous & (_OPEN | _BAR):
                    current = self._add_word(current, _EMPTY, _GAP)
                if previous != _JOIN:
                    self.branch_ends[ended] = current
                    ended += 1
                current = self.open_alternations[2 * depth - 2]
                if kind == _JOIN:
                    depth -= 1
                    # An alternation that ends a branch leaves its branches to the outer one.
                    if at + 1 == end or self.token_kinds[self.tokens[at + 1]] < _BAR:
                        current = self._add_join(self.open_alternations[2 * depth + 1], ended)
                        ended = self.open_alternations[2 * depth + 1]
            previous = kind
        if depth:
            raise SamescoreError("an alternation is not closed")
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _add_word(self, source: Index, kind: Byte, position: Index) -> Index:
        state: Index = self.size
        self.size += 1
        self.kinds[state] = kind
        self.words[state] = self.no_word if kind == _EMPTY else self.compared[self.tokens[position]]
        self.positions[state] = position
        self.gaps[state] = self.gap_by_kind[kind] if state else 0
        self.sources[self.first_source[state]] = source
        self.first_source[state + 1] = self.first_source[state] + 1
        return state

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _add_join(self, first: Index, last: Index) -> Index:
        state: Index = self.size
        self.size += 1
        self.kinds[state] = _JOIN
        at: Index
        for at in range(last - first):
            self.sources[self.first_source[state] + at] = self.branch_ends[first + at]
        self.first_source[state + 1] = self.first_source[state] + last - first
        return state

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def before(self, state: Index) -> Index:
        return self.sources[self.first_source[state]]


@cython.final
@cython.cclass
class Network:
    """The working memory of one thread. `poll` is called with the GIL during a long pair."""

    rows: _States
    columns: _States
    substitution: cython.float
    gap: cython.float
    order: Bytes
    spellings: Bytes
    spelling_offsets: Int64s
    least_block: Index
    poll: Callable[[], None]

    is_network: Bytes
    steps: MutableBytes
    starts: Int64s
    ends: Int64s
    hits: Int32s
    row_positions: Int32s
    column_positions: Int32s

    block: Index  # How many rows make one.
    slots: Int32s  # Where each row is in `cells`. Slots below `block` are reused by each block.
    cells: Float32s  # Unreached, but for columns firsts[slot] to lasts[slot] - 1 of each slot.
    firsts: Int32s
    lasts: Int32s
    reach: Int32s  # One step from the columns below n leads only to columns below reach[n].

    def __init__(
        self, rule: Rule, choices: Choices, poll: Callable[[], None], least_block: int = 128
    ) -> None:
        self.rows = _States(rule, choices, 0)
        self.columns = _States(rule, choices, 1)
        self.substitution = rule.substitution
        self.gap = rule.gap
        self.order = bytes(rule.order)
        self.spellings, self.spelling_offsets = choices.lexicon.spellings.spellings()
        self.least_block = least_block
        self.poll = poll
        self.is_network = choices.is_network
        self.steps = choices.paths.steps
        self.starts = choices.paths.starts
        self.ends = choices.paths.ends
        self.hits = choices.paths.hits
        self.row_positions, self.column_positions = choices.positions
        room = array("i", [0]) * (2 * choices.longest + 2)
        self.slots, self.reach, self.firsts, self.lasts = room[:], room[:], room * 2, room * 2
        self.cells = array("f")

    def align(self, first: Index, last: Index) -> None:
        """Align the networks among pairs `first` to `last - 1`."""
        pair: Index
        with cython.nogil:
            for pair in range(first, last):
                if self.is_network[pair]:
                    self._align_pair(pair)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _align_pair(self, pair: Index) -> Index:
        self.rows.load(pair)
        self.columns.load(pair)
        slot_count: Index = self._lay_out()
        bound: cython.float = _UNREACHED
        if self.rows.size > self.block:
            bound = self._beam()
        row: Index
        for row in range(self.rows.size):
            self._fill(row, bound, self.columns.size)
            if row % self.block == self.block - 1:
                with cython.gil:
                    self.poll()
        self._trace(pair)
        for row in range(slot_count):
            self._clear(row)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _lay_out(self) -> Index:
        """Give each row a slot, and return the number of slots."""
        self.block = self.least_block
        while self.block * self.block < self.rows.size:
            self.block += self.least_block
        slot_count: Index = min(self.block, self.rows.size)
        state: Index
        at: Index
        for state in range(self.rows.size):
            self.slots[state] = state % self.block
            for at in range(self.rows.first_source[state], self.rows.first_source[state + 1]):
                source: Index = self.rows.sources[at]
                if source < state - self.slots[state] and self.slots[source] < self.block:
                    self.slots[source] = slot_count
                    slot_count += 1
        if len(self.cells) < slot_count * self.columns.size:
            with cython.gil:
                if slot_count * self.columns.size > MOST_CELLS:
                    raise LimitError(
                        "an utterance has too many branches for its length; score it in segments"
                    )
                self.cells = array("f", [_UNREACHED]) * (slot_count * self.columns.size)

        for state in range(self.columns.size):
            for at in range(self.columns.first_source[state], self.columns.first_source[state + 1]):
                self.reach[self.columns.sources[at] + 1] = state + 1
        self.reach[self.columns.size] = self.columns.size
        for state in range(self.columns.size):
            self.reach[state + 1] = max(self.reach[state + 1], self.reach[state])
        return slot_count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _beam(self) -> cython.float:
        """Pass 1. Returns a cost that the best path does not exceed."""
        row: Index
        column: Index
        for row in range(self.rows.size):
            least: cython.float = _UNREACHED if row else 0
            if row and self.rows.kinds[row] != _JOIN:
                source: Index = self.rows.before(row)
                for column in range(
                    self.firsts[self.slots[source]], self.lasts[self.slots[source]]
                ):
                    least = min(least, self._cell(source, column))
            self._fill(row, least + _BEAM_GAPS * self.gap, self.columns.size)
        row = self.rows.size - 1
        column = self.lasts[self.slots[row]] - 1
        return f32(self._cell(row, column) + self.gap * (self.columns.size - column))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _cell(self, row: Index, column: Index) -> cython.float:
        return self.cells[self.slots[row] * self.columns.size + column]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _clear(self, slot: Index) -> Void:
        here: Index = slot * self.columns.size
        unreached: cython.float = _UNREACHED
        at: Index
        for at in range(here + self.firsts[slot], here + self.lasts[slot]):
            self.cells[at] = unreached
        self.firsts[slot] = self.lasts[slot] = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _fill(self, row: Index, bound: cython.float, width: Index) -> Void:
        """Fill the row's first `width` columns, and drop the cells over `bound` at both ends."""
        slot: Index = self.slots[row]
        here: Index = slot * self.columns.size
        self._clear(slot)
        if not row:
            self.cells[here] = 0
            self.lasts[slot] = 1
        first: Index = width
        last: Index = 0
        at: Index
        column: Index
        for at in range(self.rows.first_source[row], self.rows.first_source[row + 1]):
            source: Index = self.slots[self.rows.sources[at]]
            above: Index = source * self.columns.size
            if self.lasts[source]:
                first = min(first, self.firsts[source])
                last = max(last, min(self.lasts[source], width))
            if self.rows.kinds[row] == _JOIN:
                for column in range(self.firsts[source], min(self.lasts[source], width)):
                    self.cells[here + column] = min(
                        self.cells[here + column], self.cells[above + column]
                    )
            else:
                last = self._fill_word(row, here, above, first, self.reach[last], bound, width)
        while first < last and self.cells[here + first] > bound:
            self.cells[here + first] = _UNREACHED
            first += 1
        while first < last and self.cells[here + last - 1] > bound:
            last -= 1
            self.cells[here + last] = _UNREACHED
        if first < last:
            self.firsts[slot] = first
            self.lasts[slot] = last

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _fill_word(
        self,
        row: Index,
        here: Index,
        above: Index,
        column: Index,
        last: Index,
        bound: cython.float,
        width: Index,
    ) -> Index:
        """Fill from `column` to `last`, and on while insertions stay within `bound`.

        The start and the empty word need no care: to substitute them never beats the gaps.
        """
        deletion: cython.float = self.rows.gaps[row]
        word: Index = self.rows.words[row]
        row_kind: Byte = self.rows.kinds[row] & _FRAGMENT
        substitution: cython.float = self.substitution
        cost: cython.float = _UNREACHED
        at: Index
        while column < min(last, width):
            source: Index = self.columns.before(column)
            left: cython.float = cost if source == column - 1 else self.cells[here + source]
            differs: cython.int = word != self.columns.words[column]
            kind: Byte = self.columns.kinds[column] | row_kind
            if kind & _FRAGMENT and not kind & _JOIN:
                differs = not self._same(row, column)
            by_diagonal: cython.float = self.cells[above + source] + substitution * differs
            by_deletion: cython.float = self.cells[above + column] + deletion
            cost = min(left + self.columns.gaps[column], min(by_diagonal, by_deletion))
            if kind & _JOIN:
                cost = left
                for at in range(
                    self.columns.first_source[column], self.columns.first_source[column + 1]
                ):
                    cost = min(cost, self.cells[here + self.columns.sources[at]])
            self.cells[here + column] = cost
            cost = self.cells[here + column]  # Uncompiled, this is what rounds it.
            column += 1
            if cost <= bound:
                last = max(last, self.reach[column])
        return column

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _same(self, row: Index, column: Index) -> cython.bint:
        word: Index = self.rows.words[row]
        other: Index = self.columns.words[column]
        if (self.rows.kinds[row] | self.columns.kinds[column]) & _FRAGMENT and min(
            word, other
        ) >= 0:
            found: Index = self._is_part(word, other)
            if found < 0:
                found = self._is_part(other, word)
            return found > 0 or word == other
        return word == other

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _is_part(self, word: Index, other: Index) -> Index:
        """Whether `-x` ends `other`, or `x-` starts it. Gives -1 if `word` has neither form."""
        start: Index = self.spelling_offsets[word]
        length: Index = self.spelling_offsets[word + 1] - start - 1
        other_start: Index = self.spelling_offsets[other]
        spare: Index = self.spelling_offsets[other + 1] - other_start - length
        if length > 0 and self.spellings[start] == ord("-"):
            start += 1
            other_start += spare
        elif length <= 0 or self.spellings[start + length] != ord("-"):
            return -1
        if spare < 0:
            return 0
        at: Index
        for at in range(length):
            if self.spellings[start + at] != self.spellings[other_start + at]:
                return 0
        return 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _trace(self, pair: Index) -> Void:
        """Pass 3. At a join the first of the cheapest branches wins, the reference's first."""
        row: Index = self.rows.size - 1
        column: Index = self.columns.size - 1
        block_start: Index = row - row % self.block
        self.hits[pair] = 0
        at: Index
        while row or column:
            cost: cython.float = self._cell(row, column)
            if row < block_start:
                block_start = row - row % self.block
                for at in range(block_start, row + 1):
                    self._fill(at, cost, column + 1)
            if self.rows.kinds[row] == _JOIN:
                at = self.rows.first_source[row]
                while self._cell(self.rows.sources[at], column) != cost:
                    at += 1
                row = self.rows.sources[at]
            elif self.columns.kinds[column] == _JOIN:
                at = self.columns.first_source[column]
                while self._cell(row, self.columns.sources[at]) != cost:
                    at += 1
                column = self.columns.sources[at]
            else:
                step: Byte = self._step_into(row, column, cost)
                self._record(pair, step, row * (step != _INSERTION), column * (step != _DELETION))
                if step != _INSERTION:
                    row = self.rows.before(row)
                if step != _DELETION:
                    column = self.columns.before(column)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _step_into(self, row: Index, column: Index, cost: cython.float) -> Byte:
        """The first step in the rule's order that gives the cell its cost."""
        if not (row and column):
            return _DELETION if row else _INSERTION
        above: Index = self.rows.before(row)
        left: Index = self.columns.before(column)
        kinds: Byte = self.rows.kinds[row] | self.columns.kinds[column]
        differs: cython.int = not self._same(row, column)
        by_diagonal: cython.bint = (
            not kinds & _EMPTY
            and f32(self._cell(above, left) + self.substitution * differs) == cost
        )
        if by_diagonal and not differs and kinds & _OPTIONAL:
            return _HIT  # Where passing over it is free, it would tie with a gap.
        at: Index
        for at in range(3):
            step: Byte = self.order[at]
            if step == _DELETION:
                if f32(self._cell(above, column) + self.rows.gaps[row]) == cost:
                    break
            elif step == _INSERTION:
                if f32(self._cell(row, left) + self.columns.gaps[column]) == cost:
                    break
            elif by_diagonal:
                return _SUBSTITUTION if differs else _HIT
        return step

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _record(self, pair: Index, step: Byte, row: Index, column: Index) -> Void:
        """Put a step before the pair's path. A gap's other side is state 0."""
        if not (row and column):
            kind: Byte = self.rows.kinds[row] if row else self.columns.kinds[column]
            if kind == _EMPTY:
                return
            if kind & _OPTIONAL:
                step = _HIT
        self.starts[pair] -= 1
        self.steps[self.starts[pair]] = step
        self.row_positions[self.starts[pair]] = self.rows.positions[row]
        self.column_positions[self.starts[pair]] = self.columns.positions[column]
        self.hits[pair] += step == _HIT
