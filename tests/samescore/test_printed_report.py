"""The text and the JSON that `samescore wer` prints."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from samescore import rank_systems, wer, wer_each
from samescore.cli.wer_json import print_document
from samescore.cli.wer_report import print_report
from tests.recorded import FIXTURES
from tests.samescore.samples import samescore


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


@pytest.fixture
def printed(capsys):
    def both_forms(*results, alignments=False):
        ranking = rank_systems(results)
        print_report("ref", ranking, 10, alignments)
        lines = capsys.readouterr().out.splitlines()
        print_document("ref", ranking, 10, alignments)
        return lines, json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return both_forms


def test_silent_references_are_scored_by_their_insertions(printed):
    lines, document = printed(wer({"a": "", "b": "", "c": ""}, {"a": "thank you", "b": ""}))
    assert "WER 200.00%: 2 errors in 0 words" in lines
    assert "There are no reference words, so each insertion counts as 100%" in lines
    assert "Absent hypotheses, taken as correct silence: 1 (c)" in lines
    assert "counted as deletions" not in "".join(lines)
    system = document["systems"][0]
    assert [system[key] for key in ("error_rate", "mer", "wil", "interval")] == [2, 1, 1, None]


def test_silent_references_rank_systems(printed):
    systems = {"noisy": ["uh"] * 8, "quiet": [""] * 8}
    quiet, noisy = printed(*wer_each([""] * 8, systems))[1]["systems"]
    assert (quiet["name"], noisy["against_best"]["significant"]) == ("quiet", True)


@pytest.mark.parametrize(
    ("speakers", "resampled", "line"),
    [
        (None, "utterances", "6 utterances, as the speakers are not known"),
        ("aabbcc", "utterances", "6 utterances (under 6 speakers), so this holds for these 3"),
        ("abcdef", "speakers", "6 speakers"),
    ],
)
def test_what_was_resampled_is_said(printed, speakers, resampled, line):
    lines, document = printed(wer(["a"] * 6, ["b"] * 6, speakers=speakers and list(speakers)))
    assert f"\nResampled: {line}" in "\n".join(lines)
    assert document["resampled"] == resampled


def test_formats_advice_and_references_left_out(printed):
    result = wer("a", "b")
    references = replace(result._references, format="csv", left_out=["u1", "u2"])
    lines, document = printed(replace(result, format="trn", _notes=("x",), _references=references))
    assert lines[-4:-1] == [
        "Advice: x",
        "References left out, for want of a hypothesis: 2 (u1, u2)",
        "Read as: csv (reference); trn (hypothesis)",
    ]
    assert (document["reference_format"], document["left_out"]) == ("csv", ["u1", "u2"])
    assert (document["systems"][0]["format"], document["systems"][0]["advice"]) == ("trn", ["x"])


def test_alignments_line_up_wide_and_combining_characters(printed):
    result = wer("天气 x\u0301y good day", "天 x\u0301y good day \x1b", speakers=["al"])
    lines, document = printed(result, alignments=True)
    assert lines[:5] == [
        "1 (al): 2 errors in 4 words",
        "REF: 天气 x\u0301y good day ****",
        "HYP: 天   x\u0301y good day \\x1b",
        "     S                I",
        "",
    ]
    (utterance,) = document["systems"][0]["alignments"]
    assert (utterance["id"], utterance["speaker"], utterance["errors"]) == ("1", "al", 2)
    assert utterance["steps"][-1] == {"kind": "insertion", "reference": None, "hypothesis": r"\x1b"}
    assert "alignments" not in printed(result)[1]["systems"][0]


def test_a_lone_mark_has_a_column(printed):
    lines = printed(wer("x\u0301y", "xy", characters=True), alignments=True)[0]
    assert lines[1:4] == ["REF: x \N{DOTTED CIRCLE}\u0301 y", "HYP: x * y", "       D"]


def test_long_alignments_wrap_between_words(printed, monkeypatch):
    monkeypatch.setenv("COLUMNS", "12")
    lines = printed(wer("one two three", "one two tree"), alignments=True)[0]
    assert lines[1:6] == ["REF: one two", "HYP: one two", "REF: three", "HYP: tree", "     S"]


def test_the_plain_report_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", shutil.which("samescore"), "wer", "ref.txt"]
    done = subprocess.run([*command, "old.txt"], capture_output=True, text=True, check=True)
    modules = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "samescore.statistics" in modules
    assert not modules & {"rich.cells", "jinja2", "numpy", "scoring_core.sign_flips"}
