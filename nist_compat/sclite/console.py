"""Where sclite's bytes go: standard output, standard error and the reports' files."""

from __future__ import annotations

from scoring_core.errors import SamescoreError
from scoring_core.runtime.console import write_stderr
from scoring_core.runtime.files import os_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

BUFFER_BYTES = 1 << 16


class VerbatimError(SamescoreError):
    """sclite's own message, to be printed as it is."""


def warn(*lines: str) -> None:
    write_stderr("".join(f"{line}\n" for line in lines))


def note(text: str) -> None:
    """For a score that is sclite's, but may mislead."""
    warn(f"sclite: Warning, {text}")


def show(blocks: Iterable[bytes]) -> None:
    try:
        with open(1, "wb", BUFFER_BYTES, closefd=False) as stdout:
            stdout.writelines(blocks)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SamescoreError(f"standard output: cannot be written: {error.strerror}") from None


def save(path: bytes, blocks: Iterable[bytes]) -> bool:
    """False, with a warning, if the file cannot be opened. The blocks are then untouched."""
    from scoring_core.runtime.output import WholeFile

    name = os_string(path)
    is_open = False
    try:
        with WholeFile(name) as file:
            is_open = True
            file.writelines(blocks)
    except OSError as error:
        problem = f"{name}: cannot be written: {error.strerror}"
        if is_open:
            raise SamescoreError(problem) from None
        note(problem)
    return is_open
