"""The loops over a file's bytes that its encoding calls for."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Byte, Bytes, Index, MutableBytes


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _utf8_length(lead: Byte) -> Index:
    """The number of high bits set, or 1 for ASCII."""
    length: Index = 1
    while lead > 0x7F and length < 8 and lead << length & 0x80:
        length += 1
    return length


def first_invalid_utf8(data: Bytes, at: Index) -> int:
    """Where the first broken character from `at` on starts, or -1. One may have six bytes."""
    follower: Index
    while at < len(data):
        length: Index = _utf8_length(data[at])
        if data[at] > 0x7F and not (1 < length < 7 and at + length <= len(data)):
            return at
        for follower in range(at + 1, at + length):
            if data[follower] & 0xC0 != 0x80:
                return at
        at += length
    return -1


def first_invalid_two_byte(data: Bytes, at: Index) -> int:
    """As `first_invalid_utf8`, for gb and euc. sclite would swallow a space as a second byte."""
    while at < len(data):
        if data[at] > 0x7F:
            if at + 1 == len(data) or data[at + 1] < ord("0"):
                return at
            at += 1
        at += 1
    return -1


def with_second_bytes_of(text: Bytes, recased: bytes) -> bytes:
    """Undo a change of case in the second byte of each two-byte character."""
    result = bytearray(recased)
    data: MutableBytes = result
    at: Index = 0
    while at + 1 < len(text):
        if text[at] > 0x7F:
            at += 1
            data[at] = text[at]
        at += 1
    return bytes(result)
