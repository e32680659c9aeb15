"""Parsing TIMIT, ESPS and SCRIBE labels, which have one level, one alternative and no quoting."""

from __future__ import annotations

from array import array

import cython

from htk_compat.errors import HtkError, warning
from htk_compat.formats.fields import is_number
from htk_compat.formats.label_sets import NO_LINES, NO_SCORE, LabelSets
from htk_compat.formats.passages import IN_MLF, Passages
from scoring_core.errors import shown
from scoring_core.runtime.c_numbers import leading_float
from scoring_core.runtime.vocabulary import Vocabulary

LINE_END = b"\n"
FILE_END = b""
SCRIBE_KEYS = (b"LBB:", b"LBA:", b"UTS:")
# Units of 100 ns in one unit of each format's times. SCRIBE's is a setting.
TIME_UNITS = {"TIMIT": 625.0, "ESPS": 1e7}
REPORTS = {"TIMIT": 6552, "ESPS": 6553, "SCRIBE": 6554}


@cython.final
@cython.cclass
class _Parser:
    """One transcription, as a stream of words, commas and line ends."""

    format_name: str
    passages: Passages
    passage: int
    result: LabelSets
    tokens: list[bytes]
    at: cython.Py_ssize_t
    rows: list[tuple[bytes, bytes, bytes]]  # A start, an end and a label.

    def __init__(
        self, format_name: str, passages: Passages, passage: int, result: LabelSets
    ) -> None:
        self.format_name, self.result = format_name, result
        self.passages, self.passage = passages, passage
        self.tokens = []
        line: bytes
        for line in passages.text(passage).replace(b",", b" , ").splitlines():
            self.tokens.extend(line.split())
            self.tokens.append(LINE_END)
        self.tokens += [FILE_END, FILE_END]
        self.at = 0
        self.rows = []

    def read_timit(self) -> None:
        while self._at_next_row():
            start = self._take()
            end = self._number("End Time expected in TIMIT Label File", "an end time")
            self.rows.append((start, end, self._label("Label Name expected in TIMIT Label File")))

    def read_esps(self) -> None:
        while not self.tokens[self.at].startswith(b"#"):
            if self._take() == FILE_END:
                report = "Unexpected EOF in ESPS Waves Label file."
                raise self._error(report, "a header's last line, #")
        while self.tokens[self.at] != FILE_END and not is_number(self.tokens[self.at]):
            self.at += 1
        if self.tokens[self.at] == FILE_END and self.passages.flags[self.passage] & IN_MLF:
            self._note("HTK fills an ESPS entry that has no labels from the next one")
        start = b"0"
        start_time: float = 0
        while self._at_next_row():
            end = self._take()
            end_time: float = leading_float(end)
            if end_time < start_time:
                text = warning(6553, b"LoadESPSLabels: time stamps out of order.")
                index = len(self.result)
                self.result.warnings[index] = self.result.warnings.get(index, b"") + text
            self._take()  # The colour.
            label = self._label("Expecting label string in ESPS Waves Label file.")
            self._expect(LINE_END, "End-of-line expected in ESPS Waves Label file.")
            self.rows.append((start, end, label))
            start, start_time = end, end_time

    def read_scribe(self) -> None:
        if self.passages.flags[self.passage] & IN_MLF:
            self._note("HTK reads SCRIBE labels on into the following entries")
        first_key = None
        while (key := self._take()) != FILE_END:
            if key not in SCRIBE_KEYS:
                continue
            first_key = first_key or key
            start = self._number("Start Index expected", "a start time")
            self._expect(b",", "Comma expected")
            if first_key != b"UTS:":  # The first row decides the layout of all.
                self._expect(b",", "Comma expected")
            end = self._number("End Index expected", "an end time")
            self._expect(b",", "Comma expected")
            words = [self._label("Label expected")]
            while self.tokens[self.at] not in (b",", LINE_END):
                words.append(self._take())
            self._expect(LINE_END, "End of Line expected")
            self.rows.append((start, end, b"_".join(words)))
        if first_key is None:
            raise self._error("Unexpected EOF", "a line that starts with LBB:, LBA: or UTS:")

    @cython.cfunc
    def _at_next_row(self) -> cython.bint:
        """Skip line ends. Anything but a time ends the labels."""
        blank_lines: cython.Py_ssize_t = 0
        while self.tokens[self.at] == LINE_END:
            blank_lines += self.at == 0 or self.tokens[self.at - 1] == LINE_END
            self.at += 1
        found: cython.bint = is_number(self.tokens[self.at])
        if found and blank_lines:
            self._note("HTK drops the labels after a blank line")
        return found

    @cython.cfunc
    def _take(self) -> bytes:
        self.at += 1
        return self.tokens[self.at - 1]

    @cython.cfunc
    def _number(self, report: str, wanted: str) -> bytes:
        if not is_number(self._take()):
            raise self._error(report, wanted)
        return self.tokens[self.at - 1]

    @cython.cfunc
    def _label(self, report: str) -> bytes:
        if self._take() in (b",", LINE_END, FILE_END):
            raise self._error(report, "a label")
        return self.tokens[self.at - 1]

    @cython.cfunc
    def _expect(self, token: bytes, report: str) -> None:
        if self._take() != token:
            raise self._error(report, "a comma" if token == b"," else "the end of the line")

    def _position(self, token_count: int) -> int:
        """Where the line starts that holds the token after the first `token_count`."""
        lines = self.passages.text(self.passage).splitlines(keepends=True)
        before = min(self.tokens[:token_count].count(LINE_END), max(0, len(lines) - 1))
        return self.passages.starts[self.passage] + sum(map(len, lines[:before]))

    def _note(self, reason: str) -> None:
        if reason not in self.result.notes:  # Finding the position is slow.
            self.result.note(self.passages.sources[self.passage], self._position(self.at), reason)

    def _error(self, report: str, wanted: str) -> HtkError:
        token = self.tokens[self.at - 1]
        found = f"`{shown(token)}`" if token.strip() else "nothing more"
        return self.passages.sources[self.passage].error(
            self._position(self.at - 1),
            f"{self.format_name} labels need {wanted} here, but there is {found}; "
            "-G and -g choose the formats",
            (REPORTS[self.format_name], f"Load{self.format_name}Labels: {report}"),
        )


def read_foreign_labels(
    format_name: str,
    passages: Passages,
    chosen: array[int],
    words: Vocabulary,
    level: int,
    time_unit: float | None,
) -> LabelSets:
    """As `read_labels`. Times are kept if there is a `time_unit`."""
    result = LabelSets()
    read = {"TIMIT": _Parser.read_timit, "ESPS": _Parser.read_esps, "SCRIBE": _Parser.read_scribe}
    for passage in chosen:
        parser: _Parser = _Parser(format_name, passages, passage, result)
        try:
            read[format_name](parser)
        except HtkError as error:
            result.failure = error
            break
        if time_unit is not None:
            for start, end, _ in parser.rows:
                times = (leading_float(start) * time_unit, leading_float(end) * time_unit)
                result.times.extend((*times, NO_SCORE if level else 0))
        if level == 0 or time_unit is not None:
            result.tokens += words.intern_all([row[2] for row in parser.rows])
        result.offsets.append(len(result.tokens))
        result.deepest.append(0 if parser.rows else NO_LINES)
        result.first_lists.append(len(result.deepest))
    return result
