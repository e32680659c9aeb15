"""The lines of a trn, stm or ctm file, cut into fields one column at a time."""

from __future__ import annotations

from array import array

import cython

from nist_compat.formats.marks import FIRST, LITERAL, MOST_NESTING, first_choices
from scoring_core.errors import InputError, shown
from scoring_core.line_splitter import LineSplitter
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts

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
        find_byte,
        is_digit,
        is_space,
        put_bytes,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scoring_core.runtime.files import Text

ROWS_AT_ONCE = 1 << 10  # Reusing their memory saves 6% of sclite-corpus.
LATEST_SECONDS = 1e30  # Any time up to this fits single precision.
_UNCLOSED = cython.declare(Index, -2)
_TOO_DEEP = cython.declare(Index, -3)
_MOST_NESTING = cython.declare(Index, MOST_NESTING)


class Rows:
    """Row n is what is left of line numbers[n]: text[spans[2 * n]:spans[2 * n + 1]].

    Blank lines are no rows, nor are comments, which start with one of `comments`.
    """

    def __init__(
        self, text: Text, source: str, comments: tuple[bytes, ...] = (b";;", b"**")
    ) -> None:
        self.text = text
        self.source = source
        self.comments: list[bytes] = []
        data: Bytes = text
        may_start_comment: MutableBytes = bytearray(256)
        for comment in comments:
            may_start_comment[comment[0]] = True
        most_rows: Index = _most_rows(data)
        self.spans = array("q", [0]) * (2 * most_rows)
        self.numbers = array("q", [0]) * most_rows
        spans: Int64s = self.spans
        numbers: Int64s = self.numbers
        count: Index = 0
        line: Index = 0
        start: Index = 0
        while start < len(data):
            end: Index = find_byte(data, ord("\n"), start)
            line += 1
            if may_start_comment[data[start]] and text[start : start + 2].startswith(comments):
                self.comments.append(text[start:end])
            elif _after_spaces(data, start, end) < end:
                spans[2 * count] = start
                spans[2 * count + 1] = end
                numbers[count] = line
                count += 1
            start = end + 1
        if count < most_rows:
            self.spans, self.numbers = self.spans[: 2 * count], self.numbers[:count]

    def __len__(self) -> int:
        return len(self.numbers)

    def rest(self, row: int) -> bytes:
        return self.text[self.spans[2 * row] : self.spans[2 * row + 1]]

    def error(self, row: int, problem: str) -> InputError:
        return InputError(problem, self.source, self.numbers[row])

    def _cut(self, opening: Byte) -> array[int]:
        """The span of each row's next field, which is empty as `take` says."""
        data: Bytes = self.text
        spans: Int64s = self.spans
        result = self.spans[:]
        fields: Int64s = result
        row: Index
        for row in range(len(spans) // 2):
            end: Index = spans[2 * row + 1]
            at: Index = _after_spaces(data, spans[2 * row], end)
            fields[2 * row] = at
            if at < end and opening in (0, data[at]):
                while at < end and not is_space(data[at]):
                    at += 1
            fields[2 * row + 1] = spans[2 * row] = at
        return result

    def take(self, fields: Vocabulary, opening: Byte = 0) -> array[int]:
        """Cut the next field off each row. It is b"" if there is none, or it lacks `opening`."""
        return fields.intern_spans(self.text, self._cut(opening), len(self))

    def take_required(self, fields: Vocabulary, layout: str) -> array[int]:
        ids = self.take(fields)
        if (absent := fields.find(b"")) >= 0 and absent in ids:
            raise self._field_error(ids.index(absent), b"", layout)
        return ids

    def take_times(self, layout: str) -> array[float]:
        data: Bytes = self.text
        spans: Int64s = self._cut(0)
        result = array("d", [0]) * len(self)
        times: Float64s = result
        row: Index
        for row in range(len(times)):
            times[row] = _plain_decimal(data, spans[2 * row], spans[2 * row + 1])
            if times[row] < 0:
                field = self.text[spans[2 * row] : spans[2 * row + 1]]
                times[row] = _odd_time(field)
                if not abs(times[row]) <= LATEST_SECONDS:
                    raise self._field_error(row, field, layout)
        return result

    def _field_error(self, row: int, field: bytes, layout: str) -> InputError:
        problem = f"'{shown(field)}' is not a time in seconds" if field else "too few fields"
        return self.error(row, f"{problem}; a line is '{layout}'")

    def take_ids(self) -> array[int]:
        """Cut each row at its last `(`, and give the span from there to its last `)`.

        A row without brackets stays whole, and its span is empty.
        """
        data: Bytes = self.text
        spans: Int64s = self.spans
        result = self.spans[:]
        ids: Int64s = result
        row: Index
        for row in range(len(spans) // 2):
            start: Index = spans[2 * row]
            at: Index = spans[2 * row + 1] - 1
            end: Index = 0
            while at >= start and data[at] != ord("("):
                if data[at] == ord(")") and not end:
                    end = at + 1
                at -= 1
            if (at >= start) != (end > 0):
                raise self.id_error(row, self.rest(row))
            if end:
                ids[2 * row + 1] = end
                spans[2 * row + 1] = at
            ids[2 * row] = spans[2 * row + 1]
        return result

    def id_error(self, row: int, line: bytes) -> InputError:
        ending = shown(line.strip()[max(len(line.strip()) - 40, 0) :])
        return self.error(row, f"a trn line must end with (utterance-id), not '{ending}'")

    def words(self, words: Vocabulary, alternations: str, two_byte: bool = False) -> Transcripts:
        """What is left of each row. With `two_byte`, a high byte and the next are one letter."""
        marked = alternations != LITERAL and max(self.text.find(b"{"), self.text.find(b"@")) >= 0
        splitter = LineSplitter(words, len(self.text))
        for first in range(0, len(self), ROWS_AT_ONCE):
            splitter.add(self._lines(first, min(first + ROWS_AT_ONCE, len(self)), marked, two_byte))
        found = splitter.transcripts()
        return first_choices(found, words) if marked and alternations == FIRST else found

    def _lines(
        self, first: Index, last: Index, marked: cython.bint, two_byte: cython.bint
    ) -> memoryview:
        """These rows alone. If `marked`, each mark is set apart and spelled as in marks.py."""
        data: Bytes = self.text
        spans: Int64s = self.spans
        size: Index = spans[2 * last - 1] - spans[2 * first]
        if marked:
            size += 3 * sum(map(self.text[spans[2 * first] : spans[2 * last - 1]].count, b"{/}@"))
        result = bytearray(size + 9)
        lines: MutableBytes = result
        size = 0
        row: Index
        for row in range(first, last):
            if not marked:
                size = put_bytes(lines, size, data, spans[2 * row], spans[2 * row + 1])
            else:
                size = _copy_marked(lines, size, data, spans[2 * row], spans[2 * row + 1], two_byte)
            if size == _UNCLOSED:
                raise self.error(row, "an alternation is opened with '{', but no '}' closes it")
            if size == _TOO_DEEP:
                raise self.error(row, f"alternations may nest up to {MOST_NESTING} deep")
            lines[size] = ord("\n")
            size += 1
        return memoryview(result)[: size - 1]


def has_capitals(text: Bytes) -> bool:
    found: Byte = 0
    at: Index
    for at in range(len(text)):
        found |= (text[at] >= ord("A")) & (text[at] <= ord("Z"))
    return found != 0


def consecutive(first: Index, last: Index) -> array[int]:
    """`array("i", range(first, last))`, but many times quicker: a tenth of sclite-calls."""
    result = array("i", [0]) * (last - first)
    numbers: Int32s = result
    at: Index
    for at in range(len(numbers)):
        numbers[at] = first + at
    return result


def looked_up(values: Float64s, indices: Int32s) -> array[float]:
    """The value at each index, or 0 for -1."""
    result = array("d", [0]) * len(indices)
    found: Float64s = result
    at: Index
    for at in range(len(indices)):
        if indices[at] >= 0:
            found[at] = values[indices[at]]
    return result


def run_bounds(files: Int32s, channels: Int32s) -> list[int]:
    """Where each run of rows of one file and channel starts, and then where the last one ends."""
    return [
        at
        for at in range(len(files) + 1)
        if at in (0, len(files)) or files[at] != files[at - 1] or channels[at] != channels[at - 1]
    ]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _plain_decimal(data: Bytes, start: Index, end: Index) -> cython.double:
    """The value of up to 15 digits and a point, or -1. A quotient of exact numbers is C's."""
    digits: cython.double = 0
    scale: cython.double = 0
    at: Index
    for at in range(start, end):
        if is_digit(data[at]):
            digits = 10 * digits + (data[at] - ord("0"))
            scale *= 10
        elif data[at] == ord(".") and not scale and end - start > 1:
            scale = 1
        else:
            return -1
    return digits / max(scale, 1) if 0 < end - start <= 15 else -1


def _odd_time(field: bytes) -> float:
    """`*` stands for no time, and `&&` starts a doubtful one. What is no number gives NaN."""
    try:
        return 0.0 if field == b"*" else float(field.removeprefix(b"&&"))
    except ValueError:
        return float("nan")


@cython.cfunc
@cython.exceptval(check=False)
def _most_rows(data: Bytes) -> Index:
    """The number of lines that are not empty."""
    count: Index = 0
    at: Index = 0
    while at < len(data):
        count += data[at] != ord("\n")
        at = find_byte(data, ord("\n"), at) + 1
    return count


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _after_spaces(data: Bytes, at: Index, end: Index) -> Index:
    while at < end and is_space(data[at]):
        at += 1
    return at


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _opens_alternation(data: Bytes, at: Index, end: Index, two_byte: cython.bint) -> Index:
    """1 if the `{` at `at` is closed round some word, 0 if it is only a letter, or a fault."""
    depth: Index = 0
    has_word: cython.bint = False
    has_bar: cython.bint = False
    while at < end:
        byte: Byte = data[at]
        depth += (byte == ord("{")) - (byte == ord("}"))
        if not depth:
            return has_word
        if depth > _MOST_NESTING:
            return _TOO_DEEP
        has_bar |= byte == ord("/")
        has_word |= not (is_space(byte) or byte in b"{/}")
        at += 1 + (two_byte and byte > 0x7F)
    return _UNCLOSED if has_bar else 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _put_mark(lines: MutableBytes, size: Index, mark: Byte) -> Index:
    lines[size] = lines[size + 3] = ord(" ")
    lines[size + 1] = 0
    lines[size + 2] = mark
    return size + 4


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _copy_marked(
    lines: MutableBytes, size: Index, data: Bytes, at: Index, end: Index, two_byte: cython.bint
) -> Index:
    """Returns where the copy ends, or a fault. Empty branches are dropped."""
    depth: Index = 0
    just_opened: cython.bint = False
    bar_is_due: cython.bint = False
    while at < end:
        byte: Byte = data[at]
        if is_space(byte):
            lines[size] = byte
            size += 1
        elif depth and byte == ord("/"):
            bar_is_due = not just_opened
            lines[size] = ord(" ")
            size += 1
        elif depth and byte == ord("}"):
            size = _put_mark(lines, size, byte)
            depth -= 1
            just_opened = bar_is_due = False
        else:
            if bar_is_due:
                size = _put_mark(lines, size - 1, ord("/"))
            opens: Index = byte == ord("{")
            if opens and not depth:
                opens = _opens_alternation(data, at, end, two_byte)
            if opens < 0:
                return opens
            depth += opens
            just_opened = opens > 0
            bar_is_due = False
            word_end: Index = at + 1 if opens else _word_end(data, at, end, depth, two_byte)
            if opens or (byte == ord("@") and word_end == at + 1):
                size = _put_mark(lines, size, byte)
            else:
                size = put_bytes(lines, size, data, at, word_end)
            at = word_end - 1
        at += 1
    return size


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _word_end(data: Bytes, at: Index, end: Index, depth: Index, two_byte: cython.bint) -> Index:
    while at < end and not (is_space(data[at]) or (depth and data[at] in b"{/}")):
        at += 1 + (two_byte and data[at] > 0x7F)
    return min(at, end)
