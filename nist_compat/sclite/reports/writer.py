"""Sending each chosen report to its file, or to standard output."""

from __future__ import annotations

from nist_compat.sclite.console import save, show
from nist_compat.sclite.options import PLOT_SUFFIXES, REPORT_SUFFIXES
from nist_compat.sclite.reports.table import Page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from nist_compat.sclite.options import Options
    from nist_compat.sclite.system import System

_WRITING = {
    "sum": b"scoring report to",
    "rsum": b"raw scoring report to",
    "snt": b"sentence scoring report for speaker '%b' to",
    "spk": b"speaker scoring report for '%b' to",
    "dtl": b"overall detailed scoring report",
    "lur": b"LUR scoring report to",
    "pra": b"string alignments to",
    "prf": b"string alignments to",
    "sgml": b"SGML string alignments to",
    "nl.sgml": b"Newline Separated SGML string alignments to",
}
_PLOT_TITLES = {
    "det": (b"DET Curve", b" to '%b.det.[plt,dat]'"),
    "bhist": (b"Binned Histogram", b" '%b.bhist.[plt,dat1]'"),
    "hist": (b"Confidence Histogram", b" '%b.hist.[plt,dat]'"),
    "sbhist": (b"Scaled Binned Histogram", b" '%b.sbhist.[plt,dat]'"),
}


class Writer:
    """`failed` is set once a plot cannot be saved."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._page = Page()
        self.failed = False

    def say(self, feedback: bytes) -> None:
        if self._options.feedback >= 1:
            show([feedback])

    def write(self, system: System, root: bytes) -> None:
        for name, suffix in REPORT_SUFFIXES.items():
            if name not in self._options.reports:
                continue
            if name in ("snt", "spk"):
                reports = self._speaker_reports(name, system)
                for speaker, blocks in zip(system.speakers, reports, strict=True):
                    self._deliver(blocks, root + suffix + speaker, _WRITING[name] % speaker)
            else:
                blocks = self.report(name, system)
                self._deliver(blocks, root + suffix, _WRITING[name], name in ("pra", "prf"))
        for name in PLOT_SUFFIXES:
            if name in self._options.plots:
                self._plot(name, system, root)

    def report(self, name: str, system: System) -> Iterable[bytes]:
        """Each report's module is loaded only if it is asked for."""
        options = self._options
        if name in ("sum", "rsum"):
            from nist_compat.sclite.reports.summary import summary

            return summary(system, self._page, as_counts=name == "rsum")
        if name == "dtl":
            from nist_compat.sclite.reports.details import overall_details

            return overall_details(system)
        if name == "lur":
            from nist_compat.sclite.reports.labelled import labelled_report

            return labelled_report(system, self._page, options.encoding)
        if name in ("pra", "prf"):
            from nist_compat.sclite.reports.listings import full_listing, listing

            return (listing if name == "pra" else full_listing)(system, options)
        from nist_compat.sclite.reports.sgml import sgml

        return sgml(system, b":", b",") if name == "sgml" else sgml(system, b"\n", b"\n")

    def _speaker_reports(self, name: str, system: System) -> Iterable[Iterable[bytes]]:
        if name == "spk":
            from nist_compat.sclite.reports.details import speaker_details

            return speaker_details(system)
        from nist_compat.sclite.reports.listings import sentence_reports

        return sentence_reports(system, self._options)

    def _deliver(
        self, blocks: Iterable[bytes], path: bytes, what: bytes, names_stdout: bool = False
    ) -> None:
        """As in sclite, a report whose file cannot be opened goes to standard output."""
        if "stdout" not in self._options.reports and save(path, blocks):
            self.say(b"    Writing %b '%b'\n" % (what, path))
            return
        if names_stdout:
            self.say(b"    Writing %b 'stdout'\n" % what)
        show(blocks)

    def _plot(self, name: str, system: System, root: bytes) -> None:
        from nist_compat.sclite.reports.plots import plot

        title, files = _PLOT_TITLES[name]
        if self._options.feedback >= 1 and not system.has_confidences():
            self.say(b"    Skipping %b, no confidence scores supplied.\n" % title)
            return
        self.say(b"    Writing %b%b\n" % (title, files % root))
        for suffix, text in zip(PLOT_SUFFIXES[name], plot(name, system, root), strict=True):
            self.failed |= not save(root + suffix, [text])
