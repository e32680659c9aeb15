import re
import subprocess
from pathlib import Path

import pytest

from htk_compat.hmmscore.main import main
from htk_compat.hmmscore.report import percent
from tests.recorded import FIXTURES, cases, replay

SAMPLES = FIXTURES / "hmmscore"


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **files):
        for name, text in {"ref": "u1 sil one two\n", "hyp": "u1 one um two\n", **files}.items():
            Path(name).write_text(text)
        return main(["hmmscore.tcl", *arguments]), *capfd.readouterr()

    return run


def counts(stdout):
    """Words, insertions, deletions and substitutions."""
    return tuple(map(int, re.findall(r"^#.*: (\d+)", stdout, re.MULTILINE)))


@pytest.mark.every_build
@pytest.mark.parametrize("case", cases("hmmscore"), ids=str)
def test_recorded_run(case, tmp_path):
    assert len(replay(case, tmp_path).stderr.splitlines()) == case.status


@pytest.mark.parametrize(
    ("part", "whole", "text"),
    [
        (1, 1, "100.0"),
        (0, 3, "0.0"),
        (-3, 2, "-150.0"),
        (2, 3, "66.6666666667"),
        (1, 10**7, "1e-05"),
    ],
)
def test_percentages(part, whole, text):
    assert percent(part, whole) == text


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], (3, 1, 1, 0)),
        (["-suppress", "sil {um} unseen"], (2, 0, 0, 0)),
        (["-suppress", "SIL"], (3, 1, 1, 0)),
        (["-suppress", "sil", "-suppress", ""], (3, 1, 1, 0)),
        (["-suppress", "sil", "-config", "um"], (3, 0, 1, 0)),
        (["-config", "um", "-suppress", "sil"], (2, 1, 0, 0)),
        (["-suppress", "sil", "-config", "other"], (2, 1, 0, 0)),
        (["-config", "um", "-config", "more"], (2, 0, 0, 0)),
    ],
)
def test_options_apply_from_left_to_right(run, options, expected):
    scripts = {
        "um": "set config(config,suppress) um",
        "more": 'set config(config,suppress) "$config(config,suppress) sil"',
        "other": "set param(train,reference) absent",
    }
    for arguments in (["ref", "hyp", *options], [*options, "ref", "hyp"]):
        status, stdout, stderr = run(*arguments, **scripts)
        assert (status, counts(stdout), stderr) == (0, expected, "")


def test_absent_hypotheses_are_deletions_and_noted(run):
    status, stdout, stderr = run("ref", "hyp", ref="u1 one\nu2 two three\n", hyp="u1 one\n")
    assert (status, counts(stdout)) == (0, (3, 0, 2, 0))
    assert stderr == (
        "hmmscore.tcl: note: no hypothesis for 1 of 2 utterances, whose words count as "
        "deletions; the first is 'u2' (ref:2)\n"
    )


def test_help(run):
    status, stdout, stderr = run("-help")
    assert (status, stderr) == (0, "")
    assert "-suppress LIST" in stdout


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"ref": "one two", "hyp": "one too"}, "ref:1: the file seems to have no utterance ids"),
        ({"ref": "one\ntwo"}, "the first word of each line is its utterance id"),
        ({"hyp": "u1 one\nu1 two"}, "hyp:2: duplicate utterance id 'u1', first seen at hyp:1\n"),
        ({"hyp": "u1.wav one"}, "hyp:1: utterance id 'u1.wav' has no reference, and 'u1' has no"),
        ({"hyp": "END OF HEADER\n0 10\n"}, "hyp:2: `0 10` has no label"),
        ({"ref": ""}, "ref: the reference is empty"),
        ({"ref": '#!MLF!#\n"u1.lab"\n.\n'}, "ref: the reference is empty"),
        ({"ref": "u1 .pau"}, "ref: the reference is empty: all of its words are suppressed"),
        ({"ref": "\nu1" + " one" * 1_000_001}, "ref:2: 'u1': an utterance has 1,000,001 words"),
        ({"hyp": "\nu1" + " one" * 1_000_001}, "hyp:2: 'u1': an utterance has 1,000,001 words"),
    ],
)
def test_bad_input_gets_one_line_and_no_score(run, files, message):
    status, stdout, stderr = run("ref", "hyp", "-suppress", ".pau", **files)
    assert (status, stdout, stderr.count("\n")) == (1, "", 1)
    assert stderr.startswith("hmmscore.tcl: ")
    assert message in stderr


@pytest.mark.parametrize(
    ("arguments", "script", "message"),
    [
        ([], "", "2 parameters are needed, not 0"),
        (["ref", "hyp", "-suppress", "a", "b"], "", "quote a -suppress list"),
        (["ref", "hyp", "-suppress"], "", "-suppress needs a value"),
        (["ref", "hyp", "-suppress", "{a"], "", "-suppress: the words to suppress are not a Tcl"),
        (["ref", "hyp", "-x"], "", "unknown option -x"),
        (["ref", ""], "", "the name of the hypothesis is empty"),
        (["ref", "a\nb"], "", "a\\nb: "),
        (["ref", "hyp", "-config", "absent"], "", "absent: No such file"),
        (["ref", "-", "-config", "cfg"], "", "no -config script sets param(train,hypothesis)"),
        (["-", "hyp", "-config", "cfg"], r"set param(train,reference) C:\0\ref", "cfg:1: the ref"),
        (["ref", "hyp", "-config", "cfg"], "\nset config(config,suppress) \\{", "cfg:2: the words"),
    ],
)
def test_bad_arguments(run, arguments, script, message):
    status, stdout, stderr = run(*arguments, cfg=script)
    assert (status, stdout, stderr.count("\n")) == (1, "", 1)
    assert message in stderr


@pytest.mark.parametrize(
    "command",
    ["exec touch ran", "source inner", "set a [exec touch ran]", 'set a "$b([source inner])"'],
)
def test_a_script_runs_nothing(run, command):
    files = {"cfg": f"set b(x) 1\n{command}\n", "inner": "exec touch ran"}
    status, stdout, stderr = run("ref", "hyp", "-config", "cfg", **files)
    assert (status, stdout) == (1, "")
    assert re.fullmatch(r"hmmscore.tcl: cfg:2: the command '(exec|source)' is not run.*\n", stderr)
    assert not Path("ran").exists()


@pytest.mark.parametrize(("hypothesis", "status"), [("digit.ans", 0), ("noisy.ans", 1)])
def test_samescore_diff_checks_a_saved_report(hypothesis, status):
    expect = ["samescore", "diff", "--expect", "expected/manual-page.out", "--"]
    command = [*expect, "hmmscore.tcl", "digit.ref", hypothesis]
    done = subprocess.run(command, cwd=SAMPLES, capture_output=True, text=True)
    assert done.returncode == status
    assert ("insertions" in done.stdout) == bool(status)
