"""HResults against the real program, on random jobs."""

import re
import shutil
import subprocess

import pytest

from tests.htk_compat.random_jobs import Job
from tests.legacy import seeds
from tests.recorded import steady

SHARDS = 10


def outcome(program, job, folder):
    done = subprocess.run(
        ["HResults", *job.arguments], executable=program, cwd=folder, capture_output=True
    )
    assert b"Traceback" not in done.stderr, done.stderr.decode()
    return done.returncode, re.findall(rb"ERROR \[\+(\d+)\]", done.stderr), steady(done.stdout)


@pytest.mark.parametrize("shard", range(SHARDS))
def test_random_jobs(legacy_folder, tmp_path, shard):
    different = []
    for seed in seeds(5000)[shard::SHARDS]:
        job = Job(seed)
        folder = tmp_path / str(seed)
        job.write(folder)
        if outcome(shutil.which("HResults"), job, folder) == outcome(
            legacy_folder / "HResults", job, folder
        ):
            shutil.rmtree(folder)
        else:
            different.append((seed, job.arguments))
    assert not different, f"the inputs are in {tmp_path}"
