"""What a reader is given: one file, as one side of a job."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar, get_args

from samescore.inputs import STDIN, read_input
from scoring_core.errors import InputError, SamescoreError
from scoring_core.runtime.files import files_under
from scoring_core.runtime.text import BYTE_ORDER_MARK, Utf16Error, clean_text
from scoring_core.runtime.vocabulary import Vocabularies

if TYPE_CHECKING:
    from nist_compat.formats.stm import SegmentCorpus
    from scoring_core.runtime.files import Text

Made = TypeVar("Made")
Alternations = Literal["best", "first", "literal"]

SAMPLE_BYTES = 1 << 16
_ARCHIVES = (b"PK\3\4", b"BZh9", b"\xfd7zX", b"\x28\xb5\x2f\xfd", b"\xd0\xcf\x11\xe0")
# In UTF-8 and by their first byte, the characters outside ASCII with Unicode's White_Space.
_WIDE_SPACES = {
    b"\xc2": rb"[\x85\xa0]",
    b"\xe1": rb"\x9a\x80",
    b"\xe2": rb"(?:\x80[\x80-\x8a\xa8\xa9\xaf]|\x81\x9f)",
    b"\xe3": rb"\x80\x80",
}


@dataclass(frozen=True)
class TranscriptFile:
    """A file or folder, with what a plain Path cannot say about it.

    Args:
        path: Its name.
        format: A name from the manual's table of formats, or "auto".
        symbols: The table, such as words.txt, that spells a Kaldi archive of integers.
        alternations: How `{ a / b }` in trn or stm is scored: by its "best" choice, by its
            "first", or as "literal" words.
        column: The column of a table that holds the text.
    """

    path: str | os.PathLike[str]
    format: str = "auto"
    symbols: str | os.PathLike[str] | None = None
    alternations: Alternations = "best"
    column: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "alternations", self.alternations or "best")
        if self.alternations not in get_args(Alternations):
            choices = ", ".join(get_args(Alternations))
            raise SamescoreError(f"alternations are {choices}, not {self.alternations!r}")


class Columns(NamedTuple):
    """The columns that the user has named, each in the field that its option starts with."""

    ref: str | None = None
    hyp: str | None = None
    id: str | None = None
    speaker: str | None = None


class Reading:
    """What the inputs of one job share. Past this point all text is UTF-8."""

    def __init__(self, encoding: str, splits_at_wide_spaces: bool, columns: Columns) -> None:
        self.encoding = encoding
        self.splits_at_wide_spaces = splits_at_wide_spaces
        self.columns = columns
        self.plain_format = ""  # If one file is said to have no ids, other plain lines have none.
        self._first_with: dict[bool, str] = {}  # The first input that is UTF-8, and that is not.
        self.vocabularies = Vocabularies()
        self.segments: SegmentCorpus | None = None  # The stm, which shares out a ctm's words.
        self.parsed: dict[tuple[object, str], Any] = {}  # By parser and file, for a second use.

    def once(self, step: object, name: str, make: Callable[[], Made]) -> Made:
        """What a step makes of a file, which may be a pipe, or hold several sides of the job."""
        if (step, name) not in self.parsed:
            self.parsed[step, name] = make()
        made: Made = self.parsed[step, name]
        return made

    def content(self, path: str | os.PathLike[str]) -> bytes:
        return self.once(read_input, os.fspath(path), lambda: read_input(path))

    def text(self, data: Text, source: str) -> bytes:
        if data[:4].startswith(_ARCHIVES):
            raise InputError(
                "this is a workbook or an archive; save it as CSV, or unpack it", source
            )
        try:
            if self.encoding != "utf-8":
                data = encoded(str(data, self.encoding, "surrogateescape"))
            return clean_text(data, source)
        except UnicodeError as error:
            raise InputError(f"this is not {self.encoding} text: {error}", source) from None
        except Utf16Error as error:
            advice = ", or name the files' encoding, as in --encoding utf-16"
            raise InputError(error.problem + advice, source, error.line) from None

    def refuse_mixed_encodings(self, data: bytes, source: str) -> None:
        """Whichever encoding were named, the same word would differ between the files."""
        if "\0" in decoded(" ".encode(self.encoding)) and b"\0" not in data and b"\n" in data:
            raise InputError(
                f"this is not {self.encoding}; save all the files in one encoding", source
            )
        if not data.isascii() and b"\0" not in data:
            sample = data.removeprefix(BYTE_ORDER_MARK)
            sample = sample if sample[:SAMPLE_BYTES].isascii() else sample[:SAMPLE_BYTES]
            outside_ascii = len(sample.translate(None, bytes(range(128))))
            undecodable = len(sample) - len(sample.decode(errors="ignore").encode())
            if outside_ascii:
                self._first_with.setdefault(2 * undecodable < outside_ascii, source)
            if len(self._first_with) == 2:
                problem = f"this is not UTF-8, but {self._first_with[True]} is"
                raise InputError(
                    f"{problem}; save all the files in one encoding", self._first_with[False]
                )

    def text_of(self, path: str | os.PathLike[str]) -> bytes:
        name = os.fspath(path)
        return self.once(clean_text, name, lambda: self.text(self.content(path), name))

    def spaced(self, text: bytes) -> bytes:
        """Ready to be split into words at ASCII white space."""
        if text.isascii() or not self.splits_at_wide_spaces:
            return text
        # One pattern for them all would take most of the time of shape-cyrillic.
        for first, rest in _WIDE_SPACES.items():
            if first in text:
                text = re.sub(first + rest, b" ", text)
        return text.replace(BYTE_ORDER_MARK, b"") if BYTE_ORDER_MARK[0] in text else text


class Input:
    def __init__(self, file: TranscriptFile, is_reference: bool, reading: Reading) -> None:
        self.file = file
        self.name = os.fspath(file.path)
        self.is_reference = is_reference
        self.is_folder = self.name != STDIN and os.path.isdir(self.name)
        self.option = "--ref-format" if is_reference else "--hyp-format"
        self.reading = reading
        self.vocabularies = reading.vocabularies

    @cached_property
    def paths(self) -> list[str]:
        return files_under(self.name, once=False)

    @property
    def content(self) -> bytes:
        return self.reading.content(self.file.path)

    @cached_property
    def text(self) -> bytes:
        self.reading.refuse_mixed_encodings(self.content, self.name)
        return self.reading.text_of(self.file.path)

    @cached_property
    def sample(self) -> dict[int, bytes]:
        """The first lines, by number, less blank ones and NIST's comments."""
        start = self.text[: self.text.find(b"\n", SAMPLE_BYTES) + 1 or None]
        lines = enumerate(map(bytes.strip, self.reading.spaced(start).split(b"\n")), 1)
        return {
            number: line for number, line in lines if line and not line.startswith((b";;", b"**"))
        }

    def has_extension(self, extensions: tuple[str, ...]) -> bool:
        """Kaldi's recipes name a file just `stm` or `ctm`."""
        return f".{os.path.basename(self.name)}".lower().removesuffix(".gz").endswith(extensions)


class AmbiguousError(InputError):
    """A file that is sound in two formats. The other inputs may yet settle which."""


def encoded(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError as error:
        raise SamescoreError(f"{text[error.start]!r} cannot be written in utf-8") from None


def decoded(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")
