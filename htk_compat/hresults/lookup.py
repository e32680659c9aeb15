"""Finding the labels that belong to a name: in the loaded MLFs, then on disk."""

from __future__ import annotations

import os

import cython

from htk_compat.errors import HtkError
from htk_compat.mlf import ANY_FOLDER, LITERAL, WILDCARD, Mlf
from htk_compat.patterns import match
from htk_compat.sources import DOT_CLOSES, Passages, Source, read_source

if cython.compiled:
    from cython.cimports.scoring_core.views import Byte, Index
else:
    from scoring_core.views import Byte, Index

_LITERAL = cython.declare(Byte, LITERAL)
_ANY_FOLDER = cython.declare(Byte, ANY_FOLDER)


def with_forward_slashes(name: bytes, kind: int = WILDCARD) -> tuple[bytes, int]:
    """The name and kind that a pattern would have if it were written for POSIX."""
    name = name.replace(b"\\", b"/")
    if kind == WILDCARD and name.startswith(b"*/") and not (b"*" in name[1:] or b"?" in name):
        return name[2:], ANY_FOLDER
    return name, kind


def try_file(path: bytes) -> Source | None:
    try:
        return read_source(path)
    except OSError:
        return None
    except HtkError as error:
        raise error.then((6510, f"LOpen: Unable to open label file {os.fsdecode(path)}")) from None


@cython.ccall
def base_name(name: bytes) -> bytes:
    at: Index = len(name)
    while at and name[at - 1] != 47:
        at -= 1
    return name[at:] if at else name


@cython.final
@cython.cclass
class PatternIndex:
    """Finds the patterns that match a name without trying them all.

    With `tails`, a pattern `*/folder/name` matches the end of a path. In HTK it never matches.
    """

    names: list[bytes]
    kinds: bytearray
    tails: cython.bint
    # The first pattern with each name, and for a first pattern, the later ones.
    literal: dict[bytes, int]
    any_folder: dict[bytes, int]
    repeats: dict[int, list[int]]
    # Wildcard patterns, each filed under one of its stretches of plain text.
    by_text: dict[bytes, list[int]]
    text_lengths: set[int]

    def __init__(self, tails: bool = False) -> None:
        self.names = []
        self.kinds = bytearray()
        self.tails = tails
        self.literal = {}
        self.any_folder = {}
        self.repeats = {}
        self.by_text = {}
        self.text_lengths = set()

    def extend(self, names: list[bytes], kinds: bytearray) -> None:
        known: Index = len(self.names)
        self.names += names
        self.kinds += kinds
        index: Index
        for index in range(len(names)):
            entry: int = known + index
            kind: Byte = kinds[index]
            if kind in (_LITERAL, _ANY_FOLDER):
                table: dict[bytes, int] = self.literal if kind == _LITERAL else self.any_folder
                first = table.setdefault(names[index], entry)
                if first != entry:
                    self.repeats.setdefault(first, []).append(entry)
            else:
                texts = names[index].replace(b"?", b"*").split(b"*")
                text = min(texts, key=self._crowding)
                self.by_text.setdefault(text, []).append(entry)
                self.text_lengths.add(len(text))

    def _crowding(self, text: bytes) -> tuple[bool, int, int]:
        return not text, len(self.by_text.get(text, ())), -len(text)

    @cython.cfunc
    def matches(self, entry: Index, name: bytes) -> cython.bint:
        pattern: bytes = self.names[entry]
        kind: Byte = self.kinds[entry]
        if kind == _LITERAL:
            return pattern == name
        if kind == _ANY_FOLDER:
            return name.endswith(pattern) and pattern == base_name(name)
        return match(pattern, name, False) is not None

    @cython.cfunc
    def first_match(self, name: bytes, start: Index) -> Index:
        """The first matching pattern from `start` on, or the number of patterns."""
        best: Index = len(self.names)
        if self.literal:
            best = self._first_named(self.literal, name, start, best)
        if self.any_folder:
            best = self._first_named(self.any_folder, base_name(name), start, best)
        at: Index
        if self.tails:
            for at in range(len(name)):
                if at == 0 or name[at - 1] == 47:
                    best = self._first_named(self.any_folder, name[at:], start, best)
        if self.by_text:
            length: Index
            entry: Index
            for length in self.text_lengths:
                for at in range(len(name) - length + 1 if length else 1):
                    for entry in self.by_text.get(name[at : at + length], ()):
                        if entry >= best:
                            break
                        if entry >= start and self.matches(entry, name):
                            best = entry
        return best

    @cython.cfunc
    def _first_named(
        self, table: dict[bytes, int], name: bytes, start: Index, best: Index
    ) -> Index:
        first = table.get(name)
        if first is None:
            return best
        entry: Index = first
        if entry >= start:
            return min(entry, best)
        for entry in self.repeats.get(first, ()):
            if entry >= start:
                return min(entry, best)
        return best


@cython.final
@cython.cclass
class LabelTable:
    """Every entry of every MLF, in order.

    A look-up gives an entry's number, -1 for nothing, or -2 - n for passage n of `files`.
    """

    _entries: Passages
    _files: Passages
    index: PatternIndex
    # The entry that answered the latest look-up, or -1. HTK tries the one after it first.
    answered: Index
    redirections: dict[int, tuple[bytes, bool]]
    lenient_index: PatternIndex
    open_path: bytes | None
    open_source: Source | None

    def __init__(self) -> None:
        self._entries = Passages()
        self._files = Passages()
        self.index = PatternIndex()
        self.answered = -1
        self.redirections = {}
        self.lenient_index = PatternIndex(tails=True)
        self.open_path = self.open_source = None

    @property
    def entries(self) -> Passages:
        return self._entries

    @property
    def files(self) -> Passages:
        return self._files

    def names(self, count: int) -> list[bytes]:
        return self.index.names[:count]

    def repeated(self, count: int) -> set[int]:
        """The entries whose name comes again within the first `count`."""
        return {first for first, later in self.index.repeats.items() if later[0] < count}

    def load(self, mlf: Mlf) -> None:
        for entry, redirection in mlf.redirections.items():
            self.redirections[len(self._entries) + entry] = redirection
        self._entries.extend(mlf.passages)
        self.index.extend(mlf.names, mlf.kinds)

    def open(self, path: bytes) -> Source | None:
        """A file on disk. The latest is kept, since a pipe can be read only once."""
        if path != self.open_path:
            self.open_path, self.open_source = path, try_file(path)
        return self.open_source

    def passage(self, found: Index) -> tuple[Passages, int]:
        return (self._entries, found) if found >= 0 else (self._files, -2 - found)

    def find(self, name: bytes) -> int:
        """Look a name up as HTK does."""
        following: Index = self.answered + 1
        found: Index = -1
        if 0 < following < len(self.index.names) and self.index.matches(following, name):
            found = self._labels_of(following, name)
            self.answered = following
        if found == -1:
            self.answered = -1
            found = self._search(self.index, name, 0, 0, True)
        return found

    def find_outside(self, name: bytes, first: Index, last: Index) -> int:
        """Look a name up as if entries `first` to `last - 1` were not there."""
        return self._search(self.index, name, first, last, False)

    def find_leniently(self, name: bytes, first: Index, last: Index) -> int:
        """As `find_outside`, with backslashes as slashes and `*/folder/name` matching."""
        known: Index = len(self.lenient_index.names)
        if known < len(self.index.names):
            patterns = list(
                map(with_forward_slashes, self.index.names[known:], self.index.kinds[known:])
            )
            self.lenient_index.extend(
                [pattern[0] for pattern in patterns],
                bytearray([pattern[1] for pattern in patterns]),
            )
        return self._search(self.lenient_index, name.replace(b"\\", b"/"), first, last, False)

    @cython.cfunc
    def _search(
        self,
        index: PatternIndex,
        name: bytes,
        first_hidden: Index,
        last_hidden: Index,
        remember: cython.bint,
    ) -> Index:
        entry: Index = 0
        while True:
            entry = index.first_match(name, entry)
            if entry == len(index.names):
                return self._file(name)
            if first_hidden <= entry < last_hidden:
                entry = last_hidden
                continue
            found: Index = self._labels_of(entry, name)
            if found != -1:
                if remember:
                    self.answered = entry
                return found
            entry += 1

    @cython.cfunc
    def _labels_of(self, entry: Index, name: bytes) -> Index:
        if not self.redirections or entry not in self.redirections:
            return entry
        folder, try_tails = self.redirections[entry]
        parts = name.split(b"/")
        for length in range(1, len(parts) + 1 if try_tails else 2):
            found: Index = self._file(b"/".join([folder, *parts[len(parts) - length :]]))
            if found != -1:
                return found
        return -1

    @cython.cfunc
    def _file(self, path: bytes) -> Index:
        source = self.open(path)
        if source is None:
            return -1
        passage: Index = self._files.add_file(source, DOT_CLOSES if self.index.names else 0)
        return -2 - passage
