"""The one reader of master label files. It finds the entries; labels.py parses those in use."""

from __future__ import annotations

from array import array

import cython

from htk_compat.errors import HtkError
from htk_compat.formats.passages import DOT_CLOSES, IN_MLF, LOOSE_DOT, HtkFile, Passages
from scoring_core.runtime.text import BYTE_ORDER_MARK

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Byte, Bytes, Index, Int64s, MutableBytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scoring_core.runtime.files import Text

HEADER = b"#!MLF!#"
# Kinds of pattern.
LITERAL, ANY_FOLDER, WILDCARD = range(3)


class Mlf:
    """Entry n has a name, a kind and a passage. The name of a pattern `*/name` is `name`."""

    def __init__(self) -> None:
        self.text = bytearray()  # The names, copied so that they are close together in memory.
        self.name_spans = array("q")  # A start and an end in `text` for each name.
        self.kinds = bytearray()
        self.passages = Passages()
        self.unclosed_patterns: list[int] = []  # Where a line opens a quote, and so is ignored.
        # By entry: the folder, and whether the arrow was `=>`.
        self.redirections: dict[int, tuple[bytes, bool]] = {}

    @property
    def names(self) -> list[bytes]:
        text: bytes = bytes(self.text)
        spans: Int64s = self.name_spans
        return [text[spans[at] : spans[at + 1]] for at in range(0, len(spans), 2)]


def is_mlf(data: Text) -> bool:
    start: bytes = data[:4096]
    if HEADER not in start:
        return False
    start = start.removeprefix(BYTE_ORDER_MARK).lstrip()
    return start.startswith(HEADER) and start.splitlines()[0].rstrip() == HEADER


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _find(data: Bytes, wanted: Byte, at: Index, end: Index) -> Index:
    while at < end and data[at] != wanted:
        at += 1
    return at


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _next_leading_dot(data: Bytes, at: Index) -> Index:
    """The next full stop that follows white space, or the end. Looks at whole vectors first."""
    lane: Index
    while at + 32 <= len(data):
        found: Byte = 0
        for lane in range(32):
            found |= (data[at + lane] == 46) & (data[at + lane - 1] <= 32)
        if found:
            break
        at += 32
    while at < len(data) and not (data[at] == 46 and data[at - 1] <= 32):
        at += 1
    return at


def _closes_loosely(data: Text, line_start: int, line_end: int, always: bool) -> bool:
    """Whether a line is a `.` that HTK misses, with nothing after it that could be a label."""
    if data[line_start:line_end].strip() != b".":
        return False
    while not always and line_end < len(data):
        line_start = line_end + 1
        line_end = _find(data, 10, line_start, len(data))
        line = data[line_start:line_end].strip()
        if line:
            fields = line.split(b'"')
            return HEADER in line or (
                len(fields) > 2 and not fields[0] and fields[2].strip() in (b"", b"->", b"=>")
            )
    return True


def _redirection(source: HtkFile, start: int, end: int) -> tuple[bytes, bool] | None:
    """What the text after a pattern says about where its labels are."""
    rest = source.data[start:end].lstrip()
    if not rest.startswith((b"->", b"=>")):
        return None
    fields = rest.split(b'"')
    if len(fields) < 3:
        raise HtkError(
            f"{source.place(start)}: put the folder after the arrow in double quotes",
            (6551, "LoadMasterFile: Missing subdir in MLF"),
        )
    return fields[1], rest.startswith(b"=>")


@cython.cfunc
def _gathered(data: Bytes, spans: Int64s, count: Index, offset: Index) -> bytearray:
    """Copy the spans end to end, and make them point into the copy, which will be at `offset`."""
    index: Index
    at: Index
    size: Index = 0
    for index in range(count):
        size += spans[2 * index + 1] - spans[2 * index]
    result = bytearray(size)
    copy: MutableBytes = result
    size = 0
    for index in range(count):
        start: Index = spans[2 * index]
        length: Index = spans[2 * index + 1] - start
        for at in range(length):
            copy[size + at] = data[start + at]
        spans[2 * index] = offset + size
        size += length
        spans[2 * index + 1] = offset + size
    return result


def read_mlf(source: HtkFile, spaced_dots_close: bool = False) -> Mlf:
    """Index the entries. `spaced_dots_close` is HTK's V1COMPAT."""
    if not source.data:
        raise HtkError(
            f"{source.place(0)}: there is nothing to read",
            (6513, "LoadMasterFile: MLF file is empty"),
        )
    if not is_mlf(source.data):
        raise HtkError(
            f"{source.place(0)}: a master label file must start with the line #!MLF!#",
            (6551, "LoadMasterFile: MLF file header is missing"),
        )
    if b"\n" not in source.data[:4096]:
        source.data = source.data[:].replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    text = source.data
    data: Bytes = text
    size: Index = len(text)
    mlf = Mlf()
    block_size: Index = 256
    start_block, end_block = array("q", [0]) * block_size, array("q", [0]) * block_size
    kind_block, flag_block = bytearray(block_size), bytearray(block_size)
    name_block = array("q", [0]) * (2 * block_size)
    names: Int64s = name_block
    starts: Int64s = start_block
    ends: Int64s = end_block
    kinds: MutableBytes = kind_block
    flags: MutableBytes = flag_block
    literal: Byte = LITERAL
    any_folder: Byte = ANY_FOLDER
    wildcard: Byte = WILDCARD
    entry_flags: Byte = DOT_CLOSES | IN_MLF
    after_loose_dot: Byte = 0
    count: Index = 0
    at: Index = 0
    while True:
        if count == block_size or at >= size:
            mlf.text += _gathered(data, names, count, len(mlf.text))
            mlf.name_spans += name_block[: 2 * count]
            mlf.kinds += kind_block[:count]
            mlf.passages.starts += start_block[:count]
            mlf.passages.ends += end_block[:count]
            mlf.passages.flags += flag_block[:count]
            count = 0
            if at >= size:
                mlf.passages.sources = [source] * len(mlf.kinds)
                return mlf

        while at < size and data[at] != 34 and data[at] != 10:
            at += 1
        if at == size or data[at] == 10:
            at += 1
            continue
        name_start: Index = at + 1
        name_end: Index = name_start
        wildcards: Index = 0
        while name_end < size and data[name_end] != 34 and data[name_end] != 10:
            wildcards += (data[name_end] == 42) | (data[name_end] == 63)
            name_end += 1
        line_end: Index = _find(data, 10, name_end, size)
        at = line_end + 1
        if name_end == line_end:
            if data[name_start - 2] == 10:
                mlf.unclosed_patterns.append(name_start)
            continue
        kinds[count] = wildcard if wildcards else literal
        if wildcards == 1 and data[name_start] == 42 and data[name_start + 1] == 47:
            kinds[count] = any_folder
            name_start += 2
        names[2 * count] = name_start
        names[2 * count + 1] = name_end
        starts[count] = ends[count] = min(at, size)
        flags[count] = entry_flags | after_loose_dot
        after_loose_dot = 0
        count += 1
        if line_end - name_end > 2:
            redirection = _redirection(source, name_end + 1, line_end)
            if redirection:
                mlf.redirections[len(mlf.kinds) + count - 1] = redirection
                continue

        ends[count - 1] = size
        while at < size:
            dot: Index = _next_leading_dot(data, at)
            at = dot + 1
            if dot == size or (at < size and data[at] > 32):
                continue
            line_start: Index = dot
            while data[line_start - 1] != 10:
                line_start -= 1
            line_end = _find(data, 10, at, size)
            at = line_end + 1
            if line_start == dot and (
                line_end == dot + 1 < size or (line_end == dot + 2 and data[dot + 1] == 13)
            ):
                ends[count - 1] = line_start
                break
            if _closes_loosely(text, line_start, line_end, spaced_dots_close):
                ends[count - 1] = line_start
                if not (spaced_dots_close and line_start == dot and line_end < size):
                    after_loose_dot = LOOSE_DOT
                    flags[count - 1] |= after_loose_dot
                break
