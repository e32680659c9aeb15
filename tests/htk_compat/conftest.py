import re
from typing import NamedTuple

import pytest

from htk_compat.hresults.main import main


class Run(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def counts(self):
        """Hits, deletions, substitutions and insertions."""
        assert self.status == 0, self.stderr
        found = re.search(r"Acc=\S+ \[H=(\d+), D=(\d+), S=(\d+), I=(\d+)", self.stdout)
        return tuple(map(int, found.groups()))


@pytest.fixture
def hresults(tmp_path, monkeypatch, capfdbinary):
    """Write files into an empty folder, then run a command line there, in this process."""
    monkeypatch.chdir(tmp_path)

    def run(command, files=()):
        for name, text in {"list": "", **dict(files)}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        status = main(["HResults", *(command.split() if isinstance(command, str) else command)])
        return Run(status, *(text.decode(errors="replace") for text in capfdbinary.readouterr()))

    return run
