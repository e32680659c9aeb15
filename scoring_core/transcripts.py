"""Batches of interned transcripts."""

from __future__ import annotations

from array import array

import cython

from scoring_core.runtime.c_numbers import INT32, INT64
from scoring_core.runtime.memory import unset_array

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Index, Int32s, Int64s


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
        result = INT32 * len(starts)
        lengths: Int32s = result
        index: Index
        for index in range(len(starts)):
            lengths[index] = ends[index] - starts[index]
        return result

    def word_count(self) -> int:
        starts: Int64s = self.starts
        ends: Int64s = self.ends
        count: Index = 0
        index: Index
        for index in range(len(starts)):
            count += ends[index] - starts[index]
        return count

    def occurrences(self, vocabulary_size: int) -> array[int]:
        """How often each word is used."""
        tokens: Int32s = self.tokens
        starts: Int64s = self.starts
        ends: Int64s = self.ends
        result = INT64 * vocabulary_size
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
        chosen = Transcripts(self.tokens, INT64 * len(indices), INT64 * len(indices))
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
        result = INT32 * self.word_count()
        offsets = INT64 * (len(starts) + 1)
        kept: Int32s = result
        kept_offsets: Int64s = offsets
        size: Index = 0
        index: Index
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
        units: Int32s = spellings.tokens + INT32 * 8
        unit_starts: Int64s = spellings.starts
        unit_counts: Int32s = spellings.lengths()
        size: Index = 0
        index: Index
        at: Index
        with cython.nogil:
            for index in range(len(starts)):
                for at in range(starts[index], ends[index]):
                    size += unit_counts[tokens[at]]
        result = unset_array("i", size + 8)
        offsets = INT64 * (len(starts) + 1)
        spelled: Int32s = result
        spelled_offsets: Int64s = offsets
        size = 0
        done: Index
        lane: Index
        with cython.nogil:
            for index in range(len(starts)):
                for at in range(starts[index], ends[index]):
                    first: Index = unit_starts[tokens[at]]
                    count: Index = unit_counts[tokens[at]]
                    for done in range(0, count, 8):
                        for lane in range(8):
                            spelled[size + done + lane] = units[first + done + lane]
                    size += count
                size -= drop_last and size > spelled_offsets[index]
                spelled_offsets[index + 1] = size
        spelled = units  # An array cannot shrink while it is viewed.
        del result[size:]
        return end_to_end(result, offsets)


def end_to_end(tokens: array[int], offsets: array[int]) -> Transcripts:
    """Transcripts that follow one another: `offsets` has each start, then the last end."""
    return Transcripts(tokens, offsets[: len(offsets) - 1], offsets[1:])
