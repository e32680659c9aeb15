"""The typer application. Subcommand NAME is the function NAME in the module NAME."""

from importlib import import_module
from typing import Annotated

import typer

from samescore import __version__
from samescore.cli.failures import guarded
from samescore.cli.plain_values import PlainCommand, PlainGroup
from scoring_core.runtime.compiled import COMPILED

SUBCOMMANDS = ("link", "diff", "wer", "kws", "table")


def application(first_argument: str) -> typer.Typer:
    """Only the chosen subcommand is loaded. Help, and a slip in its name, need them all."""
    app = typer.Typer(
        cls=PlainGroup,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(options)
    for name in [first_argument] if first_argument in SUBCOMMANDS else SUBCOMMANDS:
        function = getattr(import_module(f"samescore.cli.{name}"), name)
        app.command(cls=PlainCommand)(guarded(function))
    return app


@guarded
def show_version(wanted: bool) -> None:
    if wanted:
        core = "compiled core" if COMPILED else "uncompiled core: the same results, but slow"
        print(f"samescore {__version__} ({core})")
        raise typer.Exit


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
