"""The reports of HResults."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from samescore.reports.printed_matrix import HEADING, PrintedMatrix
from samescore.reports.report import Report
from samescore.reports.rows import Layout, Row
from scoring_core.counts import Counts

_COUNTS = "[H= {H:count}, D= {D:count}, S= {S:count}, I= {I:count}, N= {N:total}]"
_SCORES = "{name:text}: {%Corr:rate}( {Acc:rate}) " + _COUNTS
_NIST_RATES = "{Corr:rate} {Sub:rate} {Del:rate} {Ins:rate} {Err:rate}"
_NIST_SCORES = "| {# Snt:total} | " + _NIST_RATES + " {S. Err:rate} |"
_SPOTS = "{name:text}: {#Hits:count} {#FAs:count} {#Actual:total} {FOM:rate}"
_ROC = "{name:text}:" + "".join(f" {{at {alarms} FA:rate}}" for alarms in range(11))

_SENTENCE_LINE = r"\n(?=.*: %Correct=).*"
_WORD_LINE = r"\n.*: %Corr=.*"
# With -T 4 the bar need not start its line.
_HEADER = r"\n(?:.*= HTK Results Analysis =| *,-{61}\.)"
_BEFORE_HEADER = (
    r"\n(?:-+ Sentence Scores -|Aligned transcription: |Finding speaker for |Spot Records"
    r"| AddSpot: non keyword )"
)
_START = re.compile(
    f"(?P<header>{_HEADER})|{_BEFORE_HEADER}"
    f"|(?P<excerpt>(?:{_SENTENCE_LINE}\n*?)?{_WORD_LINE})"  # What grep leaves of a report.
)
_END = re.compile(
    f"(?P<header>{_HEADER})"
    r"|\n(?:={67,78}|(?: \d+ non keywords found in test files)?-{67}"
    r"| *`-{61}'(?![ \t\n]*-+ Confusion Matrix)| FATAL ERROR - .*)[ \t]*(?=\n|\Z)"
    r"|\nIns [ \d]*(?=\n|\Z)(?!\n+={67})"  # With -h, no bar closes the confusion matrix.
)
_RESULT = re.compile(r"%Corr|\[H=|\| +(?:-?\d+\.\d\d|-?nan) |#Hits|KeyWord:|\n LAB:")
_UNIT = re.compile(rf"Aligned transcription: .*\n LAB:.*\n REC:.*|{HEADING}|.+")
_ALIGNMENT = re.compile(r"Aligned transcription: (.*?) vs (.*)\n LAB: ?(.*)\n REC: ?(.*)")


@dataclass(frozen=True)
class ScoreLine:
    """A speaker's or a file's percentages, and counts of words, which `-h` does not print."""

    name: str
    correct: float
    accuracy: float
    counts: Counts | None


@dataclass(frozen=True)
class KeywordLine:
    name: str
    hits: int
    false_alarms: int
    occurrences: int
    figure_of_merit: float


class HResultsReport(Report):
    tool = "HResults"
    _markers = ("HTK Results Analysis", ": %Corr=", "Aligned transcription: ")
    _layouts = (
        Layout("words", "{}", "{name:text}: %Corr={%Corr:rate}, Acc={Acc:rate} " + _COUNTS),
        Layout(
            "sentences",
            "{}",
            "{name:text}: %Correct={%Correct:rate} [H={H:count}, S={S:count}, N={N:total}]",
        ),
        Layout("file", "file {}", _SCORES),
        Layout("speaker", "speaker {}", _SCORES + " {%S.Corr:rate} [N= {#Sent:number}]"),
        Layout("words", "Sum/Avg", " | Sum/Avg " + _NIST_SCORES),
        Layout("speaker", "speaker {}", " |{name:cell}" + _NIST_SCORES),
        Layout("file", "file {}", " |{name:cell}| " + _NIST_RATES + " |"),
        Layout("keyword", "keyword {}", _SPOTS),
        Layout("roc", "ROC {}", _ROC),
        Layout("path", "Ref", " Ref :{:text}"),
        Layout("path", "Rec", " Rec :{:text}"),
        Layout("path", "Rec", " :{:text}"),
        Layout("path", "Ref", " | Ref:{:cell}|"),
        Layout("path", "Rec", " | Rec:{:cell}|"),
        Layout("path", "Rec", " | :{:cell}|"),
    )

    @classmethod
    def spans(cls, text: str) -> Iterator[tuple[int, int]]:
        """From the first line to the closing bar. A report that was cut short runs to the next."""
        position = 0
        while start := _START.search(text, position):
            position = start.end()
            if not start["excerpt"]:
                end = _END.search(text, position)
                if end and end["header"] and not start["header"]:
                    end = _END.search(text, end.end())
                position = len(text) if not end else end.start() if end["header"] else end.end()
            if _RESULT.search(text, start.start(), position):
                yield start.start(), position

    def lines(self) -> Iterator[str]:
        """An alignment is one unit, and so is the heading of the confusion matrix."""
        return iter(self._units)

    def lines_without_paths(self) -> Iterator[str]:
        """Without the Ref and Rec lines, which follow the date."""
        in_header = False
        for line in self._units:
            if not (in_header and (row := self.parse(line)) and row.kind == "path"):
                in_header = line.endswith((" Date:", " HTK Results Analysis at |"))
                yield line

    def parse(self, line: str) -> Row | None:
        if "\n" in line:
            if " vs " in line.partition("\n")[0] and (match := _ALIGNMENT.fullmatch(line)):
                reference, name, *words = match.groups()
                fields = {"reference": reference, "LAB": words[0], "REC": words[1]}
                return Row("alignment", name, f"alignment {name}", fields, {})
            columns = " ".join(PrintedMatrix(line).columns)
            return Row("heading", "", "confusion columns", {"": columns}, {}) if columns else None
        matrix, matrix_lines = self._matrix
        return matrix.parse(line) if line in matrix_lines else super().parse(line)

    @property
    def counts(self) -> Counts | None:
        words = next(self._rows("words"), None)
        if not words or "H" not in words.fields:
            return None
        utterances, wrong = self._count("sentences", "N"), self._count("sentences", "S")
        return _counts(words, utterances or 0, wrong or 0)

    @property
    def correct(self) -> float | None:
        """The percentage of words that are correct."""
        return next((_score_line(row).correct for row in self._rows("words")), None)

    @property
    def accuracy(self) -> float | None:
        return next((_score_line(row).accuracy for row in self._rows("words")), None)

    @property
    def speakers(self) -> tuple[ScoreLine, ...]:
        return tuple(_score_line(row) for row in self._rows("speaker") if row.name != "Sum/Avg")

    @property
    def files(self) -> tuple[ScoreLine, ...]:
        return tuple(map(_score_line, self._rows("file")))

    @property
    def keywords(self) -> tuple[KeywordLine, ...]:
        """The rows of `-w`. The last is named `Overall`."""
        return tuple(
            KeywordLine(row.name, int(hits), int(alarms), int(actual), float(merit))
            for row in self._rows("keyword")
            for hits, alarms, actual, merit in [row.fields.values()]
        )

    @property
    def confusions(self) -> tuple[tuple[str | None, str | None, int], ...]:
        """The cells of `-p` that are not 0: (reference, hypothesis, count), None for a gap."""
        matrix, matrix_lines = self._matrix
        rows = (matrix.parse(line) for line in self._units if line in matrix_lines)
        return tuple(
            (
                row.name if row.kind == "confusion" else None,
                None if cell == "Del" else cell.removeprefix("as "),
                int(count),
            )
            for row in filter(None, rows)
            for cell, count in row.fields.items()
            if row.roles[cell] != "rate"
        )

    @cached_property
    def _units(self) -> list[str]:
        return _UNIT.findall("\n".join(super().lines()))

    @cached_property
    def _matrix(self) -> tuple[PrintedMatrix, frozenset[str]]:
        if " Confusion Matrix -" in self.text:
            for index, unit in enumerate(self._units):
                if re.fullmatch(HEADING, unit):
                    return PrintedMatrix(unit), frozenset(self._units[index + 1 :])
        return PrintedMatrix(""), frozenset()


def _score_line(row: Row) -> ScoreLine:
    fields = row.fields
    if "Err" in fields:
        return ScoreLine(
            row.name, float(fields["Corr"]), round(100 - float(fields["Err"]), 2), None
        )
    counts = _counts(row, 0, 0)
    return ScoreLine(row.name, float(fields["%Corr"]), float(fields["Acc"]), counts)


def _counts(row: Row, utterances: int, wrong_utterances: int) -> Counts:
    hits, substitutions, deletions, insertions = (int(row.fields[name]) for name in "HSDI")
    return Counts(hits, substitutions, deletions, insertions, utterances, wrong_utterances)
