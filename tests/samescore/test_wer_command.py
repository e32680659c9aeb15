import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.recorded import FIXTURES
from tests.samescore.samples import samescore

needs_posix = pytest.mark.skipif(os.name != "posix", reason="uses pipes, limits or a terminal")


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES / "analysis", tmp_path / "analysis"))


def test_json_ranks_the_systems():
    done = samescore("wer", "ref.txt", "old.txt", "new.trn", "--utt2spk", "utt2spk", "--json")
    document = json.loads(done.stdout)
    new, old = document["systems"]
    assert (document["schema_version"], document["unit"], done.stderr) == (1, "word", "")
    assert (new["name"], new["errors"], new["words"], new["against_best"]) == (
        "new.trn",
        5,
        67,
        None,
    )
    assert (old["rank"], old["absent"], old["empty"]) == (2, ["cho_04"], ["cho_03"])
    assert old["interval"][0] < old["error_rate"] == 24 / 67 < old["interval"][1]
    assert old["against_best"]["difference"] == 19 / 67
    assert old["against_best"]["significant"]
    assert [speaker["errors"] for speaker in old["speakers"]] == [6, 5, 13]
    commonest = {"kind": "substitution", "reference": "the", "hypothesis": "a", "times": 4}
    assert old["commonest_errors"][0] == commonest


def test_a_speaker_without_words_has_no_rate(tmp_path):
    (tmp_path / "ref").write_bytes(b"a_1\nb_1 x\n")
    (tmp_path / "hyp").write_bytes(b"a_1 \x1b[2J\xe9\nb_1 x\n")
    arguments = ("wer", "../ref", "../hyp", "--speaker-mask", "%*")
    system = json.loads(samescore(*arguments, "--json").stdout)["systems"][0]
    assert [speaker["error_rate"] for speaker in system["speakers"]] == [None, 0]
    assert r"\x1b[2J\xe9" in samescore(*arguments).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ref.txt hyp.zh", "only in ref.txt: ana_01, ana_02"),
        (f"{os.devnull} {os.devnull}", "no reference words"),
        ("ref.txt old.txt --hyp-format csv", "choose from auto"),
        ("ref.txt old.txt --utt2spk ref.txt", "ref.txt:1: a line of utt2spk"),
        ("ref.txt old.txt --html nowhere/page.html", "nowhere/page.html: No such file"),
        ("ref.txt --html old.txt new.trn", "would overwrite old.txt"),
    ],
)
def test_trouble_prints_no_score(arguments, message):
    done = samescore("wer", *arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@needs_posix
def test_a_pipe_is_read_once():
    with open("new.trn") as file:
        assert "5 errors" in samescore("wer", "ref.txt", "/dev/stdin", input=file.read()).stdout


@needs_posix
@pytest.mark.parametrize(
    "command",
    ["wer ref.txt old.txt --html out.html", "kws ref.hits hyp.hits --duration 99 --plot out.png"],
)
def test_a_write_that_fails_leaves_the_old_file(command):
    import resource

    name = command.split()[-1]
    with open(name, "w") as file:
        file.write("old")
    before = set(os.listdir())
    done = samescore(
        *command.split(), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
    )
    assert (done.returncode, done.stdout) == (2, "")
    with open(name) as file:
        assert (file.read(), set(os.listdir())) == ("old", before)


@needs_posix
def test_the_progress_bar_is_for_terminals():
    ours, theirs = os.openpty()
    command = ["samescore", "wer", "ref.txt", "old.txt"]
    done = subprocess.run(
        command,
        stdout=subprocess.PIPE,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
        text=True,
    )
    assert b"Scoring" in os.read(ours, 10_000)
    os.close(ours)
    os.close(theirs)
    plain = samescore(*command[1:])
    assert (plain.stdout, plain.stderr) == (done.stdout, "")


def test_scoring_loads_no_heavy_package():
    code = (
        "import sys, samescore; samescore.wer('a', 'b');"
        "print({'numpy', 'jinja2', 'typer', 'rich', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
