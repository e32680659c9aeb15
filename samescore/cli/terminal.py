"""Writing to the user's terminal, where a label must never act as markup or as an escape."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat

from samescore.wording import printable


def prepare_streams() -> None:
    """Let any text be printed, whatever the terminal's encoding."""
    if sys.stdout is None:  # Started with stdout closed: every write is to fail.
        sys.stdout = open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: SIM115
    # Redirected, Windows would use a code page that lacks most of the world's characters.
    encoding = "utf-8" if os.name == "nt" and not os.getenv("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], names: int = 1) -> None:
    """Print the first `names` columns flush left and the others, the numbers, flush right.

    No cell is cut or wrapped to fit the terminal, so a saved table is the same as a shown one.
    """
    columns = [
        _padded(cells, str.ljust if number < names else str.rjust)
        for number, cells in enumerate(zip(header, *rows, strict=True))
    ]
    print("\n".join(["  ".join(line).rstrip() for line in zip(*columns, strict=True)]))


def _padded(cells: Sequence[str], pad: Callable[[str, int], str]) -> list[str]:
    """A column's cells at one width, with a rule under the first."""
    whole = "".join(cells)
    if whole.isascii() and whole.isprintable():
        width = max(map(len, cells))
        padded = list(map(pad, cells, repeat(width)))
    else:
        cells = list(map(printable, cells))
        width = max(map(cell_width, cells))
        padded = [pad(cell, width + len(cell) - cell_width(cell)) for cell in cells]
    padded.insert(1, "-" * width)
    return padded


def cell_width(text: str) -> int:
    """The columns that printable text takes: two for a wide character, none for a combining one."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # Slow to load, and most reports never need it.

    return cell_len(text)


def print_json(document: object) -> None:
    """Print strict JSON in ASCII. The caller turns NaN and infinity into None."""
    import json

    print(json.dumps(document, indent=2, allow_nan=False))


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Show a bar on stderr, if that is a terminal. Yields `report(done, total)`.

    The bar pulses until the first report, and is erased at the end. Print only after that.
    """
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    label = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(printable(description), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
