"""CENSREC-2's evaluation sheet: accuracy per condition, and the gain over a baseline."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import PurePath
from statistics import fmean
from typing import Literal

from samescore.reports.hmmscore import HmmscoreReport
from samescore.reports.hresults import HResultsReport
from samescore.reports.kaldi import AtwvReport, WerReport
from samescore.reports.own import OwnReport
from samescore.reports.report import Report
from samescore.reports.saved import read_output
from samescore.reports.sclite import ScliteReport
from samescore.wording import counted
from scoring_core.errors import InputError, SamescoreError

CENSREC2_BASELINE = (80.58, 74.49, 61.46, 48.87)
SPEECHBRAIN_KEY = "<utterance-id>, WER DETAILS"  # It stands above a %WER line for each utterance.

Result = str | os.PathLike[str] | float
Measure = Literal["word accuracy", "ATWV"]


@dataclass(frozen=True)
class Condition:
    """One column of the sheet, in percent. For a keyword search, `accuracy` is the ATWV.

    `is_partial` says that compute-wer had no hypothesis for some utterances. `unit` is what was
    counted, if the report says so.
    """

    name: str
    accuracy: float
    baseline: float | None = None
    measure: Measure = "word accuracy"
    is_partial: bool = False
    unit: str | None = None

    @property
    def improvement(self) -> float | None:
        """The percentage of the baseline's errors that are gone, or None if it had none."""
        if self.baseline is None or self.baseline == 100:
            return None
        return (self.accuracy - self.baseline) / (100 - self.baseline) * 100


@dataclass(frozen=True)
class EvaluationTable:
    conditions: tuple[Condition, ...]

    @property
    def average(self) -> Condition:
        """Conditions weigh the same. The improvement comes from the two averages."""
        baselines = [column.baseline for column in self.conditions if column.baseline is not None]
        accuracy = fmean(column.accuracy for column in self.conditions)
        baseline = fmean(baselines) if baselines else None
        return Condition("Average", accuracy, baseline, self.conditions[0].measure)


def evaluation_table(
    results: Sequence[Result],
    baseline: Sequence[Result] | Literal["censrec2"] | None = None,
    names: Sequence[str] | None = None,
) -> EvaluationTable:
    """Each result or baseline is a saved file, with a condition per report, or an accuracy."""
    found = _conditions(results, "results")
    if not found:
        raise SamescoreError("a table needs at least one result")
    baselines: Sequence[float | None] = [None] * len(found)
    earlier: list[Condition] = []
    if baseline is not None:
        known = isinstance(baseline, str) and baseline == "censrec2"
        earlier = _conditions(CENSREC2_BASELINE if known else baseline, "baseline")
        earlier = _in_order_of(found, earlier)
        baselines = [condition.accuracy for condition in earlier]
    measures = {column.measure for column in (*found, *earlier) if column.name}
    if isinstance(baseline, str):
        measures.add("word accuracy")
    if len(measures) > 1:
        raise SamescoreError("one table cannot hold both word accuracies and ATWVs")
    for what, count in (("baseline", len(baselines)), ("list of names", len(names or found))):
        if count != len(found):
            raise SamescoreError(
                f"the {what} has {counted(count, 'condition')}, but the results have"
                f" {len(found)}: {', '.join(condition.name or 'a number' for condition in found)}"
            )
    for new, old in zip(found, earlier, strict=False):
        if new.unit and old.unit and new.unit != old.unit:
            problem = f"{new.name} has the unit '{new.unit}'"
            raise SamescoreError(f"{problem}, but its baseline {old.name} has '{old.unit}'")
    names = names or _short_names([condition.name for condition in found])
    measure = measures.pop() if measures else "word accuracy"
    columns = (
        replace(condition, name=name, baseline=accuracy, measure=measure)
        for condition, name, accuracy in zip(found, names, baselines, strict=True)
    )
    return EvaluationTable(tuple(columns))


def _in_order_of(results: list[Condition], baselines: list[Condition]) -> list[Condition]:
    """A wildcard lists snr10 before snr5, so files that are named alike pair by name."""
    wanted, given = ([column.name for column in side] for side in (results, baselines))
    if len(wanted) != len(given):
        return baselines
    by_name = dict(zip(_short_names(given), baselines, strict=True))
    names = _short_names(wanted)
    return [by_name[name] for name in names] if sorted(names) == sorted(by_name) else baselines


def _conditions(results: Sequence[Result], what: str) -> list[Condition]:
    if isinstance(results, str | Mapping) or not isinstance(results, Iterable):
        raise SamescoreError(f"the {what} must be a list of files or accuracies, not {results!r}")
    return [condition for result in results for condition in _read(result)]


def _read(result: Result) -> Iterator[Condition]:
    if not isinstance(result, str | os.PathLike):
        if not (isinstance(result, float | int | Real) and -math.inf < result <= 100):
            raise SamescoreError(f"an accuracy is a percentage of at most 100, not {result}")
        yield Condition("", float(result))
        return
    output = read_output(result)
    if output.failure:
        raise InputError(f"this holds a failed run: {output.failure}", output.source)
    reports = output.reports
    if any(SPEECHBRAIN_KEY in gap for gap in output.gaps):
        reports = tuple(it for it in reports if not (isinstance(it, WerReport) and it.has_id))
    scores = [(report, _scores(report)) for report in _one_per_run(reports)]
    scores = [(report, systems) for report, systems in scores if systems]
    if not scores:
        raise InputError("no report with an accuracy or an ATWV found", output.source)
    for report, systems in scores:
        line = f":{report.line}" if len(scores) > 1 else ""
        for system, (measure, score) in systems.items():
            if score is None or not -math.inf < score <= 100:
                problem = f"this report has no {measure}: it is cut short, or scores no words"
                raise InputError(problem, output.source, report.line)
            name = output.source + line + f"/{system}" * (len(systems) > 1)
            is_partial = isinstance(report, WerReport) and report.is_partial
            unit = report.unit if isinstance(report, OwnReport) else None
            yield Condition(name, score, None, measure, is_partial, unit)


def _scores(report: Report) -> dict[str, tuple[Measure, float | None]]:
    """In percent, by the name of each system in the report."""
    if isinstance(report, AtwvReport) and report.atwv is not None:
        return {"": ("ATWV", 100 * report.atwv)}
    if isinstance(report, OwnReport):
        if atwvs := report.atwvs:
            return {name: ("ATWV", 100 * atwv) for name, atwv in atwvs.items()}
        systems = report.accuracies or {"": None}
        return {name: ("word accuracy", accuracy) for name, accuracy in systems.items()}
    if isinstance(report, HResultsReport | WerReport | HmmscoreReport | ScliteReport):
        return {"": ("word accuracy", report.accuracy)}
    return {}


def _one_per_run(reports: Sequence[Report]) -> Iterator[Report]:
    """One run of sclite may give its totals three times, in this order."""
    totals, previous = ("sum", "rsum", "dtl"), None
    for report in reports:
        if not isinstance(report, ScliteReport):
            yield report
        elif report.kind in totals:
            place = totals.index(report.kind)
            if previous is None or place <= previous[0] or not _agree(previous[1], report):
                yield report
            previous = place, report


def _agree(first: ScliteReport, second: ScliteReport) -> bool:
    """To the one decimal that `sum` prints."""
    return abs((first.accuracy or 0) - (second.accuracy or 0)) <= 0.0501


def _short_names(paths: list[str]) -> list[str]:
    """The part of each path that tells it from the others, or else the column's number."""
    if len(set(paths)) < len(paths) or not all(paths):
        return [f"Condition {number}" for number in range(1, len(paths) + 1)]
    names = [PurePath(path).parts for path in paths]
    while all(len(name) > 1 for name in names) and len({name[0] for name in names}) == 1:
        names = [name[1:] for name in names]
    while all(len(name) > 1 for name in names) and len({name[-1] for name in names}) == 1:
        names = [name[:-1] for name in names]
    joined = ["/".join(name) for name in names]
    stems, extensions = zip(*map(os.path.splitext, joined), strict=True)
    # Kaldi's wer_10_0.5 has no extension.
    return list(stems) if len(set(extensions)) == 1 and extensions[0][1:].isalpha() else joined
