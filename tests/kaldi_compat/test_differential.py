"""Random jobs, run by the real programs and by ours."""

import random
import re
import subprocess

import pytest

from tests.kaldi_compat import random_jobs
from tests.kaldi_compat.running import run, without_places
from tests.legacy import seeds

OUR_WARNINGS = re.compile(
    rb"WARNING (Keyword .* has \d+ references in|No key is in both"
    rb"|.* is empty: it has no|.*: Kaldi misreads).*\n"
)


def take_outputs(folder):
    outputs = {}
    for path in folder.glob("out*"):
        outputs[path.name] = path.read_bytes()
        path.unlink()
    return outputs


@pytest.mark.parametrize(
    ("make_job", "count"),
    [
        (random_jobs.compute_atwv, 5000),
        (random_jobs.compute_wer, 2000),
        (random_jobs.align_text, 2000),
        (random_jobs.compute_wer_bootci, 2000),
    ],
    ids=["compute-atwv", "compute-wer", "align-text", "compute-wer-bootci"],
)
def test_random_jobs(make_job, count, legacy_folder, tmp_path):
    scored = 0
    for seed in seeds(count):
        job = make_job(random.Random(seed))
        for name, data in job.files.items():
            (tmp_path / name).write_bytes(data)
        theirs = subprocess.run(
            job.argv,
            executable=legacy_folder / job.argv[0],
            cwd=tmp_path,
            input=job.stdin,
            capture_output=True,
        )
        their_files = take_outputs(tmp_path)
        ours = run(job.argv, tmp_path, job.stdin)
        our_files = take_outputs(tmp_path)
        context = f"seed {seed}: {job.argv}\n{theirs.stderr[-600:]}\n{ours.stderr[-600:]}"
        assert (ours.status, ours.stdout) == (theirs.returncode, theirs.stdout), context
        if ours.status != 255:
            assert our_files == their_files, context
            assert OUR_WARNINGS.sub(b"", ours.stderr) == without_places(theirs.stderr), context
            scored += 1
    assert scored >= len(seeds(count)) // 2
