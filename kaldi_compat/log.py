"""What Kaldi's tools write to stderr: the command line and log lines."""

from __future__ import annotations

from scoring_core import __version__
from scoring_core.runtime.console import write_stderr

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
