"""Parsing transcriptions in HTK's label format."""

from __future__ import annotations

from array import array

import cython

from htk_compat.errors import HtkError
from htk_compat.label_sets import LabelSets
from htk_compat.sources import DOT_CLOSES, IN_MLF, LOOSE_DOT, Passages, Source
from scoring_core.c_numbers import leading_float
from scoring_core.errors import shown
from scoring_core.vocabulary import Vocabulary

if cython.compiled:
    from cython.cimports.scoring_core.views import (
        Byte,
        Bytes,
        Float64s,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
    )
else:
    from scoring_core.views import Byte, Bytes, Float64s, Index, Int32s, Int64s, MutableBytes

NOT_A_NUMBER = float("nan")


def _byte_classes() -> bytes:
    """0 line end, 1 blank, 2 needs decoding, 4 in a word, 5 also in a number."""
    classes = bytearray([4]) * 256
    for members, value in ((b"\r\n", 0), (b" \t\v\f", 1), (b"\\\0", 2), (b"0123456789.+-eE", 5)):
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
def _has_number_ends(first: Byte, last: Byte) -> cython.bint:
    return _is_digit(last) and (_is_digit(first) or first == 43 or first == 45)


def is_number(token: bytes) -> bool:
    """HTK's loose test, which passes `1-2` and fails `.5`."""
    return (
        bool(token)
        and _has_number_ends(token[0], token[len(token) - 1])
        and not token.translate(_BYTE_CLASSES).strip(b"\5")
    )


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
    source: Source
    passage_start: Index

    # The current block.
    capacity: Index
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
        self.capacity = min(16 * len(chosen) + 1024, 1 << 13)
        self.text = bytearray(8 * self.capacity)
        self.spans = array("q", [0]) * (2 * self.capacity)
        self.times = array("d", [0]) * (3 * self.capacity if timed else 0)
        self.lists = array("q", [0]) * (3 * 1024)
        self.list_ends = array("q", [0]) * 1024
        self.text_size = self.labels = self.list_count = self.passage_count = 0
        self.earlier_labels = self.earlier_lists = 0

    def parse(self) -> None:
        sources: list[Source] = self.passages.sources
        starts: Int64s = self.passages.starts
        ends: Int64s = self.passages.ends
        flags: Bytes = self.passages.flags
        classes: Bytes = _BYTE_CLASSES
        loose_dot: Byte = LOOSE_DOT
        first: Index = 0
        while first < len(self.chosen):
            self.source = sources[self.chosen[first]]
            data: Bytes = self.source.data
            last: Index = first
            size: Index = 0
            while last < len(self.chosen) and sources[self.chosen[last]] is self.source:
                passage: Index = self.chosen[last]
                size += ends[passage] - starts[passage]
                if 2 * (ends[passage] - starts[passage]) > len(self.text):
                    self.flush()
                    self.text = bytearray(2 * (ends[passage] - starts[passage]))
                if flags[passage] & loose_dot:
                    self._note_loose_mark(".", ends[passage])
                last += 1
            if size > 1 << 16 and not self.timed:
                with cython.nogil:
                    self._parse_run(data, classes, starts, ends, flags, first, last)
            else:
                self._parse_run(data, classes, starts, ends, flags, first, last)
            first = last

    @cython.cfunc
    @cython.nogil
    def _parse_run(
        self,
        data: Bytes,
        classes: Bytes,
        starts: Int64s,
        ends: Int64s,
        flags: Bytes,
        first: Index,
        last: Index,
    ) -> cython.int:
        index: Index
        for index in range(first, last):
            passage: Index = self.chosen[index]
            room: Index = len(self.text) - self.text_size
            if room < ends[passage] - starts[passage] or self.passage_count == len(self.list_ends):
                self._flush()
            self.passage_start = starts[passage]
            self._parse_passage(
                data, classes, self.text, self.spans, starts[passage], ends[passage], flags[passage]
            )
            self.list_ends[self.passage_count] = self.earlier_lists + self.list_count
            self.passage_count += 1
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _parse_passage(
        self,
        data: Bytes,
        classes: Bytes,
        text: MutableBytes,
        spans: Int64s,
        at: Index,
        end: Index,
        flags: Byte,
    ) -> cython.int:
        wanted: Index = self.level
        lines: Index = 0
        deepest: Index = 0
        alternatives: Index = 0
        muted: cython.bint = False
        had_times: cython.bint = False
        while at < end:
            if self.labels == self.capacity:
                self._flush()
            # Each field is copied to the end of `text`, and stays there only if it is kept.
            line_start: Index = at
            free: Index = self.text_size
            size: Index = free
            field_start: Index = at
            fields: Index = 0
            times: Index = 0
            level: Index = -1
            score_may_follow: cython.bint = False
            quoted: cython.bint = False
            spans[2 * self.labels] = spans[2 * self.labels + 1] = free
            if self.timed:
                self._clear_times()
            while at < end:
                kind: Byte = classes[data[at]]
                if kind <= 1:
                    if kind == 0:
                        break
                    at += 1
                    continue
                field_start = at
                fields += 1
                size = free
                numeric: Byte = 1
                quoted = False
                if data[at] == 34 or data[at] == 39:
                    closing: Index = _string_end(data, at + 1, end, data[at])
                    quoted = closing < end and data[closing] == data[at]
                    if quoted:
                        size = _unescape(data, at + 1, closing, text, free)
                        at = closing + 1
                        numeric = 0
                    else:
                        self._note_open_quote(at)
                if not quoted:
                    while kind >= 4:
                        numeric &= kind
                        text[size] = data[at]
                        size += 1
                        at += 1
                        kind = classes[data[at]] if at < end else 0
                    if kind == 2:
                        at = _string_end(data, at, end, -1)
                        size = _unescape(data, field_start, at, text, free)
                        numeric = size > free
                        decoded: Index
                        for decoded in range(free, size):
                            numeric &= classes[text[decoded]] == 5
                if size < 0:
                    self._refuse_escape(field_start, at)
                if numeric and _has_number_ends(text[free], text[size - 1]):
                    if level < 0 and times < 2:
                        if self.timed:
                            self._record_number(times, free, size)
                        times += 1
                        continue
                    if score_may_follow:
                        if self.timed and level == wanted:
                            self._record_number(2, free, size)
                        score_may_follow = False
                        continue
                level += 1
                score_may_follow = True
                if level == wanted:
                    spans[2 * self.labels + 1] = free = size
                    if self.timed:
                        self.times[3 * self.labels + 2] = 0
            line_end: Index = at
            at += 1
            if fields == 0:
                continue

            # The last field, whether it was kept or not.
            start: Index = spans[2 * self.labels] if level == wanted else free
            dot: cython.bint = size - start == 1 and text[start] == 46
            slashes: cython.bint = (
                size - start == 3 and text[start] == text[start + 1] == text[start + 2] == 47
            )
            if level < 0:
                # A time at the very end of a file is a line cut short, not a label.
                if times == 2 or (had_times and line_end == len(data)):
                    self._refuse_times(line_start, line_end)
                level = 0
                if wanted == 0:
                    spans[2 * self.labels + 1] = free = size
                if self.timed:
                    self._clear_times()
                    self._set_score_of_bare_number()
            elif fields == 1:
                if dot and flags & self.dot_closes and data[field_start] == 46:
                    if self._is_exact_mark(data, line_start, field_start, 1, line_end):
                        break
                    if not flags & self.in_mlf and self._is_last(line_end, end):
                        self._note_loose_mark(".", field_start)
                        break
                elif slashes:
                    length: Index = 5 if quoted else 3
                    exact: cython.bint = self._is_exact_mark(
                        data, line_start, field_start, length, line_end
                    )
                    if exact or not quoted:
                        if not exact:
                            self._note_loose_mark("///", field_start)
                        if lines == 0 and alternatives == 0:
                            self._refuse_empty_start(line_start)
                        self._close_list(lines, deepest)
                        alternatives += 1
                        lines = deepest = 0
                        muted = False
                        continue
                elif quoted and flags & self.in_mlf and data[field_start] == 34:
                    self._check_not_a_pattern(data, field_start, line_end)
            had_times = times > 0
            if not muted:
                lines += 1
                deepest = max(deepest, level)
                if level >= wanted or self.timed:
                    self.labels += 1
                    self.text_size = free
            muted |= self.version_one and (dot or slashes)
        if lines or alternatives:
            self._close_list(lines, deepest)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _is_exact_mark(
        self, data: Bytes, line_start: Index, start: Index, length: Index, line_end: Index
    ) -> cython.bint:
        """Whether HTK too would see this `.` or `///` as a mark."""
        return (
            start == line_start
            and line_end < len(data)
            and (start + length == line_end or self.version_one)
        )

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _close_list(self, lines: Index, deepest: Index) -> cython.int:
        if 3 * self.list_count == len(self.lists):
            self._flush()
        self.lists[3 * self.list_count] = self.earlier_labels + self.labels
        self.lists[3 * self.list_count + 1] = lines
        self.lists[3 * self.list_count + 2] = deepest
        self.list_count += 1
        return 0

    @cython.cfunc
    @cython.nogil
    def _check_not_a_pattern(self, data: Bytes, start: Index, end: Index) -> cython.int:
        at: Index
        for at in range(start, end):
            if data[at] == 46:
                return self._refuse_if_pattern(start, end)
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
    def _flush(self) -> cython.int:
        self.flush()
        return 0

    @cython.cfunc
    @cython.with_gil
    def _clear_times(self) -> cython.int:
        self.times[3 * self.labels] = self.times[3 * self.labels + 1] = -1
        self.times[3 * self.labels + 2] = NOT_A_NUMBER
        return 0

    @cython.cfunc
    @cython.with_gil
    def _set_score_of_bare_number(self) -> cython.int:
        self.times[3 * self.labels + 2] = NOT_A_NUMBER if self.level else 0
        return 0

    @cython.cfunc
    @cython.with_gil
    def _record_number(self, column: Index, start: Index, end: Index) -> cython.int:
        at: Index
        number = bytearray(end - start)
        for at in range(start, end):
            number[at - start] = self.text[at]
        self.times[3 * self.labels + column] = leading_float(bytes(number))
        return 0

    @cython.cfunc
    @cython.with_gil
    def _is_last(self, at: Index, end: Index) -> cython.bint:
        while at < end and self.source.data[at] <= 32:
            at += 1
        return at == end

    @cython.cfunc
    @cython.with_gil
    def _note_loose_mark(self, mark: str, at: Index) -> cython.int:
        self.result.note(
            self.source, at, f"HTK counts a `{mark}` with spaces round it or no newline as a word"
        )
        return 0

    @cython.cfunc
    @cython.with_gil
    def _note_open_quote(self, at: Index) -> cython.int:
        self.result.note(self.source, at, "HTK reads an unclosed quote on into the next lines")
        return 0

    @cython.cfunc
    @cython.with_gil
    def _refuse_escape(self, start: Index, end: Index) -> cython.int:
        raise HtkError(
            f"{self.source.place(start)}: {shown(self.source.data[start:end])} has an incomplete "
            "escape; write three octal digits after a backslash, or two backslashes for one",
            (6550, "LoadHTKList: Label Name Expected"),
        )

    @cython.cfunc
    @cython.with_gil
    def _refuse_times(self, start: Index, end: Index) -> cython.int:
        raise HtkError(
            f"{self.source.place(start)}: `{shown(self.source.data[start:end])}` has no label "
            "after its times; a line is `[start [end]] label [score]`",
            (6550, "LoadHTKList: Label Name Expected"),
        )

    @cython.cfunc
    @cython.with_gil
    def _refuse_empty_start(self, at: Index) -> cython.int:
        raise HtkError(
            f"{self.source.place(at)}: the first alternative has no labels; remove this ///",
            (6550, "LoadHTKLabels: Junk at end of HTK transcription"),
        )

    @cython.cfunc
    @cython.with_gil
    def _refuse_if_pattern(self, start: Index, end: Index) -> cython.int:
        data: bytes = self.source.data
        pattern_line = data[data.rfind(b"\n", 0, self.passage_start - 1) + 1 : self.passage_start]
        _, dot, extension = pattern_line.split(b'"')[1].rpartition(b".")
        name = data[start:end].strip()
        if dot and extension and name.endswith(b"." + extension + b'"'):
            raise HtkError(
                f"{self.source.place(start)}: {shown(name)} starts an entry, but the one before "
                "it is not closed; add a line that holds only a full stop",
                (6550, "LoadHTKLabels: Junk at end of HTK transcription"),
            )
        return 0
