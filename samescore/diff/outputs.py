"""Comparing two saved outputs: their reports, and the tools' lines around them."""

import os
from collections.abc import Collection, Iterable, Iterator

from samescore.diff.findings import Comparison, Difference, DiffOptions, merged
from samescore.diff.lines import compare_lines
from samescore.diff.sequences import paired
from samescore.inputs import STDIN
from samescore.reports.failed_runs import errors_among
from samescore.reports.report import Report
from samescore.reports.saved import SavedOutput, read_output
from samescore.reports.steadying import without_folders

USUAL_OPTIONS = DiffOptions()


def compare_files(
    old: str | os.PathLike[str], new: str | os.PathLike[str], options: DiffOptions = USUAL_OPTIONS
) -> Comparison:
    """Compare two result files, logs or alignment CSV files."""
    outputs = read_output(old), read_output(new)
    if STDIN not in (old, new) and os.path.isfile(old) and os.path.samefile(old, new):
        return Comparison(troubles=(f"{old} and {new} are one file, so this proves nothing",))
    return compare_outputs(*outputs, options)


def compare_outputs(
    old: SavedOutput, new: SavedOutput, options: DiffOptions, skipped: Collection[str] = ()
) -> Comparison:
    """`skipped` names groups of `SavedOutput.lines_by_group` that are not to be compared."""
    if not (old.reports or new.reports or (old.failure and new.failure)):
        return Comparison(troubles=(f"no report found in {old.source} or in {new.source}",))
    return compare_runs(old, new, options, skipped)


def compare_runs(
    old: SavedOutput, new: SavedOutput, options: DiffOptions, skipped: Collection[str] = ()
) -> Comparison:
    """The same, for outputs that need hold no report."""
    if old.failure and new.failure:
        trouble = f"both {old.source} and {new.source} hold a failed run: {new.failure}"
        return Comparison(troubles=(trouble,))
    parts = [Comparison(reports=max(len(old.reports), len(new.reports)))]
    if old.failure or new.failure:
        parts.append(Comparison((Difference("failed run", old.failure, new.failure),)))
    parts += _compare_reports(old.reports, new.reports, options)
    return merged([*parts, *_compare_surroundings(old, new, options, skipped)])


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
            for pair in ([(a, b)] if a.kind == b.kind else [(a, None), (None, b)])
        ]
    by_text = list(paired([report.text for report in old], [report.text for report in new]))
    odd_old = [old[a] for a, b in by_text if a is not None and b is None]
    odd_new = [new[b] for a, b in by_text if b is not None and a is None]
    return [
        (None if a is None else odd_old[a], None if b is None else odd_new[b])
        for a, b in paired([report.kind for report in odd_old], [r.kind for r in odd_new])
    ]


def _compared_lines(report: Report, options: DiffOptions) -> Iterable[str]:
    return report.lines_without_paths() if options.ignore_paths else report.lines()


def _compare_surroundings(
    old: SavedOutput, new: SavedOutput, options: DiffOptions, skipped: Collection[str]
) -> Iterator[Comparison]:
    if (old.gaps, old.kaldi_stderr) == (new.gaps, new.kaldi_stderr):
        return
    unbounded = any(report.fills_its_file for report in (*old.reports, *new.reports))
    whole = options.whole or (unbounded and not (old.is_log or new.is_log))
    old_groups, new_groups = old.lines_by_group(), new.lines_by_group()
    uncompared = False
    for group, old_lines in old_groups.items():
        new_lines = new_groups[group]
        if group in skipped or (group == "command line" and options.ignore_paths):
            continue
        if options.ignore_paths and group in ("remark", "score"):
            old_lines, new_lines = (
                [*map(without_folders, side)] for side in (old_lines, new_lines)
            )
        # A side may have been saved without stderr, or without the -A and -D of a whole log.
        on_both_sides = (
            old.kaldi_stderr and new.kaldi_stderr if group == "log" else old_lines and new_lines
        )
        if whole or group in ("remark", "score") or (on_both_sides and group != "other"):
            subject = "text" if group in ("remark", "score", "other") else group
            yield compare_lines(old_lines, new_lines, options, subject=subject)
        else:
            uncompared |= old_lines != new_lines
    if whole:
        yield _compare_places(old, new)
    elif "error" not in skipped and not (old.failure or new.failure):
        yield _compare_errors(old_groups["other"], new_groups["other"])
    if uncompared:
        yield Comparison(notes=("the text around the reports differs; --whole compares it",))


def _compare_places(old: SavedOutput, new: SavedOutput) -> Comparison:
    """A report may have moved from under one heading to under the next."""
    old_sizes, new_sizes = (list(map(len, side.lines_by_gap())) for side in (old, new))
    if (len(old_sizes), sum(old_sizes)) == (len(new_sizes), sum(new_sizes)):
        for index, sizes in enumerate(zip(old_sizes, new_sizes, strict=True)):
            if sizes[0] != sizes[1]:
                subject = f"lines before the report at line {old.reports[index].line}:"
                return Comparison((Difference(subject, str(sizes[0]), str(sizes[1])),))
    return Comparison()


def _compare_errors(old_lines: list[str], new_lines: list[str]) -> Comparison:
    old, new = errors_among(old_lines), errors_among(new_lines)
    return Comparison(
        (
            *(Difference("error", line, None) for key, line in old.items() if key not in new),
            *(Difference("error", None, line) for key, line in new.items() if key not in old),
        )
    )
