"""Text as editors save it. Every reader takes its rules on marks and line ends from here."""

from __future__ import annotations

from scoring_core.errors import InputError
from scoring_core.runtime.files import os_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scoring_core.runtime.files import Text

BYTE_ORDER_MARK = b"\xef\xbb\xbf"
DOS_END_OF_FILE = b"\x1a"
_MARKS = [(mark, mark[:1]) for mark in (DOS_END_OF_FILE, BYTE_ORDER_MARK)]
LONG_TEXT_BYTES = 1 << 22  # Past this, deleting one byte is worth an import: 5% of a large CSV.
HEAD_BYTES = 4096  # How far into a file a header or a signature is looked for.


class Utf16Error(InputError):
    """Text in an encoding that does not extend ASCII."""


def clean_text(data: Text, source: str) -> bytes:
    """The text with line feeds alone and no marks. Raises InputError if it is not text."""
    return checked_text(data, source)[:]


def checked_text(data: Text, source: str) -> Text:
    """As `clean_text`, but a large file that is clean already is not copied."""
    refuse_utf16(data[:4], source)
    text = without_marks(with_line_feeds(data[:]) if data.find(b"\r") >= 0 else data)
    if (null := text.find(b"\0")) >= 0:
        raise InputError("a null byte: this is not text", source, line_number(text, null))
    return text


def refuse_utf16(start: bytes, source: str | bytes) -> None:
    """Given a text's first four bytes. UTF-16 words would silently never match."""
    if start[:2] in (b"\xff\xfe", b"\xfe\xff") or (
        0 in start and b"\0\0" in (start[0::2], start[1::2])
    ):
        raise Utf16Error("this is UTF-16 or UTF-32 text; save it as UTF-8", os_string(source), 1)


def with_line_feeds(data: bytes) -> bytes:
    """CRLF and a lone CR each become a line feed."""
    if ord("\r") not in data:
        return data
    if len(data) > LONG_TEXT_BYTES:
        import re

        if not re.search(b"\r(?!\n)", data):
            return data.replace(b"\r", b"")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def without_marks(data: Text) -> Text:
    """Drop byte-order marks and DOS end-of-file bytes, also where `cat` has joined files."""
    for mark, first_byte in _MARKS:
        if data.find(first_byte) >= 0:
            data = data[:].removeprefix(mark).replace(b"\n" + mark, b"\n")
            data = data.removesuffix(DOS_END_OF_FILE)
    return data


def line_number(data: Text, position: int) -> int:
    return with_line_feeds(data[:position]).count(b"\n") + 1
