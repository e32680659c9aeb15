"""`samescore diff`."""

import os
import sys
from typing import Annotated

import typer

from samescore.cli.diff_report import print_document, print_findings
from samescore.cli.terminal import progress_bar
from samescore.diff.findings import Comparison, DiffOptions
from samescore.wording import printable
from scoring_core.errors import SamescoreError
from scoring_core.runtime.process import TROUBLE

STATUSES = {"same": 0, "different": 1, "trouble": TROUBLE}
_RUNS = ("--expect", "--legacy")
_WITH_VALUES = (*_RUNS, "--keep", "--tolerance", "--include", "--exclude", "--show")


def diff(
    operands: Annotated[
        list[str],
        typer.Argument(
            metavar="OLD NEW | -- COMMAND...",
            help="Two files or two folders, or the command for --expect or --legacy.",
        ),
    ],
    legacy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="DIR",
            help="Run a tool or a whole recipe, and give each call of a drop-in to the legacy"
            " program in this folder too. May repeat.",
        ),
    ] = None,
    keep: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Where to record a recipe's calls and keep mismatches."),
    ] = None,
    expect: Annotated[
        str | None, typer.Option(metavar="SAVED", help="Run our tool, and compare with this file.")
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
        typer.Option(metavar="PATTERN", help="In folders, take only what matches. May repeat."),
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
    options = DiffOptions(tolerance, whole, ignore_paths)
    if sum(map(bool, (expect is not None, legacy, include or exclude))) > 1:
        raise SamescoreError("give only one of --expect, --legacy, and --include or --exclude")
    if keep is not None and not legacy:
        raise SamescoreError("--keep is for a recipe that is run with --legacy")
    if legacy:
        comparison = _compare_with_legacy(legacy, operands, options, keep, as_json)
    elif expect is not None:
        from samescore.diff.commands import compare_with_saved

        with progress_bar(f"Running {operands[0]}"):
            comparison = compare_with_saved(expect, operands, options)
    else:
        comparison = _compare_saved(operands, options, include or [], exclude or [])
    if as_json:
        print_document(comparison)
    else:
        print_findings(comparison, show)
    sys.stdout.flush()
    for trouble in comparison.troubles:
        print(f"samescore: {printable(trouble)}", file=sys.stderr)
    raise typer.Exit(STATUSES[comparison.verdict])


def with_command_marked(arguments: list[str]) -> list[str]:
    """Supply a forgotten `--`. HResults' -h would print our help, with the status of same."""
    for at, argument in enumerate(arguments[1:], 1):
        if argument == "--":
            break
        if not argument.startswith("-") and arguments[at - 1] not in _WITH_VALUES:
            runs = any(earlier.startswith(_RUNS) for earlier in arguments[:at])
            return [*arguments[:at], "--", *arguments[at:]] if runs else arguments
    return arguments


def _compare_with_legacy(
    folders: list[str], command: list[str], options: DiffOptions, keep: str | None, as_json: bool
) -> Comparison:
    from samescore.diff.commands import compare_with_legacy
    from samescore.diff.recipes import compare_recipe
    from samescore.drop_ins import drop_in_named_by

    if not drop_in_named_by(command[0]):
        stdout = sys.stderr.fileno() if as_json else None
        return compare_recipe(folders, command, options, keep, stdout)
    with progress_bar(f"Running {command[0]}"):
        return compare_with_legacy(folders, command, options)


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
