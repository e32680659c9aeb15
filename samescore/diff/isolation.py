"""Rewriting a command so that it can run twice on the same input, and writes no user's file."""

import os
import re
import shlex
import shutil
import stat
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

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
from nist_compat.sclite.options import Options, UsageError
from samescore.drop_ins import DropIn
from scoring_core.errors import SamescoreError

_DESCRIPTOR = re.compile(r"/dev/stdin|/(?:dev|proc/self)/fd/(\d{1,9})")
_PIPED_TITLE = re.compile(rb'<SYSTEM title="([^"]*)"')
# Where each of Kaldi's tools has its input tables, among the positional arguments.
_TABLES = {
    "compute-wer": slice(0, 2),
    "compute-wer-bootci": slice(0, 3),
    "compute-atwv": slice(1, 3),
    "align-text": slice(0, 2),
}


class Operand(NamedTuple):
    """An argument that may name an input: `prefix` is such as `ark:` or `--config=`."""

    place: int
    prefix: str
    source: str
    kind: str


class IsolatedCommand:
    def __init__(self, tool: DropIn, typed: Sequence[str], scratch: Path) -> None:
        self.tool = tool
        self.typed = tuple(typed)
        self.scratch = scratch
        self.is_kaldi = tool.name in _TABLES
        # For the runs that are compared.
        self.arguments = list(typed)
        self.stdin: str | None = None  # None is our own.
        # For a run that is to have the command's real effect once its inputs are used up: the
        # arguments that must change, by their place, and what each descriptor held.
        self.replayed: dict[int, str] = {}
        self.descriptors: dict[int, Path] = {}
        self._outputs: dict[str, Path] = {}
        self._output_folder = scratch / "output"

    def redirect_outputs(self) -> None:
        """Send files and `| command` targets to the scratch folder. No such command is run."""
        places = self._positional_places()
        if self.tool.name == "compute-atwv" and len(places) == 4 and self.typed[places[3]]:
            self.arguments[places[3]] = self._output(self.typed[places[3]])
        elif self.tool.name == "align-text" and len(places) == 3:
            self.arguments[places[2]] = self._redirected_table(self.typed[places[2]])
        elif self.tool.name == "sclite":
            self._redirect_sclite()

    def written(self) -> dict[str, Path]:
        """The output files that exist now, by the names that the user would know them by."""
        found = {path.name: path for path in sorted(self._output_folder.rglob("*"))}
        paths = (self._outputs | found).items()
        return {f"output {name}": path for name, path in paths if path.is_file()}

    def save_inputs(self) -> None:
        """Copy whatever can be read only once: pipes, the output of commands, and stdin."""
        for place, prefix, source, kind in self.operands():
            descriptor = _DESCRIPTOR.fullmatch(source)
            if kind == COMMAND:
                self._save_command(place, prefix, source[:-1])
            elif kind == STANDARD or (descriptor and not int(descriptor[1] or 0)):
                if 0 not in self.descriptors:
                    self.descriptors[0] = self._saved_stream(0, place)
            elif descriptor and os.path.exists(source):
                copy = self.descriptors[int(descriptor[1])] = self._saved_stream(source, place)
                self._replace(place, f"{prefix}{copy}")
            elif _is_pipe(source):
                self.replayed[place] = f"{prefix}{self._saved_stream(source, place)}"
                self._replace(place, self.replayed[place])
        # A stdin that the command does not name may never end, or belong to the caller's loop.
        self.stdin = str(self.descriptors.get(0, os.devnull))
        if self.tool.name == "sclite":
            self._refuse_outputs_of_one_name()

    def operands(self) -> Iterator[Operand]:
        tables = self._positional_places()[_TABLES.get(self.tool.name, slice(0))]
        for place, argument in enumerate(self.typed):
            source, kind = argument, FILE
            if place in tables:
                source = ReadSpecifier(argument).source
                kind = source_kind(source)
            elif self.is_kaldi and argument.startswith("--"):
                source = argument.partition("=")[2]
            elif self.is_kaldi:
                continue
            elif (self.tool.name, argument) == ("sclite", "-P"):
                kind = STANDARD
            yield Operand(place, argument.removesuffix(source), source, kind)

    def _replace(self, place: int, argument: str) -> None:
        """Counting from the end, as an option may have been put in front."""
        self.arguments[place - len(self.typed)] = argument

    def _positional_places(self) -> list[int]:
        return [index - 1 for index in positional_indices([self.tool.name, *self.typed])]

    def _redirected_table(self, text: str) -> str:
        table = WriteSpecifier(text)
        if table.archive is None:
            raise SamescoreError(f"{text} would write the files that it lists; use ark,t:FILE")
        targets = [table.archive] if table.script is None else [table.archive, table.script]
        return text.removesuffix(",".join(targets)) + ",".join(
            target if target_kind(target) == STANDARD else self._output(target)
            for target in targets
        )

    def _redirect_sclite(self) -> None:
        """Its files go to the folder of `-O`, under the name of `-n`, which may be a path."""
        flagged = list(enumerate(zip(self.typed, self.typed[1:], strict=False), 1))
        names = [value for _, (flag, value) in flagged if flag == "-n"]
        climbs = sum(name.count(os.pardir) for name in names)
        folder = self._output_folder.joinpath(*["up"] * climbs)
        for name in ("", *names):
            os.makedirs(f"{folder}/{os.path.dirname(name)}", exist_ok=True)
        for place, (flag, _) in flagged:
            if flag == "-O":
                self._replace(place, str(folder))
        self.arguments[:0] = "-O", str(folder)  # In front, as a stray word ends sclite's options.

    def _refuse_outputs_of_one_name(self) -> None:
        """In the one folder that they are sent to, the later would hide the earlier."""
        try:
            options = Options(list(self.typed))
        except UsageError:
            return  # Our run will say why.
        piped = self.descriptors[0].read_bytes() if options.pipe_in else b""
        by_name: dict[str, str] = {}
        for path in options.output_files(tuple(_PIPED_TITLE.findall(piped))):
            other = by_name.setdefault(os.path.basename(path), path)
            if other != path:
                raise SamescoreError(
                    f"{other} and {path} have one name, so they cannot both be compared;"
                    " give each hypothesis a call of its own, or compare the folders"
                )

    def _output(self, name: str) -> str:
        return str(self._outputs.setdefault(name, self.scratch / f"output-{len(self._outputs)}"))

    def _save_command(self, place: int, prefix: str, command: str) -> None:
        copy, messages = self.scratch / f"input-{place}", self.scratch / f"input-{place}.stderr"
        with open(copy, "wb") as stdout, open(messages, "wb") as stderr:
            status = subprocess.call(
                command, shell=True, stdout=stdout, stderr=stderr, close_fds=False
            )
        self._replace(place, f"{prefix}{copy}")
        self.replayed[place] = f"{prefix}{copy}"
        said = messages.read_text(errors="surrogateescape").strip()
        if said or status:
            replay = f"cat {shlex.quote(str(messages))} >&2; cat {shlex.quote(str(copy))}"
            self.replayed[place] = f"{prefix}{replay}; exit {status % 256} |"
        if status:
            reason = ": ".join([f"status {status}", *said.splitlines()[-1:]])
            raise SamescoreError(f"the input command `{command.strip()}` failed: {reason}")

    def _saved_stream(self, source: str | int, place: int) -> Path:
        # HResults finds a reference by the name of its hypothesis.
        copy = self.scratch / f"input-{place}" / os.path.basename(str(source))
        copy.parent.mkdir()
        with open(source, "rb", closefd=source != 0) as stream, open(copy, "wb") as file:
            shutil.copyfileobj(stream, file)
        return copy


def _is_pipe(path: str) -> bool:
    try:
        return stat.S_ISFIFO(os.stat(path).st_mode)
    except (OSError, ValueError):
        return False
