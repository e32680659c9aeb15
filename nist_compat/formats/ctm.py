"""ctm: a line is one word of a recording, with its time. An stm's segments share the words."""

from __future__ import annotations

from array import array

import cython

from nist_compat.formats.marks import (
    BAR,
    BEST,
    CLOSE,
    EMPTY,
    FIRST,
    LITERAL,
    MOST_NESTING,
    OPEN,
    first_choices,
)
from nist_compat.formats.rows import LATEST_SECONDS, Rows, consecutive, run_bounds
from nist_compat.formats.stm import SegmentCorpus, Segments
from scoring_core.corpus import Corpus
from scoring_core.errors import InputError, shown
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Float32s, Float64s, Index, Int32s, Int64s

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

LAYOUT = "file channel start duration word [confidence]"
SPELLED_MARKS = {b"<ALT_BEGIN>": OPEN, b"<ALT>": BAR, b"<ALT_END>": CLOSE, b"@": EMPTY}


class TimedWords:
    """Row n has the word, or the mark, tokens[n]. Any confidence is still in `rows`.

    `runs` holds the ranges of rows that have one file and channel, and `alternations` those of
    the outermost alternations.
    """

    def __init__(
        self,
        text: bytes,
        source: str,
        words: Vocabulary,
        alternations: str = BEST,
        fold: Callable[[bytes], bytes] = bytes.lower,
    ) -> None:
        self.rows = rows = Rows(text, source, (b";",))
        self._names = Vocabulary()
        self._files = rows.take_required(self._names, LAYOUT)
        self._channels = rows.take_required(self._names, LAYOUT)
        self.starts = rows.take_times(LAYOUT)
        self.durations = rows.take_times(LAYOUT)
        written = Vocabulary()
        self.tokens = rows.take_required(written, LAYOUT)
        spellings = written.words()
        if alternations != LITERAL:
            marks = {fold(word): mark for word, mark in SPELLED_MARKS.items()}
            spellings = [
                marks.get(fold(word), word) if word.startswith((b"<", b"@")) else word
                for word in spellings
            ]
        _relabel(self.tokens, words.intern_all(spellings))
        bounds = run_bounds(self._files, self._channels)
        self.runs = list(map(range, bounds, bounds[1:]))
        self.alternations: list[range] = []
        for run in self.runs:
            self._find_alternations(run, words.find(OPEN), words.find(BAR), words.find(CLOSE))

    def channel(self, row: int) -> tuple[bytes, bytes]:
        return self._names.word(self._files[row]), self._names.word(self._channels[row])

    def _find_alternations(self, run: range, opening: Index, bar: Index, closing: Index) -> None:
        tokens: Int32s = self.tokens
        depth: Index = 0
        first: Index = 0
        at: Index
        for at in range(run.start, run.stop):
            if tokens[at] == opening:
                first = first if depth else at
                depth += 1
                if depth > MOST_NESTING:
                    raise self.rows.error(at, f"alternations may nest up to {MOST_NESTING} deep")
            elif tokens[at] in (bar, closing) and not depth:
                raise self.rows.error(at, "no <ALT_BEGIN> opens this alternation")
            elif tokens[at] == closing:
                depth -= 1
                if not depth:
                    self.alternations.append(range(first, at + 1))
        if depth:
            raise self.rows.error(first, "no <ALT_END> closes this alternation")

    def midpoints(self, words: Vocabulary) -> array[float]:
        """What decides each row's segment. An alternation moves whole, by its latest word."""
        result = self.starts[:]
        midpoints: Float64s = result
        durations: Float64s = self.durations
        at: Index
        for at in range(len(midpoints)):
            midpoints[at] += durations[at] / 2
        for rows in self.alternations:
            latest = max(map(result.__getitem__, self.words_among(rows, words)), default=0.0)
            result[rows.start : rows.stop] = array("d", [latest]) * len(rows)
        return result

    def words_among(self, rows: range, words: Vocabulary) -> list[int]:
        """Those rows that do not delimit a branch."""
        delimiters = (words.find(OPEN), words.find(BAR), words.find(CLOSE))
        return [at for at in rows if self.tokens[at] not in delimiters]


class Shares:
    """Segment n gets the rows `rows[n]` of a ctm.

    `latecomers` lists the rows that came after their time, when their segment had been passed.
    """

    def __init__(self, segments: Segments, midpoints: array[float]) -> None:
        nothing = array("q", [0]) * len(segments.rows)
        self.rows = Transcripts(array("i"), nothing, nothing[:])
        self.latecomers: list[int] = []
        self._ends = segments.ends
        self._midpoints = midpoints

    def deal(self, segments: Sequence[int], rows: Sequence[int], last_segment: Index) -> None:
        """Each segment in turn takes rows until one is past its end. The last takes the rest."""
        dealt: Int32s = (
            consecutive(rows.start, rows.stop) if type(rows) is range else array("i", rows)
        )
        first: Index = len(self.rows.tokens)
        self.rows.tokens.frombytes(bytes(dealt))
        starts: Int64s = self.rows.starts
        ends: Int64s = self.rows.ends
        end_times: Float32s = self._ends
        midpoints: Float64s = self._midpoints
        passed: cython.double = -LATEST_SECONDS
        at: Index = 0
        segment: Index
        for segment in segments:
            starts[segment] = first + at
            while at < len(dealt) and (
                segment == last_segment or midpoints[dealt[at]] < end_times[segment]
            ):
                if midpoints[dealt[at]] < passed:
                    self.latecomers.append(dealt[at])
                at += 1
            ends[segment] = first + at
            passed = end_times[segment]


def _relabel(tokens: Int32s, new_ids: Int32s) -> None:
    at: Index
    for at in range(len(tokens)):
        tokens[at] = new_ids[tokens[at]]


def by_channel(table: Segments | TimedWords) -> dict[tuple[bytes, bytes], list[int]]:
    """The rows of each file and channel."""
    groups: dict[tuple[bytes, bytes], list[int]] = {}
    for run in table.runs:
        groups.setdefault(table.channel(run.start), []).extend(run)
    return groups


def unknown_channel(timed: TimedWords, row: int, segments: Segments) -> InputError:
    file, channel = timed.channel(row)
    others = [shown(name) for known, name in by_channel(segments) if known == file]
    problem = f"{segments.rows.source} has no segments of the file '{shown(file)}'"
    if others:
        problem += f" on channel '{shown(channel)}', only on '{', '.join(others)}'"
    return timed.rows.error(row, f"{problem}; both must name files and channels alike")


def read_ctm(
    text: bytes, source: str, reference: SegmentCorpus, alternations: str = BEST
) -> Corpus:
    """A hypothesis for each of the reference's segments, whatever the order of either file.

    A channel with no words at all has no hypotheses.
    """
    words = reference.vocabularies.words
    segments = reference.segments
    timed = TimedWords(text, source, words, alternations)
    midpoints = timed.midpoints(words)
    starts = timed.starts[:]
    for rows in timed.alternations:
        start = min(map(starts.__getitem__, timed.words_among(rows, words)), default=0.0)
        starts[rows.start : rows.stop] = array("d", [start]) * len(rows)

    channels = by_channel(segments)
    folded = {(key[0].lower(), key[1].lower()): key for key in channels}
    heard: dict[tuple[bytes, bytes], list[int]] = {}
    for key, group in by_channel(timed).items():
        known = key if key in channels else folded.get((key[0].lower(), key[1].lower()))
        if known is None:
            raise unknown_channel(timed, group[0], segments)
        heard.setdefault(known, []).extend(group)
    shares = Shares(segments, midpoints)
    first_lines = {}
    for key, group in heard.items():
        in_order = sorted(channels[key], key=segments.starts.__getitem__)
        shares.deal(in_order, sorted(group, key=starts.__getitem__), in_order[len(in_order) - 1])
        first_lines.update(dict.fromkeys(in_order, timed.rows.numbers[group[0]]))

    found = [at for at, segment in enumerate(reference.scored) if segment in first_lines]
    chosen = array("i", [reference.scored[at] for at in found])
    transcripts = shares.rows.select(chosen).relabel(timed.tokens)
    if alternations == FIRST:
        transcripts = first_choices(transcripts, words)
    assert reference.ids is not None
    ids = array("i", map(reference.ids.__getitem__, found))
    return Corpus(
        transcripts, ids, reference.vocabularies, source, [first_lines[at] for at in chosen]
    )
