"""The recorded runs in fixtures/. Their layout is described in fixtures/README.md."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

FIXTURES = Path(__file__).parent.parent / "fixtures"
DATE = re.compile(rb"\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d \d{4}")
HRESULTS_PATH = re.compile(rb"[^\s]*/HResults(?=\s)")


class Case(NamedTuple):
    folder: Path
    name: str
    kind: str
    status: int
    in_stderr: str
    command: str

    def __str__(self):
        return f"{self.folder.name}/{self.name}"

    @property
    def stdout(self):
        return (self.folder / "expected" / f"{self.name}.out").read_bytes()

    def run(self, scratch):
        copy = shutil.copytree(self.folder, scratch / "case")
        return subprocess.run(
            ["bash", "-c", self.command], cwd=copy, stdin=subprocess.DEVNULL, capture_output=True
        )


def cases(*prefixes):
    """The cases of every folder whose name starts with one of the prefixes.

    sclite's cases are given only if they are named: many hold feedback or plots, and no report.
    """
    found = []
    for table in sorted(FIXTURES.glob("*/cases.tsv")):
        if table.parent.name.startswith(prefixes or ("atwv", "hmmscore", "hresults", "wer")):
            for row in table.read_text(encoding="utf-8").splitlines():
                name, kind, status, in_stderr, command = row.split("\t")
                found.append(Case(table.parent, name, kind, int(status), in_stderr, command))
    return found


def steady(output):
    """The output with a fixed date and without the program's folder."""
    return HRESULTS_PATH.sub(b"HResults", DATE.sub(b"Thu Jan  1 00:00:00 1970", output))


def replay(case, scratch):
    done = case.run(scratch)
    stderr = done.stderr.decode(errors="replace")
    assert "Traceback" not in stderr
    assert done.returncode == case.status, stderr
    assert steady(done.stdout) == case.stdout
    if case.in_stderr != "-":
        assert case.in_stderr in stderr
    return done
