"""Interning: each distinct byte string gets the next small integer."""

from __future__ import annotations

from array import array

import cython

if cython.compiled:
    from cython.cimports.scoring_core.views import (
        Bytes,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        UInt64,
        UInt64s,
    )
else:
    from scoring_core.views import Bytes, Index, Int32s, Int64s, MutableBytes, UInt64, UInt64s


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _eight_bytes(data: Bytes, at: Index) -> UInt64:
    # C compilers turn this into one load.
    return (
        cython.cast(UInt64, data[at])
        | cython.cast(UInt64, data[at + 1]) << 8
        | cython.cast(UInt64, data[at + 2]) << 16
        | cython.cast(UInt64, data[at + 3]) << 24
        | cython.cast(UInt64, data[at + 4]) << 32
        | cython.cast(UInt64, data[at + 5]) << 40
        | cython.cast(UInt64, data[at + 6]) << 48
        | cython.cast(UInt64, data[at + 7]) << 56
    )


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _scrambled(value: UInt64) -> UInt64:
    golden_ratio: UInt64 = 0x9E3779B97F4A7C15
    all_bits: UInt64 = 0xFFFFFFFFFFFFFFFF
    return ((value ^ value >> 29) * golden_ratio) & all_bits


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _fingerprint(data: Bytes, start: Index, end: Index) -> UInt64:
    """A word of under eight bytes is its own fingerprint. A longer one's has the top bit set."""
    one: UInt64 = 1
    length: UInt64 = end - start
    value: UInt64 = 0
    at: Index
    if length >= 8:
        for at in range(start, end - 8, 8):
            value = _scrambled(value ^ _eight_bytes(data, at))
        return _scrambled(value ^ _eight_bytes(data, end - 8)) ^ length | one << 63
    if start + 8 <= len(data):
        value = _eight_bytes(data, start) & ((one << 8 * length) - 1)
    else:
        for at in range(start, end):
            value |= cython.cast(UInt64, data[at]) << 8 * (at - start)
    return value | length << 56


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _same_long_word(
    data: Bytes, start: Index, other: Bytes, at: Index, length: Index
) -> cython.bint:
    offset: Index
    last: Index = length - 8
    for offset in range(0, last, 8):
        if _eight_bytes(data, start + offset) != _eight_bytes(other, at + offset):
            return False
    return _eight_bytes(data, start + last) == _eight_bytes(other, at + last)


@cython.final
@cython.cclass
class Vocabulary:
    """Ids count up from 0 in order of first appearance."""

    _slots: UInt64s  # Open addressing: a fingerprint, then the id plus one or 0 if free.
    _shift: Index
    _text: MutableBytes
    _offsets: Int64s
    _size: Index

    def __init__(self) -> None:
        self._slots = array("Q", [0]) * 128
        self._shift = 58
        self._text = bytearray(256)
        self._offsets = array("q", [0]) * 34
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def intern(self, word: bytes) -> int:
        return self._id(word, 0, len(word), True) - 1

    def find(self, word: bytes) -> int:
        """The word's id, or -1."""
        return self._id(word, 0, len(word), False) - 1

    def intern_spans(self, data: Bytes, spans: Int64s, count: Index) -> array[int]:
        """The ids of `count` words of `data`. `spans` holds a start and an end for each."""
        return self._ids(data, spans, count, True)

    def find_spans(self, data: Bytes, spans: Int64s, count: Index) -> array[int]:
        """As `intern_spans`, but an unknown word gives -1."""
        return self._ids(data, spans, count, False)

    def word(self, word_id: Index) -> bytes:
        if not 0 <= word_id < self._size:
            raise IndexError(word_id)
        return bytes(self._text[self._offsets[word_id] : self._offsets[word_id + 1]])

    def words(self) -> list[bytes]:
        text: bytes = bytes(self._text[: self._offsets[self._size]])
        return [text[self._offsets[at] : self._offsets[at + 1]] for at in range(self._size)]

    def spellings(self) -> tuple[bytes, array[int]]:
        """The words end to end, and offsets: word n is text[offsets[n]:offsets[n + 1]]."""
        offsets = array("q", bytes(self._offsets[: self._size + 1]))
        return bytes(self._text[: self._offsets[self._size]]), offsets

    @cython.cfunc
    def _ids(self, data: Bytes, spans: Int64s, count: Index, add: cython.bint) -> array[int]:
        result = array("i", [0]) * count
        ids: Int32s = result
        index: Index
        for index in range(count):
            ids[index] = self._id(data, spans[2 * index], spans[2 * index + 1], add) - 1
        return result

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _id(self, data: Bytes, start: Index, end: Index, add: cython.bint) -> Index:
        """The id plus one, or 0."""
        fingerprint: UInt64 = _fingerprint(data, start, end)
        slot: Index = 2 * (_scrambled(fingerprint) >> self._shift)
        found: Index = self._slots[slot + 1]
        while found and not (
            self._slots[slot] == fingerprint
            and (end - start < 8 or self._spells(found - 1, data, start, end))
        ):
            slot = (slot + 2) & (len(self._slots) - 1)
            found = self._slots[slot + 1]
        if add and not found:
            return self._add(data, start, end, slot, fingerprint)
        return found

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _spells(self, word_id: Index, data: Bytes, start: Index, end: Index) -> cython.bint:
        at: Index = self._offsets[word_id]
        return self._offsets[word_id + 1] - at == end - start and _same_long_word(
            data, start, self._text, at, end - start
        )

    @cython.cfunc
    @cython.exceptval(-1)
    def _add(
        self, data: Bytes, start: Index, end: Index, slot: Index, fingerprint: UInt64
    ) -> Index:
        used: Index = self._offsets[self._size]
        if used + end - start > len(self._text):
            text: MutableBytes = bytearray(2 * (used + end - start))
            text[:used] = self._text[:used]
            self._text = text
        at: Index
        for at in range(end - start):
            self._text[used + at] = data[start + at]
        self._size += 1
        self._offsets[self._size] = used + end - start
        self._slots[slot] = fingerprint
        self._slots[slot + 1] = self._size
        if 4 * self._size > len(self._slots):
            self._grow()
        return self._size

    @cython.cfunc
    def _grow(self) -> None:
        old: UInt64s = self._slots
        slots: UInt64s = array("Q", [0]) * (2 * len(old))
        self._shift -= 1
        source: Index
        for source in range(0, len(old), 2):
            if old[source + 1]:
                slot: Index = 2 * (_scrambled(old[source]) >> self._shift)
                while slots[slot + 1]:
                    slot = (slot + 2) & (len(slots) - 1)
                slots[slot] = old[source]
                slots[slot + 1] = old[source + 1]
        offsets: Int64s = array("q", [0]) * (len(slots) // 4 + 2)
        offsets[: self._size + 1] = self._offsets[: self._size + 1]
        self._slots = slots
        self._offsets = offsets
