"""Finding the reports in a saved file, and sorting the text around them."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

from samescore.inputs import read_input
from samescore.reports.align_text import AlignTextReport
from samescore.reports.alignment_csv import AlignmentCsvReport, as_first_written
from samescore.reports.failed_runs import failure_in
from samescore.reports.hmmscore import HmmscoreReport
from samescore.reports.hresults import HResultsReport
from samescore.reports.kaldi import AtwvReport, BootciReport, WerReport
from samescore.reports.own import OwnJsonReport, OwnTextReport
from samescore.reports.report import Report
from samescore.reports.sclite import ScliteReport
from samescore.reports.steadying import JOB_START, KALDI_TOOL, steady_text
from scoring_core.errors import InputError
from scoring_core.runtime.text import refuse_utf16, without_marks

_LOG_NAME = re.compile(r"(?:^|[./\\])log(?:\.gz)?$", re.IGNORECASE)
# Each is looked for in the text that those before it have left.
_KINDS: tuple[type[Report], ...] = (
    OwnJsonReport,
    OwnTextReport,
    ScliteReport,
    HResultsReport,
    AlignmentCsvReport,
    HmmscoreReport,
    BootciReport,
    WerReport,
    AtwvReport,
    AlignTextReport,
)
# Kaldi's stderr, which may fall anywhere among the lines of a report.
_KALDI_STDERR = re.compile(
    rf"\n({KALDI_TOOL} .*|(?:LOG|WARNING|ERROR) \({KALDI_TOOL}\) .*"
    r"|LOG (?:Read \d|Alignment size ).*)"
)
_SETTING = re.compile(
    r"(?:No )?HTK (?:Configuration Parameters|Version Information)|  Module/Tool  |Module +Version "
    r"|H\w+ +\d\S* +CUED |[# ] [A-Z ]{15} [A-Z][A-Z0-9_]*  "
)
# The tools' lines that stand outside a report, and the remains of reports in no known form.
_REMARK = re.compile(
    r"^ WARNING \[.* in HResults$|^No transcriptions found|^\*\* (?:HResults|Speaker Pattern) "
    r"|^[^\s:]{1,255}\.\w{1,20}:(?:  \d| \d\d)[ \d]*$"  # -T 2
    r"|%Corr|\| Sum/Avg |\[H=|^ (?:LAB|REC):"
    r"|%WER |%SER |Scored \d+ sentences|Probability of Set2 |aproximate [A-Z]TWV"
    r"|(?:Word|Sentence) Correct *:|# (?:insertions|deletions|substitutions) *:"
)
# Other scorers' totals. Each starts with a literal, to be found quickly.
_SCORES = (
    re.compile(r"ER(?:(?<=%[A-Z]ER)|(?<=\b[WC]ER))[ :=]+\d+\.\d"),
    re.compile(r"\| *Sum/Avg *\|"),
)


def has_score(text: str) -> bool:
    return any(pattern.search(text) for pattern in _SCORES)


_GROUPS: dict[str, Callable[[str], object]] = {
    "setting": _SETTING.match,
    "command line": re.compile("HResults ").match,
    "remark": _REMARK.search,
    "score": has_score,
}


@dataclass(frozen=True)
class SavedOutput:
    source: str
    reports: tuple[Report, ...]
    kaldi_stderr: tuple[str, ...]
    # The text before the first report, between each two, and after the last.
    gaps: tuple[str, ...]
    # The line that shows that a run failed.
    failure: str | None
    # Whether it is what run.pl or queue.pl recorded of a job.
    is_job: bool

    @property
    def is_log(self) -> bool:
        return self.is_job or is_log(self.source)

    def lines_by_gap(self) -> list[list[str]]:
        return [
            list(filter(None, (line.rstrip(" \t") for line in gap.split("\n"))))
            for gap in self.gaps
        ]

    def lines_by_group(self) -> dict[str, list[str]]:
        """The lines outside the reports, by what they are."""
        groups: dict[str, list[str]] = {name: [] for name in (*_GROUPS, "log", "other")}
        for line in self.kaldi_stderr:
            groups["log" if line[0].isupper() else "command line"].append(line.rstrip(" \t"))
        for line in chain.from_iterable(self.lines_by_gap()):
            group = next((name for name, find in _GROUPS.items() if find(line)), "other")
            groups[group].append(line)
        return groups


def read_reports(path: str | os.PathLike[str]) -> tuple[Report, ...]:
    """The reports in a result file or a log, in order. There may be none."""
    return read_output(path).reports


def parse_reports(text: str | bytes, source: str = "<text>") -> tuple[Report, ...]:
    """The reports in what a tool printed, in order. `source` names the text in messages."""
    if not isinstance(text, str | bytes):
        raise InputError("expected a tool's output as text; read_reports reads a file", source)
    data = text.encode(errors="surrogateescape") if isinstance(text, str) else text
    return parse_output(data, source).reports


def read_output(path: str | os.PathLike[str]) -> SavedOutput:
    return parse_output(read_input(path), os.fspath(path))


def is_log(name: str) -> bool:
    return bool(_LOG_NAME.search(name))


def may_hold_report(data: bytes) -> bool:
    text = "\n" + data.decode(errors="surrogateescape")
    return any(kind.may_be_in(text) for kind in _KINDS)


def parse_output(data: bytes, source: str, time_stamps: bool = True) -> SavedOutput:
    refuse_utf16(data[:4], source)
    text = steady_text(as_first_written(without_marks(data)[:], source), time_stamps)
    failure = failure_in(text)
    kaldi_stderr: list[str] = []
    if any(marker in text for marker in ("compute-", "align-text", "\nLOG ")):
        parts = _KALDI_STDERR.split(text)
        text, kaldi_stderr = "\n".join(parts[::2]), parts[1::2]

    found: list[tuple[int, int, type[Report]]] = []
    gaps = [(0, len(text))]
    for kind in _KINDS:
        if kind.may_be_in(text):
            for gap_start, gap_end in gaps:
                spans = kind.spans(text[gap_start:gap_end])
                found += [(gap_start + start, gap_start + end, kind) for start, end in spans]
            found.sort(key=lambda span: span[0])
            edges = [0, *(edge for span in found for edge in span[:2]), len(text)]
            gaps = list(zip(edges[::2], edges[1::2], strict=True))
            if len(gaps) == 2 and gaps[0][1] + len(text) - gaps[1][0] <= 1:
                break  # One report is the whole text, which may be long.

    reports, line, counted = [], 0, 0
    for start, end, kind in found:
        line += text.count("\n", counted, start + 1)
        counted = start + 1
        reports.append(kind(source, line, text[start + 1 : end]))
    between = tuple(text[start:end] for start, end in gaps)
    is_job = JOB_START in text
    return SavedOutput(source, tuple(reports), tuple(kaldi_stderr), between, failure, is_job)
