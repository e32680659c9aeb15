"""Finding the MLF patterns that match a name, without trying them all."""

from __future__ import annotations

from array import array

import cython

from htk_compat.formats.mlf import ANY_FOLDER, LITERAL, WILDCARD
from htk_compat.formats.patterns import match
from scoring_core.runtime.vocabulary import Vocabulary

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Byte, Bytes, Index, Int32s, Int64s

_WILDCARD = cython.declare(Byte, WILDCARD)
_SEVERAL = cython.declare(Index, -2)


class PatternIndex:
    """With `tails`, a pattern `*/folder/name` matches the end of a path. In HTK it never does."""

    def __init__(self, tails: bool = False) -> None:
        self.tails = tails
        self.kinds = bytearray()
        self.kinds_present: set[int] = set()
        self.texts = Vocabulary()
        # The patterns of one text and kind form a chain, in order, which ends in -1.
        self.text_ids, self.following = array("i"), array("i")  # By pattern.
        self.first, self.last = array("i"), array("i")  # At twice the text's id plus the kind.
        self.walks: dict[tuple[int, int], int] = {}  # Where each walk along a chain ended.
        # Each wildcard pattern is filed under one of its stretches of plain text.
        self.wildcards: dict[int, bytes] = {}
        self.by_stretch: dict[bytes, list[int]] = {}
        self.stretch_lengths: set[int] = set()

    def __len__(self) -> int:
        return len(self.kinds)

    def pattern(self, entry: int) -> tuple[bytes, int]:
        return self.texts.word(self.text_ids[entry]), self.kinds[entry]

    def extend(self, text: Bytes, spans: Int64s, kinds: bytearray) -> None:
        known: Index = len(self.kinds)
        self.kinds += kinds
        self.kinds_present.update([kind for kind in range(3) if kind in kinds])
        self.texts.reserve(len(self.texts) + len(kinds) + 1)
        self.text_ids += self.texts.intern_spans(text, spans, len(kinds))
        self.following += array("i", [-1]) * len(kinds)
        for ends in (self.first, self.last):
            ends += array("i", [-1]) * (2 * len(self.texts) - len(ends))
        all_kinds: Bytes = self.kinds
        text_ids: Int32s = self.text_ids
        following: Int32s = self.following
        first: Int32s = self.first
        last: Int32s = self.last
        entry: Index
        for entry in range(known, len(all_kinds)):
            if all_kinds[entry] == _WILDCARD:
                self._add_wildcard(entry)
                continue
            chain: Index = 2 * text_ids[entry] + all_kinds[entry]
            if first[chain] < 0:
                first[chain] = entry
            else:
                following[last[chain]] = entry
            last[chain] = entry

    def _add_wildcard(self, entry: int) -> None:
        pattern = self.wildcards[entry] = self.pattern(entry)[0]
        stretch = min(pattern.replace(b"?", b"*").split(b"*"), key=self._crowding)
        self.by_stretch.setdefault(stretch, []).append(entry)
        self.stretch_lengths.add(len(stretch))

    def _crowding(self, stretch: bytes) -> tuple[bool, int, int]:
        """The best stretch to file under is not empty, and is rare and long."""
        return not stretch, len(self.by_stretch.get(stretch, ())), -len(stretch)

    def repeated(self, count: Index) -> set[int]:
        """The patterns that come again within the first `count`."""
        following: Int32s = self.following
        return {entry for entry in range(count) if 0 <= following[entry] < count}

    def matches(self, entry: Index, name: bytes) -> bool:
        if entry in self.wildcards:
            return match(self.wildcards[entry], name, False) is not None
        pattern, kind = self.pattern(entry)
        return pattern == (name if kind == LITERAL else name.rpartition(b"/")[2])

    def first_match(self, name: bytes, start: Index) -> int:
        """The first matching pattern from `start` on, or the number of patterns."""
        best: Index = len(self.kinds)
        if LITERAL in self.kinds_present:
            best = min(best, self._first_in_chain(name, LITERAL, start))
        if ANY_FOLDER in self.kinds_present:
            at: Index = name.rfind(b"/") + 1
            best = min(best, self._first_in_chain(name[at:], ANY_FOLDER, start))
            while self.tails and at:
                at = name.rfind(b"/", 0, at - 1) + 1
                best = min(best, self._first_in_chain(name[at:], ANY_FOLDER, start))
        length: Index
        entry: Index
        for length in self.stretch_lengths:
            for at in range(len(name) - length + 1 if length else 1):
                for entry in self.by_stretch.get(name[at : at + length], ()):
                    if entry >= best:
                        break
                    if entry >= start and self.matches(entry, name):
                        best = entry
        return best

    def _first_in_chain(self, text: bytes, kind: Index, start: Index) -> Index:
        text_id: Index = self.texts.find(text)
        if text_id < 0 or self.last[2 * text_id + kind] < start:
            return len(self.kinds)
        entry: Index = self.first[2 * text_id + kind]
        if entry < start:  # Walking a long chain afresh for each name would take quadratic time.
            key = (entry, start)
            entry = self.walks.get(key, entry)
            while entry < start:
                entry = self.following[entry]
            self.walks[key] = entry
        return entry

    def sole_matches(self, text: Bytes, name_spans: array[int]) -> array[int]:
        """Each name's pattern, if only one matches. Otherwise, or with wildcards, negative."""
        count: Index = len(name_spans) // 2
        result = array("i", [-1]) * count
        if self.wildcards:
            return result
        found: Int32s = result
        first: Int32s = self.first
        last: Int32s = self.last
        spans: Int64s = array("q", name_spans)
        index: Index
        kind: Index
        for kind in sorted(self.kinds_present):
            for index in range(count if kind == ANY_FOLDER else 0):
                at: Index = spans[2 * index + 1]
                while at > spans[2 * index] and text[at - 1] != ord("/"):
                    at -= 1
                spans[2 * index] = at
            text_ids: Int32s = self.texts.find_spans(text, spans, count)
            for index in range(count):
                chain: Index = 2 * text_ids[index] + kind
                if chain >= 0 and first[chain] >= 0:
                    sole: cython.bint = found[index] == -1 and first[chain] == last[chain]
                    found[index] = first[chain] if sole else _SEVERAL
        return result
