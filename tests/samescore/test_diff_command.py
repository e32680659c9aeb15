"""`samescore diff` on files."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from samescore import compare_with_saved
from tests.samescore.samples import CENSREC, edited, samescore, saved

MOVED = edited(CENSREC, (b"=80.58", b"=80.61"))


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_files(files):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)

    write_files({"a": CENSREC, "twin": CENSREC, "b": MOVED, "none": b"hello\n", "nil": b"hello\n"})
    return write_files


@pytest.mark.parametrize(
    ("arguments", "status", "stdout", "stderr"),
    [
        ("a twin", 0, "same: 1 report\n", ""),
        ("a b", 1, "WORD Acc 80.58 -> 80.61\ndifferent: 1 change in 1 report\n", ""),
        (
            "a b --tolerance 0.05",
            0,
            "within tolerance: WORD Acc 80.58 -> 80.61\nsame within tolerance: 1 report\n",
            "",
        ),
        ("none nil", 2, "", "no report found in none or in nil"),
        ("a absent", 2, "", "absent: cannot be read: No such file"),
        ("a .", 2, "", "samescore: a: "),
        ("a", 2, "", "two files"),
        ("a b --tolerance nan", 2, "", "tolerance"),
    ],
)
def test_status_and_output(write, arguments, status, stdout, stderr):
    done = samescore("diff", *arguments.split())
    assert (done.returncode, done.stdout) == (status, stdout)
    assert stderr in done.stderr and bool(stderr) == bool(done.stderr)


def test_stdin_and_json(write):
    done = samescore("diff", "--json", "a", "-", input=MOVED.decode())
    assert done.returncode == 1
    assert json.loads(done.stdout) == {
        "schema_version": 1,
        "verdict": "different",
        "reports": 1,
        "differences": [{"subject": "WORD Acc", "old": "80.58", "new": "80.61", "place": ""}],
        "tolerated": [],
        "troubles": [],
        "notes": [],
    }


def test_labels_stay_text(write):
    write({"x": b"[red] a \xe9 ; b b \n", "y": b"[red] a \x1b[2J ; b b \n"})
    assert (
        r'utterance [red] "a \xe9 ; b b" -> "a \x1b[2J ; b b"' in samescore("diff", "x", "y").stdout
    )
    found = json.loads(samescore("diff", "--json", "x", "y").stdout)
    assert found["differences"][0]["old"] == r"a \xe9 ; b b"


def test_a_closed_pipe_is_not_a_verdict(write):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(["samescore", "diff", "a", "b"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.usefixtures("in_examples")
def test_a_command_without_the_dashes_is_still_run():
    saved("list", "a\n"), saved("u.lab", "a\n"), saved("u.rec", "a\n")
    done = samescore("diff", "--expect", saved("old", CENSREC), "HResults", "-h", "list", "u.rec")
    assert done.returncode == 1
    assert "different" in done.stdout.splitlines()[-1]


@pytest.mark.usefixtures("in_examples")
def test_expect_does_not_want_the_recipes_own_totals():
    command = ["compute-wer", "--mode=all", "ark:ref.txt", "ark:ref.txt"]
    result = b"%WER 0.00 [ 0 / 67, 0 ins, 0 del, 0 sub ]\n%SER 0.00 [ 0 / 12 ]\n"
    log = saved("log", result + b"Scored 12 sentences, 0 not present in hyp.\nCER: 1.25\n")
    assert compare_with_saved(log, [Path("bin", command[0]), *command[1:]]).same


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_one_file_on_both_sides_proves_nothing(write, link):
    link("a", "copy")
    done = samescore("diff", "copy", "a")
    assert (done.returncode, done.stdout) == (2, "") and "are one file" in done.stderr


@pytest.mark.parametrize(
    ("command", "said", "old", "new"),
    [
        (
            "align-text --special-symbol= ark:r ark:{} ark,t:-",
            "u1 a b c\nu2 d e f\n",
            "u1 a b c\nu2 d f\n",
            "u1 a b c\nu2 x y\n",
        ),
        (
            "sclite -r r -h {} trn T -i rm -o pra stdout",
            "a (s-1)\n(s-2)\n(s-3)\n",
            "a (s-1)\n(s-2)\n",
            "a (s-1)\n(s-3)\n",
        ),
    ],
)
def test_last_lines_in_no_known_form_still_count(tmp_path, command, said, old, new):
    for name, text in (("r", said), ("old", old), ("new", new)):
        (tmp_path / name).write_text(text)
    for side in ("old", "new"):
        printed = subprocess.run(command.format(side).split(), cwd=tmp_path, capture_output=True)
        (tmp_path / f"{side}.out").write_bytes(printed.stdout)
    assert samescore("diff", "old.out", "new.out", cwd=tmp_path).returncode == 1
    for side, status in (("old", 0), ("new", 1)):
        expect = ("diff", "--expect", "old.out", "--", *command.format(side).split())
        assert samescore(*expect, cwd=tmp_path).returncode == status
