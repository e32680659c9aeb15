"""Runs the seven installed commands: `python try_install.py compiled|uncompiled`.

It uses the environment of the Python that runs it, and no shell, so it suits every platform.
"""

import importlib.metadata
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
SCRIPTS = sysconfig.get_path("scripts")
PACKAGES = {"scoring_core", "htk_compat", "kaldi_compat", "nist_compat", "samescore"}

# A folder of fixtures, the recorded case that the output must equal, and the command.
RECORDED = [
    ("hresults-flags", "aligned", "HResults -t -I ref.mlf list rec.mlf"),
    ("hmmscore", "manual-page", "hmmscore.tcl digit.ref digit.ans"),
    ("wer", "plain", "compute-wer ark:ref ark:hyp"),
    ("wer", "align", "align-text ark:ref ark:hyp ark,t:-"),
    ("wer", "bootci-three-sentences", "compute-wer-bootci ark:longref ark:longhyp"),
    ("atwv-io", "binary", "compute-atwv 3600 ark,t:ref ark:hyp.bin"),
]


def output(folder: str, command: str, *more: str) -> bytes:
    program, *arguments = command.split()
    path = os.path.join(SCRIPTS, program + ".exe" * (os.name == "nt"))
    done = subprocess.run([path, *arguments, *more], cwd=FIXTURES / folder, capture_output=True)
    assert done.returncode == 0, (command, done.stderr)
    return done.stdout


def undated(text: bytes) -> list[bytes]:
    return [line for line in text.split(b"\n") if not line.startswith(b"  Date:")]


def main(build: str) -> None:
    files = importlib.metadata.files("samescore") or []
    tops = {file.parts[0] for file in files if not file.parts[0].endswith((".dist-info", ".."))}
    assert tops == PACKAGES, tops
    assert {file.parts[0] for file in files if file.name == "py.typed"} == PACKAGES
    assert any(file.suffix in (".so", ".pyd") for file in files) == (build == "compiled")

    for folder, case, command in RECORDED:
        expected = (FIXTURES / folder / "expected" / f"{case}.out").read_bytes()
        assert undated(output(folder, command)) == undated(expected), command
    output("wer", "samescore diff --expect expected/plain.out -- compute-wer ark:ref ark:hyp")
    scratch = tempfile.mkdtemp()
    output("example", "samescore wer ref.mlf rec.mlf --html", os.path.join(scratch, "page.html"))
    assert "bob_1" in Path(scratch, "page.html").read_text(encoding="utf-8")
    shutil.rmtree(scratch)
    print(output("example", "samescore --version").decode().strip(), "runs all seven commands")


if __name__ == "__main__":
    main(sys.argv[1])
