"""How the real process starts, and how it ends when the world goes wrong."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.recorded import FIXTURES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and signals")

SAMPLES = FIXTURES / "hmmscore"
COMMAND = ["hmmscore.tcl", SAMPLES / "digit.ref", SAMPLES / "digit.ans"]


def with_little_memory(arguments, folder):
    import resource

    return subprocess.run(
        ["hmmscore.tcl", *arguments],
        capture_output=True,
        cwd=folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (200_000_000, 200_000_000)),
        timeout=20,
    )


def test_the_launcher_works_through_a_link(tmp_path):
    (tmp_path / "link").symlink_to(Path(__file__).parents[3] / "bin" / "hmmscore.tcl")
    stdout = subprocess.check_output([tmp_path / "link", *COMMAND[1:]], cwd=tmp_path)
    assert stdout == (SAMPLES / "expected" / "manual-page.out").read_bytes()


@pytest.mark.parametrize("arguments", ["- - -config digit.cfg", "ref.mlf ans.mlf", "ref ans"])
def test_no_slow_module_is_imported(arguments):
    def imported(*command):
        environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
        done = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=SAMPLES)
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    ours = imported("hmmscore.tcl", *arguments.split()) - imported(sys.executable, "-c", "pass")
    assert "htk_compat.hmmscore.scoring" in ours
    assert not ours & {"re", "typing", "enum", "subprocess", "threading", "dataclasses", "cython"}


def test_a_full_disk():
    with open("/dev/full", "wb") as full:
        done = subprocess.run(COMMAND, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (
        1,
        b"hmmscore.tcl: standard output: cannot be written: No space left on device\n",
    )


def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(COMMAND, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with subprocess.Popen(
        [*COMMAND[:2], tmp_path / "pipe"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        with open(tmp_path / "pipe", "wb"):  # Returns once the command has opened it too.
            process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=20) == (b"", b"")
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("huge huge", b"huge: the limit for one input is 2,000,000,000 bytes"),
        ("- - -config huge", b"huge: a script may have up to 1,000,000 bytes"),
        ("- - -config doubling", b"doubling:22: substitutions may yield up to 4,000,000"),
        ("/dev/zero huge", b"out of memory"),
    ],
)
def test_limits_under_a_cap_on_memory(arguments, message, tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(2_000_000_001)
    (tmp_path / "doubling").write_text("set a x\n" + "set a $a$a\n" * 99)
    done = with_little_memory(arguments.split(), tmp_path)
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.startswith(b"hmmscore.tcl: " + message)
