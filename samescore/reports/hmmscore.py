"""The report of hmmscore.tcl."""

import re

from samescore.reports.report import Report
from samescore.reports.rows import Layout
from scoring_core.counts import Counts

_ERRORS = ("substitutions", "deletions", "insertions")
_RATES = ("Word Correct", "Sentence Correct", "Accuracy")


class HmmscoreReport(Report):
    tool = "hmmscore.tcl"
    _markers = ("# words",)
    _span = re.compile(
        r"\n[ \t]*# words[ \t]*:.*"
        rf"(?:\n[ \t\n]*(?:# (?:{'|'.join(_ERRORS)})|{'|'.join(_RATES)})[ \t]*:.*){{1,6}}"
    )
    _layouts = (
        Layout("words", "words", " # words : {:total}"),
        *(Layout(name, name, f" # {name} : {{:count}} ({{%:rate}})") for name in _ERRORS),
        *(Layout(name, name, f" {name} : {{:rate}}") for name in _RATES),
    )

    @property
    def counts(self) -> Counts | None:
        """The counts of words. The report has none of utterances."""
        words, substitutions, deletions, insertions = map(self._count, ("words", *_ERRORS))
        if words is None or substitutions is None or deletions is None or insertions is None:
            return None
        return Counts(words - substitutions - deletions, substitutions, deletions, insertions)

    @property
    def correct(self) -> float | None:
        """The percentage of words that are correct."""
        return self._figure("Word Correct")

    @property
    def sentence_correct(self) -> float | None:
        return self._figure("Sentence Correct")

    @property
    def accuracy(self) -> float | None:
        return self._figure("Accuracy")
