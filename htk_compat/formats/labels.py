"""Parsing transcriptions in HTK's label format: `[start [end]] label [score] [label [score]]...`"""

from __future__ import annotations

from array import array

import cython

from htk_compat.errors import HtkError
from htk_compat.formats import label_errors
from htk_compat.formats.label_sets import NO_LINES, NO_SCORE, LabelSets
from htk_compat.formats.passages import DOT_CLOSES, IN_MLF, LOOSE_DOT, HtkFile, Passages
from scoring_core.runtime.vocabulary import Vocabulary

if cython.compiled:
    from cython.cimports.htk_compat.formats.fields import FieldReader
    from cython.cimports.htk_compat.formats.plain_lines import take_plain_lines
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from htk_compat.formats.fields import FieldReader
    from htk_compat.formats.plain_lines import take_plain_lines
    from scoring_core.runtime.primitives import Byte, Bytes, Float64s, Index, Int32s, Int64s, Void

_DOT_CLOSES = cython.declare(Byte, DOT_CLOSES)
_IN_MLF = cython.declare(Byte, IN_MLF)
_LOOSE_DOT = cython.declare(Byte, LOOSE_DOT)
_NO_LINES = cython.declare(Index, NO_LINES)
_NO_SCORE = cython.declare(cython.double, NO_SCORE)
_BLOCK_LABELS = cython.declare(Index, 1 << 13)  # Interned together, since that needs the GIL.
_LONG_RUN = cython.declare(Index, 256)  # Passages of one file that are worth releasing it for.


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
    parser: _Parser = _Parser(passages, chosen, words)
    parser.level, parser.timed, parser.version_one = level, timed, version_one
    parser.times = array("d", [0]) * (3 * _BLOCK_LABELS * timed)
    result = parser.result
    try:
        parser.parse(passages.sources)
    except HtkError as error:
        result.failure = error
    parser.flush()
    result.first_lists = result.first_lists[: parser.parsed + 1]
    result.offsets = result.offsets[: parser.lists + 1]
    result.deepest = result.deepest[: parser.lists]
    return result


@cython.final
@cython.cclass
class _Parser(FieldReader):
    """Has a method for each part of the grammar, from a passage down to a line's times."""

    chosen: Int32s
    starts: Int64s
    ends: Int64s
    flags: Bytes
    words: Vocabulary
    level: Index
    timed: cython.bint
    version_one: cython.bint

    # The result, with room to spare, and how many passages and lists are in it.
    result: LabelSets
    first_lists: Int64s
    offsets: Int64s
    depths: Int32s
    parsed: Index
    lists: Index

    # The labels that wait in `text` to be interned, and how many came before them.
    spans: Int64s
    times: Float64s
    labels: Index
    earlier_labels: Index

    # Where the parser is.
    source: HtkFile
    passage: Index
    deepest: Index  # In the current list.
    muted: cython.bint  # Under V1COMPAT a mark in a label's place hides the lines after it.
    line_start: Index

    def __init__(self, passages: Passages, chosen: array[int], words: Vocabulary) -> None:
        super().__init__()
        self.chosen, self.words = chosen, words
        self.starts, self.ends, self.flags = passages.starts, passages.ends, passages.flags
        self.result = LabelSets()
        self.first_lists = self.result.first_lists = array("q", [0]) * (len(chosen) + 1)
        self.spans = array("q", [0]) * (2 * _BLOCK_LABELS + 1)
        self.parsed = self.lists = self.labels = self.earlier_labels = 0
        self.add_room_for_lists()

    def add_room_for_lists(self) -> None:
        result, more = self.result, max(self.lists, len(self.chosen))
        self.offsets = result.offsets = result.offsets + array("q", [0]) * more
        self.depths = result.deepest = result.deepest + array("i", [0]) * more

    def flush(self, room: int = 0) -> None:
        """Intern the waiting labels, and make sure of `room` bytes for more."""
        self.result.tokens += self.words.intern_spans(self.text, self.spans, self.labels)
        if self.timed:
            self.result.times.frombytes(bytes(self.times[: 3 * self.labels]))
        self.earlier_labels += self.labels
        self.labels = 0
        if room > len(self.text):
            self.text = bytearray(room + 16 * _BLOCK_LABELS)

    def note(self, position: int, reason: str) -> None:
        self.result.note(self.source, position, reason)

    def unclosed_quote(self, start: int) -> None:
        self.note(start, "HTK reads an unclosed quote on into the next lines")

    def incomplete_escape(self, start: int, end: int) -> None:
        raise label_errors.incomplete_escape(self.source, start, end)

    def parse(self, sources: list[HtkFile]) -> None:
        while self.parsed < len(self.chosen):
            self.source = sources[self.chosen[self.parsed]]
            self.data = self.source.data
            had_marks: cython.bint = len(self.source.saved) > len(self.data)
            last: Index = self.parsed
            while last < len(self.chosen) and sources[self.chosen[last]] is self.source:
                passage: Index = self.chosen[last]
                if had_marks:
                    self.result.note_marks(self.source, self.starts[passage], self.ends[passage])
                if self.flags[passage] & _LOOSE_DOT:
                    self.note(self.ends[passage], label_errors.LOOSE_MARK % "final .")
                last += 1
            if last - self.parsed < _LONG_RUN:
                self._passages(last)
            else:
                with cython.nogil:
                    self._passages(last)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _passages(self, last: Index) -> Index:
        while self.parsed < last:
            self.passage = self.chosen[self.parsed]
            self.at, self.end = self.starts[self.passage], self.ends[self.passage]
            room: Index = self.end - self.at + 8
            if self.spans[2 * self.labels] + room > len(self.text):
                with cython.gil:
                    self.flush(room)
            self.deepest, self.muted = _NO_LINES, False
            self._lines()
            if not self._passage_is_empty():
                self._close_list()
            self.parsed += 1
            self.first_lists[self.parsed] = self.lists
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _lines(self) -> Index:
        while self.at < self.end:
            if not (self.level or self.timed or self.version_one):
                before: Index = self.labels
                self.at, self.labels = take_plain_lines(
                    self.data, self.at, self.end, self.text, self.spans, before
                )
                if self.labels > before:
                    self.deepest = max(self.deepest, 0)
            if self.labels == _BLOCK_LABELS:
                with cython.gil:
                    self.flush()
            elif self.at < self.end:
                self.line_start, self.fields = self.at, 0
                self.free = self.spans[2 * self.labels]
                if self.next_field():
                    self._line()
                self.at += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _line(self) -> Index:
        """Starts with the first field read, and stops at the line's end."""
        self._set_times(-1, -1, _NO_SCORE)
        self._times()
        level: Index = self._labels() if self.has_field else self._lone_number()
        is_dot: cython.bint = self._spells(ord("."), 1)
        is_slashes: cython.bint = self._spells(ord("/"), 3)
        if self.fields == 1:
            if (is_dot and self._closing_dot()) or (is_slashes and self._slashes()):
                return 0
            if self.is_quoted and self.flags[self.passage] & _IN_MLF:
                self._quoted_line()
        if not self.muted:
            self.deepest = max(self.deepest, level)
            if level >= self.level or self.timed:
                self.labels += 1
                self.spans[2 * self.labels - 1] = self.spans[2 * self.labels] = self.free
        self.muted |= self.version_one and (is_dot or is_slashes)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _times(self) -> Index:
        while self.is_number and self.fields <= 2:
            if self.timed:
                self.times[3 * self.labels + self.fields - 1] = self.number()
            self.next_field()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _labels(self) -> Index:
        """Each with its score. Returns the level of the last."""
        level: Index = -1
        after_number: cython.bint = False
        while self.has_field:
            level += 1
            # A number is taken for a label only where it cannot be a misplaced time or score.
            if after_number or (self.is_number and self.text[self.text_start] == ord("-")):
                with cython.gil:
                    raise label_errors.stray_number(self.source, self.line_start, self.at)
            after_number = self.is_number
            if level == self.level:
                self.free = self.text_end
            self.next_field()
            if self.timed and level == self.level:
                self.times[3 * self.labels + 2] = self.number() if self.is_number else 0
            if self.is_number:
                after_number &= level > 0
                self.next_field()
        return level

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _lone_number(self) -> Index:
        """A number alone is a label, unless it is a timed line cut short. Returns its level."""
        first: Index = self.starts[self.passage]
        at: Index = self.line_start
        while at > first and self.data[at - 1] <= ord(" "):
            at -= 1
        while at > first and self.data[at - 1] > ord(" "):
            at -= 1
        follows_several_fields: cython.bint = at > first and self.data[at - 1] in b" \t"
        if self.fields > 1 or follows_several_fields:
            with cython.gil:
                label_errors.refuse_bare_times(self.source, first, self.line_start, self.at)
        if self.level == 0:
            self.free = self.text_end
        self._set_times(-1, -1, _NO_SCORE if self.level else 0)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _closing_dot(self) -> cython.bint:
        """Ends the passage, if this `.` closes it. In an MLF, mlf.py has found the loose ones."""
        flags: Byte = self.flags[self.passage]
        if not flags & _DOT_CLOSES or self.data[self.field_start] != ord("."):
            return False
        if not self._is_mark_to_htk():
            at: Index = self.at
            while at < self.end and self.data[at] <= ord(" "):
                at += 1
            if at < self.end or flags & _IN_MLF:
                return False
            with cython.gil:
                self.note(self.line_start, label_errors.LOOSE_MARK % "final .")
        self.at = self.end
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _slashes(self) -> cython.bint:
        """Starts the next alternative, if this `///` is not a quoted label."""
        if not self._is_mark_to_htk():
            if self.is_quoted:
                return False
            with cython.gil:
                self.note(self.line_start, label_errors.LOOSE_MARK % "///")
        if self._passage_is_empty():
            with cython.gil:
                raise label_errors.empty_first_alternative(self.source, self.line_start)
        self._close_list()
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _quoted_line(self) -> Index:
        """With a full stop in it, it may be the next entry's pattern."""
        at: Index = self.field_start
        while at < self.at and self.data[at] != ord("."):
            at += 1
        if at < self.at:
            with cython.gil:
                label_errors.refuse_pattern(
                    self.source, self.starts[self.passage], self.field_start, self.at
                )
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _close_list(self) -> Index:
        if self.lists == len(self.depths):
            with cython.gil:
                self.add_room_for_lists()
        self.depths[self.lists] = self.deepest
        self.lists += 1
        self.offsets[self.lists] = self.earlier_labels + self.labels
        self.deepest, self.muted = _NO_LINES, False
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _passage_is_empty(self) -> cython.bint:
        return self.deepest == _NO_LINES and self.lists == self.first_lists[self.parsed]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _spells(self, byte: Byte, count: Index) -> cython.bint:
        """Whether the last field is `byte`, `count` times."""
        at: Index = self.text_start
        while at < self.text_end and self.text[at] == byte:
            at += 1
        return at == self.text_end == self.text_start + count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _is_mark_to_htk(self) -> cython.bint:
        """HTK needs a `.` or `///` to fill its line, and a line end after it."""
        length: Index = self.text_end - self.text_start + 2 * self.is_quoted
        fills_line: cython.bint = self.at - self.field_start == length or self.version_one
        return self.field_start == self.line_start and fills_line and self.at < len(self.data)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _set_times(self, start: cython.double, end: cython.double, score: cython.double) -> Void:
        if self.timed:
            self.times[3 * self.labels] = start
            self.times[3 * self.labels + 1] = end
            self.times[3 * self.labels + 2] = score
