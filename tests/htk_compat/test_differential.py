"""HResults against the real program, on random jobs."""

import re
import shutil
import subprocess

import pytest

from tests.htk_compat.random_jobs import Job, RoundingJob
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
@pytest.mark.parametrize(("kind", "share"), [(Job, 1), (RoundingJob, 0.03)])
def test_random_jobs(legacy_folder, tmp_path, shard, kind, share):
    different = []
    chosen = seeds(5000)
    for seed in chosen[: round(len(chosen) * share)][shard::SHARDS]:
        job = kind(seed)
        folder = tmp_path / str(seed)
        job.write(folder)
        if outcome(shutil.which("HResults"), job, folder) == outcome(
            legacy_folder / "HResults", job, folder
        ):
            shutil.rmtree(folder)
        else:
            different.append((seed, job.arguments))
    assert not different, f"the inputs are in {tmp_path}"
