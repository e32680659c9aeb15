"""Running our tool or the legacy one, and collecting what it wrote."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass

from samescore.diff.isolation import IsolatedCommand
from samescore.inputs import read_input
from scoring_core.errors import SamescoreError

MODULES = {
    "HResults": "htk_compat.hresults.main",
    "hmmscore.tcl": "htk_compat.hmmscore.main",
    "compute-wer": "kaldi_compat.tools.compute_wer",
    "compute-wer-bootci": "kaldi_compat.tools.compute_wer_bootci",
    "compute-atwv": "kaldi_compat.tools.compute_atwv",
    "align-text": "kaldi_compat.tools.align_text",
}
# PATH may lead to the legacy program, and `-c` puts the user's folder on the import path.
_LAUNCHER = (
    "import sys; sys.path[:] = filter(None, sys.path); del sys.argv[0]; from {} import run; run()"
)
_LAUNCHER_BYTES = 1 << 20


@dataclass(frozen=True)
class Run:
    status: int
    stderr: bytes
    # stdout, and each output file that was written.
    outputs: dict[str, bytes]

    @property
    def complaint(self) -> str:
        """The lines of stderr that say why the run failed."""
        lines = [line.strip() for line in self.stderr.decode(errors="surrogateescape").split("\n")]
        errors = [line for line in lines if line.startswith(("ERROR", "HResults: "))]
        return " / ".join(errors or [line for line in lines if line][-1:]) or "no message"


def _bare_name(program: str) -> str:
    return os.path.basename(program).removesuffix(".exe")


def is_tool(program: str) -> bool:
    return not program.startswith("-") and _bare_name(program) in MODULES


def tool_name(program: str) -> str:
    if not is_tool(program):
        raise SamescoreError(f"the command must start with one of {', '.join(MODULES)}: {program}")
    return _bare_name(program)


def legacy_program(folder: str | os.PathLike[str], tool: str) -> str:
    program = shutil.which(os.path.join(os.path.abspath(folder), tool))
    if not program:
        raise SamescoreError(f"{os.fspath(folder)} has no executable {tool}")
    with open(program, "rb") as file:
        if MODULES[tool].encode() in file.read(_LAUNCHER_BYTES):
            raise SamescoreError(f"{program} is samescore's own {tool}, not the legacy program")
    return program


def run_ours(command: IsolatedCommand) -> Run:
    return run_program(
        [sys.executable, "-c", _LAUNCHER.format(MODULES[command.tool]), command.tool], command
    )


def run_program(launch: list[str], command: IsolatedCommand) -> Run:
    paths = {"stdout": command.scratch / "stdout", **command.outputs}
    with open(paths["stdout"], "wb") as stdout, open(command.stdin or os.devnull, "rb") as stdin:
        done = subprocess.run(
            [*launch, *command.arguments],
            stdin=stdin if command.stdin else None,
            stdout=stdout,
            stderr=subprocess.PIPE,
            close_fds=False,  # A shell's <(...) is an inherited descriptor.
        )
    outputs = {}
    for name, path in paths.items():
        if path.exists():
            outputs[name] = read_input(path)
            path.unlink()  # The next run must not be credited with it.
    return Run(done.returncode, done.stderr, outputs)
