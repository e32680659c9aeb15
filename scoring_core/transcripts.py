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
        is_space,
    )

LINE_FEED = ord("\n")
BLOCK_BYTES = 1 << 15  # Small enough for a block's word boundaries to stay in the cache.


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
        units: Int32s = spellings.tokens
        unit_starts: Int64s = spellings.starts
        unit_ends: Int64s = spellings.ends
        size: Index = 0
        index: Index
        at: Index
        for index in range(len(starts)):
            for at in range(starts[index], ends[index]):
                size += unit_ends[tokens[at]] - unit_starts[tokens[at]]
        result = array("i", [0]) * size
        offsets = array("q", [0]) * (len(starts) + 1)
        spelled: Int32s = result
        spelled_offsets: Int64s = offsets
        size = 0
        unit: Index
        for index in range(len(starts)):
            for at in range(starts[index], ends[index]):
                for unit in range(unit_starts[tokens[at]], unit_ends[tokens[at]]):
                    spelled[size] = units[unit]
                    size += 1
            size -= drop_last and size > spelled_offsets[index]
            spelled_offsets[index + 1] = size
        return end_to_end(result, offsets)


def end_to_end(tokens: array[int], offsets: array[int]) -> Transcripts:
    """Transcripts that follow one another: `offsets` has each start, then the last end."""
    return Transcripts(tokens, offsets[: len(offsets) - 1], offsets[1:])


class Lines:
    """Lines of words. For each: its key, the byte after that, and its number, counted from 1."""

    def __init__(
        self, transcripts: Transcripts, keys: array[int], after_keys: bytearray, numbers: array[int]
    ) -> None:
        self.transcripts = transcripts
        self.keys = keys
        self.after_keys = after_keys
        self.numbers = numbers


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find_edges(
    data: Bytes,
    start: Index,
    end: Index,
    word_end: Index,
    line_end: Byte,
    changes: MutableBytes,
    edges: Int64s,
    breaks: Int64s,
) -> Index:
    """Record where words start and end, and how many such edges precede each line end and the
    end. Returns the number of line ends. Counting without a branch beats finding each word.
    """
    at: Index
    if start < end:
        changes[0] = not is_space(data[start])
    for at in range(start + 1, end):
        changes[at - start] = is_space(data[at]) ^ is_space(data[at - 1])
    edge_count: Index = 0
    break_count: Index = 0
    for at in range(start, end):
        edges[edge_count] = at
        edge_count += changes[at - start]
        if data[at] == line_end:
            breaks[break_count] = edge_count
            break_count += 1
    edges[edge_count] = word_end
    breaks[break_count] = edge_count + (edge_count & 1)
    return break_count


def split_lines(
    data: Bytes, words: Vocabulary, keys: Vocabulary | None = None, line_end: Byte = LINE_FEED
) -> Lines:
    """Split at `line_end`, which must be ASCII white space, and then at any of that.

    With `keys`, a line's first word is interned there, and blank lines are passed over. Without,
    every line is a transcript, the one after the last line feed too, and there are no keys.
    """
    size: Index = len(data)
    block: Index = min(size, BLOCK_BYTES)
    edge_array = array("q", [0]) * (block + 3)
    key_edge_array = array("q", [0]) * (block + 3)
    start_array = array("q", [0]) * (block + 1)
    number_array = array("q", [0]) * (block + 1)
    edges: Int64s = edge_array
    key_edges: Int64s = key_edge_array
    starts: Int64s = start_array
    numbers: Int64s = number_array
    breaks: Int64s = array("q", [0]) * (block + 1)  # How many edges precede each line feed.
    changes: MutableBytes = bytearray(block + 1)
    tokens, key_ids, offsets, line_numbers = array("i"), array("i"), array("q"), array("q")
    follower_array, after_keys = bytearray(block + 1), bytearray()
    followers: MutableBytes = follower_array

    keyed: cython.bint = keys is not None
    line_open: cython.bint = False
    line: Index = 1
    position: Index = 0
    at: Index
    index: Index
    while True:
        end: Index = min(size, position + block)
        word_end: Index = end
        while 0 < word_end < size and not (
            is_space(data[word_end - 1]) or is_space(data[word_end])
        ):
            word_end += 1
        break_count: Index = _find_edges(
            data, position, end, word_end, line_end, changes, edges, breaks
        )

        tokens_before: Index = len(tokens)
        opened: Index = 0
        kept: Index = 0
        first: Index = 0
        for index in range(break_count + 1):
            last: Index = breaks[index]
            if not line_open and (first < last or not keyed):
                line_open = True
                starts[opened] = tokens_before + kept // 2
                numbers[opened] = line
                if keyed:
                    key_edges[2 * opened] = edges[first]
                    key_edges[2 * opened + 1] = edges[first + 1]
                    key_end: Index = edges[first + 1]
                    followers[opened] = data[key_end] if key_end < size else ord("\n")
                    first += 2
                opened += 1
            if keyed:
                for at in range(last - first):
                    edges[kept + at] = edges[first + at]
            kept += last - first
            first = last
            if index < break_count:
                line_open = False
                line += 1

        tokens += words.intern_spans(data, edge_array, kept // 2)
        offsets += start_array[:opened]
        line_numbers += number_array[:opened]
        if keys is not None:
            key_ids += keys.intern_spans(data, key_edge_array, opened)
            after_keys += follower_array[:opened]
        position = word_end
        if position == size:
            offsets.append(len(tokens))
            return Lines(end_to_end(tokens, offsets), key_ids, after_keys, line_numbers)
