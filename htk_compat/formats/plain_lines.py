"""A shortcut for the usual label line, `[start [end]] word [score]` with single spaces.

It looks at eight bytes at once, which saves 37% of hresults-corpus.
"""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Bytes,
        Index,
        Int64s,
        MutableBytes,
        UInt64,
        eight_bytes,
        is_digit,
        put_eight_bytes,
    )


def take_plain_lines(
    data: Bytes, at: Index, end: Index, text: MutableBytes, spans: Int64s, labels: Index
) -> tuple[Index, Index]:
    """Add each line's word to `text` and `spans`, until a line is not plain or `spans` is full.

    Returns the new `at` and `labels`. spans[2 * labels] is where the next word goes.
    """
    end = min(end, len(data) - 8)
    while end > at and data[end - 1] not in b"\r\n":  # No scan below passes a line's end.
        end -= 1
    size: Index = spans[2 * labels]
    while at < end and 2 * labels + 2 < len(spans):
        scan: Index = _after_time(data, _after_time(data, at))
        if data[scan] <= ord(" ") or data[scan] in b"0123456789+-./\"'":
            break  # It may be a number, a mark or a quote.
        length: Index = 8
        while length == 8:
            eight: UInt64 = eight_bytes(data, scan)
            put_eight_bytes(text, size, eight)
            length = _ordinary_bytes(eight, ord(" "))
            size += length
            scan += length
        if data[scan] == ord(" "):  # One more field cannot matter, unless it has quotes or escapes.
            scan += 1
            while (length := _ordinary_bytes(eight_bytes(data, scan), ord("'"))) == 8:
                scan += 8
            scan += length
        if data[scan] not in b"\r\n":
            break
        spans[2 * labels + 1] = spans[2 * labels + 2] = size
        labels += 1
        at = scan + 1
        if data[scan] == ord("\r") and at < end and data[at] == ord("\n"):
            at += 1
    return at, labels


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _after_time(data: Bytes, start: Index) -> Index:
    """Past digits and one space, or else `start`. Eight at once save 6% of hresults-corpus."""
    ones: UInt64 = 0x0101010101010101
    values: UInt64 = eight_bytes(data, start) ^ (ord("0") * ones)
    eight_digits: cython.bint = not (values | (values + (128 - 10) * ones)) & (128 * ones)
    at: Index = start + 8 if eight_digits else start
    while is_digit(data[at]):
        at += 1
    return at + 1 if at > start and data[at] == ord(" ") else start


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _ordinary_bytes(eight: UInt64, last_special: UInt64) -> Index:
    """How many of the bytes come before the first backslash or byte up to `last_special`."""
    ones: UInt64 = 0x0101010101010101
    top_bits: UInt64 = 0x8080808080808080
    positions: UInt64 = 0x0001020304050607
    backslashes: UInt64 = eight ^ (ord("\\") * ones)
    # A subtraction borrows, and so sets a byte's top bit, where the byte is too small.
    found: UInt64 = ((eight - (last_special + 1) * ones) | (backslashes - ones)) & ~eight & top_bits
    if not found:
        return 8
    lowest: UInt64 = found & (~found + 1)
    return (lowest >> 7) * positions >> 56 & 7
