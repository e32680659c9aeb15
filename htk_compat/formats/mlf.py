"""The one reader of master label files. It finds the entries; labels.py parses those in use."""

from __future__ import annotations

from array import array

import cython

from htk_compat.formats.passages import DOT_CLOSES, IN_MLF, LOOSE_DOT, HtkFile, Passages
from scoring_core.runtime.text import HEAD_BYTES, without_marks

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Byte, Bytes, Index, Int64s, MutableBytes, put_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scoring_core.runtime.files import Text

HEADER = b"#!MLF!#"
# Kinds of pattern.
LITERAL, ANY_FOLDER, WILDCARD = range(3)
_LITERAL = cython.declare(Byte, LITERAL)
_ANY_FOLDER = cython.declare(Byte, ANY_FOLDER)
_WILDCARD = cython.declare(Byte, WILDCARD)
_ENTRY = cython.declare(Byte, DOT_CLOSES | IN_MLF)
_LOOSE_DOT = cython.declare(Byte, LOOSE_DOT)
_BLOCK = cython.declare(Index, 256)  # Entries that are added to the arrays together.


class Mlf:
    """Entry n has a name, a kind and a passage. The name of a pattern `*/name` is `name`."""

    def __init__(self) -> None:
        self.text = b""  # The names, end to end.
        self.name_spans = array("q")  # A start and an end in `text` for each name.
        self.kinds = bytearray()
        self.passages = Passages()
        self.unclosed_patterns: list[int] = []  # Where a line opens a quote, and so is ignored.
        # By entry: the folder, and whether the arrow was `=>`.
        self.redirections: dict[int, tuple[bytes, bool]] = {}

    @property
    def names(self) -> list[bytes]:
        return self.names_of(0, len(self.kinds))

    def names_of(self, first: Index, last: Index) -> list[bytes]:
        text: bytes = self.text
        spans: Int64s = self.name_spans
        return [text[spans[2 * at] : spans[2 * at + 1]] for at in range(first, last)]


def is_mlf(data: Text) -> bool:
    """Whether the first line that is not blank is the header."""
    head = data[:HEAD_BYTES]
    return HEADER in head and without_marks(head)[:].lstrip().splitlines()[0].rstrip() == HEADER


def read_mlf(source: HtkFile, spaced_dots_close: cython.bint = False) -> Mlf:
    """Index the entries. `spaced_dots_close` is HTK's V1COMPAT."""
    if not source.data:
        report = (6513, "LoadMasterFile: MLF file is empty")
        raise source.error(0, "there is nothing to read", report)
    if not is_mlf(source.data):
        report = (6551, "LoadMasterFile: MLF file header is missing")
        raise source.error(0, "a master label file must start with the line #!MLF!#", report)
    mlf, text, name_text = Mlf(), source.data, bytearray()
    data: Bytes = text
    names: Int64s = array("q", [0]) * (2 * _BLOCK)
    starts: Int64s = array("q", [0]) * _BLOCK
    ends: Int64s = array("q", [0]) * _BLOCK
    kinds: MutableBytes = bytearray(_BLOCK)
    flags: MutableBytes = bytearray(_BLOCK)
    loose: cython.bint = False  # The latest entry ended at a `.` that HTK misses.
    at: Index = 0
    while at < len(data):
        count: Index = 0
        while at < len(data) and count < _BLOCK:
            opening: Index = _find_in_line(data, ord('"'), at)
            if opening == len(data) or data[opening] == ord("\n"):
                at = opening + 1
                continue
            closing: Index = _find_in_line(data, ord('"'), opening + 1)
            line_end: Index = _find_in_line(data, ord("\n"), closing)
            at = line_end + 1
            if closing == line_end:
                if data[opening - 1] == ord("\n"):
                    mlf.unclosed_patterns.append(opening + 1)
                continue
            kinds[count], names[2 * count] = _kind_and_name(data, opening + 1, closing)
            names[2 * count + 1] = closing
            starts[count] = ends[count] = min(at, len(data))
            flags[count] = _ENTRY | (_LOOSE_DOT if loose else 0)
            loose = False
            if line_end - closing > 2 and (target := _redirection(source, closing + 1, line_end)):
                mlf.redirections[len(mlf.kinds) + count] = target
            else:
                ends[count], at, loose = _entry_end(text, data, at, spaced_dots_close)
            flags[count] |= _LOOSE_DOT if loose else 0
            count += 1
        name_text += _gathered(data, names, count, len(name_text))
        mlf.name_spans.frombytes(bytes(names[: 2 * count]))
        mlf.kinds += bytes(kinds[:count])
        mlf.passages.starts.frombytes(bytes(starts[:count]))
        mlf.passages.ends.frombytes(bytes(ends[:count]))
        mlf.passages.flags += bytes(flags[:count])
    mlf.text = bytes(name_text)
    mlf.passages.sources = [source] * len(mlf.kinds)
    return mlf


@cython.cfunc
@cython.inline
def _find_in_line(data: Bytes, wanted: Byte, at: Index) -> Index:
    """The byte's position, or else the line's end."""
    while at < len(data) and data[at] != wanted and data[at] != ord("\n"):
        at += 1
    return at


@cython.cfunc
@cython.inline
def _kind_and_name(data: Bytes, start: Index, end: Index) -> tuple[Byte, Index]:
    """A pattern's kind, and where its name starts."""
    wildcards: Index = 0
    at: Index
    for at in range(start, end):
        wildcards += (data[at] == ord("*")) | (data[at] == ord("?"))
    if wildcards == 1 and data[start] == ord("*") and data[start + 1] == ord("/"):
        return _ANY_FOLDER, start + 2
    return (_WILDCARD if wildcards else _LITERAL), start


def _redirection(source: HtkFile, start: int, end: int) -> tuple[bytes, bool] | None:
    """What the text after a pattern says about where its labels are."""
    rest = source.data[start:end].lstrip()
    if not rest.startswith((b"->", b"=>")):
        return None
    fields = rest.split(b'"')
    if len(fields) < 3:
        report = (6551, "LoadMasterFile: Missing subdir in MLF")
        raise source.error(start, "put the folder after the arrow in double quotes", report)
    return fields[1], rest.startswith(b"=>")


@cython.cfunc
@cython.inline
def _entry_end(
    text: Text, data: Bytes, at: Index, spaced_dots_close: cython.bint
) -> tuple[Index, Index, cython.bint]:
    """Where the closing line starts, where the next one does, and whether HTK would miss it."""
    dot: Index
    while (dot := _next_leading_dot(data, at)) < len(data):
        at = dot + 1
        if at < len(data) and data[at] > ord(" "):
            continue
        start: Index = dot
        while data[start - 1] != ord("\n"):
            start -= 1
        end: Index = _find_in_line(data, ord("\n"), at)
        if start == dot and (end == at < len(data) or (end == at + 1 and data[at] == ord("\r"))):
            return start, end + 1, False
        if text[start:end].strip() == b"." and (spaced_dots_close or _no_label_follows(text, end)):
            return start, end + 1, not (spaced_dots_close and start == dot and end < len(data))
        at = end + 1
    return len(data), len(data), False


@cython.cfunc
@cython.inline
def _next_leading_dot(data: Bytes, at: Index) -> Index:
    """The next full stop that follows white space, or a position past the data."""
    lane: Index
    while at + 32 <= len(data):  # The compiler tests all the lanes at once.
        found: Byte = 0
        for lane in range(32):
            found |= (data[at + lane] == ord(".")) & (data[at + lane - 1] <= ord(" "))
        if found:
            break
        at += 32
    while at < len(data) and not (data[at] == ord(".") and data[at - 1] <= ord(" ")):
        at += 1
    return at


def _no_label_follows(data: Text, line_end: int) -> bool:
    """Whether the next line that is not blank is a pattern or a header, if there is one."""
    while line_end < len(data):
        line_start, line_end = line_end + 1, _find_in_line(data, ord("\n"), line_end + 1)
        if line := data[line_start:line_end].strip():
            fields = line.split(b'"')
            return HEADER in line or (
                len(fields) > 2 and not fields[0] and fields[2].strip() in (b"", b"->", b"=>")
            )
    return True


@cython.cfunc
def _gathered(data: Bytes, spans: Int64s, count: Index, offset: Index) -> bytearray:
    """Copy the spans end to end, and make them point into the copy, which will be at `offset`."""
    index: Index
    size: Index = 0
    for index in range(count):
        size += spans[2 * index + 1] - spans[2 * index]
    result = bytearray(size + 8)
    copy: MutableBytes = result
    size = 0
    for index in range(0, 2 * count, 2):
        end: Index = put_bytes(copy, size, data, spans[index], spans[index + 1])
        spans[index], spans[index + 1] = offset + size, offset + end
        size = end
    return result[:size]
