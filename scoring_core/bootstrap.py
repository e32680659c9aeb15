"""Resampling utterances with replacement, from a stream that is the same on every machine."""

from __future__ import annotations

from array import array

import cython

if cython.compiled:
    from cython.cimports.cpython.exc import PyErr_CheckSignals
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Index, Int32s, Int64s, UInt16s, UInt64, UInt64s

LAG = 31
BLOCK_DRAWS = 1536  # A multiple of three that stays in the first-level cache.
DISCARDED_DRAWS = 310


class Resampler:
    """Draws as glibc's `rand() % n` does after `srand(seed)`. Each call goes on with the stream."""

    def __init__(self, seed: int = 1) -> None:
        if not 0 < seed < 2**31 - 1:
            raise ValueError("a seed must be from 1 to 2**31 - 2")
        first = [seed * pow(16807, index, 2**31 - 1) % (2**31 - 1) for index in range(LAG)]
        # The block's last LAG values lead to the next block.
        self._stream = array("Q", [0] * BLOCK_DRAWS + first[3:] + first[:3])
        _next_block(self._stream)
        self._position = LAG + DISCARDED_DRAWS

    def sums(
        self, errors: array[int], words: array[int], replications: Index
    ) -> tuple[array[int], array[int]]:
        """For each replication, both columns summed over n utterances drawn from the n given.

        The columns (type code "i") may hold anything, such as two systems' errors.
        """
        if len(errors) != len(words):
            raise ValueError("each utterance needs an item in both columns")
        if len(errors) < 2:  # There is nothing to choose, and Kaldi draws nothing.
            return array("q", [sum(errors)]) * replications, array("q", [sum(words)]) * replications
        kind_array, packed_array = _kinds(errors, words)
        kinds: UInt16s = kind_array
        packed: UInt64s = packed_array
        is_packed: cython.bint = len(kinds) > 0
        error_column: Int32s = errors
        word_column: Int32s = words
        result = array("q", [0]) * replications, array("q", [0]) * replications
        error_sums: Int64s = result[0]
        word_sums: Int64s = result[1]
        stream: UInt64s = self._stream
        stream_end: Index = len(stream)
        position: Index = self._position

        # Multiplying and shifting gives the exact quotient of any 31-bit number, without a divide.
        count: UInt64 = len(errors)
        bits = 31 + (len(errors) - 1).bit_length()
        shift: UInt64 = bits
        reciprocal: UInt64 = pow(2, bits) // len(errors) + 1
        replication: Index
        at: Index
        for replication in range(replications):
            error_sum: cython.longlong = 0
            word_sum: cython.longlong = 0
            left: Index = count
            while left:
                if position == stream_end:
                    position = _next_block(stream)
                end: Index = min(stream_end, position + left)
                both: UInt64 = 0
                for at in range(position, end):
                    draw: UInt64 = stream[at] >> 1
                    chosen: Index = draw - (draw * reciprocal >> shift) * count
                    if is_packed:
                        both += packed[kinds[chosen]]
                    else:
                        error_sum += error_column[chosen]
                        word_sum += word_column[chosen]
                error_sum += both - (both >> 32 << 32)
                word_sum += both >> 32
                left -= end - position
                position = end
            error_sums[replication] = error_sum
            word_sums[replication] = word_sum
            if cython.compiled:
                PyErr_CheckSignals()
        self._position = position
        return result


def _kinds(errors: array[int], words: array[int]) -> tuple[array[int], array[int]]:
    """Each utterance's index among the distinct pairs of counts, and each such pair in one item.

    One addition for both takes a quarter off bootci-words, and the indices of 200,000 utterances
    fit the cache. Both are empty if there are too many pairs, or a block's sum could pass 32 bits.
    """
    indices: dict[tuple[int, int], int] = {}
    kinds = [indices.setdefault(pair, len(indices)) for pair in zip(errors, words, strict=True)]
    if len(indices) > 1 << 16 or not all(0 <= min(pair) <= max(pair) < 1 << 21 for pair in indices):
        return array("H"), array("Q")
    return array("H", kinds), array("Q", [low | high << 32 for low, high in indices])


@cython.cfunc
def _next_block(stream: UInt64s) -> Index:
    """Each value is the sum of those 3 and 31 before it. Returns where the new ones start."""
    lag: Index = 31
    low_bits: UInt64 = 0xFFFFFFFF
    at: Index
    for at in range(lag):
        stream[at] = stream[len(stream) - lag + at]
    first: UInt64 = stream[lag - 3]
    second: UInt64 = stream[lag - 2]
    third: UInt64 = stream[lag - 1]
    for at in range(0, len(stream) - lag, 3):
        first = (first + stream[at]) & low_bits
        second = (second + stream[at + 1]) & low_bits
        third = (third + stream[at + 2]) & low_bits
        stream[at + lag] = first
        stream[at + lag + 1] = second
        stream[at + lag + 2] = third
    return lag
