"""Damaged tables, options and CSV files get a result or a clean refusal."""

import random

import pytest

from kaldi_compat.formats.csv_reader import parse_alignment_csv
from scoring_core.errors import InputError
from scoring_core.keywords.twv import TermWeightedValues
from tests.kaldi_compat import random_jobs
from tests.kaldi_compat.running import run
from tests.legacy import seeds
from tests.recorded import FIXTURES

pytestmark = pytest.mark.every_build

SPLINTERS = [
    *(
        b"\0",
        b"\0B",
        b"\4",
        b"\10",
        b"\xff\xff\xff\x7f",
        b"\xff\xfe",
        b"\xef\xbb\xbf",
        b"\n",
        b"\r",
    ),
    *(b" ", b"\t", b",", b";", b'"', b"-", b".", b"e", b"e999", b"e-999", b"9" * 30, b":", b"="),
    *(b"nan", b"inf", b"#"),
]


def damaged(data, rng):
    for _ in range(rng.randint(1, 4)):
        at = rng.choice([0, len(data), *[rng.randint(0, len(data))] * 4])
        end = rng.choice([at, at, at + 1, at + 5, len(data)])
        data = data[:at] + rng.choice([b"", *SPLINTERS]) + data[end:]
    return data


def damaged_argument(argument, rng):
    return damaged(argument.encode(), rng).replace(b"\0", b"").decode(errors="surrogateescape")


@pytest.mark.parametrize(
    "make_job",
    [
        random_jobs.compute_atwv,
        random_jobs.compute_wer,
        random_jobs.align_text,
        random_jobs.compute_wer_bootci,
    ],
)
def test_damaged_jobs(make_job, build, tmp_path):
    statuses = set()
    for seed in seeds(30 if build == "uncompiled" else 300):
        rng = random.Random(seed)
        job = make_job(rng)
        victim = rng.choice([*job.files, "stdin", "argv"])
        for name, data in job.files.items():
            (tmp_path / name).write_bytes(damaged(data, rng) if name == victim else data)
        argv = list(job.argv)
        at = rng.randrange(1, len(argv))
        if victim == "argv" and "|" not in argv[at]:  # Damaged commands are not for a shell.
            argv[at] = damaged_argument(argv[at], rng)
        if make_job is random_jobs.compute_wer_bootci:
            argv.insert(1, "--replications=20")
        result = run(argv, tmp_path, damaged(job.stdin, rng) if victim == "stdin" else job.stdin)
        statuses.add(result.status)
        if result.status == 255:
            assert b"ERROR " in result.stderr, seed
            assert not result.stdout or make_job is random_jobs.align_text, seed
    assert {0, 255} <= statuses <= {0, 1, 255}


def test_damaged_alignment_csv():
    recorded = (FIXTURES / "atwv-scores/expected/csv-0.out").read_bytes()
    clean = recorded[recorded.index(b"language") :]
    outcomes = set()
    for seed in seeds(500):
        try:
            detections, _ = parse_alignment_csv(damaged(clean, random.Random(seed)), "file")
        except InputError as error:
            assert error.line, seed
            outcomes.add("refused")
        else:
            twv = TermWeightedValues(detections, 3600, 999.9)
            assert (
                twv.actual(None) <= twv.mean(twv.recalls()) >= twv.mean(twv.curve().keyword_values)
            ), seed
            outcomes.add("scored")
    assert outcomes == {"refused", "scored"}
