"""Finding the reports in a saved file, and sorting the text around them."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass

from samescore.inputs import read_input
from samescore.reports.align_text import AlignTextReport
from samescore.reports.alignment_csv import AlignmentCsvReport, as_first_written
from samescore.reports.hmmscore import HmmscoreReport
from samescore.reports.hresults import HResultsReport
from samescore.reports.kaldi import AtwvReport, BootciReport, WerReport
from samescore.reports.report import Report
from samescore.reports.steadying import KALDI_TOOL, steady_text
from scoring_core.errors import InputError, LimitError
from scoring_core.runtime.files import MOST_BYTES
from scoring_core.runtime.text import refuse_utf16, without_marks

GZIP_START = b"\x1f\x8b\x08"
_BLOCK_BYTES = 1 << 16
# Each is looked for in the text that those before it have left.
_KINDS: tuple[type[Report], ...] = (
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
_FAILURE = re.compile(
    rf" FATAL ERROR - Terminating program HResults|ERROR \({KALDI_TOOL}\) |hmmscore\.tcl: "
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
# Other scorers' totals, such as sclite's. Each starts with a literal, to be found quickly.
_SCORES = (
    re.compile(r"ER(?:(?<=%[A-Z]ER)|(?<=\b[WC]ER))[ :=]+\d+\.\d"),
    re.compile(r"\| *Sum/Avg *\|"),
)


def _has_score(text: str) -> bool:
    return any(pattern.search(text) for pattern in _SCORES)


_GROUPS: dict[str, Callable[[str], object]] = {
    "setting": _SETTING.match,
    "command line": re.compile("HResults ").match,
    "remark": _REMARK.search,
    "score": _has_score,
}


@dataclass(frozen=True)
class SavedOutput:
    source: str
    reports: tuple[Report, ...]
    kaldi_stderr: tuple[str, ...]
    # The text before the first report, between each two, and after the last.
    gaps: tuple[str, ...]
    # A command that was typed anew need not be spelled as the saved one was.
    command_typed_anew: bool = False

    @property
    def outside(self) -> list[str]:
        lines = (line.rstrip(" \t") for gap in self.gaps for line in gap.split("\n"))
        return [line for line in lines if line]

    @property
    def loose_scores(self) -> list[str]:
        """The lines outside the reports that look like a scorer's totals."""
        suspects = (gap for gap in self.gaps if _has_score(gap) and "\0" not in gap)
        return [line.strip() for gap in suspects for line in gap.split("\n") if _has_score(line)]

    @property
    def failure(self) -> str | None:
        """The line that shows that a run failed, if there is one."""
        texts = (*self.gaps, *(report.text[-80:] for report in self.reports))
        suspects = [text for text in texts if "FATAL ERROR" in text or "hmmscore.tcl: " in text]
        lines = (*self.kaldi_stderr, *"\n".join(suspects).split("\n"))
        return next((line.strip() for line in lines if _FAILURE.match(line)), None)

    def sorted_lines(self) -> dict[str, list[str]]:
        """The lines outside the reports, by what they are."""
        groups: dict[str, list[str]] = {name: [] for name in (*_GROUPS, "log", "other")}
        for line in self.kaldi_stderr:
            groups["log" if line[0].isupper() else "command line"].append(line.rstrip(" \t"))
        for line in self.outside:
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


def _unpacked(data: bytes, source: str) -> bytes:
    """The text in gzip's data. Lattices and models are not worth unpacking, and give none."""
    if not data.startswith(GZIP_START):
        return data
    blocks: list[bytes] = []
    try:
        with gzip.open(io.BytesIO(data)) as file:
            while block := file.read(_BLOCK_BYTES):
                if not blocks and b"\0" in block:
                    return b""
                if len(blocks) * _BLOCK_BYTES > MOST_BYTES:
                    raise LimitError(f"{source}: the limit for one input is {MOST_BYTES:,} bytes")
                blocks.append(block)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot be unpacked: {error}", source) from None
    return b"".join(blocks)


def parse_output(data: bytes, source: str) -> SavedOutput:
    data = _unpacked(data, source)
    refuse_utf16(data[:4], source)
    text = steady_text(as_first_written(without_marks(data)[:], source))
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
    return SavedOutput(source, tuple(reports), tuple(kaldi_stderr), between)
