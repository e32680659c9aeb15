"""How the real processes start, and how they end when the world goes wrong."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.recorded import FIXTURES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and signals")

TEXTS = [f"ark:{FIXTURES}/wer/ref", f"ark:{FIXTURES}/wer/hyp"]
HITS = [f"ark:{FIXTURES}/atwv-io/ref", f"ark:{FIXTURES}/atwv-io/hyp"]
COMMANDS = [
    ["compute-wer", *TEXTS],
    ["compute-wer-bootci", *TEXTS],
    ["align-text", *TEXTS, "ark:-"],
    ["compute-atwv", "3600", *HITS],
]
each_tool = pytest.mark.parametrize("argv", COMMANDS, ids=lambda argv: argv[0])


def limited(resource_name, most):
    import resource

    return lambda: resource.setrlimit(getattr(resource, resource_name), (most, most))


@each_tool
def test_the_launcher_works_through_a_link(argv, tmp_path):
    (tmp_path / "link").symlink_to(Path(__file__).parents[2] / "bin" / argv[0])
    launched = subprocess.run([tmp_path / "link", *argv[1:]], capture_output=True, cwd=tmp_path)
    installed = subprocess.run(argv, capture_output=True)
    assert launched.returncode == 0
    assert (launched.stdout, launched.stderr) == (installed.stdout, installed.stderr)


@each_tool
def test_no_slow_module_is_imported(argv):
    def imported(command):
        environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
        log = subprocess.run(command, capture_output=True, text=True, env=environment).stderr
        return {line.rpartition("|")[2].strip() for line in log.splitlines()}

    ours = imported(argv) - imported([sys.executable, "-c", "pass"])
    assert "kaldi_compat.options" in ours
    assert not ours & {"re", "typing", "enum", "subprocess", "threading", "dataclasses", "cython"}


@each_tool
def test_a_full_stdout(argv):
    with open("/dev/full", "wb") as full:
        done = subprocess.run(argv, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 255
    assert done.stderr.endswith(b"standard output: cannot be written: No space left on device\n")


@each_tool
def test_a_closed_pipe(argv):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(argv, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.returncode == 141
    assert b"Traceback" not in done.stderr


@pytest.mark.parametrize(
    "argv", [["align-text", *TEXTS, "ark,scp:out,list"], ["compute-atwv", "3600", *HITS, "out"]]
)
def test_a_disk_that_fills_leaves_no_file(argv, tmp_path):
    small = limited("RLIMIT_FSIZE", 1000)
    done = subprocess.run(argv, capture_output=True, cwd=tmp_path, preexec_fn=small)
    assert (done.returncode, done.stdout) == (255, b"")
    assert b"out: cannot be written" in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_huge_table_is_refused_without_being_read(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(2_000_000_001)
    small = limited("RLIMIT_AS", 500_000_000)
    argv = ["compute-wer", "ark:huge", "ark:huge"]
    done = subprocess.run(argv, capture_output=True, cwd=tmp_path, preexec_fn=small, timeout=20)
    assert done.returncode == 255
    assert b"huge: the limit for one input is 2,000,000,000 bytes" in done.stderr


def test_a_mapped_table_that_is_emptied_is_an_error_and_no_crash(tmp_path):
    (tmp_path / "big").write_text("".join(f"K{n} 1 2 3 1\n" for n in range(400_000)))
    code = """
from scoring_core.runtime.files import read_input
from scoring_core.runtime.process import run_tool
def main(argv):
    data = read_input("big")
    open("big", "w").close()
    return data[len(data) // 2]
run_tool("compute-wer", main)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (255, b"")
    assert b"big: cut short while it was being read" in done.stderr


def test_running_out_of_memory_is_an_error():
    argv = ["compute-wer", TEXTS[0], "ark:yes |"]
    done = subprocess.run(argv, capture_output=True, preexec_fn=limited("RLIMIT_AS", 200_000_000))
    assert done.returncode == 255
    assert b"Out of memory" in done.stderr


@pytest.mark.parametrize(
    "argv",
    [
        ["compute-wer-bootci", "--replications=10000000", "ark:table", "ark:table"],
        ["compute-atwv", "--sweep-step=1e-6", "99", "ark:table", "ark:table", "out"],
        ["align-text", "ark:-", "ark:table", "ark:out"],
    ],
    ids=lambda argv: argv[0],
)
def test_ctrl_c_ends_a_long_job(argv, tmp_path):
    (tmp_path / "table").write_text("".join(f"K{n} 1 2 3 1\n" for n in range(50_000)))
    with subprocess.Popen(
        argv,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            process.stderr.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=20) == 130
        finally:
            process.kill()
        assert process.stdout.read() == b""
        assert b"Traceback" not in process.stderr.read()
    assert [path.name for path in tmp_path.iterdir()] == ["table"]
