"""The `samescore` command.

A subcommand is a function in a module of its own, listed in `SUBCOMMANDS`. Every start imports
those modules, so they import what does the work inside the function.
"""

import sys
from collections.abc import Callable
from typing import Annotated

import typer

from samescore import __version__
from samescore.cli.diff import diff, with_command_marked
from samescore.cli.failures import guarded
from samescore.cli.kws import kws
from samescore.cli.table import table
from samescore.cli.terminal import prepare_streams
from samescore.cli.wer import wer

SUBCOMMANDS: list[Callable[..., None]] = [
    diff,
    wer,
    kws,
    table,
]

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for subcommand in SUBCOMMANDS:
    app.command()(guarded(subcommand))


@guarded
def show_version(wanted: bool) -> None:
    if wanted:
        from scoring_core.align.alignments import COMPILED

        core = "compiled core" if COMPILED else "uncompiled core: the same results, but slow"
        print(f"samescore {__version__} ({core})")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=show_version,
            is_eager=True,
            help="Show the version and whether the compiled core is in use.",
        ),
    ] = False,
) -> None:
    """Score speech recognition, and prove that the scores have not moved."""


def run() -> None:
    prepare_streams()
    # Given its arguments, typer does not expand wildcards on Windows. It would also expand
    # those of a command after `--`, such as HResults' `-e ??? sil`.
    guarded(app)(args=with_command_marked(sys.argv[1:]), prog_name="samescore")
