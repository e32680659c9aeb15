"""The reports of compute-wer, compute-wer-bootci and compute-atwv."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from samescore.reports.report import Report
from samescore.reports.rows import Layout
from samescore.reports.steadying import without_folders
from scoring_core.counts import Counts

_NEXT_LINE = r"\n(?:[ \t\n]*\n)?"


class WerReport(Report):
    """Also a lone `%WER` line with a file name before or after it, as grep and recipes leave."""

    tool = "compute-wer"
    _markers = ("%WER ",)
    _span = re.compile(
        r"\n.*%WER [^ \n]{1,20} \[.*"
        rf"(?:{_NEXT_LINE}%SER .*)?(?:{_NEXT_LINE}Scored \d+ sentences.*)?"
    )
    _layouts = (
        *(
            Layout(
                "words",
                "%WER",
                "{prefix:text}%WER {:rate}" + sign + " [ {errors:count} / {words:total},"
                " {ins:count} ins, {del:count} del, {sub:count} sub ]{suffix:text}",
            )
            for sign in ("", "%")  # icefall adds the sign.
        ),
        Layout("sentences", "%SER", "%SER {:rate} [ {errors:count} / {sentences:total} ]"),
        Layout(
            "scored",
            "sentences",
            "Scored {scored:number} sentences, {not present:total} not present in hyp.",
        ),
    )

    def lines_without_paths(self) -> Iterator[str]:
        """The file's own name stays: in `best_wer` it says which weights won."""
        return map(without_folders, self.lines())

    @property
    def wer(self) -> float | None:
        return self._figure("words")

    @property
    def ser(self) -> float | None:
        return self._figure("sentences")

    @property
    def accuracy(self) -> float | None:
        """100 less the WER."""
        wer = self.wer
        return None if wer is None else round(100 - wer, 2)

    @property
    def absent(self) -> int | None:
        """The number of references that had no hypothesis."""
        return self._count("scored", "not present")

    @property
    def is_partial(self) -> bool:
        """Whether some references had no hypothesis."""
        return bool(self.absent) or "[PARTIAL]" in self.text

    @property
    def has_id(self) -> bool:
        """Whether it starts `id, %WER`, as SpeechBrain's line for one utterance does."""
        return any(row.fields["prefix"].endswith(", ") for row in self._rows("words"))

    @property
    def counts(self) -> Counts | None:
        row = next(self._rows("words"), None)
        if not row:
            return None
        words, substitutions, deletions, insertions = (
            int(row.fields[name]) for name in ("words", "sub", "del", "ins")
        )
        return Counts(
            words - substitutions - deletions,
            substitutions,
            deletions,
            insertions,
            self._count("sentences", "sentences") or 0,
            self._count("sentences", "errors") or 0,
        )


@dataclass(frozen=True)
class IntervalLine:
    """A mean WER and its 95% interval, in percent."""

    wer: float
    lower: float
    upper: float


class BootciReport(Report):
    tool = "compute-wer-bootci"
    _markers = ("Set1: %WER ",)
    _span = re.compile(
        rf"\nSet1: %WER .*(?:{_NEXT_LINE}Set2: %WER .*)?(?:{_NEXT_LINE}Probability of Set2 .*)?"
    )
    _layouts = (
        Layout(
            "interval",
            "Set{}",
            "Set{name:text}: %WER {%WER:rate} 95% Conf Interval [ {lower:rate}, {upper:rate} ]",
        ),
        Layout(
            "probability",
            "Probability of Set2 improving Set1",
            "Probability of Set2 improving Set1: {:rate}",
        ),
    )

    @property
    def intervals(self) -> tuple[IntervalLine, ...]:
        """One for each set of hypotheses."""
        rows = self._rows("interval")
        return tuple(IntervalLine(*map(float, row.fields.values())) for row in rows)

    @property
    def probability_of_improvement(self) -> float | None:
        return self._figure("probability")


class AtwvReport(Report):
    tool = "compute-atwv"
    _markers = ("aproximate ATWV",)  # Kaldi's spelling.
    _span = re.compile(rf"\naproximate ATWV.*(?:{_NEXT_LINE}aproximate [SMO]TWV.*){{0,4}}")
    _layouts = (
        *(
            Layout(name, name, f"aproximate {name} = {{:rate}}")
            for name in ("ATWV", "STWV", "MTWV", "OTWV")
        ),
        Layout("threshold", "MTWV threshold", "aproximate MTWV threshold = {:number}"),
    )

    @property
    def atwv(self) -> float | None:
        return self._figure("ATWV")

    @property
    def stwv(self) -> float | None:
        return self._figure("STWV")

    @property
    def mtwv(self) -> float | None:
        return self._figure("MTWV")

    @property
    def mtwv_threshold(self) -> float | None:
        return self._figure("threshold")

    @property
    def otwv(self) -> float | None:
        return self._figure("OTWV")
