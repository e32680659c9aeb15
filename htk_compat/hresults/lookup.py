"""Finding the labels that belong to a name: in the loaded MLFs, then on disk."""

import os
from array import array

from htk_compat.errors import HtkError, warning
from htk_compat.formats.mlf import ANY_FOLDER, WILDCARD, Mlf, read_mlf
from htk_compat.formats.passages import DOT_CLOSES, HtkFile, Passages, read_htk_file
from htk_compat.hresults.pattern_index import PatternIndex
from scoring_core.runtime.files import os_string

MOST_COUNTED = 1000  # Names without labels. The count is only for the message.
NOT_FOUND = -1
FIRST_FILE = -2  # Entries are numbered upwards from 0, and files downwards from here.
NO_ENTRIES = range(0)


def base_name(name: bytes) -> bytes:
    return name.rpartition(b"/")[2]


def with_forward_slashes(name: bytes, kind: int = WILDCARD) -> tuple[bytes, int]:
    """The name and kind that a pattern would have if it were written for POSIX."""
    name = name.replace(b"\\", b"/")
    if kind == WILDCARD and name.startswith(b"*/") and not (b"*" in name[1:] or b"?" in name):
        return name[2:], ANY_FOLDER
    return name, kind


def cannot_open(name: bytes) -> tuple[int, str]:
    return 6510, f"LOpen: Unable to open label file {os_string(name)}"


class LabelTable:
    """Every entry of every MLF, in order.

    A look-up gives an entry's number, NOT_FOUND or the number of one of the `files`.
    """

    def __init__(self) -> None:
        self.entries = Passages()
        self.files = Passages()
        self.index = PatternIndex()
        self.redirections: dict[int, tuple[bytes, bool]] = {}
        # The entry that answered the latest look-up. HTK tries the one after it first.
        self.answered = NOT_FOUND
        self._lenient_index = PatternIndex(tails=True)  # Filled when a name is not found.
        self._open: tuple[bytes | None, HtkFile | None] = (None, None)

    def load(self, source: HtkFile, version_one: bool) -> tuple[Mlf, bytes]:
        """Also returns what HTK prints as it loads the file."""
        mlf = read_mlf(source, version_one)
        for entry, redirection in mlf.redirections.items():
            self.redirections[len(self.entries) + entry] = redirection
        self.entries.take(mlf.passages)
        self.index.extend(mlf.text, mlf.name_spans, mlf.kinds)
        marks = (b".", b"///")
        lines = source.data[:].replace(b"\r\n", b"\n").split(b"\n") if version_one else []
        if any(line not in marks and line.strip() in marks for line in lines):
            text = b"LoadMasterFile: . or /// on line with spaces in " + os.fsencode(source.path)
            return mlf, warning(6551, text)
        return mlf, b""

    def open(self, path: bytes) -> HtkFile | None:
        """A file on disk. The latest is kept, since a pipe can be read only once."""
        if path != self._open[0]:
            try:
                self._open = (path, read_htk_file(path))
            except OSError:
                self._open = (path, None)
            except HtkError as error:
                raise error.then(cannot_open(path)) from None
        return self._open[1]

    def text(self, found: int) -> bytes:
        return self.entries.text(found) if found >= 0 else self.files.text(FIRST_FILE - found)

    def same(self, one: int, other: int) -> bool:
        """Whether two answers are one entry, or one file."""
        if max(one, other) >= NOT_FOUND:
            return one == other != NOT_FOUND
        return (
            self.files.sources[FIRST_FILE - one].path == self.files.sources[FIRST_FILE - other].path
        )

    def find(self, name: bytes) -> int:
        """Look a name up as HTK does."""
        following = self.answered + 1
        if 0 < following < len(self.index) and self.index.matches(following, name):
            found = self._labels_of(following, name)
            if found != NOT_FOUND:
                self.answered = following
                return found
        self.answered, found = self._search(self.index, name, NO_ENTRIES)
        return found

    def find_outside(self, name: bytes, hidden: range) -> int:
        """Look a name up as if some entries were not there."""
        return self._search(self.index, name, hidden)[1]

    def find_leniently(self, name: bytes, hidden: range) -> int:
        """As `find_outside`, with backslashes as slashes and `*/folder/name` matching."""
        index = self._lenient_index
        if len(index) < len(self.index):
            text, spans, kinds = bytearray(), array("q"), bytearray()
            for entry in range(len(index), len(self.index)):
                pattern, kind = with_forward_slashes(*self.index.pattern(entry))
                spans.extend((len(text), len(text) + len(pattern)))
                text += pattern
                kinds.append(kind)
            index.extend(text, spans, kinds)
        return self._search(index, name.replace(b"\\", b"/"), hidden)[1]

    def _search(self, index: PatternIndex, name: bytes, hidden: range) -> tuple[int, int]:
        """The entry that answers, and the answer."""
        entry = 0
        size = len(index)
        while size and (entry := index.first_match(name, entry)) < size:
            if entry in hidden:
                entry = hidden.stop
            elif (found := self._labels_of(entry, name)) != NOT_FOUND:
                return entry, found
            else:
                entry += 1
        return NOT_FOUND, self._file(name)

    def _labels_of(self, entry: int, name: bytes) -> int:
        if entry not in self.redirections:
            return entry
        folder, try_tails = self.redirections[entry]
        parts = name.split(b"/")
        for length in range(1, len(parts) + 1 if try_tails else 2):
            if (found := self._file(b"/".join([folder, *parts[-length:]]))) != NOT_FOUND:
                return found
        return NOT_FOUND

    def _file(self, path: bytes) -> int:
        source = self.open(path)
        if source is None:
            return NOT_FOUND
        return FIRST_FILE - self.files.add_file(source, DOT_CLOSES if self.entries.sources else 0)
