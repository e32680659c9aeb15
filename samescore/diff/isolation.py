"""Rewriting a command so that it can run twice on the same input, and writes no user's file."""

import os
import shutil
import stat
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from kaldi_compat.formats.specifiers import (
    COMMAND,
    FILE,
    STANDARD,
    ReadSpecifier,
    WriteSpecifier,
    source_kind,
    target_kind,
)
from kaldi_compat.options import positional_indices
from scoring_core.errors import SamescoreError

_STDIN_PATHS = ("/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
# Where each of Kaldi's tools has its input tables, among the positional arguments.
_TABLES = {
    "compute-wer": slice(0, 2),
    "compute-wer-bootci": slice(0, 3),
    "compute-atwv": slice(1, 3),
    "align-text": slice(0, 2),
}


@dataclass
class IsolatedCommand:
    tool: str
    arguments: list[str]
    scratch: Path
    stdin: str | None = None  # None is our own.
    # Where each output now goes, by the name that the user gave it.
    outputs: dict[str, Path] = field(default_factory=dict)

    def redirect_outputs(self) -> None:
        """Send files and `| command` targets to the scratch folder. No such command is run."""
        places = self._positional_places()
        if self.tool == "compute-atwv" and len(places) == 4 and self.arguments[places[3]]:
            self.arguments[places[3]] = self._output(self.arguments[places[3]])
        elif self.tool == "align-text" and len(places) == 3:
            self.arguments[places[2]] = self._redirected_table(self.arguments[places[2]])

    def save_inputs(self) -> None:
        """Copy whatever can be read only once: pipes, the output of commands, and stdin."""
        tables = self._positional_places()[_TABLES.get(self.tool, slice(0))]
        reads_stdin = False
        for index, argument in enumerate(self.arguments):
            source, kind = argument, FILE
            if index in tables:
                source = ReadSpecifier(argument).source
                kind = source_kind(source)
            elif self.tool in _TABLES and argument.startswith("--"):
                source = argument.partition("=")[2]
            prefix = argument.removesuffix(source)
            if kind == STANDARD or source in _STDIN_PATHS:
                reads_stdin = True
            elif kind == COMMAND:
                self.arguments[index] = prefix + self._saved_command(source[:-1], index)
            elif _is_read_once(source):
                self.arguments[index] = prefix + self._saved_stream(source, index)
        # A stdin that the command does not name may never end, or belong to the caller's loop.
        self.stdin = self._saved_stream(0, len(self.arguments)) if reads_stdin else os.devnull

    def _positional_places(self) -> list[int]:
        return [index - 1 for index in positional_indices([self.tool, *self.arguments])]

    def _redirected_table(self, text: str) -> str:
        table = WriteSpecifier(text)
        if table.archive is None:
            raise SamescoreError(f"{text} would write the files that it lists; use ark,t:FILE")
        targets = [table.archive] if table.script is None else [table.archive, table.script]
        return text.removesuffix(",".join(targets)) + ",".join(
            target if target_kind(target) == STANDARD else self._output(target)
            for target in targets
        )

    def _output(self, name: str) -> str:
        path = self.scratch / f"output-{len(self.outputs)}"
        return str(self.outputs.setdefault(f"output {name}", path))

    def _saved_command(self, command: str, index: int) -> str:
        copy = self.scratch / f"input-{index}"
        with open(copy, "wb") as file:
            status = subprocess.call(command, shell=True, stdout=file, close_fds=False)
        if status:
            raise SamescoreError(f"the input command `{command.strip()}` failed: status {status}")
        return str(copy)

    def _saved_stream(self, source: str | int, index: int) -> str:
        # HResults finds a reference by the name of its hypothesis.
        copy = self.scratch / f"input-{index}" / os.path.basename(str(source))
        copy.parent.mkdir()
        with open(source, "rb", closefd=source != 0) as stream, open(copy, "wb") as file:
            shutil.copyfileobj(stream, file)
        return str(copy)


def _is_read_once(path: str) -> bool:
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        return False
    return stat.S_ISFIFO(mode) or path.startswith(("/dev/fd/", "/proc/self/fd/"))
