"""What a reader is given: one file, as one side of a job."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, get_args

from samescore.inputs import STDIN, read_input
from scoring_core.errors import InputError, SamescoreError
from scoring_core.runtime.files import files_under
from scoring_core.runtime.text import clean_text
from scoring_core.runtime.vocabulary import Vocabularies

if TYPE_CHECKING:
    from scoring_core.runtime.files import Text

Alternations = Literal["first", "literal"]


@dataclass(frozen=True)
class TranscriptFile:
    """A file or folder, with what a plain Path cannot say about it."""

    path: str | os.PathLike[str]
    format: str = "auto"
    symbols: str | os.PathLike[str] | None = None
    alternations: Alternations | None = None

    def __post_init__(self) -> None:
        if self.alternations not in (None, *get_args(Alternations)):
            raise SamescoreError(f"alternations are first or literal, not {self.alternations!r}")


@dataclass
class Reading:
    """What the inputs of one job share. Past this point all text is UTF-8."""

    encoding: str
    vocabularies: Vocabularies = field(default_factory=Vocabularies)
    _contents: dict[str, bytes] = field(default_factory=dict)

    def content(self, path: str | os.PathLike[str]) -> bytes:
        """A file is read once, so it may be a pipe."""
        name = os.fspath(path)
        if name not in self._contents:
            self._contents[name] = read_input(path)
        return self._contents[name]

    def text(self, data: Text, source: str) -> bytes:
        if self.encoding != "utf-8":
            data = encoded(str(data, self.encoding, "surrogateescape"))
        return clean_text(data, source)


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
        if self.content.startswith(b"\x1f\x8b"):
            raise InputError("this file is compressed; unpack it with gunzip", self.name)
        return self.reading.text(self.content, self.name)


class AmbiguousError(InputError):
    """A file that is sound in two formats. The other inputs may yet settle which."""


def encoded(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError as error:
        raise SamescoreError(f"{text[error.start]!r} cannot be written in utf-8") from None


def decoded(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")
