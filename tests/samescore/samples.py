"""Recorded outputs, and shorthands for comparing texts."""

import subprocess
from pathlib import Path

from samescore import DiffOptions
from samescore.diff.outputs import compare_outputs
from samescore.reports.saved import parse_output
from tests.recorded import FIXTURES


def recorded(name):
    folder, case = name.split("/")
    return (FIXTURES / folder / "expected" / f"{case}.out").read_bytes()


def compare(old, new, **options):
    outputs = parse_output(old, "old"), parse_output(new, "new")
    return compare_outputs(*outputs, DiffOptions(**options))


def changes(old, new, **options):
    return [str(difference) for difference in compare(old, new, **options).differences]


def edited(data, *pairs):
    for before, after in pairs:
        assert before in data
        data = data.replace(before, after, 1)
    return data


def samescore(*arguments, **options):
    command = ["samescore", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr
    return done


CENSREC = recorded("hresults-censrec/figure-1")
WER = recorded("wer/plain")


def saved(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
