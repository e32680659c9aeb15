"""`samescore diff`."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from samescore.cli.failures import TROUBLE
from samescore.cli.terminal import print_json, printable, progress_bar
from scoring_core.errors import SamescoreError

if TYPE_CHECKING:
    from samescore.diff.findings import Comparison, Difference, DiffOptions

SCHEMA_VERSION = 1
STATUSES = {"same": 0, "different": 1, "trouble": TROUBLE}


def diff(
    operands: Annotated[
        list[str],
        typer.Argument(
            metavar="OLD NEW | -- COMMAND...",
            help="Two files or two folders, or the command for --expect or --legacy.",
        ),
    ],
    expect: Annotated[
        str | None, typer.Option(metavar="SAVED", help="Run our tool, and compare with this file.")
    ] = None,
    legacy: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Run the legacy program in this folder, then ours."),
    ] = None,
    tolerance: Annotated[
        float, typer.Option(help="How far a rate may move, in the units in which it is printed.")
    ] = 0.0,
    whole: Annotated[
        bool, typer.Option("--whole", help="Also compare the text of logs around their reports.")
    ] = False,
    ignore_paths: Annotated[
        bool, typer.Option("--ignore-paths", help="Skip echoed commands, and the paths in reports.")
    ] = False,
    include: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="In folders, only the files that match. May repeat."),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="In folders, leave out what matches. May repeat."),
    ] = None,
    show: Annotated[
        int, typer.Option(min=0, help="The most changes to list per report; 0 lists all.")
    ] = 30,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Say whether two results are the same, and name what moved.

    The status is 0 for the same, 1 for different and 2 for trouble.
    """
    from samescore.diff.findings import DiffOptions

    options = DiffOptions(tolerance, whole, ignore_paths)
    if expect is None and legacy is None:
        comparison = _compare_saved(operands, options, include or [], exclude or [])
    elif include or exclude or (expect is not None and legacy is not None):
        raise SamescoreError("give only one of --expect, --legacy and --include or --exclude")
    else:
        from samescore.diff.commands import compare_with_legacy, compare_with_saved

        with progress_bar(f"Running {operands[0]}"):
            if expect is not None:
                comparison = compare_with_saved(expect, operands, options)
            else:
                comparison = compare_with_legacy(legacy or "", operands, options)
    if as_json:
        print_json(_document(comparison))
    else:
        _print(comparison, show)
    sys.stdout.flush()
    for trouble in comparison.troubles:
        print(f"samescore: {printable(trouble)}", file=sys.stderr)
    raise typer.Exit(STATUSES[comparison.verdict])


def with_command_marked(arguments: list[str]) -> list[str]:
    """Supply a forgotten `--`. HResults' -h would print our help, with the status of same."""
    if "--" in arguments:
        return arguments
    runs = ("--expect", "--legacy")
    for at, argument in enumerate(arguments):
        if any(earlier.startswith(runs) for earlier in arguments[:at]):
            from samescore.diff.programs import is_tool

            if arguments[at - 1] not in runs and is_tool(argument):
                return [*arguments[:at], "--", *arguments[at:]]
    return arguments


def _compare_saved(
    paths: list[str], options: DiffOptions, include: list[str], exclude: list[str]
) -> Comparison:
    from samescore.diff.outputs import compare_files
    from samescore.diff.trees import compare_trees

    if len(paths) != 2 or paths == ["-", "-"]:
        raise SamescoreError(
            "give two files or two folders, or a command with --expect or --legacy"
        )
    with progress_bar("Comparing") as progress:
        if include or exclude or any(map(os.path.isdir, paths)):
            return compare_trees(paths[0], paths[1], options, include, progress, exclude)
        return compare_files(paths[0], paths[1], options)


def _print(comparison: Comparison, show: int) -> None:
    _print_changes(comparison.differences, "", show)
    _print_changes(comparison.tolerated, "within tolerance: ", show)
    for note in comparison.notes[: show or None]:
        print(f"note: {printable(note)}")
    if show and len(comparison.notes) > show:
        print(f"... and {_counted(len(comparison.notes) - show, 'more note')}")
    reports = _counted(comparison.reports, "report")
    if comparison.differences:
        print(f"different: {_counted(len(comparison.differences), 'change')} in {reports}")
    elif comparison.same:
        print(f"same{' within tolerance' * bool(comparison.tolerated)}: {reports}")


def _print_changes(changes: tuple[Difference, ...], prefix: str, show: int) -> None:
    from itertools import groupby

    for _, group in groupby(changes, lambda change: change.place):
        listed = list(group)
        for change in listed[: show or None]:
            print(prefix + printable(str(change)))
        if show and len(listed) > show:
            print(f"{prefix}... and {len(listed) - show} more; --show 0 lists all")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _document(comparison: Comparison) -> dict[str, object]:
    def text(value: str | None) -> str | None:
        """Many JSON readers refuse the lone surrogates that stand for bytes outside UTF-8."""
        return value and value.encode(errors="surrogateescape").decode(errors="backslashreplace")

    def listed(changes: tuple[Difference, ...]) -> list[dict[str, str | None]]:
        return [{name: text(value) for name, value in vars(change).items()} for change in changes]

    return {
        "schema_version": SCHEMA_VERSION,
        "verdict": comparison.verdict,
        "reports": comparison.reports,
        "differences": listed(comparison.differences),
        "tolerated": listed(comparison.tolerated),
        "troubles": list(map(text, comparison.troubles)),
        "notes": list(map(text, comparison.notes)),
    }
