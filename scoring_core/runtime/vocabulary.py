"""Interning: each distinct byte string gets the next small integer."""

from __future__ import annotations

from array import array

import cython

from scoring_core.runtime.c_numbers import INT32, INT64
from scoring_core.runtime.memory import unset_bytes

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Bytes,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        UInt64,
        UInt64s,
        bytes_between,
        eight_bytes,
        prefetch,
        put_bytes,
    )

_NO_WORD = array("Q", [1 << 62])  # The fingerprint of a free slot.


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
def _short_fingerprint(data: Bytes, start: Index, end: Index) -> UInt64:
    """A word of under eight bytes, and then a set bit. For a longer word it is 0."""
    length: Index = end - start
    end_bit: UInt64 = cython.cast(UInt64, length < 8) << 8 * (length & 7)
    value: UInt64 = 0
    at: Index
    if start + 8 <= len(data):
        value = eight_bytes(data, start)
    else:
        for at in range(start, end):
            value |= cython.cast(UInt64, data[at]) << 8 * (at - start)
    return value & end_bit - (length < 8) | end_bit


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _fingerprint(data: Bytes, start: Index, end: Index) -> UInt64:
    """It is never 0, and only a long word's has the top bit set."""
    if end - start < 8:
        return _short_fingerprint(data, start, end)
    one: UInt64 = 1
    value: UInt64 = _scrambled(eight_bytes(data, start)) ^ end - start
    at: Index
    for at in range(start + 8, end - 8, 8):
        value = _scrambled(value ^ eight_bytes(data, at))
    return _scrambled(value ^ eight_bytes(data, end - 8)) | one << 63


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _same_long_word(
    data: Bytes, start: Index, other: Bytes, at: Index, length: Index
) -> cython.bint:
    offset: Index
    last: Index = length - 8
    for offset in range(8, last, 8):
        if eight_bytes(data, start + offset) != eight_bytes(other, at + offset):
            return False
    starts_alike: cython.bint = eight_bytes(data, start) == eight_bytes(other, at)
    return starts_alike and eight_bytes(data, start + last) == eight_bytes(other, at + last)


@cython.final
@cython.cclass
class Vocabulary:
    """Ids count up from 0 in order of first appearance."""

    _slots: Int32s  # Open addressing: the id plus one, or 0 if free.
    _fingerprints: UInt64s  # By what a slot holds.
    _shift: Index
    _text: MutableBytes
    _offsets: Int64s
    _size: Index

    def __init__(self) -> None:
        self._slots = INT32 * 256
        self._fingerprints = _NO_WORD * 65
        self._shift = 56
        self._text = bytearray(512)
        self._offsets = INT64 * 65
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def intern(self, word: bytes) -> int:
        return self._one_id(word, True)

    def find(self, word: bytes) -> int:
        """The word's id, or -1."""
        return self._one_id(word, False)

    def intern_spans(self, data: Bytes, spans: Int64s, count: Index) -> array[int]:
        """The ids of `count` words of `data`. `spans` holds a start and an end for each."""
        return self._ids(data, spans, count, True)

    def intern_all(self, words: list[bytes]) -> array[int]:
        spans: Int64s = INT64 * (2 * len(words))
        end: Index = 0
        at: Index
        for at in range(len(words)):
            spans[2 * at] = end
            end += len(words[at])
            spans[2 * at + 1] = end
        return self._ids(b"".join(words), spans, len(words), True)

    def find_spans(self, data: Bytes, spans: Int64s, count: Index) -> array[int]:
        """As `intern_spans`, but an unknown word gives -1."""
        return self._ids(data, spans, count, False)

    @cython.ccall
    def word(self, word_id: Index) -> bytes:
        if not 0 <= word_id < self._size:
            raise IndexError(word_id)
        return bytes_between(self._text, self._offsets[word_id], self._offsets[word_id + 1])

    def words_of(self, ids: Int32s) -> list[bytes]:
        return [self.word(ids[at]) for at in range(len(ids))]

    def words(self) -> list[bytes]:
        return [self.word(at) for at in range(self._size)]

    def texts(self) -> list[str]:
        """The words as UTF-8. Any other byte becomes a surrogate."""
        return [self.word(at).decode("utf-8", "surrogateescape") for at in range(self._size)]

    def text(self) -> bytes:
        """The words end to end."""
        return bytes_between(self._text, 0, self._offsets[self._size])

    def spellings(self) -> tuple[bytes, array[int]]:
        """That text, and offsets: word n is text[offsets[n]:offsets[n + 1]]."""
        offsets = array("q", bytes(self._offsets[: self._size + 1]))
        return self.text(), offsets

    @cython.cfunc
    def _one_id(self, word: Bytes, add: cython.bint) -> int:
        return self._id(word, 0, len(word), _fingerprint(word, 0, len(word)), add) - 1

    @cython.cfunc
    def _ids(self, data: Bytes, spans: Int64s, count: Index, add: cython.bint) -> array[int]:
        """Most words are short, known and in the first slot tried. Short loops without branches
        settle those, so that their cache misses overlap. The others get a full search. This takes
        a tenth off sentences-corpus and sclite-corpus.
        """
        result = INT32 * count
        ids: Int32s = result
        keys = cython.declare(cython.ulonglong[256])  # type: ignore[misc, valid-type]
        others = cython.declare(cython.int[256])  # type: ignore[misc, valid-type]
        first: Index
        index: Index
        at: Index
        for first in range(0, count, 256):
            size: Index = min(count - first, 256)
            for at in range(size):
                index = first + at
                keys[at] = _short_fingerprint(data, spans[2 * index], spans[2 * index + 1])
                others[at] = _scrambled(keys[at]) >> self._shift
                prefetch(self._slots[others[at]])
            for at in range(size):
                ids[first + at] = self._slots[others[at]] - 1
                prefetch(self._fingerprints[ids[first + at] + 1])
            other_count: Index = 0
            for at in range(size):
                others[other_count] = first + at
                other_count += self._fingerprints[ids[first + at] + 1] != keys[at]
            # Each loop asks for what the next one reads: a slot, its word's place, and that word.
            for at in range(other_count):
                index = others[at]
                keys[at] = _fingerprint(data, spans[2 * index], spans[2 * index + 1])
                prefetch(self._slots[_scrambled(keys[at]) >> self._shift])
            for at in range(other_count):
                index = ids[others[at]] = self._slots[_scrambled(keys[at]) >> self._shift]
                prefetch(self._fingerprints[index])
                prefetch(self._offsets[index])
            for at in range(other_count):
                prefetch(self._text[self._offsets[max(ids[others[at]] - 1, 0)]])
            for at in range(other_count):
                index = others[at]
                ids[index] = (
                    self._id(data, spans[2 * index], spans[2 * index + 1], keys[at], add) - 1
                )
        return result

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _id(
        self, data: Bytes, start: Index, end: Index, fingerprint: UInt64, add: cython.bint
    ) -> Index:
        """The id plus one, or 0."""
        slot: Index = _scrambled(fingerprint) >> self._shift
        found: Index = self._slots[slot]
        while found and not (
            self._fingerprints[found] == fingerprint
            and (end - start < 8 or self._spells(found - 1, data, start, end))
        ):
            slot = (slot + 1) & (len(self._slots) - 1)
            found = self._slots[slot]
        if found or not add:
            return found
        if self._size + 1 == len(self._fingerprints):
            self.reserve(2 * self._size)
            slot = self._free_slot(fingerprint)
        used: Index = self._offsets[self._size]
        if used + end - start + 8 > len(self._text):
            self._grow_text(used, used + end - start + 8)
        self._offsets[self._size + 1] = put_bytes(self._text, used, data, start, end)
        self._size += 1
        self._fingerprints[self._size] = fingerprint
        self._slots[slot] = self._size
        return self._size

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _spells(self, word_id: Index, data: Bytes, start: Index, end: Index) -> cython.bint:
        at: Index = self._offsets[word_id]
        return self._offsets[word_id + 1] - at == end - start and _same_long_word(
            data, start, self._text, at, end - start
        )

    def _grow_text(self, used: Index, needed: Index) -> None:
        text: MutableBytes = unset_bytes(2 * needed)
        text[:used] = self._text[:used]
        self._text = text

    def reserve(self, size: Index) -> None:
        """Make room for this many words in all, which is quicker than growing in steps."""
        if size < len(self._fingerprints):
            return
        size = max(size, 2 * (len(self._fingerprints) - 1))
        fingerprints: UInt64s = _NO_WORD * (size + 1)
        offsets: Int64s = INT64 * (size + 1)
        fingerprints[: self._size + 1] = self._fingerprints[: self._size + 1]
        offsets[: self._size + 1] = self._offsets[: self._size + 1]
        slot_count: Index = len(self._slots)
        while slot_count < 3 * size:  # A sparse table seldom needs a second probe.
            slot_count *= 2
            self._shift -= 1
        self._slots = INT32 * slot_count
        self._fingerprints, self._offsets = fingerprints, offsets
        word_id: Index
        for word_id in range(self._size):
            self._slots[self._free_slot(fingerprints[word_id + 1])] = word_id + 1

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _free_slot(self, fingerprint: UInt64) -> Index:
        slot: Index = _scrambled(fingerprint) >> self._shift
        while self._slots[slot]:
            slot = (slot + 1) & (len(self._slots) - 1)
        return slot


class Vocabularies:
    """What the corpora of one job share, so that equal words, and equal ids, get equal numbers."""

    def __init__(self, ids: Vocabulary | None = None) -> None:
        self.words = Vocabulary()
        self._ids = ids

    @property
    def ids(self) -> Vocabulary:
        """Made on first use, since lists of sentences have none."""
        if self._ids is None:
            self._ids = Vocabulary()
        return self._ids
