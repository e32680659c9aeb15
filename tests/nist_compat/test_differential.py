"""Random jobs, run by us and by the real sclite: the same status, standard output and files."""

import os
import shutil
import subprocess

import pytest

from tests.legacy import seeds
from tests.nist_compat.random_jobs import Job
from tests.recorded import steady

LIMITS = "ulimit -t 5 -f 20000 -c 0; "  # The real one may loop, or print for ever.


def outcome(job, folder, path):
    (folder / "out").mkdir(parents=True)
    for name, data in job.files.items():
        (folder / name).write_bytes(data)
    done = subprocess.run(
        ["bash", "-c", f"{LIMITS}{{ {job.command}; }} >stdout"],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
    )
    files = {
        str(file.relative_to(folder)): steady(file.read_bytes())
        for file in folder.rglob("*")
        if file.is_file()
    }
    shutil.rmtree(folder)
    assert b"Traceback" not in done.stderr, (job.command, done.stderr)
    return done.returncode, files


# The real one crashes on a few jobs, or refuses them. These counts leave 5,000 and 3,000.
@pytest.mark.parametrize(("kind", "count"), [("trn", 5400), ("stm", 3250)])
def test_random_jobs(kind, count, legacy_folder, tmp_path):
    if not (legacy_folder / "sclite").exists():
        pytest.skip(f"there is no sclite in {legacy_folder}")
    compared, different = 0, []
    for seed in seeds(count):
        job = Job(seed, kind)
        ours = outcome(job, tmp_path / "job", os.environ["PATH"])
        theirs = outcome(job, tmp_path / "job", f"{legacy_folder}{os.pathsep}{os.environ['PATH']}")
        compared += theirs[0] == 0
        # A refusal needs only the same status, and a crash is no answer.
        if (theirs[0] == 0 and ours != theirs) or (theirs[0] == 1 and ours[0] != 1):
            different.append(seed)
    print(f"{kind}: {compared} of {len(seeds(count))} jobs succeeded in the real sclite")
    assert not different
    assert compared > 0.9 * len(seeds(count))
