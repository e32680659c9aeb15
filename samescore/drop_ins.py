"""The drop-ins. `[project.scripts]` in pyproject.toml is the one list of them."""

import os
import shutil
from functools import cache
from importlib.metadata import PackageNotFoundError, distribution
from typing import NamedTuple

from scoring_core.errors import SamescoreError

EXECUTABLE_SUFFIX = ".exe" if os.name == "nt" else ""
_LAUNCHER_BYTES = 1 << 20


class DropIn(NamedTuple):
    name: str
    entry_point: str  # As `module:function`.

    def is_started_by(self, program: str) -> bool:
        """Whether the file is a launcher of ours, from this install or from any other."""
        package = self.entry_point.partition(".")[0]
        with open(program, "rb") as file:
            return f"from {package}.".encode() in file.read(_LAUNCHER_BYTES)

    def rival_on_path(self, path: str | None = None) -> str | None:
        """The program that `path`, or else PATH, finds by this name, if it is not ours."""
        program = shutil.which(self.name, path=path)
        return program if program and not self.is_started_by(program) else None


@cache
def drop_ins() -> dict[str, DropIn]:
    try:
        commands = distribution("samescore").entry_points.select(group="console_scripts")
    except PackageNotFoundError:
        raise SamescoreError("samescore is not installed, so it has no commands") from None
    return {
        command.name: DropIn(command.name, command.value)
        for command in commands
        if command.name != "samescore"
    }


def drop_in_named_by(program: str) -> DropIn | None:
    return drop_ins().get(os.path.basename(program).removesuffix(".exe"))
