"""What scoring trn and scoring ctm share: reading a file, and aligning."""

from __future__ import annotations

import os
import time

from nist_compat.formats.rows import Rows, has_capitals
from nist_compat.sclite.system import System
from scoring_core.align.aligner import align
from scoring_core.align.rules import SCLITE
from scoring_core.errors import InputError, LimitError, TooLongError, place
from scoring_core.runtime.files import read_input
from scoring_core.runtime.text import checked_text, line_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from nist_compat.sclite.encoding import Encoding
    from nist_compat.sclite.options import Input, Options
    from nist_compat.sclite.words import Words
    from scoring_core.transcripts import Transcripts


class Text:
    """A file's `text`, in small letters unless -s is given, and its `comments` as written."""

    def __init__(self, path: str, options: Options) -> None:
        self.path = path
        self.text = text = checked_text(read_input(path), path)
        self.comments = Rows(text, path).comments if text.find(b";") >= 0 else []
        encoding = options.encoding
        if encoding.name == "ascii" and (options.case_sensitive or not has_capitals(text)):
            return  # Not copying the text saves a fifth of sclite-corpus.
        text = text[:]
        if (encoding.is_utf8 or encoding.is_two_byte) and not text.isascii():
            _require_encoding(text, path, encoding)
        self.text = text if options.case_sensitive else encoding.lower(text)


def _require_encoding(text: bytes, path: str, encoding: Encoding) -> None:
    """Comments may be in any."""
    from nist_compat.sclite.text_scans import first_invalid_two_byte, first_invalid_utf8

    first_invalid = first_invalid_utf8 if encoding.is_utf8 else first_invalid_two_byte
    at = 0
    while (at := first_invalid(text, at)) >= 0:
        if not text.startswith((b";;", b"**"), text.rfind(b"\n", 0, at) + 1):
            problem = f"this is not {encoding.name}; convert the file, or name its encoding with -e"
            raise InputError(problem, path, line_number(text, at))
        at = text.find(b"\n", at) + 1 or len(text)


def aligned_system(
    sides: tuple[Transcripts, Transcripts],
    words: Words,
    hypothesis: Input,
    options: Options,
    locate: Callable[[int, bool], tuple[str, int]],
) -> System:
    """`locate` gives the file and line of a pair's reference if told True, else its hypothesis."""
    assert options.reference
    system = System(hypothesis.title)
    try:
        system.alignments = align(*sides, SCLITE, words.lexicon)
    except TooLongError as error:
        raise LimitError(f"{place(*locate(error.pair, error.is_reference))}: {error}") from None
    system.spellings = words.spellings
    system.tags = words.tags
    system.reference_name = os.fsencode(options.reference.path)
    system.hypothesis_name = os.fsencode(hypothesis.path)
    system.date = time.ctime().encode()
    system.fragments = options.fragments
    system.optional = options.optional
    return system
