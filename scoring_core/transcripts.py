"""Batches of interned transcripts, and the splitting of text into them."""

from __future__ import annotations

from array import array

import cython

from scoring_core.runtime.vocabulary import Vocabulary

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Byte,
        Bytes,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        UInt64,
        eight_bytes,
        is_space,
        put_eight_bytes,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

LINE_FEED = ord("\n")
BLOCK_BYTES = 1 << 13  # Small enough for a block's word boundaries to stay in the cache.


class Transcripts:
    """Transcript n is tokens[starts[n]:ends[n]]. Several batches may share one token array."""

    __slots__ = ("ends", "starts", "tokens")

    def __init__(self, tokens: array[int], starts: array[int], ends: array[int]) -> None:
        self.tokens = tokens  # Type code "i"; the other two are "q".
        self.starts = starts
        self.ends = ends

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: int) -> array[int]:
        return self.tokens[self.starts[index] : self.ends[index]]

    def lengths(self) -> array[int]:
        starts: Int64s = self.starts
        ends: Int64s = self.ends
        result = array("i", [0]) * len(starts)
        lengths: Int32s = result
        index: Index
        for index in range(len(starts)):
            lengths[index] = ends[index] - starts[index]
        return result

    def occurrences(self, word_count: int) -> array[int]:
        """How often each word is used."""
        tokens: Int32s = self.tokens
        starts: Int64s = self.starts
        ends: Int64s = self.ends
        result = array("q", [0]) * word_count
        counts: Int64s = result
        index: Index
        at: Index
        for index in range(len(starts)):
            for at in range(starts[index], ends[index]):
                counts[tokens[at]] += 1
        return result

    def select(self, indices: Int32s) -> Transcripts:
        """The transcripts at `indices`, without copying tokens. Index -1 gives an empty one."""
        starts: Int64s = self.starts
        ends: Int64s = self.ends
        chosen = Transcripts(
            self.tokens, array("q", [0]) * len(indices), array("q", [0]) * len(indices)
        )
        chosen_starts: Int64s = chosen.starts
        chosen_ends: Int64s = chosen.ends
        index: Index
        for index in range(len(indices)):
            if indices[index] >= 0:
                chosen_starts[index] = starts[indices[index]]
                chosen_ends[index] = ends[indices[index]]
        return chosen

    def relabel(self, new_ids: Int32s) -> Transcripts:
        """A copy with each token t replaced by new_ids[t], or dropped where that is -1."""
        tokens: Int32s = self.tokens
        starts: Int64s = self.starts
        ends: Int64s = self.ends
        size: Index = 0
        index: Index
        for index in range(len(starts)):
            size += ends[index] - starts[index]
        result = array("i", [0]) * size
        offsets = array("q", [0]) * (len(starts) + 1)
        kept: Int32s = result
        kept_offsets: Int64s = offsets
        size = 0
        at: Index
        for index in range(len(starts)):
            for at in range(starts[index], ends[index]):
                kept[size] = new_ids[tokens[at]]
                size += kept[size] >= 0
            kept_offsets[index + 1] = size
        return end_to_end(result, offsets)

    def respell(self, spellings: Transcripts, drop_last: cython.bint = False) -> Transcripts:
        """A copy with each token t replaced by spellings[t]. `drop_last` is per transcript."""
        tokens: Int32s = self.tokens
        starts: Int64s = self.starts
        ends: Int64s = self.ends
        # Copying eight units at a time, and too many, spares a branch on each word's length.
        units: Int32s = spellings.tokens + array("i", [0]) * 8
        unit_starts: Int64s = spellings.starts
        unit_ends: Int64s = spellings.ends
        size: Index = 0
        index: Index
        at: Index
        for index in range(len(starts)):
            for at in range(starts[index], ends[index]):
                size += unit_ends[tokens[at]] - unit_starts[tokens[at]]
        result = array("i", [0]) * (size + 8)
        offsets = array("q", [0]) * (len(starts) + 1)
        spelled: Int32s = result
        spelled_offsets: Int64s = offsets
        size = 0
        done: Index
        lane: Index
        for index in range(len(starts)):
            for at in range(starts[index], ends[index]):
                first: Index = unit_starts[tokens[at]]
                count: Index = unit_ends[tokens[at]] - first
                for done in range(0, count, 8):
                    for lane in range(8):
                        spelled[size + done + lane] = units[first + done + lane]
                size += count
            size -= drop_last and size > spelled_offsets[index]
            spelled_offsets[index + 1] = size
        return end_to_end(result, offsets)


def concatenated(batches: Iterable[Transcripts]) -> Transcripts:
    """One batch of them all. It takes over the first one's arrays."""
    rest = iter(batches)
    whole = next(rest, None) or end_to_end(array("i"), array("q", [0]))
    for batch in rest:
        whole.starts += _shifted(batch.starts, len(whole.tokens))
        whole.ends += _shifted(batch.ends, len(whole.tokens))
        whole.tokens += batch.tokens
    return whole


def _shifted(positions: array[int], shift: Index) -> array[int]:
    result = positions[:]
    shifted: Int64s = result
    at: Index
    for at in range(len(shifted)):
        shifted[at] += shift
    return result


def end_to_end(tokens: array[int], offsets: array[int]) -> Transcripts:
    """Transcripts that follow one another: `offsets` has each start, then the last end."""
    return Transcripts(tokens, offsets[: len(offsets) - 1], offsets[1:])


class Lines:
    """Lines of words. If they have keys, for each: its key, the byte after that, and its number,
    counted from 1.
    """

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

    lines: Lines
    vocabulary: Vocabulary
    line: Index
    has_key: cython.bint  # The line that is being read.

    def __init__(self, lines: Lines, vocabulary: Vocabulary) -> None:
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


def split_lines(
    data: Bytes, words: Vocabulary, keys: Vocabulary | None = None, line_end: Byte = LINE_FEED
) -> Lines:
    """Split at `line_end`, which must be ASCII white space, and then at any of that.

    With `keys`, a line's first word is interned there, and blank lines are passed over. Without,
    every line is a transcript, the one after the last line feed too.
    """
    size: Index = len(data)
    block: Index = min(size, BLOCK_BYTES)
    edge_array = array("q", [0]) * (block + 3)
    break_array = edge_array[:]
    edges: Int64s = edge_array
    breaks: Int64s = break_array
    marks: MutableBytes = bytearray(block + 8)
    lines = Lines()
    taker: _KeyTaker | None = None if keys is None else _KeyTaker(lines, keys)
    tokens, offsets = array("i"), array("q", [0] if taker is None else [])
    position: Index = 0
    index: Index
    while position < size:
        end: Index = min(size, position + block)
        word_end: Index = end
        while word_end < size and not (is_space(data[word_end - 1]) or is_space(data[word_end])):
            word_end += 1
        count: Index = _find_edges(data, position, end, word_end, line_end, marks, edges, breaks)
        if taker is not None:
            count = taker.take(data, edges, breaks, count)
        tokens_before: Index = len(tokens)
        tokens += words.intern_spans(data, edge_array, breaks[count] // 2)
        for index in range(count):
            breaks[index] = tokens_before + breaks[index] // 2
        offsets += break_array[:count]
        position = word_end
    offsets.append(len(tokens))
    lines.transcripts = end_to_end(tokens, offsets)
    return lines
