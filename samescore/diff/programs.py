"""Finding the legacy program, running it or our tool, and collecting what it wrote."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from samescore.diff.isolation import IsolatedCommand
from samescore.drop_ins import DropIn
from samescore.inputs import read_input
from samescore.links import ASIDE_SUFFIX
from scoring_core.errors import SamescoreError
from scoring_core.runtime.process import CALLS_SUFFIX, CALLS_VARIABLE

Folders = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

# In place of a folder for calls, this tells a drop-in that it was started as the legacy program.
LEGACY_RUN = "legacy"
# PATH may lead to the legacy program, and `-c` puts the user's folder on the import path.
_LAUNCHER = (
    "import sys; sys.path[:] = *filter(None, sys.path), sys.argv[1]; del sys.argv[:2];"
    " from {} import {} as run; run()"
)


@dataclass(frozen=True)
class Run:
    status: int
    stderr: bytes
    # stdout, and each output file that was written.
    outputs: dict[str, bytes]
    seconds: float

    @property
    def complaint(self) -> str:
        """The lines of stderr that say why the run failed."""
        lines = [line.strip() for line in self.stderr.decode(errors="surrogateescape").split("\n")]
        errors = [line for line in lines if line.startswith(("ERROR", "HResults: ", "Error"))]
        return " / ".join(errors or [line for line in lines if line][-1:]) or "no message"


def legacy_folders(given: Folders) -> list[str]:
    """Each one that is given may be a list of folders, as PATH is."""
    paths = [given] if isinstance(given, str | os.PathLike) else given
    folders = []
    for name in [os.fspath(path) for path in paths]:
        listed = [name] if os.path.isdir(name) else name.split(os.pathsep)
        if not any(map(os.path.isdir, listed)):
            raise SamescoreError(
                f"{name} is not a folder; give the one that has the legacy programs"
            )
        folders += [os.path.join(os.getcwd(), folder) for folder in listed if folder]
    return folders


def legacy_program(folders: Sequence[str], tool: DropIn) -> str:
    """The first in the folders that is not our own. It may be one that `link` has moved aside."""
    paths = (
        os.path.join(folder, tool.name + end) for folder in folders for end in ("", ASIDE_SUFFIX)
    )
    programs = list(filter(None, map(shutil.which, paths)))
    for program in programs:
        if not tool.is_started_by(program):
            return program
    if programs:
        raise SamescoreError(
            f"{programs[0]} is samescore's own {tool.name}, not the legacy program"
        )
    raise SamescoreError(f"{os.pathsep.join(folders)} has no executable {tool.name}")


def run_ours(command: IsolatedCommand) -> Run:
    packages = str(Path(__file__).parents[2])  # For a checkout's bin/.
    code = _LAUNCHER.format(*command.tool.entry_point.split(":"))
    return _run(
        sys.executable, [sys.executable, "-c", code, packages, command.tool.name], command, ""
    )


def run_legacy(program: str, command: IsolatedCommand) -> Run:
    """Under its old name, which HResults prints."""
    return _run(program, ["".join(program.rsplit(ASIDE_SUFFIX, 1))], command, LEGACY_RUN)


def _run(program: str, launch: list[str], command: IsolatedCommand, side: str) -> Run:
    stdout_path = command.scratch / "stdout"
    with open(stdout_path, "wb") as stdout, open(command.stdin or os.devnull, "rb") as stdin:
        start = time.perf_counter()
        done = subprocess.run(
            [*launch, *command.arguments],
            executable=program,
            stdin=stdin if command.stdin else None,
            stdout=stdout,
            stderr=subprocess.PIPE,
            close_fds=False,  # A shell's <(...) is an inherited descriptor.
            env=os.environ | {CALLS_VARIABLE: side, "PATH": _unwatched_path()},
        )
        seconds = time.perf_counter() - start
    outputs = {}
    for name, path in {"stdout": stdout_path, **command.written()}.items():
        outputs[name] = read_input(path)
        path.unlink()  # The next run must not be credited with it.
    return Run(done.returncode, done.stderr, outputs, seconds)


def _unwatched_path() -> str:
    """A run that is part of a comparison must not start another."""
    return os.pathsep.join(path for path in os.get_exec_path() if not path.endswith(CALLS_SUFFIX))
