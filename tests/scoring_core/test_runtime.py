"""Threads and output files, when the world is not as usual."""

import _thread
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from scoring_core.align.aligner import align
from scoring_core.align.rules import HTK
from scoring_core.runtime.output import WholeFile
from tests.scoring_core.batches import from_ids

linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's links and signals")


def write(path, data=b"new"):
    with WholeFile(path) as file:
        file.write(data)


def test_work_goes_on_when_no_thread_can_start(monkeypatch):
    rng = random.Random(1)
    sides = [from_ids(rng.choices(range(9), k=20) for _ in range(5000)) for _ in range(2)]
    expected = align(*sides, HTK).paths(0, 5000)
    refusals = []

    def refuse(*_):
        refusals.append(RuntimeError("can't start new thread"))
        raise refusals[-1]

    monkeypatch.setattr("scoring_core.runtime.threads.thread_count", lambda: 3)
    monkeypatch.setattr(_thread, "start_new_thread", refuse)
    assert align(*sides, HTK).paths(0, 5000) == expected
    assert len(refusals) == 2


@linux
def test_ctrl_c_stops_every_thread(build):
    if build == "uncompiled":
        pytest.skip("too slow to read")
    code = """
import os, random, signal, time, samescore
signal.signal(signal.SIGINT, signal.default_int_handler)
sides = [[" ".join(random.choices("abcdefgh", k=900_000))] * 4 for _ in range(2)]
try:
    print(flush=True)
    samescore.wer(*sides)
except KeyboardInterrupt:
    while len(os.listdir("/proc/self/task")) > 1:
        time.sleep(0.01)
    print("stopped")
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            time.sleep(1)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=20)[0] == b"stopped\n"  # The job takes minutes.
        finally:
            process.kill()


@linux
@pytest.mark.parametrize("old", [b"", b"o", b"an older and longer result"])
def test_an_old_file_keeps_its_links_and_mode(tmp_path, old):
    (tmp_path / "out").write_bytes(old)
    (tmp_path / "out").chmod(0o600)
    os.link(tmp_path / "out", tmp_path / "hard")
    (tmp_path / "soft").symlink_to("out")
    write(tmp_path / "soft")
    assert (tmp_path / "hard").read_bytes() == b"new"
    assert (tmp_path / "soft").is_symlink()
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o600


def test_a_folder_s_name_is_no_file(tmp_path):
    with pytest.raises(OSError, match="new"):
        write(f"{tmp_path}/new/")
    assert not os.listdir(tmp_path)


@linux
@pytest.mark.parametrize("old", [{}, {"out": b"old"}])
def test_a_killed_writer_leaves_the_folder_as_it_was(tmp_path, old):
    for name, data in old.items():
        (tmp_path / name).write_bytes(data)
    code = """
import os, signal
from scoring_core.runtime.output import WholeFile
with WholeFile("out") as file:
    file.write(bytes(100_000))
    os.kill(os.getpid(), signal.SIGTERM)
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == -signal.SIGTERM
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == old


@linux
def test_a_writable_file_in_a_read_only_folder(tmp_path):
    (tmp_path / "out").write_bytes(b"old")
    (tmp_path / "out").chmod(0o666)
    tmp_path.chmod(0o555)
    code = """
import os, tempfile
from scoring_core.runtime.output import WholeFile
if os.getuid() == 0:
    os.setuid(65534)
with WholeFile("out") as file:
    file.write(b"new")
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert (tmp_path / "out").read_bytes() == b"new"
    assert (tmp_path / "out").stat().st_uid == os.getuid()
