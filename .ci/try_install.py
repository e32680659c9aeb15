"""Runs every installed command: `python try_install.py compiled|uncompiled`.

It uses the environment of the Python that runs it, and no shell, so it suits every platform.
"""

import importlib.metadata
import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
SCRIPTS = Path(sysconfig.get_path("scripts"))
PACKAGES = {"scoring_core", "htk_compat", "kaldi_compat", "nist_compat", "samescore"}

# A folder of fixtures, the recorded case that the output must equal, and the command.
RECORDED = [
    ("hresults-flags", "aligned", "HResults -t -I ref.mlf list rec.mlf"),
    ("hmmscore", "manual-page", "hmmscore.tcl digit.ref digit.ans"),
    ("wer", "plain", "compute-wer ark:ref ark:hyp"),
    ("wer", "align", "align-text ark:ref ark:hyp ark,t:-"),
    ("wer", "bootci-three-sentences", "compute-wer-bootci ark:longref ark:longhyp"),
    ("atwv-io", "binary", "compute-atwv 3600 ark,t:ref ark:hyp.bin"),
    ("sclite-trn", "default", "sclite -r ref.trn -h hyp.trn -i swb"),
]


def run(
    folder: str | Path, command: str, *more: Path, programs: Path = SCRIPTS, status: int = 0
) -> subprocess.CompletedProcess[bytes]:
    program, *arguments = command.split()
    path = programs / (program + ".exe" * (os.name == "nt"))
    done = subprocess.run([path, *arguments, *more], cwd=FIXTURES / folder, capture_output=True)
    assert done.returncode == status, (command, done.stderr)
    return done


def undated(text: bytes) -> list[bytes]:
    return [line for line in text.split(b"\n") if not line.startswith(b"  Date:")]


def check_files(build: str) -> None:
    files = importlib.metadata.files("samescore") or []
    folders = {file.parts[0] for file in files if file.suffix == ".py"}
    assert folders == PACKAGES, folders
    assert {file.parts[0] for file in files if file.name == "py.typed"} == PACKAGES
    assert any(file.suffix in (".so", ".pyd") for file in files) == (build == "compiled")
    assert any(file.suffix == ".bundle" for file in files) == (build == "compiled")
    assert f"({build} core".encode() in run("example", "samescore --version").stdout


def try_drop_ins(links: Path) -> None:
    """Through `samescore link`, as a recipe finds them."""
    run("example", "samescore link", links)
    linked = {path.name.removesuffix(".exe") for path in links.iterdir()}
    assert linked == {command.split()[0] for _, _, command in RECORDED}, linked
    for folder, case, command in RECORDED:
        expected = (FIXTURES / folder / "expected" / f"{case}.out").read_bytes()
        assert undated(run(folder, command, programs=links).stdout) == undated(expected), command
    run("example", "samescore link --undo", links)
    assert not any(links.iterdir())


def try_latin_1(scratch: Path) -> None:
    """Windows takes a name of bytes for UTF-8, and raises if it is not."""
    (scratch / "rec.mlf").write_bytes(b'#!MLF!#\n"caf\xe9.rec"\na\n.\n')
    refusal = run(scratch, f"HResults {os.devnull} rec.mlf", status=6510 % 256).stderr
    assert b"Unable to open label file caf\xe9.lab" in refusal, refusal


def try_samescore(scratch: Path) -> None:
    run("wer", "samescore diff --expect expected/plain.out -- compute-wer ark:ref ark:hyp")
    run("example", "samescore wer ref.mlf rec.mlf --html", scratch / "page.html")
    assert b"bob_1" in (scratch / "page.html").read_bytes()
    keywords = run("kws-nist", "samescore kws ref.rttm new.xml --ecf ecf.xml --kwlist kwlist.xml")
    assert b"ATWV  0.7369" in keywords.stdout

    # No one Windows code page holds both of these words.
    (scratch / "ref.txt").write_bytes("u1 слово\n".encode())
    (scratch / "hyp.txt").write_bytes("u1 単語\n".encode())
    shown = run(scratch, "samescore wer ref.txt hyp.txt --alignments").stdout.decode()
    assert "слово" in shown and "単語" in shown
    assert "単語.txt" in run(scratch, "samescore wer ref.txt 単語.txt", status=2).stderr.decode()


def main(build: str) -> None:
    check_files(build)
    with tempfile.TemporaryDirectory() as scratch:
        try_drop_ins(Path(scratch, "links"))
        try_latin_1(Path(scratch))
        try_samescore(Path(scratch))
    print(f"Every command runs, {build}, on Python {sys.version.split()[0]}")


if __name__ == "__main__":
    main(sys.argv[1])
