"""Scanning an archive of hits, text or binary, into columns."""

from __future__ import annotations

from array import array

import cython

from scoring_core.runtime.c_numbers import INFINITY

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Byte,
        Bytes,
        Float32s,
        Float64s,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        UInt64,
        eight_bytes,
        f32,
        is_digit,
        is_space,
        put_bytes,
        same_bytes,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from kaldi_compat.formats.hit_columns import Hits
    from scoring_core.runtime.vocabulary import Vocabulary

BLOCK_HITS = 1 << 12
# What an entry holds instead of a count of numbers.
UNREADABLE, CUT_SHORT = -1, -2
# An entry's numbers go into slots. The last takes any past the fourth.
SCORE_SLOT = cython.declare(cython.int, 3)
SPARE_SLOT = cython.declare(cython.int, 4)
POWERS_OF_TEN = array("d", [10**exponent for exponent in range(100)])


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _truncated(value: float) -> Index:
    """x86 turns whatever does not fit in 32 bits into the least integer."""
    return cython.cast(Index, value if abs(value) < 2.0**31 else -(2.0**31))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_sign(byte: Byte) -> cython.bint:
    return byte == ord("-") or byte == ord("+")


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _short_integer(data: Bytes, start: Index, values: Float64s, slot: Index) -> Index:
    """Read up to seven digits and a space into values[slot]. Returns the next position, or 0.

    Taken as one machine word, they need no branch on their count: 6% of atwv-dev-sweep.
    """
    ones: UInt64 = 0x0101010101010101
    all_bits: UInt64 = 0xFFFFFFFFFFFFFFFF
    word: UInt64 = eight_bytes(data, start) ^ ones * ord("0")  # A digit's byte is now its value.
    others: UInt64 = (word | (word + ones * (0x80 - 10))) >> 7 & ones  # 1 in each other byte.
    positions: UInt64 = 0x0001020304050607
    digits: Index = ((others & ~(others - 1)) * positions & all_bits) >> 56
    if digits == 0 or data[start + digits] != ord(" "):
        return 0
    # Join neighbouring digits into pairs, the pairs into fours, and those into the number.
    pairs: UInt64 = 0x00FF00FF00FF00FF
    fours: UInt64 = 0x0000FFFF0000FFFF
    word = word << 8 * (8 - digits) & all_bits
    word = (10 * word + (word >> 8)) & pairs
    word = (100 * word + (word >> 16)) & fours
    values[slot] = cython.cast(Index, (10_000 * word + (word >> 32)) & (all_bits >> 32))
    return start + digits + 1


@cython.cfunc
@cython.inline
def _text_number(
    data: Bytes, start: Index, powers: Float64s, values: Float64s, slot: Index
) -> Index:
    """Read a number as a C++ stream does, into values[slot]. Returns its end, or 0."""
    size: Index = len(data)
    all_bits: UInt64 = 0xFFFFFFFFFFFFFFFF
    first: Index = start + _is_sign(data[start])
    at: Index = first
    mantissa: UInt64 = 0
    while at < size and is_digit(data[at]):
        mantissa = (10 * mantissa + (data[at] - ord("0"))) & all_bits
        at += 1
    digits: Index = at - first
    exponent: Index = 0
    if at < size and data[at] == ord("."):
        at += 1
        while at < size and is_digit(data[at]):
            mantissa = (10 * mantissa + (data[at] - ord("0"))) & all_bits
            exponent -= 1
            at += 1
        digits -= exponent
    if digits == 0:
        return 0
    if at < size and (data[at] == ord("e") or data[at] == ord("E")):
        at += 1
        sign: Index = -1 if at < size and data[at] == ord("-") else 1
        at += at < size and _is_sign(data[at])
        if not (at < size and is_digit(data[at])):
            return 0
        written: Index = 0
        while at < size and is_digit(data[at]):
            written = min(10 * written + (data[at] - ord("0")), 2_000_000_000)
            at += 1
        exponent += sign * written

    if digits <= 19 and -len(powers) < exponent < len(powers):  # 19 digits fit in 64 bits.
        value: float = cython.cast(cython.double, mantissa)
        value = value * powers[exponent] if exponent > 0 else value / powers[-exponent]
        values[slot] = -value if data[start] == ord("-") else value
        if digits <= 15 and -22 <= exponent <= 22:
            return at  # Both factors are exact doubles, so the result is correctly rounded.
        if slot == SCORE_SLOT and f32(value * (1 - 1e-15)) == f32(value * (1 + 1e-15)):
            return at  # Single precision hides any error. This saves 30% of atwv-dev-sweep.
    return _exact_number(data, start, at, values, slot)


@cython.cfunc
def _exact_number(data: Bytes, start: Index, end: Index, values: Float64s, slot: Index) -> Index:
    values[slot] = float(bytes(data[start:end]))
    return end if abs(values[slot]) < INFINITY else 0


@cython.final
@cython.cclass
class _BinaryReader:
    """A binary vector is NUL, "B", a count and the numbers. Each is preceded by its size."""

    end: Index
    _bytes: MutableBytes
    _as_count: Int32s
    _as_single: Float32s
    _as_double: Float64s

    def __init__(self) -> None:
        self._bytes = number = bytearray(16)
        view: Any = memoryview(number)
        self._as_count, self._as_single, self._as_double = map(view.cast, "ifd")
        self.end = 0

    @cython.cfunc
    def read(self, data: Bytes, at: Index, values: Float64s) -> Index:
        """Read the vector that follows a NUL. Returns its count of numbers, and sets `end`."""
        if at + 6 > len(data):
            return CUT_SHORT
        if data[at] != ord("B") or data[at + 1] != 4:
            return UNREADABLE
        at = at + 2 + put_bytes(self._bytes, 0, data, at + 2, at + 6)
        all_bits: cython.longlong = 0xFFFFFFFF
        count: cython.longlong = self._as_count[0] & all_bits
        slot: cython.longlong
        for slot in range(count):
            if at < len(data) and data[at] != 4 and data[at] != 8:
                return UNREADABLE
            if at == len(data) or at + data[at] >= len(data):
                return CUT_SHORT
            size: Index = put_bytes(self._bytes, 0, data, at + 1, at + 1 + data[at])
            values[min(slot, SPARE_SLOT)] = self._as_double[0] if size == 8 else self._as_single[0]
            at += 1 + size
        self.end = at
        return count


def scan_hits(data: Bytes, at: Index, keywords: Vocabulary, hits: Hits) -> tuple[int, int]:
    """Add entries to `hits` until one does not hold four numbers.

    Returns where that entry starts (or the end of the data), and its count of numbers.
    """
    size: Index = len(data)
    block: Index = min(BLOCK_HITS, size // 8 + 1)
    span_array = array("q", [0]) * (2 * block)
    columns = [array("i", [0]) * block for _ in range(4)]
    score_array = array("d", [0]) * block
    spans: Int64s = span_array
    utterances: Int32s = columns[0]
    starts: Int32s = columns[1]
    ends: Int32s = columns[2]
    keys: Int32s = columns[3]  # Which of `spans` each hit has, and then that keyword's id.
    scores: Float64s = score_array
    powers: Float64s = POWERS_OF_TEN
    values: Float64s = array("d", [0]) * (SPARE_SLOT + 1)
    binary: _BinaryReader = _BinaryReader()

    in_seconds: cython.bint = hits.in_seconds
    fraction_at: Index = hits.fraction_at
    entry: Index = at
    end: Index
    hit: Index
    count: Index = 4
    while entry < size and count == 4:
        filled: Index = 0
        key: Index = -1
        key_length: Index = 0
        while filled < block:
            while at < size and is_space(data[at]):
                at += 1
            entry = at
            if at == size:
                break
            # A keyword's hits mostly come together, so it is read once for each run. With the
            # room that `Hits` reserves, that saves 15% of atwv-eval.
            if 0 < key_length < size - at and same_bytes(data, at, spans[2 * key], key_length + 1):
                at += key_length
            else:
                while at < size and not is_space(data[at]):
                    at += 1
                key, key_length = key + 1, at - entry
                spans[2 * key], spans[2 * key + 1] = entry, at
            keys[filled] = key
            if at < size and ord("\v") <= data[at] <= ord("\r") and hits.odd_key_at < 0:
                hits.odd_key_at = entry

            count = 0
            if at + 1 >= size and data[size - 1] != ord("\n"):
                count = CUT_SHORT
            elif at + 1 < size and data[at] != ord("\n") and data[at + 1] == 0:
                count = binary.read(data, at + 2, values)
                at = binary.end
            else:
                if at + 32 < size and data[at] == ord(" "):
                    at += 1
                    while count < SCORE_SLOT and (end := _short_integer(data, at, values, count)):
                        at, count = end, count + 1
                while at < size and data[at] != ord("\n"):
                    if is_space(data[at]):
                        at += 1
                        continue
                    at = _text_number(data, at, powers, values, min(count, SPARE_SLOT))
                    if not at:
                        count = UNREADABLE
                        break
                    count += 1
            if count != 4:
                break
            if in_seconds:  # To the nearest frame, which is a hundredth.
                values[1], values[2] = 100 * values[1] + 0.5, 100 * values[2] + 0.5
            utterances[filled] = _truncated(values[0])
            starts[filled] = _truncated(values[1])
            ends[filled] = _truncated(values[2])
            if fraction_at < 0 and (starts[filled] != values[1] or ends[filled] != values[2]):
                fraction_at = hits.fraction_at = entry
            scores[filled] = f32(values[SCORE_SLOT])
            filled += 1
        ids: Int32s = keywords.intern_spans(data, span_array, keys[filled - 1] + 1 if filled else 0)
        for hit in range(filled):
            keys[hit] = ids[keys[hit]]
        hits.keywords += columns[3][:filled]
        hits.utterances += columns[0][:filled]
        hits.starts += columns[1][:filled]
        hits.ends += columns[2][:filled]
        hits.scores += score_array[:filled]
    return entry, count
