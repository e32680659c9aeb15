"""The drop-ins start from a checkout too, and import nothing heavy."""

import subprocess
import sys

import pytest

from tests.recorded import FIXTURES

HEAVY = {"re", "typing", "enum", "dataclasses", "threading", "subprocess", "typer", "numpy"}


def imported(*argv, folder=FIXTURES):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *argv], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}, done.stdout


@pytest.mark.parametrize(
    ("folder", "command", "in_stdout"),
    [
        ("example", "HResults -f -t -p -k %* -I ref.mlf words rec.mlf", "Acc=66.67"),
        ("hmmscore", "hmmscore.tcl digit.ref digit.ans", "94.2919075145"),
        ("wer", "compute-wer ark:ref ark:hyp", "%WER"),
        ("wer", "align-text ark:ref ark:hyp ark,t:-", " ; "),
        ("wer", "compute-wer-bootci ark:ref ark:hyp", "Conf Interval"),
        ("atwv-io", "compute-atwv 3600 ark:ref ark:hyp", "ATWV"),
        ("sclite-trn", "sclite -r ref.trn -h hyp.trn -i rm -c -o all dtl stdout", "Sum/Avg"),
        ("sclite-timed", "sclite -r ref.stm stm -h hyp.ctm ctm -F -D -o all lur stdout", "NCE"),
    ],
)
def test_launcher(folder, command, in_stdout):
    program, *arguments = command.split()
    launcher = FIXTURES.parent / "bin" / program
    modules, stdout = imported(launcher, *arguments, folder=FIXTURES / folder)
    assert in_stdout in stdout
    assert not (modules - imported("-c", "pass")[0]) & HEAVY
