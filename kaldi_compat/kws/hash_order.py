"""The order in which compute-atwv visits things: that of libstdc++'s unordered_map."""

from __future__ import annotations

from array import array

import cython

from scoring_core.keywords.sorting import sorted_rows

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Bytes, Index, Int32s, UInt64, UInt64s, Void

TYPE_CHECKING = False
if TYPE_CHECKING:
    from kaldi_compat.formats.hit_columns import Hits

# The sizes that a map grows through. It grows when it has more keys than buckets.
BUCKET_COUNTS = (
    *(13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061),
    *(712697, 1447153, 2938679, 5967347, 12117689),
)
MOST_BUCKETS = max(BUCKET_COUNTS)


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
    """A set of small integers, each an index into `hashes`."""

    keys: Int32s
    _size: Index
    _held: Int32s
    _hashes: UInt64s
    _heads: Int32s  # Each bucket's newest key, or -1.
    _followers: Int32s  # Each key's next in its bucket, or -1.
    _used_buckets: Int32s

    def __init__(self, hashes: array[int]) -> None:
        zeros = array("i", [0]) * len(hashes)
        self.keys, self._held = zeros[:], zeros[:]
        self._followers, self._used_buckets = zeros[:], zeros
        self._heads = array("i", [-1]) * (3 * len(hashes) + BUCKET_COUNTS[0])
        self._hashes = hashes
        self._size = 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def add(self, key: Index) -> Void:
        if not self._held[key]:
            self._held[key] = 1
            self.keys[self._size] = key
            self._size += 1

    @cython.cfunc
    def drain(self) -> Index:
        """Empty the map into the start of `keys`, in iteration order. Returns how many it had."""
        size: Index = self._size
        at: Index
        buckets: Index
        for buckets in BUCKET_COUNTS:
            # At each growth the keys so far go in again, in iteration order, then some new ones.
            used: Index = 0
            for at in range(size if size <= buckets or buckets == MOST_BUCKETS else buckets):
                key: Index = self.keys[at]
                bucket: Index = self._hashes[key] % cython.cast(UInt64, buckets)
                if self._heads[bucket] < 0:
                    self._used_buckets[used] = bucket
                    used += 1
                self._followers[key], self._heads[bucket] = self._heads[bucket], key
            self._size = 0
            for at in range(used - 1, -1, -1):  # Iteration starts at the bucket opened last.
                bucket = self._used_buckets[at]
                key, self._heads[bucket] = self._heads[bucket], -1
                while key >= 0:
                    self.keys[self._size], self._held[key] = key, 0
                    self._size += 1
                    key = self._followers[key]
            if size <= buckets:
                break
        self._size = 0
        return size


def keyword_order(keywords: list[bytes], *columns: array[int]) -> array[int]:
    """The keyword ids in the columns, in the order of a map filled from each column in turn."""
    by_keyword: _Map = _Map(array("Q", map(string_hash, keywords)))
    at: Index
    column: Int32s
    for column in columns:
        for at in range(len(column)):
            by_keyword.add(column[at])
    return array("i", bytes(by_keyword.keys[: by_keyword.drain()]))


def unmatched_order(references: Hits, taken: Bytes, names: list[bytes]) -> array[int]:
    """The references not taken, from a map of utterances that each hold a map of keywords."""
    utterances: Int32s = references.utterances
    keywords: Int32s = references.keywords
    rows: Int32s = sorted_rows(references.utterances)
    # An utterance's key is its first row, and its hash is its number.
    by_utterance: _Map = _Map(array("Q", array("q", references.utterances).tobytes()))
    starts: Int32s = array("i", [-1]) * len(rows)  # By key: where its rows start in `rows`.
    at: Index
    for at in range(len(rows)):
        if at == 0 or utterances[rows[at]] != utterances[rows[at - 1]]:
            starts[rows[at]] = at
    for at in range(len(rows)):
        if starts[at] >= 0:
            by_utterance.add(at)

    by_keyword: _Map = _Map(array("Q", map(string_hash, names)))
    keyword_ranks: Int32s = array("i", [0]) * len(names)
    rank_array = array("i", [0]) * len(rows)
    ranks: Int32s = rank_array
    visited: Index = 0
    place: Index
    for place in range(by_utterance.drain()):
        start: Index = starts[by_utterance.keys[place]]
        end: Index = start
        while end < len(rows) and utterances[rows[end]] == utterances[rows[start]]:
            by_keyword.add(keywords[rows[end]])
            end += 1
        for at in range(by_keyword.drain()):
            keyword_ranks[by_keyword.keys[at]] = visited + at
        for at in range(start, end):
            ranks[rows[at]] = keyword_ranks[keywords[rows[at]]]
        visited += end - start
    rows = sorted_rows(rank_array)
    return array("i", [rows[at] for at in range(len(rows)) if not taken[rows[at]]])
