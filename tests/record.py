"""Record a run of the legacy programs: `python -m tests.record FOLDER NAME 'COMMAND'`."""

import os
import sys
import tempfile
from pathlib import Path

from tests.legacy import LEGACY_VARIABLE
from tests.recorded import Case, steady


def record(folder, name, command):
    os.environ["PATH"] = (
        os.path.abspath(os.environ[LEGACY_VARIABLE]) + os.pathsep + os.environ["PATH"]
    )
    with tempfile.TemporaryDirectory() as scratch:
        done = Case(folder, name, "", 0, "", command).run(Path(scratch))
    (folder / "expected").mkdir(exist_ok=True)
    (folder / "expected" / f"{name}.out").write_bytes(steady(done.stdout))
    refusal = "Error" if "sclite" in command else "ERROR"
    kind, needle = ("error", refusal) if done.returncode else ("same", "-")
    with open(folder / "cases.tsv", "a", encoding="utf-8") as table:
        print(name, kind, done.returncode, needle, command, sep="\t", file=table)


if __name__ == "__main__":
    record(Path(sys.argv[1]), *sys.argv[2:])
