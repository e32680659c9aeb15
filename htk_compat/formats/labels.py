"""Parsing transcriptions in HTK's label format."""

from __future__ import annotations

from array import array

import cython

from htk_compat.errors import HtkError
from htk_compat.formats.label_sets import LabelSets
from htk_compat.formats.passages import DOT_CLOSES, IN_MLF, LOOSE_DOT, MARKED, HtkFile, Passages
from scoring_core.runtime.c_numbers import leading_float
from scoring_core.runtime.vocabulary import Vocabulary

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Byte,
        Bytes,
        Float64s,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        UInt64,
        Void,
        eight_bytes,
        put_eight_bytes,
    )

NOT_A_NUMBER = float("nan")

# Places in label_oddities.ODDITIES. Code without the GIL cannot name a function.
_LOOSE_DOT = cython.declare(Index, 0)
_LOOSE_SLASHES = cython.declare(Index, 1)
_OPEN_QUOTE = cython.declare(Index, 2)
_INCOMPLETE_ESCAPE = cython.declare(Index, 3)
_MISSING_LABEL = cython.declare(Index, 4)
_EMPTY_FIRST_ALTERNATIVE = cython.declare(Index, 5)
_SWALLOWED_ENTRY = cython.declare(Index, 6)
_BYTE_ORDER_MARK = cython.declare(Index, 7)
_STRAY_NUMBER = cython.declare(Index, 8)


def _byte_classes() -> bytes:
    """0 ends a line, 1 is blank and 2 needs decoding. A byte of a word has 4, plus: 1 if it may
    be in a number, 2 if it is a quote, and 8 if it cannot start a number, a quote or a mark.
    """
    classes = bytearray([12]) * 256
    others = ((b"\r\n", 0), (b" \t\v\f", 1), (b"\\\0", 2), (b"/", 4), (b"\"'", 6))
    for members, value in (*others, (b"0123456789.+-", 5), (b"eE", 13)):
        for byte in members:
            classes[byte] = value
    return bytes(classes)


_BYTE_CLASSES = _byte_classes()


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_digit(byte: Byte) -> cython.bint:
    return 48 <= byte <= 57


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _ordinary_bytes(eight: UInt64, least: UInt64) -> Index:
    """How many come before the first backslash or byte under `least`."""
    ones: UInt64 = 0x0101010101010101
    positions: UInt64 = 0x0001020304050607
    backslashes: UInt64 = eight ^ (92 * ones)
    found: UInt64 = ((eight - least * ones) | (backslashes - ones)) & ~eight & (128 * ones)
    if not found:
        return 8
    return ((found & (~found + 1)) >> 7) * positions >> 56 & 7


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _after_digits(data: Bytes, at: Index) -> Index:
    ones: UInt64 = 0x0101010101010101
    values: UInt64 = eight_bytes(data, at) ^ (48 * ones)
    if not (values | (values + 118 * ones)) & (128 * ones):
        at += 8
    while _is_digit(data[at]):
        at += 1
    return at


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_blank(data: Bytes, at: Index, end: Index) -> cython.bint:
    while at < end and data[at] <= 32:
        at += 1
    return at == end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _spells_number(text: Bytes, classes: Bytes, start: Index, end: Index) -> cython.bint:
    """HTK's loose test, which passes `1-2` and fails `.5`."""
    if (
        start == end
        or not _is_digit(text[end - 1])
        or classes[text[start]] != 5
        or text[start] == 46
    ):
        return False
    while start < end and classes[text[start]] & 5 == 5:
        start += 1
    return start == end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _follows_fields(data: Bytes, first: Index, line_start: Index) -> cython.bint:
    """Whether the line before has more than one field."""
    at: Index = line_start
    while at > first and data[at - 1] <= 32:
        at -= 1
    while at > first and data[at - 1] > 32:
        at -= 1
    return at > first and (data[at - 1] == 32 or data[at - 1] == 9)


def is_number(token: bytes) -> bool:
    return token.isdigit() or _spells_number(token, _BYTE_CLASSES, 0, len(token))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _unescape(data: Bytes, at: Index, end: Index, text: MutableBytes, size: Index) -> Index:
    """Decode onto the end of `text`. Returns its new size, or -1 for an incomplete escape."""
    cut: Index = -1
    while at < end:
        byte: Index = data[at]
        at += 1
        if byte == 92:
            if at == end:
                return -1
            byte = data[at]
            at += 1
            if 48 <= byte <= 55:
                if at + 2 > end or not (48 <= data[at] <= 55 and 48 <= data[at + 1] <= 55):
                    return -1
                byte = ((byte & 3) << 6) | ((data[at] & 7) << 3) | (data[at + 1] & 7)
                at += 2
        if byte == 0 and cut < 0:
            cut = size  # HTK's strings are C's.
        text[size] = byte
        size += 1
    return size if cut < 0 else cut


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _string_end(data: Bytes, at: Index, end: Index, quote: Index) -> Index:
    """The first unescaped `quote` or line end or, if `quote` is -1, white space."""
    while at < end:
        byte: Byte = data[at]
        if (
            byte == quote
            or byte == 10
            or byte == 13
            or (quote < 0 and (byte == 32 or 9 <= byte <= 12))
        ):
            return at
        at += 2 if byte == 92 else 1
    return end


def read_string(data: bytes, at: int) -> tuple[bytes | None, int]:
    """One string, quoted or not, and the position after it. None if an escape is incomplete.

    Raises EOFError if a quote is never closed. Unlike a label, it may span lines.
    """
    quote = data[at] if data[at] in b"\"'" else -1
    start = at + (quote >= 0)
    end = _string_end(data, start, len(data), quote)
    while quote >= 0 and end < len(data) and data[end] != quote:
        end = _string_end(data, end + 1, len(data), quote)
    if quote >= 0 and end == len(data):
        raise EOFError
    text = bytearray(end - start)
    size = _unescape(data, start, end, text, 0)
    return (bytes(text[:size]) if size >= 0 else None), end + (quote >= 0)


def read_labels(
    passages: Passages,
    chosen: array[int],
    words: Vocabulary,
    level: int = 0,
    timed: bool = False,
    version_one: bool = False,
) -> LabelSets:
    """Parse the chosen passages, as far as the first that is malformed.

    Keeps the labels of one level. If `timed`, every line gives a token and its times.
    `version_one` is HTK's V1COMPAT.
    """
    result = LabelSets()
    parser = _Parser(result, passages, chosen, words, level, timed, version_one)
    try:
        parser.parse()
    except HtkError as error:
        result.failure = error
    parser.flush()
    return result


@cython.final
@cython.cclass
class _Parser:
    """Fills blocks without the GIL, and takes it to intern a block or deal with an oddity."""

    result: LabelSets
    passages: Passages
    chosen: Int32s
    words: Vocabulary
    level: Index
    timed: cython.bint
    version_one: cython.bint
    dot_closes: Byte
    in_mlf: Byte
    no_score: cython.double
    touched: Byte  # Keeps the compiler from dropping loads that only fill the cache.

    # The current passage, and its current list.
    source: HtkFile
    passage_start: Index
    flags: Byte
    alternatives: Index
    lines: Index
    deepest: Index
    muted: cython.bint  # Under V1COMPAT a mark in a label's place hides the lines after it.

    # The current block.
    capacity: Index
    text_bytes: bytearray
    text: MutableBytes
    text_size: Index
    spans: Int64s
    times: Float64s
    labels: Index
    lists: Int64s  # The end of its tokens, its number of lines and its deepest level.
    list_count: Index
    list_ends: Int64s  # For each passage.
    passage_count: Index
    earlier_labels: Index
    earlier_lists: Index

    def __init__(
        self,
        result: LabelSets,
        passages: Passages,
        chosen: array[int],
        words: Vocabulary,
        level: int,
        timed: bool,
        version_one: bool,
    ) -> None:
        self.result = result
        self.passages = passages
        self.chosen = chosen
        self.words = words
        self.level = level
        self.timed = timed
        self.version_one = version_one
        self.dot_closes = DOT_CLOSES
        self.in_mlf = IN_MLF
        self.no_score = NOT_A_NUMBER
        self._make_room(1024, 1 << 13)
        self.lists = array("q", [0]) * (3 * 512)
        self.list_ends = array("q", [0]) * 512
        self.text_size = self.labels = self.list_count = self.passage_count = 0
        self.earlier_labels = self.earlier_lists = self.passage_start = self.touched = 0

    def _make_room(self, labels: int, text_bytes: int) -> None:
        self.capacity = labels
        self.text = self.text_bytes = bytearray(text_bytes)
        self.spans = array("q", [0]) * (2 * labels)
        self.times = array("d", [0]) * (3 * labels if self.timed else 0)

    def parse(self) -> None:
        sources: list[HtkFile] = self.passages.sources
        starts: Int64s = self.passages.starts
        ends: Int64s = self.passages.ends
        flags: Bytes = self.passages.flags
        classes: Bytes = _BYTE_CLASSES
        loose_dot: Byte = LOOSE_DOT
        marked: Byte = MARKED
        first: Index = 0
        while first < len(self.chosen):
            self.source = sources[self.chosen[first]]
            data: Bytes = self.source.data
            last: Index = first
            size: Index = 0
            longest: Index = 0
            while last < len(self.chosen) and sources[self.chosen[last]] is self.source:
                passage: Index = self.chosen[last]
                size += ends[passage] - starts[passage]
                longest = max(longest, ends[passage] - starts[passage])
                if flags[passage] & marked:
                    self._oddity(_BYTE_ORDER_MARK, 0, 0)
                if flags[passage] & loose_dot:
                    self._oddity(_LOOSE_DOT, ends[passage], ends[passage])
                last += 1
            # A long run gets large blocks, since each flush makes it wait for the GIL.
            long_run: cython.bint = size > 1 << 20
            if 2 * longest > len(self.text) or (long_run and self.capacity < 1 << 13):
                self.flush()
                self._make_room(1 << 13, max(2 * longest, 1 << 17))
            if long_run and not self.timed:
                with cython.nogil:
                    self._parse_run(data, classes, starts, ends, flags, first, last)
            else:
                self._parse_run(data, classes, starts, ends, flags, first, last)
            first = last

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _parse_run(
        self,
        data: Bytes,
        classes: Bytes,
        starts: Int64s,
        ends: Int64s,
        flags: Bytes,
        first: Index,
        last: Index,
    ) -> Index:
        shortcut: cython.bint = self.level == 0 and not (self.timed or self.version_one)
        index: Index
        for index in range(first, last):
            if (
                index & 31 == 0
            ):  # Passages that are out of order miss the cache; let them do so together.
                ahead: Index
                for ahead in range(index, min(index + 32, last)):
                    passage: Index = self.chosen[ahead]
                    if starts[passage] < ends[passage]:
                        middle: Index = (starts[passage] + ends[passage]) >> 1
                        self.touched ^= (
                            data[starts[passage]] ^ data[middle] ^ data[ends[passage] - 1]
                        )
            passage = self.chosen[index]
            at: Index = starts[passage]
            end: Index = ends[passage]
            if len(self.text) - self.text_size < end - at + 8 or self.passage_count == len(
                self.list_ends
            ):
                self._flush()
            self.passage_start = at
            self.flags = flags[passage]
            self.lines = self.deepest = self.alternatives = 0
            self.muted = False
            whole_lines_end: Index = min(end, len(data) - 8)  # The shortcut reads ahead.
            while whole_lines_end > at and classes[data[whole_lines_end - 1]]:
                whole_lines_end -= 1
            while at < end:
                if shortcut:
                    at = self._plain_lines(
                        data, classes, self.text, self.spans, at, whole_lines_end
                    )
                if self.labels == self.capacity:
                    self._flush()
                elif at < end:
                    at = self._any_line(data, classes, self.text, self.spans, at, end)
            if self.lines or self.alternatives:
                self._close_list()
            self.list_ends[self.passage_count] = self.earlier_lists + self.list_count
            self.passage_count += 1
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _plain_lines(
        self, data: Bytes, classes: Bytes, text: MutableBytes, spans: Int64s, at: Index, end: Index
    ) -> Index:
        """A shortcut for level 0: take lines until one needs `_any_line`, and return its start."""
        labels: Index = self.labels
        size: Index = self.text_size
        capacity: Index = self.capacity
        while at < end and labels < capacity:
            scan: Index = at
            if _is_digit(data[scan]):
                scan = _after_digits(data, scan)
                if data[scan] != 32:
                    break
                scan += 1
                if _is_digit(data[scan]):
                    scan = _after_digits(data, scan)
                    if data[scan] != 32:
                        break
                    scan += 1
            kind: Byte = classes[data[scan]]
            if not kind & 8:
                break
            word_end: Index = size
            length: Index = 8
            while length == 8:
                eight: UInt64 = eight_bytes(data, scan)
                put_eight_bytes(text, word_end, eight)
                length = _ordinary_bytes(eight, 33)
                word_end += length
                scan += length
            kind = classes[data[scan]]
            if kind == 1:  # One more field cannot matter, unless it has quotes or escapes.
                scan += 1
                while (length := _ordinary_bytes(eight_bytes(data, scan), 40)) == 8:
                    scan += 8
                scan += length
                kind = classes[data[scan]]
            if kind:
                break
            spans[2 * labels] = size
            spans[2 * labels + 1] = size = word_end
            labels += 1
            at = scan + 1
            if data[scan] == 13 and at < end and data[at] == 10:
                at += 1
        self.lines += labels - self.labels
        self.labels = labels
        self.text_size = size
        return at

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _any_line(
        self, data: Bytes, classes: Bytes, text: MutableBytes, spans: Int64s, at: Index, end: Index
    ) -> Index:
        """Parse one line, and return where to go on."""
        wanted: Index = self.level
        line_start: Index = at
        # Each field is copied to the free end of `text`, and stays there only if it is kept.
        free: Index = self.text_size
        start: Index = free
        size: Index = free
        field_start: Index = at
        fields: Index = 0
        times: Index = 0
        level: Index = -1
        score_may_follow: cython.bint = False
        after_number: cython.bint = False
        quoted: cython.bint = False
        spans[2 * self.labels] = spans[2 * self.labels + 1] = free
        self._set_times(-1, -1, self.no_score)
        while at < end and classes[data[at]]:
            kind: Byte = classes[data[at]]
            if kind == 1:
                at += 1
                continue
            field_start = at
            fields += 1
            start = size = free
            quoted = False
            if data[at] == 34 or data[at] == 39:
                closing: Index = _string_end(data, at + 1, end, data[at])
                quoted = closing < end and data[closing] == data[at]
                if quoted:
                    size = _unescape(data, at + 1, closing, text, free)
                    at = closing + 1
                else:
                    self._oddity(_OPEN_QUOTE, at, closing)
            if not quoted:
                while kind >= 4:
                    text[size] = data[at]
                    size += 1
                    at += 1
                    kind = classes[data[at]] if at < end else 0
                if kind == 2:
                    at = _string_end(data, at, end, -1)
                    size = _unescape(data, field_start, at, text, free)
            if size < 0:
                self._oddity(_INCOMPLETE_ESCAPE, field_start, at)
            numeric: cython.bint = not quoted and _spells_number(text, classes, start, size)
            if numeric:
                if level < 0 and times < 2:
                    if self.timed:
                        self._record_number(times, start, size)
                    times += 1
                    continue
                if score_may_follow:
                    if self.timed and level == wanted:
                        self._record_number(2, start, size)
                    score_may_follow = False
                    after_number &= level > 0
                    continue
            # A number is taken for a label only where it cannot be a misplaced time or score.
            if after_number or (numeric and text[start] == 45):
                self._oddity(_STRAY_NUMBER, line_start, at)
            after_number = numeric
            level += 1
            score_may_follow = True
            if level == wanted:
                spans[2 * self.labels + 1] = free = size
                if self.timed:
                    self.times[3 * self.labels + 2] = 0
        if fields == 0:
            return at + 1

        dot: cython.bint = size - start == 1 and text[start] == 46
        slashes: cython.bint = (
            size - start == 3 and text[start] == text[start + 1] == text[start + 2] == 47
        )
        # Whether HTK too would see a mark here.
        exact: cython.bint = (
            field_start == line_start
            and at < len(data)
            and (at - field_start == size - start + 2 * quoted or self.version_one)
        )
        if level < 0:
            if times == 2 or _follows_fields(data, self.passage_start, line_start):
                self._oddity(_MISSING_LABEL, line_start, at)
            level = 0
            if wanted == 0:
                spans[2 * self.labels + 1] = free = size
            self._set_times(-1, -1, self.no_score if wanted else 0)
        elif fields == 1 and dot and self.flags & self.dot_closes and data[field_start] == 46:
            if exact:
                return end
            if not self.flags & self.in_mlf and _is_blank(data, at, end):
                self._oddity(_LOOSE_DOT, line_start, at)
                return end
        elif fields == 1 and slashes and (exact or not quoted):
            if not exact:
                self._oddity(_LOOSE_SLASHES, line_start, at)
            if not (self.lines or self.alternatives):
                self._oddity(_EMPTY_FIRST_ALTERNATIVE, line_start, at)
            self._close_list()
            return at + 1
        elif fields == 1 and quoted and self.flags & self.in_mlf:
            for size in range(field_start, at):
                if data[size] == 46:
                    self._oddity(_SWALLOWED_ENTRY, field_start, at)
                    break
        if not self.muted:
            self.lines += 1
            self.deepest = max(self.deepest, level)
            if level >= wanted or self.timed:
                self.labels += 1
                self.text_size = free
        self.muted |= self.version_one and (dot or slashes)
        return at + 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _set_times(self, start: cython.double, end: cython.double, score: cython.double) -> Void:
        if self.timed:
            self.times[3 * self.labels] = start
            self.times[3 * self.labels + 1] = end
            self.times[3 * self.labels + 2] = score

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def _close_list(self) -> Index:
        if 3 * self.list_count == len(self.lists):
            self._flush()
        self.lists[3 * self.list_count] = self.earlier_labels + self.labels
        self.lists[3 * self.list_count + 1] = self.lines
        self.lists[3 * self.list_count + 2] = self.deepest
        self.list_count += 1
        self.alternatives += 1
        self.lines = self.deepest = 0
        self.muted = False
        return 0

    def flush(self) -> None:
        result: LabelSets = self.result
        result.tokens += self.words.intern_spans(self.text, self.spans, self.labels)
        if self.timed:
            result.times.frombytes(bytes(self.times[: 3 * self.labels]))
        lists = array("q", bytes(self.lists[: 3 * self.list_count]))
        result.offsets += lists[0::3]
        result.lines += lists[1::3]
        result.deepest += lists[2::3]
        result.first_lists.frombytes(bytes(self.list_ends[: self.passage_count]))
        self.earlier_labels += self.labels
        self.earlier_lists += self.list_count
        self.text_size = self.labels = self.list_count = self.passage_count = 0

    @cython.cfunc
    @cython.with_gil
    @cython.exceptval(-1)
    def _flush(self) -> Index:
        self.flush()
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def _record_number(self, column: Index, start: Index, end: Index) -> Index:
        # Up to 15 digits are exact in a double, so one division rounds as atof does.
        digits: cython.double = 0
        divisor: cython.double = 0
        at: Index = start + (self.text[start] == 45)
        while at < end and (_is_digit(self.text[at]) or (self.text[at] == 46 and not divisor)):
            if self.text[at] == 46:
                divisor = 1
            else:
                digits = 10 * digits + (self.text[at] - 48)
                divisor *= 10
            at += 1
        value: cython.double = (-digits if self.text[start] == 45 else digits) / max(divisor, 1.0)
        if at < end or end - start > 15:
            with cython.gil:
                value = leading_float(self.text_bytes[start:end])
        self.times[3 * self.labels + column] = value
        return 0

    @cython.cfunc
    @cython.with_gil
    @cython.exceptval(-1)
    def _oddity(self, kind: Index, start: Index, end: Index) -> Index:
        from htk_compat.formats.label_oddities import ODDITIES

        ODDITIES[kind](self.result, self.source, self.passage_start, start, end)
        return 0
