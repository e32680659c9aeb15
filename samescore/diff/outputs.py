"""Comparing two saved outputs: their reports, and the tools' lines around them."""

import os
from collections.abc import Iterable, Iterator

from samescore.diff.findings import Comparison, Difference, DiffOptions, merged
from samescore.diff.lines import compare_lines
from samescore.diff.sequences import paired
from samescore.reports.hresults import HResultsReport
from samescore.reports.report import Report
from samescore.reports.saved import SavedOutput, read_output

USUAL_OPTIONS = DiffOptions()


def compare_files(
    old: str | os.PathLike[str], new: str | os.PathLike[str], options: DiffOptions = USUAL_OPTIONS
) -> Comparison:
    """Compare two result files, logs or alignment CSV files."""
    return compare_outputs(read_output(old), read_output(new), options)


def compare_outputs(old: SavedOutput, new: SavedOutput, options: DiffOptions) -> Comparison:
    old_failure, new_failure = old.failure, new.failure
    if old_failure and new_failure:
        trouble = f"both {old.source} and {new.source} hold a failed run: {new_failure}"
        return Comparison(troubles=(trouble,))
    if not old.reports and not new.reports:
        return Comparison(troubles=(f"no report found in {old.source} or in {new.source}",))
    parts = []
    if old_failure != new_failure:
        parts.append(Comparison((Difference("failed run", old_failure, new_failure),)))
    return merged([*parts, compare_contents(old, new, options)])


def compare_contents(old: SavedOutput, new: SavedOutput, options: DiffOptions) -> Comparison:
    counted = Comparison(reports=max(len(old.reports), len(new.reports)))
    reports = _compare_reports(old.reports, new.reports, options)
    return merged([counted, *reports, *_compare_surroundings(old, new, options)])


def _compare_reports(
    old: tuple[Report, ...], new: tuple[Report, ...], options: DiffOptions
) -> Iterator[Comparison]:
    several = max(len(old), len(new)) > 1
    for before, after in _paired_reports(old, new):
        if before and after:
            if before.text == after.text:
                continue
            lines = _compared_lines(before, options), _compared_lines(after, options)
            comparison = compare_lines(*lines, options, (before.parse, after.parse))
            yield comparison.at(f"report at line {before.line}") if several else comparison
        elif report := before or after:
            values = ("", None) if before else (None, "")
            subject = f"{report.tool} report at line {report.line}"
            yield Comparison((Difference(subject, *values),))


def _paired_reports(
    old: tuple[Report, ...], new: tuple[Report, ...]
) -> Iterable[tuple[Report | None, Report | None]]:
    """In order. If a side has more, equal reports are set aside first, to name the odd ones."""
    if len(old) == len(new):
        return [
            pair
            for a, b in zip(old, new, strict=True)
            for pair in ([(a, b)] if a.tool == b.tool else [(a, None), (None, b)])
        ]
    by_text = list(paired([report.text for report in old], [report.text for report in new]))
    odd_old = [old[a] for a, b in by_text if a is not None and b is None]
    odd_new = [new[b] for a, b in by_text if b is not None and a is None]
    return [
        (None if a is None else odd_old[a], None if b is None else odd_new[b])
        for a, b in paired([report.tool for report in odd_old], [r.tool for r in odd_new])
    ]


def _compared_lines(report: Report, options: DiffOptions) -> Iterable[str]:
    if options.ignore_paths and isinstance(report, HResultsReport):
        return report.lines_without_paths()
    return report.lines()


def _compare_surroundings(
    old: SavedOutput, new: SavedOutput, options: DiffOptions
) -> Iterator[Comparison]:
    if (old.gaps, old.kaldi_stderr) == (new.gaps, new.kaldi_stderr):
        return
    old_groups, new_groups = old.sorted_lines(), new.sorted_lines()
    uncompared = False
    for group, old_lines in old_groups.items():
        new_lines = new_groups[group]
        if group == "command line" and (options.ignore_paths or new.command_typed_anew):
            continue
        if group == "score" and new.command_typed_anew and not options.whole:
            uncompared |= old_lines != new_lines  # Some other program of the recipe printed them.
            continue
        # A side may have been saved without stderr, or without the -A and -D of a whole log.
        on_both_sides = (
            old.kaldi_stderr and new.kaldi_stderr if group == "log" else old_lines and new_lines
        )
        if options.whole or group in ("remark", "score") or (on_both_sides and group != "other"):
            subject = "text" if group in ("remark", "score", "other") else group
            yield compare_lines(old_lines, new_lines, options, subject=subject)
        else:
            uncompared |= old_lines != new_lines
    if uncompared:
        yield Comparison(notes=("the text around the reports differs; --whole compares it",))
