"""Input files, and the passages of them that hold one transcription each."""

from __future__ import annotations

from array import array

from htk_compat.errors import HtkError
from scoring_core.errors import SamescoreError, place
from scoring_core.runtime.files import os_string, read_file
from scoring_core.runtime.text import (
    HEAD_BYTES,
    line_number,
    refuse_utf16,
    with_line_feeds,
    without_marks,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scoring_core.runtime.files import Text

# Flags of a passage.
DOT_CLOSES = 1  # A line `.` ends the labels.
IN_MLF = 2
LOOSE_DOT = 4  # It ends at, or follows, a `.` that HTK would take for a word.


class HtkFile:
    """`data` is what was `saved`, less its marks. CRLF stays, since HTK's parsers heed a CR."""

    __slots__ = ("data", "path", "saved")

    def __init__(self, path: str | bytes, data: Text) -> None:
        self.path = path
        self.saved = data
        if data.find(b"\n", 0, HEAD_BYTES) < 0:
            data = with_line_feeds(data[:])
        unmarked = without_marks(data)
        self.data = unmarked if len(unmarked) < len(data) else data  # A mere copy is not kept.

    def place(self, position: int) -> str:
        return place(os_string(self.path), line_number(self.data, position))

    def error(self, position: int, problem: str, report: tuple[int, str]) -> HtkError:
        return HtkError(f"{self.place(position)}: {problem}", report)


def read_htk_file(path: bytes, *refusal: tuple[int, str]) -> HtkFile:
    """Raises OSError, or HtkError with `refusal` for UTF-16 or a file that is too large."""
    try:
        data = read_file(path)
        refuse_utf16(data[:4], path)
        return HtkFile(path, data)
    except IsADirectoryError:
        return HtkFile(path, b"")  # As in HTK.
    except SamescoreError as error:
        raise HtkError(str(error), *refusal) from None
    except ValueError as error:  # A null byte in the name.
        raise OSError(0, str(error)) from None


def require_htk_file(path: bytes, *refusal: tuple[int, str]) -> HtkFile:
    try:
        return read_htk_file(path, *refusal)
    except OSError as error:
        raise HtkError(f"{os_string(path)}: {error.strerror}", *refusal) from None


class Passages:
    """Passage n is sources[n].data[starts[n]:ends[n]]."""

    def __init__(self) -> None:
        self.sources: list[HtkFile] = []
        self.starts, self.ends = array("q"), array("q")
        self.flags = bytearray()

    def __len__(self) -> int:
        return len(self.sources)

    def add_file(self, source: HtkFile, flags: int = 0) -> int:
        self.sources.append(source)
        self.starts.append(0)
        self.ends.append(len(source.data))
        self.flags.append(flags)
        return len(self.sources) - 1

    def take(self, other: Passages) -> None:
        self.sources += other.sources
        self.starts += other.starts
        self.ends += other.ends
        self.flags += other.flags
        del other.sources[:], other.starts[:], other.ends[:], other.flags[:]

    def text(self, index: int) -> bytes:
        return self.sources[index].data[self.starts[index] : self.ends[index]]

    def place(self, index: int) -> str:
        """The line of an MLF entry's pattern, or a label file's first."""
        source, start = self.sources[index], self.starts[index]
        return source.place(source.data.rfind(b"\n", 0, max(0, start - 1)) + 1)
