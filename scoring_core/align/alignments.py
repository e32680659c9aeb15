"""What aligning a batch of pairs gives: a path for each, and the counts that follow from it."""

from __future__ import annotations

from array import array

import cython

from scoring_core.align.rules import DELETION, HIT, INSERTION
from scoring_core.counts import Counts
from scoring_core.errors import TooLongError
from scoring_core.runtime.c_numbers import INT32, INT64
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Byte, Bytes, Index, Int32s, Int64s

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import TypeVar

    Made = TypeVar("Made")

MOST_WORDS = 1_000_000  # In one transcript: about a hundred hours of speech.
TASK_WORDS = 1 << 14
PAIRS_AT_ONCE = 128
GAP = -1
_NOT_ALIGNED = array("i", [-1])


class Paths:
    """Where the kernels write. Pair n's path is steps[starts[n]:ends[n]], and has hits[n] hits.

    A path is written backwards from its end. `tasks` cuts the pairs into runs for the threads.
    """

    def __init__(self, reference: Transcripts, hypothesis: Transcripts) -> None:
        row_starts: Int64s = reference.starts
        row_ends: Int64s = reference.ends
        column_starts: Int64s = hypothesis.starts
        column_ends: Int64s = hypothesis.ends
        if len(row_starts) != len(column_starts):
            raise ValueError("each reference needs one hypothesis")
        self.reference = reference
        self.hypothesis = hypothesis
        self.hits = _NOT_ALIGNED * len(row_starts)
        self.ends = INT64 * len(row_starts)
        self.tasks: list[tuple[int, int]] = []
        ends: Int64s = self.ends
        most_words: Index = MOST_WORDS
        task_words: Index = TASK_WORDS
        first: Index = 0
        words: Index = 0
        words_in_tasks: Index = 0
        pair: Index
        for pair in range(len(ends)):
            rows: Index = row_ends[pair] - row_starts[pair]
            columns: Index = column_ends[pair] - column_starts[pair]
            if max(rows, columns) > most_words:
                is_reference = rows > most_words
                raise TooLongError(
                    pair, is_reference, rows if is_reference else columns, most_words
                )
            words += rows + columns
            ends[pair] = words
            if words - words_in_tasks >= task_words or pair + 1 == len(ends):
                self.tasks.append((first, pair + 1))
                first = pair + 1
                words_in_tasks = words
        self.starts = self.ends[:]
        self.steps = bytearray(words)

    def put_longest_first(self) -> None:
        """Then no thread is left alone with a long task at the end."""
        ends = self.ends
        self.tasks.sort(key=lambda task: (task[0] and ends[task[0] - 1]) - ends[task[1] - 1])


class Alignments:
    """Pair n is reference[n] against hypothesis[n], in lengths[n] steps, errors[n] of them wrong.

    A step's kind is one of those in rules.py. If `hypothesis` was chosen from a network, `origins`
    has the position there of each of its tokens. A side so chosen holds GAP where it faces an
    unpaired optional word, which thus counts as a hit and as a word of both sides.
    """

    def __init__(
        self,
        reference: Transcripts,
        hypothesis: Transcripts,
        paths: Paths,
        origins: array[int] | None = None,
    ) -> None:
        self.reference = reference
        self.hypothesis = hypothesis
        self._origins = origins
        self.lengths = INT32 * len(reference)
        self.errors = self.lengths[:]
        self._paths = paths
        starts: Int64s = paths.starts
        ends: Int64s = paths.ends
        hits: Int32s = paths.hits
        lengths: Int32s = self.lengths
        errors: Int32s = self.errors
        all_steps: Index = 0
        all_errors: Index = 0
        wrong: Index = 0
        longest: Index = 0
        pair: Index
        for pair in range(len(lengths)):
            lengths[pair] = ends[pair] - starts[pair]
            errors[pair] = lengths[pair] - hits[pair]
            all_steps += lengths[pair]
            all_errors += errors[pair]
            wrong += errors[pair] > 0
            longest = max(longest, lengths[pair])
        self.longest = longest  # The most steps in any path.
        sizes = reference.word_count(), hypothesis.word_count()
        self._total = _counts(all_steps, all_errors, *sizes, len(lengths), wrong)

    def __len__(self) -> int:
        return len(self.reference)

    def path(self, pair: int) -> bytes:
        """The kind of each step."""
        return bytes(self._paths.steps[self._paths.starts[pair] : self._paths.ends[pair]])

    def paths(self, first: Index, last: Index) -> bytes:
        """The paths of pairs `first` to `last - 1`, end to end."""
        starts: Int64s = self._paths.starts
        ends: Int64s = self._paths.ends
        steps: bytearray = self._paths.steps
        return b"".join([steps[starts[pair] : ends[pair]] for pair in range(first, last)])

    def steps(self) -> tuple[Bytes, array[int]]:
        """For compiled loops: bytes that hold every path, and where each one starts."""
        return self._paths.steps, self._paths.starts

    def counts(self, pair: int) -> Counts:
        sizes = len(self.reference[pair]), len(self.hypothesis[pair])
        return _counts(self.lengths[pair], self.errors[pair], *sizes, 1, int(self.errors[pair] > 0))

    def counts_by_pair(self) -> tuple[array[int], list[Counts]]:
        """For each pair an index into a list of the distinct counts, of which there are few."""
        terms = (self.lengths, self.errors, self.reference.lengths(), self.hypothesis.lengths())
        distinct = Vocabulary()
        indices = _intern_rows(terms, b"", distinct)
        rows = [array("i", row) for row in distinct.words()]
        return indices, [
            _counts(row[0], row[1], row[2], row[3], 1, int(row[1] > 0)) for row in rows
        ]

    def total(self) -> Counts:
        return self._total

    def totals(self, groups: Int32s, group_count: int) -> list[Counts]:
        """The sums for each group, given each pair's group, or -1 to leave the pair out."""
        lengths: Int32s = self.lengths
        errors: Int32s = self.errors
        rows: Int32s = self.reference.lengths()
        columns: Int32s = self.hypothesis.lengths()
        terms: Index = 6  # The arguments of `_counts`.
        result = INT64 * (terms * group_count)
        sums: Int64s = result
        pair: Index
        for pair in range(len(groups)):
            at: Index = terms * groups[pair]
            if at >= 0:
                sums[at] += lengths[pair]
                sums[at + 1] += errors[pair]
                sums[at + 2] += rows[pair]
                sums[at + 3] += columns[pair]
                sums[at + 4] += 1
                sums[at + 5] += errors[pair] > 0
        return [_counts(*result[at : at + terms]) for at in range(0, len(result), terms)]

    def side_by_side(self, first: int, last: int) -> tuple[array[int], array[int]]:
        """Each side's word, or GAP, at each step of pairs `first` to `last - 1`."""
        return (
            self._by_step(self.reference.tokens, self.reference.starts, INSERTION, first, last),
            self._by_step(self.hypothesis.tokens, self.hypothesis.starts, DELETION, first, last),
        )

    def hypothesis_positions(self) -> array[int]:
        """At each step, where its hypothesis word is in the tokens given to `align`, or GAP."""
        positions = self._origins or array("i", range(len(self.hypothesis.tokens)))
        return self._by_step(positions, self.hypothesis.starts, DELETION, 0, len(self))

    def _by_step(
        self, values: Int32s, value_starts: Int64s, skipped: Byte, first: Index, last: Index
    ) -> array[int]:
        starts: Int64s = self._paths.starts
        ends: Int64s = self._paths.ends
        steps: Bytes = self._paths.steps
        result = array("i", [GAP]) * sum(self.lengths[first:last])
        spread: Int32s = result
        size: Index = 0
        pair: Index
        at: Index
        for pair in range(first, last):
            value_at: Index = value_starts[pair]
            for at in range(starts[pair], ends[pair]):
                if steps[at] != skipped:
                    spread[size] = values[value_at]
                    value_at += 1
                size += 1
        return result

    def rendered(self, render: Callable[[int, int, int], Made]) -> Iterator[list[Made]]:
        """For each pair, what `render` makes of each step's kind and its two words, or GAP.

        Most steps recur, and it is called once for each that differs.
        """
        distinct = Vocabulary()
        made: list[Made] = []
        for first in range(0, len(self), PAIRS_AT_ONCE):
            last = min(first + PAIRS_AT_ONCE, len(self))
            kinds = array("i", list(self.paths(first, last)))
            ids = _intern_rows((kinds, *self.side_by_side(first, last)), b"", distinct)
            made += [
                render(*array("i", distinct.word(at))) for at in range(len(made), len(distinct))
            ]
            steps = list(map(made.__getitem__, ids))
            start = 0
            for length in self.lengths[first:last]:
                yield steps[start : start + length]
                start += length

    def confusions(self) -> dict[tuple[int, int], int]:
        """How often each error was made: by its reference word and its hypothesis word, or GAP."""
        # Interning the pairs of ids counts them without a Python object for each step.
        cells = Vocabulary()
        totals = array("q")
        for first in range(0, len(self), PAIRS_AT_ONCE):
            last = min(first + PAIRS_AT_ONCE, len(self))
            path = self.paths(first, last)
            ids: Int32s = _intern_rows(self.side_by_side(first, last), path, cells)
            totals += INT64 * (len(cells) - len(totals))
            _tally(ids, totals)
        words = array("i", cells.text())
        return dict(zip(zip(words[0::2], words[1::2], strict=True), totals, strict=True))


def saved_alignments(
    reference: Transcripts, hypothesis: Transcripts, steps: list[bytes]
) -> Alignments:
    """Alignments whose paths are known already. Each must use up the words of both its sides."""
    paths = Paths(reference, hypothesis)
    for pair, path in enumerate(steps):
        paths.starts[pair] -= len(path)
        paths.steps[paths.starts[pair] : paths.ends[pair]] = path
        paths.hits[pair] = path.count(HIT)
    return Alignments(reference, hypothesis, paths)


def _counts(*terms: int) -> Counts:
    steps, errors, reference_words, hypothesis_words, pairs, wrong = terms
    deletions, insertions = steps - hypothesis_words, steps - reference_words
    substitutions = errors - deletions - insertions
    return Counts(steps - errors, substitutions, deletions, insertions, pairs, wrong)


def _intern_rows(columns: tuple[array[int], ...], path: Bytes, rows: Vocabulary) -> array[int]:
    """Intern each row of a table as its bytes. Given a path, skip the rows of its hits."""
    table = INT32 * (len(columns) * len(columns[0]))
    for index, column in enumerate(columns):
        table[index :: len(columns)] = column
    row_bytes: Index = len(columns) * table.itemsize
    spans: Int64s = INT64 * (2 * len(columns[0]))
    hit: Byte = HIT
    count: Index = 0
    at: Index
    for at in range(len(columns[0])):
        spans[2 * count] = row_bytes * at
        spans[2 * count + 1] = row_bytes * (at + 1)
        count += len(path) == 0 or path[at] != hit
    return rows.intern_spans(table.tobytes(), spans, count)


def _tally(ids: Int32s, totals: Int64s) -> None:
    at: Index
    for at in range(len(ids)):
        totals[ids[at]] += 1
