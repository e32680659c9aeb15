"""Splitting text into lines of interned words."""

from __future__ import annotations

from array import array

import cython

from scoring_core.runtime.c_numbers import INT64
from scoring_core.runtime.memory import array_with_room, unset_array
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts, end_to_end

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Byte,
        Bytes,
        Index,
        Int64s,
        MutableBytes,
        UInt64,
        eight_bytes,
        is_space,
        put_eight_bytes,
    )

LINE_FEED = ord("\n")
BYTES_PER_WORD = 4  # With its space. Few texts average less.
BLOCK_BYTES = 1 << 13  # Small enough for a block's word boundaries to stay in the cache.


class KeyedLines:
    """For each line: its words, its key, the byte after that, and its number, counted from 1."""

    transcripts: Transcripts
    keys: array[int]
    after_keys: bytearray
    numbers: array[int]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find_edges(
    data: Bytes,
    start: Index,
    end: Index,
    word_end: Index,
    line_end: Byte,
    marks: MutableBytes,
    edges: Int64s,
    breaks: Int64s,
) -> Index:
    """Record where words start and end, and how many such edges precede each line end and the
    end. Returns the number of line ends. Counting without a branch beats finding each word.

    Bit 0 of a byte's mark is set at an edge, and bit 1 at a line end.
    """
    at: Index
    marks[0] = (not is_space(data[start])) | (data[start] == line_end) << 1
    for at in range(start + 1, end):
        is_edge: Byte = is_space(data[at]) ^ is_space(data[at - 1])
        marks[at - start] = is_edge | (data[at] == line_end) << 1
    put_eight_bytes(marks, end - start, 0)
    line_end_marks: UInt64 = 0x0202020202020202
    edge_count: Index = 0
    break_count: Index = 0
    lane: Index
    for at in range(0, end - start, 8):
        if eight_bytes(marks, at) & line_end_marks:
            for lane in range(8):
                edges[edge_count] = start + at + lane
                edge_count += marks[at + lane] & 1
                breaks[break_count] = edge_count
                break_count += marks[at + lane] >> 1
        else:
            for lane in range(8):
                edges[edge_count] = start + at + lane
                edge_count += marks[at + lane]
    edges[edge_count] = word_end
    breaks[break_count] = edge_count + (edge_count & 1)
    return break_count


@cython.final
@cython.cclass
class _KeyTaker:
    """Moves the first word of each line into `lines`, a block at a time."""

    lines: KeyedLines
    vocabulary: Vocabulary
    line: Index
    has_key: cython.bint  # The line that is being read.

    def __init__(self, lines: KeyedLines, vocabulary: Vocabulary) -> None:
        lines.keys, lines.after_keys, lines.numbers = array("i"), bytearray(), array("q")
        self.lines = lines
        self.vocabulary = vocabulary
        self.line = 1
        self.has_key = False

    @cython.cfunc
    def take(self, data: Bytes, edges: Int64s, breaks: Int64s, break_count: Index) -> Index:
        """Leaves the edges of the other words, and a break for each key, whose count it returns."""
        span_array = array("q", [0]) * (2 * break_count + 2)
        number_array = array("q", [0]) * (break_count + 1)
        follower_array = bytearray(break_count + 1)
        spans: Int64s = span_array
        numbers: Int64s = number_array
        followers: MutableBytes = follower_array
        count: Index = 0
        first: Index = 0
        kept: Index = 0
        index: Index
        at: Index
        for index in range(break_count + 1):
            last: Index = breaks[index]
            self.has_key &= index == 0
            if first < last and not self.has_key:
                self.has_key = True
                key_end: Index = edges[first + 1]
                spans[2 * count] = edges[first]
                spans[2 * count + 1] = key_end
                followers[count] = data[key_end] if key_end < len(data) else ord("\n")
                numbers[count] = self.line + index
                breaks[count] = kept
                count += 1
                first += 2
            for at in range(last - first):
                edges[kept + at] = edges[first + at]
            kept += last - first
            first = last
        breaks[count] = kept
        self.line += break_count
        self.lines.keys += self.vocabulary.intern_spans(data, span_array, count)
        self.lines.after_keys += follower_array[:count]
        self.lines.numbers += number_array[:count]
        return count


class LineSplitter:
    """Splits at `line_end`, which must be ASCII white space, and then at any of that.

    Text may come in parts, which reuse its memory, and `size` is about the bytes in them all.
    Line n is tokens[offsets[n]:offsets[n + 1]].
    """

    def __init__(self, words: Vocabulary, size: int, line_end: int = LINE_FEED) -> None:
        self.tokens: array[int] = array_with_room("i", size // BYTES_PER_WORD)
        self.offsets = INT64 * 1
        self._words = words
        self._line_end = line_end
        self._marks = bytearray()

    def add(self, data: Bytes, taker: _KeyTaker | None = None) -> None:
        """The text after the last line end is a line too."""
        size: Index = len(data)
        block: Index = min(size, BLOCK_BYTES)
        if len(self._marks) < block + 8:
            self._edges, self._breaks = unset_array("q", block + 3), unset_array("q", block + 3)
            self._marks = bytearray(block + 8)
        edges: Int64s = self._edges
        breaks: Int64s = self._breaks
        marks: MutableBytes = self._marks
        line_end: Byte = self._line_end
        start: Index = 0
        index: Index
        while start < size:
            end: Index = min(size, start + block)
            word_end: Index = end
            while word_end < size and not is_space(data[word_end - 1]) | is_space(data[word_end]):
                word_end += 1
            count: Index = _find_edges(data, start, end, word_end, line_end, marks, edges, breaks)
            if taker is not None:
                count = taker.take(data, edges, breaks, count)
            tokens_before: Index = len(self.tokens)
            self.tokens += self._words.intern_spans(data, self._edges, breaks[count] // 2)
            for index in range(count):
                breaks[index] = tokens_before + breaks[index] // 2
            self.offsets += self._breaks[:count]
            start = word_end
        self.offsets.append(len(self.tokens))

    def transcripts(self) -> Transcripts:
        return end_to_end(self.tokens, self.offsets)


def split_lines(data: Bytes, words: Vocabulary) -> Transcripts:
    """Every line is a transcript, the one after the last line feed too."""
    splitter = LineSplitter(words, len(data))
    splitter.add(data)
    return splitter.transcripts()


def split_keyed_lines(data: Bytes, words: Vocabulary, keys: Vocabulary) -> KeyedLines:
    """A line's first word is interned in `keys`. Blank lines are passed over."""
    splitter, lines = LineSplitter(words, len(data)), KeyedLines()
    splitter.add(data, _KeyTaker(lines, keys))
    del splitter.offsets[0]  # Each key has started a line, and nothing comes before the first.
    lines.transcripts = splitter.transcripts()
    return lines
