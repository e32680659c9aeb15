import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.recorded import FIXTURES
from tests.samescore.samples import samescore, saved

needs_posix = pytest.mark.skipif(os.name != "posix", reason="uses pipes, limits or a terminal")


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES / "analysis", tmp_path / "analysis"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ref.txt hyp.zh", "only in ref.txt: ana_01, ana_02"),
        (f"{os.devnull} {os.devnull}", "no utterances"),
        ("ref.txt old.txt --hyp-format xml", "choose from integers"),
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


@pytest.mark.usefixtures("in_examples")
def test_a_joiner_is_spelled_out_only_where_it_has_no_business():
    persian = "\u0645\u06cc\u200c\u0631\u0648\u0645"
    done = samescore("wer", saved("a", f"u1 {persian}"), saved("b", "u1 go\u200c"))
    assert persian in done.stdout
    assert r"go\u200c" in done.stdout


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("wer - -", "only one input"),
        ("wer ref.txt old.txt --html -", "needs a file's name"),
        ("wer ref.txt hyp.html --html ./hyp.html", "which is an input"),
        ("wer ark:ref.txt ark:old.txt", "without Kaldi's ark:"),
    ],
)
@pytest.mark.usefixtures("in_examples")
def test_slips_on_the_command_line(command, message):
    before = saved("hyp.html", "ana_01 turn\n").read_bytes()
    done = samescore(*command.split(), input="")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert Path("hyp.html").read_bytes() == before


@pytest.mark.usefixtures("in_examples")
def test_sentences_need_naming_once():
    paths = saved("a", "hello big world\n"), saved("b", "hello world\n")
    assert "1 error in 3 words" in samescore("wer", *paths, "--ref-format", "sentences").stdout
