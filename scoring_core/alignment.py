"""The one aligner: a batch of pairs in, counts and paths out."""

from __future__ import annotations

from array import array

import cython

from scoring_core.counts import Counts
from scoring_core.errors import LimitError
from scoring_core.matrix import Matrix
from scoring_core.rules import DELETION, INSERTION, Rule
from scoring_core.transcripts import Transcripts
from scoring_core.vocabulary import Vocabulary

if cython.compiled:
    from cython.cimports.scoring_core.views import Byte, Bytes, Index, Int32s, Int64s
else:
    from scoring_core.views import Byte, Bytes, Index, Int32s, Int64s

MOST_WORDS = 1_000_000  # In one transcript: about a hundred hours of speech.
TASK_WORDS = 1 << 14
THREADED_WORDS = 1 << 16
PAIRS_AT_ONCE = 128
GAP = -1


class TooLongError(LimitError):
    """`pair` is the index of the transcripts at fault, for callers that know where they are."""

    def __init__(self, pair: int, words: int) -> None:
        super().__init__(pair, words)
        self.pair = pair
        self.words = words

    def __str__(self) -> str:
        return (
            f"an utterance has {self.words:,} words, and the limit is {MOST_WORDS:,}; "
            "score it in segments"
        )


class Alignments:
    """Pair n has counts[4n + step] steps of each kind, and the path steps[starts[n]:ends[n]]."""

    def __init__(self, reference: Transcripts, hypothesis: Transcripts, ends: array[int]) -> None:
        self.reference = reference
        self.hypothesis = hypothesis
        self.counts = array("i", [0]) * (4 * len(ends))
        self.steps = bytearray(ends[len(ends) - 1] if ends else 0)
        self.starts = array("q", ends)
        self.ends = ends

    def __len__(self) -> int:
        return len(self.ends)

    def path(self, pair: int) -> bytes:
        return bytes(self.steps[self.starts[pair] : self.ends[pair]])

    def errors(self) -> array[int]:
        """The number of errors in each pair."""
        counts: Int32s = self.counts
        result = array("i", [0]) * len(self)
        errors: Int32s = result
        pair: Index
        for pair in range(len(errors)):
            errors[pair] = counts[4 * pair + 1] + counts[4 * pair + 2] + counts[4 * pair + 3]
        return result

    def total(self) -> Counts:
        return self.totals(array("i", [0]) * len(self), 1)[0]

    def totals(self, groups: Int32s, group_count: int) -> list[Counts]:
        """The sums for each group, given each pair's group, or -1 to leave the pair out."""
        counts: Int32s = self.counts
        result = array("q", [0]) * (6 * group_count)
        sums: Int64s = result
        pair: Index
        step: Index
        for pair in range(len(groups)):
            at: Index = 6 * groups[pair]
            if at >= 0:
                for step in range(4):
                    sums[at + step] += counts[4 * pair + step]
                sums[at + 4] += 1
                sums[at + 5] += (
                    counts[4 * pair + 1] | counts[4 * pair + 2] | counts[4 * pair + 3]
                ) != 0
        return [Counts(*result[6 * group : 6 * group + 6]) for group in range(group_count)]

    def side_by_side(self, first: Index, last: Index) -> tuple[array[int], array[int]]:
        """Each side's word, or GAP, at each step of pairs `first` to `last - 1`."""
        starts: Int64s = self.starts
        ends: Int64s = self.ends
        steps: Bytes = self.steps
        size: Index = sum(self.ends[first:last]) - sum(self.starts[first:last])
        sides = (array("i", [GAP]) * size, array("i", [GAP]) * size)
        pair: Index
        at: Index
        for side, transcripts, gap_step in (
            (sides[0], self.reference, INSERTION),
            (sides[1], self.hypothesis, DELETION),
        ):
            words: Int32s = side
            tokens: Int32s = transcripts.tokens
            token_starts: Int64s = transcripts.starts
            skipped: Byte = gap_step
            # Transcripts that are out of order miss the cache; let them do so together.
            token_ends: Int64s = transcripts.ends
            touched: Int32s = array("i", [0])
            for pair in range(first, last):
                if token_starts[pair] < token_ends[pair]:
                    touched[0] ^= tokens[token_starts[pair]] ^ tokens[token_ends[pair] - 1]
            size = 0
            for pair in range(first, last):
                token_at: Index = token_starts[pair]
                for at in range(starts[pair], ends[pair]):
                    if steps[at] != skipped:
                        words[size] = tokens[token_at]
                        token_at += 1
                    size += 1
        return sides

    def confusions(self) -> dict[tuple[int, int], int]:
        """How often each reference word, or GAP, met each hypothesis word, or GAP."""
        # Interning the pairs of ids counts them without a Python object for each step.
        cells = Vocabulary()
        totals = array("q")
        for first in range(0, len(self), PAIRS_AT_ONCE):
            sides = self.side_by_side(first, min(first + PAIRS_AT_ONCE, len(self)))
            _count_cells(sides[0], sides[1], cells, totals)
        ids = array("i", cells.spellings()[0])
        return dict(zip(zip(ids[0::2], ids[1::2], strict=True), totals, strict=True))


def _count_cells(
    references: Int32s, hypotheses: Int32s, cells: Vocabulary, totals: array[int]
) -> None:
    pair_array = array("i", [0]) * (2 * len(references))
    pairs: Int32s = pair_array
    spans: Int64s = array("q", [0]) * len(pairs)
    at: Index
    for at in range(len(references)):
        pairs[2 * at] = references[at]
        pairs[2 * at + 1] = hypotheses[at]
        spans[2 * at] = 8 * at
        spans[2 * at + 1] = 8 * at + 8
    ids: Int32s = cells.intern_spans(pair_array.tobytes(), spans, len(references))
    totals += array("q", [0]) * (len(cells) - len(totals))
    counts: Int64s = totals
    for at in range(len(ids)):
        counts[ids[at]] += 1


def align(reference: Transcripts, hypothesis: Transcripts, rule: Rule) -> Alignments:
    """Align each reference with the hypothesis at the same index."""
    if len(reference) != len(hypothesis):
        raise ValueError("each reference needs one hypothesis")
    reference_starts: Int64s = reference.starts
    reference_ends: Int64s = reference.ends
    hypothesis_starts: Int64s = hypothesis.starts
    hypothesis_ends: Int64s = hypothesis.ends
    end_array = array("q", [0]) * len(reference)
    ends: Int64s = end_array
    most_words: Index = MOST_WORDS
    task_words: Index = TASK_WORDS
    tasks = []
    first: Index = 0
    words: Index = 0
    words_in_tasks: Index = 0
    pair: Index
    for pair in range(len(ends)):
        rows: Index = reference_ends[pair] - reference_starts[pair]
        columns: Index = hypothesis_ends[pair] - hypothesis_starts[pair]
        if max(rows, columns) > most_words:
            raise TooLongError(pair, max(rows, columns))
        words += rows + columns
        ends[pair] = words
        if words - words_in_tasks >= task_words or pair + 1 == len(ends):
            tasks.append((first, pair + 1))
            first = pair + 1
            words_in_tasks = words
    result = Alignments(reference, hypothesis, end_array)
    _run_tasks(tasks, result, rule, words >= THREADED_WORDS)
    return result


def _run_tasks(
    tasks: list[tuple[int, int]], result: Alignments, rule: Rule, threaded: bool
) -> None:
    waiting = iter(tasks)

    def work() -> None:
        matrix = Matrix(rule)
        for first, last in waiting:
            matrix.align(
                result.reference,
                result.hypothesis,
                first,
                last,
                result.counts,
                result.steps,
                result.starts,
                result.ends,
            )

    try:
        if threaded:
            from scoring_core.threads import run_together, thread_count

            run_together([work] * min(thread_count(), len(tasks)))
        else:
            work()
    finally:
        tasks.clear()  # After Ctrl-C, the threads take no more.
