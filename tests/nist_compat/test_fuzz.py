"""Damaged inputs give a score or an error, and never a crash. It counts most with bounds checks."""

import os
import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from nist_compat.formats.ctm import read_ctm
from nist_compat.formats.marks import BEST, FIRST, LITERAL
from nist_compat.formats.stm import read_stm
from nist_compat.formats.trn import read_trn
from nist_compat.sclite.encoding import Encoding
from nist_compat.sclite.reports.aligned import Printer
from nist_compat.sclite.reports.details import overall_details
from nist_compat.sclite.reports.sgml import sgml
from nist_compat.sclite.sgml_reader import read_sgml
from scoring_core.errors import InputError
from scoring_core.runtime.vocabulary import Vocabularies
from tests.legacy import seeds
from tests.nist_compat.random_jobs import Job
from tests.nist_compat.running import run
from tests.recorded import FIXTURES

pytestmark = pytest.mark.every_build
SCRAPS = [bytes([byte]) for byte in b'{}/@()<>;*\\-_,:". \t\n\n\r\x81\xc3\xe4\xff']
SCRAPS += [b"", b"{{", b"}}", b"//", b"nan", b"1e99", b"-0", b"<ALT>", b"<ALT_END>", b"x" * 70]


def damaged(rng, text):
    data = bytearray(text)
    for _ in range(rng.choice([0, 1, 1, 2, 6])):
        at = rng.randint(0, len(data))
        data[at : at + rng.choice([0, 0, 1, 1, 9, len(data)])] = rng.choice(SCRAPS)
    return bytes(data)


def some_seeds(build):
    return seeds(30 if build == "uncompiled" else 250)


@pytest.mark.parametrize("kind", ["trn", "stm"])
def test_the_command(kind, build, tmp_path, monkeypatch, capfdbinary):
    monkeypatch.chdir(tmp_path)
    statuses = []
    for seed in some_seeds(build):
        job, rng = Job(seed, kind), random.Random(seed)
        os.mkdir("out")
        files = {name: damaged(rng, text) for name, text in job.files.items()}
        arguments = job.command.removeprefix("sclite").partition("&&")[0]
        status, _, stderr = run(capfdbinary, arguments, **files)
        assert status == 0 or "Error" in stderr, seed
        statuses.append(status)
        shutil.rmtree("out")
    assert set(statuses) == {0, 1}


def test_the_readers(build):
    read = 0
    for seed in some_seeds(build):
        rng, vocabularies = random.Random(seed), Vocabularies()
        reading = rng.choice([BEST, FIRST, LITERAL])
        with suppress(InputError):
            read += len(
                read_trn(damaged(rng, Job(seed, "trn").files["ref"]), "", vocabularies, reading)
            )
        with suppress(InputError):
            stm, ctm = (damaged(rng, text) for text in Job(seed, "stm").files.values())
            read += len(read_ctm(ctm, "", read_stm(stm, "", vocabularies, reading), reading))
    assert read


def test_sgml(build):
    piped = Path(FIXTURES, "sclite-timed/expected/piped.out").read_bytes()
    saved = b"".join(sgml(read_sgml(piped)[0], b":", b","))
    read = 0
    for seed in some_seeds(build):
        with suppress(InputError):
            for system in read_sgml(damaged(random.Random(seed), saved if seed % 4 else piped)):
                text = Printer(system, Encoding(), 40).text(range(len(system.alignments)))
                assert text.count(b"\nScores: ") == len(system.alignments)
                assert overall_details(system)
                read += 1
    assert read
