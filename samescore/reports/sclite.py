"""The reports of sclite."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from samescore.reports.report import Report
from samescore.reports.rows import Layout, Role, Row
from samescore.reports.steadying import without_folders
from scoring_core.counts import Counts

_HEADINGS = {
    "sum": r" *SYSTEM SUMMARY PERCENTAGES by SPEAKER",
    "lur": r" *,-+\.\n+ *\| +System: ",
    "dtl": r"DETAILED OVERALL REPORT FOR THE SYSTEM:",
    "spk": r"SCORING FOR SPEAKER:",
    "snt": r"=+\n+ *SENTENCE LEVEL REPORT FOR THE SYSTEM:",
    "prf": r"NIST_TEXT_ALIGNMENT\s+VERSION \S+\s+DUMP OF SYSTEM ALIGNMENT STRUCTURE",
    "pra": r"\s{0,16}?DUMP OF SYSTEM ALIGNMENT STRUCTURE",
    "sgml": r"<SYSTEM title=",
}
_HEADING = re.compile(
    r"\n(?!\n)(?:{})".format("|".join(f"(?P<{name}>{form})" for name, form in _HEADINGS.items()))
)
# Where a report ends at the latest. One that was cut short runs to the next heading.
_TABLE_END = re.compile(r"\n *`-+'(?:\n+(?:[*#] No Reference|  rather than|\+ Speaker\(s\)).*)*")
_LIST_END = re.compile(r"\n +which the recognizer incorrectly substituted.*")
_ENDS = {
    "sum": _TABLE_END,
    "lur": _TABLE_END,
    "dtl": _LIST_END,
    "spk": _LIST_END,
    "sgml": re.compile(r"\n</SYSTEM>"),
}
_LAST_ALIGNMENT = re.compile(r"(?s:.*)\n(?:(?:>> )?Eval:|-{79})[^\n]*")
_UNIT = re.compile(r"id: \(.*(?:\n(?!id: \(|Speaker sentences |-{79}).*)*|.+")

_NUMBER = r"-?\d{1,18}(?:\.\d{1,18})?"
_SCORE_NAMES = ("Corr", "Sub", "Del", "Ins", "Err", "S.Err")
_SCORES = (
    rf"\| *({_NUMBER}) +({_NUMBER}) *\|"
    + "".join(rf" *({_NUMBER})[*+]?(?![\d.])" for _ in _SCORE_NAMES)
    + rf" *\|(?: *({_NUMBER})[*+#]? *\|)?"
)
_TABLE_ROW = re.compile(rf" *\|([^|]*){_SCORES}")
# What grep, or Kaldi's best_wer.sh, leaves of a table.
_EXCERPT = re.compile(rf"(?:(.*)\| *Sum/Avg *|%WER ({_NUMBER}) ){_SCORES}(.*)")
_EXCERPT_START = re.compile(rf"\| *Sum/Avg *\||%WER {_NUMBER} \|")
_UTTERANCE_SCORES = Layout(
    "", "", "Scores: (#C #S #D #I) {#C:number} {#S:number} {#D:number} {#I:number}"
)
_LIST_HEADING = re.compile(r"([A-Z]+(?: [A-Z]+)?) +Total +\(")
_NUMBERED_ENTRY = re.compile(r" *(\d+): +(\d{1,18}) +-> +(.*)")
_NAMES_A_FILE = re.compile(
    r" *\|[^|]*\|$|DETAILED |System name:|(?:Ref|Hyp) file:|<SYSTEM | +(?:of|Name:) "
)


class ScliteReport(Report):
    """Any of sclite's reports, or a lone `Sum/Avg` row with a file name before or after it."""

    tool = "sclite"
    fills_its_file = True
    _markers = (
        *(" by SPEAKER", " System: ", "FOR THE SYSTEM:", "FOR SPEAKER:", "DUMP OF SYSTEM"),
        *("| SPKR", "System name:", "<SYSTEM title=", "Sum/Avg", "%WER "),
    )
    _layouts = (
        Layout("words", "{}", "Percent {name:text} = {:rate}% ( {count:count})"),
        Layout("words", "{}", "Percent {name:text} = {:rate}%"),
        Layout("words", "{} words", "{name:text} words = ( {:number})"),
        Layout("list", "{}", "{name:text} (times {:number})"),
        Layout("sentences", "sentences", " sentences {:number}"),
        Layout("sentences", "sentences with {}", " with {name:text} {:rate}% ( {count:count})"),
    )

    @classmethod
    def spans(cls, text: str) -> Iterator[tuple[int, int]]:
        headings = list(_HEADING.finditer(text))
        limits = [*(heading.start() for heading in headings), len(text)]
        yield from _excerpts(text, 0, limits[0])
        for heading, limit in zip(headings, limits[1:], strict=True):
            if pattern := _ENDS.get(heading.lastgroup or ""):
                end = pattern.search(text, heading.end(), limit)
            else:
                end = _LAST_ALIGNMENT.match(text, heading.end(), limit)
            yield heading.start(), end.end() if end else limit
            yield from _excerpts(text, end.end() if end else limit, limit)

    @property
    def kind(self) -> str:
        """The name that `-o` gives it, such as `sum`, `rsum` or `dtl`."""
        heading = _HEADING.match("\n" + self.text)
        name = heading.lastgroup or "" if heading else "sum"
        return "rsum" if name == "sum" and re.search(r"=\|\n+ *\| Sum *\|", self.text) else name

    def lines(self) -> Iterator[str]:
        """An alignment is one unit."""
        return iter(self._units)

    def lines_without_paths(self) -> Iterator[str]:
        """A title is a path by default, and its length sets the widths of a table."""
        in_table = self.kind in ("sum", "rsum", "lur")
        for line in self._units:
            if _NAMES_A_FILE.match(line) or _EXCERPT.fullmatch(line):
                line = without_folders(line.replace('="', '=" '))
            yield re.sub(r"([-= ])\1+", r"\1", line).strip(" ") if in_table else line

    def parse(self, line: str) -> Row | None:
        if line.startswith("id: ("):
            return _alignment(line)
        if match := _TABLE_ROW.fullmatch(line):
            return _table_row(match[1].strip(), match.groups("")[1:], {})
        if match := _EXCERPT.fullmatch(line):
            prefix, rate, *figures, suffix = match.groups("")
            row = _table_row("Sum/Avg", figures, {"prefix": prefix, "suffix": suffix})
            return row._replace(
                fields={"%WER": rate, **row.fields}, roles={"%WER": "rate", **row.roles}
            )
        return super().parse(line)

    @property
    def accuracy(self) -> float | None:
        """100 less the word error rate, in `sum`, `rsum` and `dtl`."""
        if counts := self.counts:
            return 100 - 100 * counts.errors / counts.words if counts.words else None
        figures = self.figures if self.kind == "sum" else {}
        return round(100 - figures["Sum/Avg Err"], 1) if figures.get("Sum/Avg # Wrd") else None

    @property
    def counts(self) -> Counts | None:
        """In `rsum` and `dtl`."""
        names = {
            "rsum": [f"Sum {name}" for name in ("Corr", "Sub", "Del", "Ins", "# Snt", "S.Err")],
            "dtl": [
                *(f"{name} count" for name in ("Correct", "Substitution", "Deletions")),
                *("Insertions count", "sentences", "sentences with errors count"),
            ],
        }.get(self.kind)
        figures = self.figures if names else {}
        if not names or not figures.keys() >= set(names):
            return None
        return Counts(*(int(figures[name]) for name in names))

    @cached_property
    def _units(self) -> list[str]:
        units = _UNIT.findall("\n".join(super().lines()))
        return list(_unnumbered(units)) if self.kind in ("dtl", "spk") else units


def _unnumbered(lines: list[str]) -> Iterator[str]:
    """An error list's entries under its name, as one more entry renumbers all that follow."""
    heading, number = "", 0
    for line in lines:
        if match := _LIST_HEADING.match(line):
            heading, number = match[1].lower(), 0
        elif match := _NUMBERED_ENTRY.fullmatch(line):
            number += 1
            line = f"{heading} {match[3]} (times {match[2]})" if match[1] == str(number) else line
        yield line


def _excerpts(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while match := _EXCERPT_START.search(text, start, end):
        line_start, line_end = text.rfind("\n", 0, match.start()), text.find("\n", match.end(), end)
        start = end if line_end < 0 else line_end
        if _EXCERPT.fullmatch(text, line_start + 1, start):
            yield line_start, start


def _table_row(name: str, figures: Sequence[str], texts: dict[str, str]) -> Row:
    fields = dict(zip(("# Snt", "# Wrd", *_SCORE_NAMES, "NCE"), figures, strict=True))
    roles: dict[str, Role] = {
        field: "rate" if "." in value else "count" for field, value in fields.items() if value
    }
    whole = "." not in fields["# Wrd"]
    roles |= {"# Wrd": "total" if whole else "number", "# Snt": "number"}
    if name in ("Sum/Avg", "Sum"):
        return Row("words", name, name, fields | texts, roles)
    kind, subject = ("speaker", f"speaker {name}") if whole else ("statistic", name)
    return Row(kind, name, subject, fields, roles)


def _alignment(unit: str) -> Row:
    first, *lines = unit.split("\n")
    fields: dict[str, str] = {}
    roles: dict[str, Role] = {}
    for line in lines:
        if scores := _UTTERANCE_SCORES.parse(line):
            fields |= scores.fields
            roles |= scores.roles
        else:
            label, _, rest = line.removeprefix(">> ").partition(":")
            fields[label] = " ".join([*fields.get(label, "").split(), *rest.split()])
    name = first.removeprefix("id: ")
    return Row("alignment", name, f"utterance {name}", fields, roles)
