"""The report of -w."""

from __future__ import annotations

from array import array

from htk_compat.errors import HtkError, warning
from htk_compat.hresults.layout import bar
from htk_compat.hresults.options import TRACE_NON_KEYWORDS, TRACE_SPOTS
from htk_compat.hresults.report import Report
from htk_compat.hresults.spotting import Spotting
from scoring_core.runtime.c_numbers import f32, fixed

ROC_POINTS = range(11)


class SpottingReport(Report):
    def print(self, spotting: Spotting) -> None:
        self._utterances(spotting)
        if not self.end_of_files():
            return
        if self.options.trace & TRACE_SPOTS:
            self._spot_records(spotting)
        overall = spotting.overall_shares()
        steps = spotting.steps()[0]
        self.write(self.header(self.selection.length))
        if self.options.per_file:
            self.write(bar(b"ROC Information") + b"\n      KeyWord:")
            self.write(b"".join(b"%5d" % point for point in ROC_POINTS) + b"\n")
            for keyword in spotting.keywords:
                self._roc_row(keyword.name, keyword.shares(steps), spotting.duration)
            self._roc_row(b"Overall", overall, spotting.duration)

        self.write(bar(b"Figures of Merit"))
        self.write(b"\n      KeyWord:    #Hits     #FAs  #Actual      FOM\n")
        totals = [0, 0, 0]
        for keyword in spotting.keywords:
            hits = sum(keyword.is_hit)
            counts = [hits, len(keyword.scores) - hits, keyword.occurrences]
            merit = spotting.merit(keyword.shares(steps)) if keyword.occurrences else 0.0
            self._merit_row(keyword.name, counts, merit)
            totals = [total + count for total, count in zip(totals, counts, strict=True)]
        self._merit_row(b"Overall", totals, spotting.merit(overall))
        strays = sum(map(len, spotting.non_keywords.values()))
        self.write(b"\n %d non keywords found in test files" % strays if strays else b"\n")
        self.write(bar())

    def _utterances(self, spotting: Spotting) -> None:
        selection = self.selection
        for utterance in range(selection.length + 1):
            self.write(self.pairs.warnings.get(utterance, b""))
            self.write(selection.late_warnings.get(utterance, b""))
            if utterance in spotting.untimed:
                self.write(warning(3333, b"MatchSpotFiles: Final times missing from label files"))
            if self.options.trace & TRACE_NON_KEYWORDS:
                for name in spotting.non_keywords.get(utterance, ()):
                    self.write(b" AddSpot: non keyword %b in test file\n" % name)

    def _spot_records(self, spotting: Spotting) -> None:
        self.write(b"Spot Records\n")
        for keyword in spotting.keywords:
            heading = b"Key Spot list for %b [%d actual occurrences]\n"
            self.write(heading % (keyword.name, keyword.occurrences))
            for score, is_hit in zip(keyword.scores, keyword.is_hit, strict=True):
                self.write(b"%12f %b\n" % (score, b"" if is_hit else b"FA"))
            self.write(b"\n")
        table = (len(spotting.keywords), *spotting.steps())
        self.write(b"FOM Table:  kn=%d, fomN=%d, fomA=%f\n" % table)

    def _merit_row(self, name: bytes, counts: list[int], merit: float) -> None:
        columns = b" %8d %8d %8d" % tuple(counts)
        self.write(b"%13b:%b %b\n" % (name, columns, fixed(merit, 8).encode()))

    def _roc_row(self, name: bytes, shares: array[float], duration: float) -> None:
        steps = len(shares) - 2
        shares[0] = 2.0 * shares[1] - shares[2] if steps else shares[1]
        self.write(b"%13b:" % name)
        for point in ROC_POINTS:
            position = f32(point * duration + 0.5)
            below = int(position)
            if below > steps:
                raise HtkError(
                    "the labels' duration falls exactly between two steps of the ROC table; "
                    "change -u slightly, or leave out -f",
                    (3333, f"GetHitRate: n2 [{below + 1}] > fomN+1 [{steps + 1}+1]"),
                )
            weight = position - below
            rate = f32(100.0 * ((1.0 - weight) * shares[below] + f32(weight * shares[below + 1])))
            self.write(b" 100." if rate >= 100 else b"%5.1f" % max(rate, 0.0))
        self.write(b"\n")
