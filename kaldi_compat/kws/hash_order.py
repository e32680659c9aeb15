"""The order in which compute-atwv visits things: that of libstdc++'s unordered_map."""

from __future__ import annotations

from array import array

import cython

from kaldi_compat.kws.sorting import sorted_rows

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Bytes, Index, Int32s, UInt64, UInt64s

TYPE_CHECKING = False
if TYPE_CHECKING:
    from kaldi_compat.formats.hits import Hits

BUCKET_COUNTS = (
    *(13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061),
    *(712697, 1447153, 2938679, 5967347, 12117689),
)


def string_hash(text: Bytes) -> int:
    """MurmurHash64A, with libstdc++'s seed."""
    factor: UInt64 = 0xC6A4A7935BD1E995
    all_bits: UInt64 = 0xFFFFFFFFFFFFFFFF
    seed: UInt64 = 0xC70F6907
    size: Index = len(text)
    result: UInt64 = seed ^ (size * factor & all_bits)
    start: Index
    at: Index
    for start in range(0, size, 8):
        word: UInt64 = 0
        for at in range(start, min(start + 8, size)):
            word |= cython.cast(UInt64, text[at]) << 8 * (at - start)
        if start + 8 <= size:
            word = word * factor & all_bits
            word = (word ^ word >> 47) * factor & all_bits
        result = (result ^ word) * factor & all_bits
    result = (result ^ result >> 47) * factor & all_bits
    return result ^ result >> 47


@cython.final
@cython.cclass
class _Map:
    """Keys are small integers. `visit` puts the first `size` of `keys` in iteration order."""

    keys: Int32s
    _hashes: UInt64s
    _followers: Int32s
    _runs: Int32s
    _heads: Int32s

    def __init__(self, hashes: array[int]) -> None:
        self._hashes = hashes
        self.keys = array("i", [0]) * len(hashes)
        self._followers = array("i", [0]) * len(hashes)
        self._runs = array("i", [0]) * len(hashes)
        self._heads = array("i", [-1]) * (3 * len(hashes) + 13)

    @cython.cfunc
    def visit(self, size: Index) -> None:
        at: Index
        buckets: Index
        for buckets in BUCKET_COUNTS:
            # At each growth the keys so far go in again, in list order, and then some new ones.
            runs: Index = 0
            for at in range(size if buckets == 12117689 else min(size, buckets)):
                key: Index = self.keys[at]
                bucket: Index = self._hashes[key] % cython.cast(UInt64, buckets)
                if self._heads[bucket] < 0:
                    self._runs[runs] = bucket
                    runs += 1
                self._followers[key] = self._heads[bucket]
                self._heads[bucket] = key
            at = 0
            while runs:
                runs -= 1
                key = self._heads[self._runs[runs]]
                self._heads[self._runs[runs]] = -1
                while key >= 0:
                    self.keys[at] = key
                    at += 1
                    key = self._followers[key]
            if size <= buckets:
                return


def keyword_order(hashes: array[int], *columns: array[int]) -> array[int]:
    """The keywords that the columns mention, in the order of a map filled from them in turn."""
    keywords: _Map = _Map(hashes)
    seen: Int32s = array("i", [0]) * len(hashes)
    size: Index = 0
    at: Index
    column: Int32s
    for column in columns:
        for at in range(len(column)):
            if not seen[column[at]]:
                seen[column[at]] = 1
                keywords.keys[size] = column[at]
                size += 1
    keywords.visit(size)
    return array("i", bytes(keywords.keys[:size]))


def unmatched_order(references: Hits, taken: Bytes, hashes: array[int]) -> array[int]:
    """The references not taken: by utterance, then by keyword, then in input order."""
    utterances: Int32s = references.utterances
    keywords: Int32s = references.keywords
    rows: Int32s = sorted_rows(references.utterances)
    # An utterance is known by its first row, and owns rows[firsts[row]:lasts[row]].
    firsts: Int32s = array("i", [-1]) * len(rows)
    lasts: Int32s = array("i", [0]) * len(rows)
    utterance_hashes = array("Q", array("q", references.utterances).tobytes())
    by_utterance: _Map = _Map(utterance_hashes)
    row: Index = 0
    at: Index
    for at in range(len(rows)):
        if at == 0 or utterances[rows[at]] != utterances[row]:
            row = rows[at]
            firsts[row] = at
        lasts[row] = at + 1
    utterance_count: Index = 0
    for row in range(len(rows)):
        if firsts[row] >= 0:
            by_utterance.keys[utterance_count] = row
            utterance_count += 1
    by_utterance.visit(utterance_count)

    by_keyword: _Map = _Map(hashes)
    last_utterance: Int32s = array("i", [-1]) * len(hashes)
    heads: Int32s = array("i", [-1]) * len(hashes)
    followers: Int32s = array("i", [0]) * len(rows)
    result = array("i", [0]) * len(rows)
    unmatched: Int32s = result
    count: Index = 0
    utterance: Index
    for utterance in range(utterance_count):
        first: Index = firsts[by_utterance.keys[utterance]]
        last: Index = lasts[by_utterance.keys[utterance]]
        size: Index = 0
        for at in range(first, last):
            if last_utterance[keywords[rows[at]]] != utterance:
                last_utterance[keywords[rows[at]]] = utterance
                by_keyword.keys[size] = keywords[rows[at]]
                size += 1
        for at in range(last - 1, first - 1, -1):
            if not taken[rows[at]]:
                followers[rows[at]] = heads[keywords[rows[at]]]
                heads[keywords[rows[at]]] = rows[at]
        by_keyword.visit(size)
        for at in range(size):
            row = heads[by_keyword.keys[at]]
            heads[by_keyword.keys[at]] = -1
            while row >= 0:
                unmatched[count] = row
                count += 1
                row = followers[row]
    return result[:count]
