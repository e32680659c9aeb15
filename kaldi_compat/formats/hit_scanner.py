"""Scanning an archive of hits, text or binary, into columns."""

from __future__ import annotations

from array import array

import cython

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
        f32,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from kaldi_compat.formats.hits import Hits
    from scoring_core.runtime.vocabulary import Vocabulary

BLOCK_HITS = 1 << 12
# What an entry holds instead of a count of numbers.
UNREADABLE, CUT_SHORT = -1, -2
POWERS_OF_TEN = array("d", [10**exponent for exponent in range(100)])


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_blank(byte: Byte) -> cython.bint:
    return byte <= 32 and (byte == 32 or 9 <= byte <= 13)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _truncated(value: float) -> Index:
    """x86 turns whatever does not fit in 32 bits into the least integer."""
    return cython.cast(Index, value if -2147483648.0 < value < 2147483648.0 else -2147483648.0)


@cython.cfunc
@cython.inline
def _text_number(
    data: Bytes, start: Index, powers: Float64s, values: Float64s, field: Index
) -> Index:
    """Read a number as a C++ stream does, into values[field]. Returns its end, or 0."""
    size: Index = len(data)
    all_bits: UInt64 = 0xFFFFFFFFFFFFFFFF
    first: Index = start + (data[start] == 45 or data[start] == 43)
    at: Index = first
    mantissa: UInt64 = 0
    while at < size and 48 <= data[at] <= 57:
        mantissa = (10 * mantissa + (data[at] - 48)) & all_bits
        at += 1
    digits: Index = at - first
    if first == start and digits < 10 and at < size and data[at] == 32:
        values[field] = cython.cast(Index, mantissa)  # Three fields in four are like this.
        return at
    exponent: Index = 0
    if at < size and data[at] == 46:
        at += 1
        while at < size and 48 <= data[at] <= 57:
            mantissa = (10 * mantissa + (data[at] - 48)) & all_bits
            exponent -= 1
            at += 1
        digits -= exponent
    if digits == 0:
        return 0
    if at < size and data[at] | 32 == 101:
        at += 1
        sign: Index = -1 if at < size and data[at] == 45 else 1
        at += at < size and (data[at] == 45 or data[at] == 43)
        if not (at < size and 48 <= data[at] <= 57):
            return 0
        written: Index = 0
        while at < size and 48 <= data[at] <= 57:
            written = min(10 * written + (data[at] - 48), 2_000_000_000)
            at += 1
        exponent += sign * written

    if digits <= 19 and -len(powers) < exponent < len(powers):
        value: float = cython.cast(cython.double, mantissa)
        value = value * powers[exponent] if exponent > 0 else value / powers[-exponent]
        values[field] = -value if data[start] == 45 else value
        # The last bits may be off, which seldom survives a score's rounding.
        if field == 3 and f32(value * (1 - 1e-15)) == f32(value * (1 + 1e-15)):
            return at
        if digits <= 15 and -22 <= exponent <= 22:
            return at
    return _exact_number(data, start, at, values, field)


@cython.cfunc
def _exact_number(data: Bytes, start: Index, end: Index, values: Float64s, field: Index) -> Index:
    values[field] = float(bytes(data[start:end]))
    return end if abs(values[field]) <= 1.7976931348623157e308 else 0


@cython.final
@cython.cclass
class _BinaryReader:
    end: Index
    _double: Float64s
    _single: Float32s
    _double_bytes: MutableBytes
    _single_bytes: MutableBytes

    def __init__(self) -> None:
        double, single = array("d", [0]), array("f", [0])
        self.end = 0
        self._double = double
        self._single = single
        self._double_bytes = memoryview(double).cast("B")  # type: ignore[assignment]
        self._single_bytes = memoryview(single).cast("B")  # type: ignore[assignment]

    @cython.cfunc
    def read(self, data: Bytes, at: Index, values: Float64s) -> Index:
        """Read the vector that follows a NUL. Returns its count of numbers, and sets `end`."""
        if at + 6 > len(data):
            return CUT_SHORT
        if data[at] != 66 or data[at + 1] != 4:
            return UNREADABLE
        count: cython.longlong = 0
        offset: Index
        for offset in range(4):
            count = 256 * count + data[at + 5 - offset]
        at += 6
        field: cython.longlong
        for field in range(count):
            if at < len(data) and data[at] != 4 and data[at] != 8:
                return UNREADABLE
            if at == len(data) or at + data[at] >= len(data):
                return CUT_SHORT
            if data[at] == 8:
                for offset in range(8):
                    self._double_bytes[offset] = data[at + 1 + offset]
                values[min(field, 4)] = self._double[0]
            else:
                for offset in range(4):
                    self._single_bytes[offset] = data[at + 1 + offset]
                values[min(field, 4)] = self._single[0]
            at += 1 + data[at]
        self.end = at
        return count


def scan_hits(data: Bytes, at: Index, keywords: Vocabulary, hits: Hits) -> tuple[int, int]:
    """Add entries to `hits` until one does not hold four numbers.

    Returns where that entry starts (or the end of the data), and its count of numbers.
    """
    size: Index = len(data)
    block: Index = min(BLOCK_HITS, size // 8 + 1)
    span_array = array("q", [0]) * (2 * block)
    columns = [array("i", [0]) * block for _ in range(3)]
    score_array = array("f", [0]) * block
    spans: Int64s = span_array
    utterances: Int32s = columns[0]
    starts: Int32s = columns[1]
    ends: Int32s = columns[2]
    scores: Float32s = score_array
    powers: Float64s = POWERS_OF_TEN
    values: Float64s = array("d", [0]) * 5  # The last takes any numbers past the fourth.
    binary: _BinaryReader = _BinaryReader()

    entry: Index = at
    count: Index = 4
    while entry < size and count == 4:
        filled: Index = 0
        while filled < block:
            while at < size and _is_blank(data[at]):
                at += 1
            entry = at
            if at == size:
                break
            while at < size and not _is_blank(data[at]):
                at += 1
            spans[2 * filled] = entry
            spans[2 * filled + 1] = at

            count = 0
            if at + 1 >= size and data[size - 1] != 10:
                count = CUT_SHORT
            elif at + 1 < size and data[at] != 10 and data[at + 1] == 0:
                count = binary.read(data, at + 2, values)
                at = binary.end
            else:
                while at < size and data[at] != 10:
                    if _is_blank(data[at]):
                        at += 1
                        continue
                    at = _text_number(data, at, powers, values, min(count, 4))
                    if not at:
                        count = UNREADABLE
                        break
                    count += 1
            if count != 4:
                break
            utterances[filled] = _truncated(values[0])
            starts[filled] = _truncated(values[1])
            ends[filled] = _truncated(values[2])
            scores[filled] = values[3]
            filled += 1
        hits.keywords += keywords.intern_spans(data, span_array, filled)
        hits.utterances += columns[0][:filled]
        hits.starts += columns[1][:filled]
        hits.ends += columns[2][:filled]
        hits.scores += score_array[:filled]
    return entry, count
