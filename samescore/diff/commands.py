"""Comparing a run of our tool with a saved output, or with a run of the legacy program."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from samescore.diff.findings import Comparison, Difference, DiffOptions, merged
from samescore.diff.isolation import IsolatedCommand
from samescore.diff.outputs import USUAL_OPTIONS, compare_outputs, compare_runs
from samescore.diff.programs import (
    Folders,
    Run,
    legacy_folders,
    legacy_program,
    run_legacy,
    run_ours,
)
from samescore.drop_ins import DropIn, drop_in_named_by, drop_ins
from samescore.reports.saved import SavedOutput, parse_output, parse_reports, read_output
from samescore.reports.steadying import our_notes, steady_text
from scoring_core.errors import SamescoreError

Command = Sequence[str | Path]


def compare_with_saved(
    saved: str | os.PathLike[str], command: Command, options: DiffOptions = USUAL_OPTIONS
) -> Comparison:
    """Run our tool, such as `["HResults", "-I", ...]`, and compare with a saved output."""
    old = read_output(saved)
    if not old.reports:
        return Comparison(troubles=(f"no report found in {old.source}",))
    with _isolated(command) as isolated:
        ours = run_ours(isolated)
    if ours.status:
        return Comparison(troubles=(_failure(isolated.tool.name, ours),))
    compared = _outputs_like(old, isolated.tool, ours)
    stderr = ours.stderr if old.kaldi_stderr else b""
    text = b"\n".join([stderr, *(ours.outputs[name] for name in compared)])
    new = parse_output(text, isolated.tool.name)
    # The command need not be spelled as the saved one was, and other programs wrote to a log.
    skipped = ("command line",) if options.whole else ("command line", "score", "error")
    notes = [
        f"{name} was not compared: {old.source} holds nothing of its kind"
        for name, data in ours.outputs.items()
        if data and name not in compared
    ]
    remarks = Comparison(notes=(*our_notes(ours.stderr), *notes))
    return merged([compare_outputs(old, new, options, skipped), remarks])


def compare_with_legacy(
    folder: Folders, command: Command, options: DiffOptions = USUAL_OPTIONS
) -> Comparison:
    """Run the legacy program in `folder`, then ours. Compare status, stdout and output files."""
    with _isolated(command) as isolated:
        program = legacy_program(legacy_folders(folder), isolated.tool)
        isolated.save_inputs()
        legacy, ours = run_legacy(program, isolated), run_ours(isolated)
    result = compare_legacy_runs(isolated.tool, legacy, ours, options)
    if result.same and not result.reports:
        return Comparison(troubles=("neither program printed a report",))
    return result


def compare_legacy_runs(tool: DropIn, legacy: Run, ours: Run, options: DiffOptions) -> Comparison:
    if legacy.status and ours.status:
        return Comparison(troubles=(_failure("the legacy program", legacy), _failure("ours", ours)))
    parts = [Comparison(notes=tuple(our_notes(ours.stderr)))]
    if legacy.status != ours.status:
        failure = _failure("ours", ours) if ours.status else _failure("the legacy program", legacy)
        status = Difference("exit status", str(legacy.status), str(ours.status))
        parts.append(Comparison((status,), notes=(failure,)))
    for name in {**legacy.outputs, **ours.outputs}:
        old, new = legacy.outputs.get(name), ours.outputs.get(name)
        if old is None or new is None:
            sides = (None, "") if old is None else ("", None)
            parts.append(Comparison((Difference(name, *sides),)))
        elif old == new and (name != "stdout" or tool.name == "align-text"):
            parts.append(Comparison(reports=int(bool(old))))  # These hold results or nothing.
        else:
            comparison = _compare_exactly(old, new, options)
            parts.append(comparison if name == "stdout" else comparison.at(name))
    return merged(parts)


def words_of(command: Command) -> list[str]:
    if not command or isinstance(command, str):
        raise SamescoreError("give the command as a list: the program, then its arguments")
    return list(map(str, command))


@contextmanager
def _isolated(command: Command) -> Iterator[IsolatedCommand]:
    program, *arguments = words_of(command)
    tool = drop_in_named_by(program)
    if not tool:
        raise SamescoreError(
            f"the command must start with one of {', '.join(drop_ins())}: {program}"
        )
    with TemporaryDirectory(prefix="samescore-") as scratch:
        isolated = IsolatedCommand(tool, arguments, Path(scratch))
        isolated.redirect_outputs()
        yield isolated


def _outputs_like(saved: SavedOutput, tool: DropIn, run: Run) -> list[str]:
    """The outputs of the run that the saved file stands for, in its order."""
    written = [name for name, data in run.outputs.items() if data]
    if tool.name == "align-text" or len(written) < 2:
        return written[:1]  # A second one is the archive's index.
    kinds = {name: {report.kind for report in parse_reports(run.outputs[name])} for name in written}
    alike = (name for report in saved.reports for name in written if report.kind in kinds[name])
    return list(dict.fromkeys(alike)) or written


def _compare_exactly(old: bytes, new: bytes, options: DiffOptions) -> Comparison:
    """All of it came from the programs, so even its spacing counts."""
    legacy = parse_output(old, "the legacy output", time_stamps=False)
    ours = parse_output(new, "our output", time_stamps=False)
    comparison = compare_runs(legacy, ours, DiffOptions(options.tolerance, whole=True))
    if comparison.same and not comparison.tolerated:
        lines = (steady_text(data, time_stamps=False).split("\n")[1:] for data in (old, new))
        for number, (before, after) in enumerate(zip_longest(*lines), 1):
            if before != after:
                found = Difference(f"layout differs: line {number}", before, after)
                return merged([comparison, Comparison((found,))])
    return comparison


def _failure(who: str, run: Run) -> str:
    return f"{who} failed with status {run.status}: {run.complaint}"
