"""What Kaldi's tools write to stderr: the command line and log lines."""

from __future__ import annotations

import os

from scoring_core import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

UNQUOTED_PUNCTUATION = "[]~#^_-+=:.,/"


def quoted(argument: str) -> str:
    """The argument as Kaldi echoes it, ready for a shell."""
    plain = all(c.isalnum() or c in UNQUOTED_PUNCTUATION for c in argument)
    if argument and argument.isascii() and plain:
        return argument
    if "'" in argument and not any(c in argument for c in '"`$\\'):
        return f'"{argument}"'
    return "'" + argument.replace("'", "'\\''") + "'"


def write_stderr(text: str) -> None:
    """Keys and arguments go out as the bytes that came in."""
    try:
        data = os.fsencode(text)
    except UnicodeEncodeError:  # A word from a file, which this locale cannot spell.
        data = text.encode(errors="surrogateescape")
    try:
        while data:
            data = data[os.write(2, data) :]
    except BrokenPipeError:
        raise
    except OSError:
        pass  # A closed or full stderr leaves nowhere to complain, and the score is still good.


class Log:
    def __init__(self, program: str) -> None:
        self._program = program

    def echo(self, arguments: Iterable[str]) -> None:
        write_stderr("".join(f"{quoted(word)} " for word in (self._program, *arguments)) + "\n")

    def write(self, level: str, *texts: str) -> None:
        prefix = f"{level} ({self._program}[samescore-{__version__}]:main())"
        write_stderr("".join(f"{prefix} {text}\n" for text in texts))

    def note(self, *texts: str) -> None:
        self.write("LOG", *texts)

    def warn(self, *texts: str) -> None:
        self.write("WARNING", *texts)
