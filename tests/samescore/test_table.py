import csv
import json
from pathlib import Path

import pytest

from samescore import SamescoreError, evaluation_table
from tests.recorded import FIXTURES
from tests.samescore.samples import CENSREC, WER, recorded, samescore, saved

RESULT = FIXTURES / "hresults-censrec" / "expected" / "figure-1.out"


def test_censrec2_sheet():
    lines = samescore("table", "--baseline", "censrec2", *[RESULT] * 4).stdout.splitlines()
    assert [" ".join(line.split()) for line in lines[2:]] == [
        "Baseline 80.58 74.49 61.46 48.87 66.35",
        "Accuracy 80.58 80.58 80.58 80.58 80.58",
        "Relative improvement 0.00 23.87 49.61 62.02 42.29",
    ]


def test_json_and_a_baseline_of_files():
    arguments = ["--json", "--baseline", "baseline/*.txt", "enhanced/*.txt"]
    sheet = json.loads(samescore("table", *arguments, cwd=FIXTURES / "table").stdout)
    assert [column["name"] for column in sheet["conditions"]] == [f"cond{n}" for n in range(1, 5)]
    for column in (*sheet["conditions"], sheet["average"]):
        gain = (column["accuracy"] - column["baseline"]) / (100 - column["baseline"]) * 100
        assert gain > 0 and column["improvement"] == pytest.approx(gain)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1"])
def test_a_csv_heading_is_never_a_formula(name):
    text = samescore("table", "--format", "csv", f"--name={name}", RESULT).stdout
    assert list(csv.reader(text.splitlines())) == [
        ["", "'" + name, "Average"],
        ["Accuracy", "80.58", "80.58"],
    ]


def test_negative_numbers_stay_numbers_and_halves_round_up(tmp_path):
    (tmp_path / "a").write_bytes(CENSREC.replace(b"Acc=80.58", b"Acc=-1.00"))
    (tmp_path / "b").write_bytes(CENSREC.replace(b"Acc=80.58", b"Acc=-1.01"))
    text = samescore("table", "--format", "csv", "a", "b", cwd=tmp_path).stdout
    assert text == ",a,b,Average\nAccuracy,-1.00,-1.01,-1.01\n"


def test_markdown_headings_stay_text():
    text = samescore("table", "--format", "markdown", "--name", "<s>|\x1b", RESULT).stdout
    assert text.splitlines()[:2] == [r"|  | \<s\>\|\\x1b | Average |", "| --- | ---: | ---: |"]


def test_each_report_of_each_tool_is_a_condition(tmp_path):
    log = tmp_path / "log"
    names = ["hresults-shell/config", "wer/recipe", "hmmscore/manual-page"]
    log.write_bytes(b"".join(map(recorded, names)))
    sheet = evaluation_table([log])
    assert [column.accuracy for column in sheet.conditions] == [63.64, 47.08, 94.2919075145]


def test_columns_are_named_by_what_tells_the_paths_apart(tmp_path):
    paths = [tmp_path / "exp" / name / "scoring" / "best_wer" for name in ("snr0.5", "snr10.5")]
    for path in paths:
        path.parent.mkdir(parents=True)
        path.write_bytes(WER)
    assert [column.name for column in evaluation_table(paths).conditions] == ["snr0.5", "snr10.5"]


def test_a_perfect_baseline_cannot_be_improved():
    sheet = evaluation_table([90, 90], [100, 60])
    assert [column.improvement for column in (*sheet.conditions, sheet.average)] == [None, 75, 50]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"hello\n", "no report"),
        (recorded("wer/empty-ref-file"), "result:1: this report has no word accuracy"),
        (recorded("hresults-spotting/fom"), "no word accuracy"),
        (CENSREC[:900], "no word accuracy"),
        (CENSREC + b" FATAL ERROR - Terminating program HResults\n", "failed run"),
        (CENSREC, "the baseline has 4 conditions, but the results have 1"),
    ],
)
def test_refusals(tmp_path, text, message):
    (tmp_path / "result").write_bytes(text)
    with pytest.raises(SamescoreError, match=message):
        evaluation_table([tmp_path / "result"], "censrec2")


@pytest.mark.usefixtures("in_examples")
def test_baselines_that_are_named_alike_pair_by_name():
    for side in ("base", "ours"):
        for level in (5, 10):
            saved(f"{side}/snr{level}", f"%WER {level}.00 [ {level} / 100, 0 ins, 0 del, 5 sub ]")
    sheet = evaluation_table(["ours/snr5", "ours/snr10"], sorted(Path("base").iterdir()))
    assert [(column.name, column.baseline) for column in sheet.conditions] == [
        ("snr5", 95),
        ("snr10", 90),
    ]


def test_a_partial_score_is_named(tmp_path):
    (tmp_path / "wer_7").write_text(
        "%WER 0.00 [ 0 / 3, 0 ins, 0 del, 0 sub ] [PARTIAL]\n%SER 0.00 [ 0 / 1 ]\n"
        "Scored 1 sentences, 2 not present in hyp.\n"
    )
    done = samescore("table", "wer_7", cwd=tmp_path)
    assert "100.00" in done.stdout and "[PARTIAL], in wer_7" in done.stderr


def test_a_lone_partial_line_is_partial(tmp_path):
    line = "%WER 50.00 [ 1 / 2, 0 ins, 1 del, 0 sub ] [PARTIAL] exp/tri1/wer_10\n"
    assert evaluation_table([saved(tmp_path / "best_wer", line)]).conditions[0].is_partial


@pytest.mark.parametrize(
    "text",
    [
        "%WER 25.00 [ 1 / 4, 0 ins, 1 del, 0 sub ]\n%SER 50.00 [ 1 / 2 ]\n=====\n"
        "<utterance-id>, WER DETAILS\n"
        "u1, %WER 0.00 [ 0 / 3, 0 ins, 0 del, 0 sub ]\n"
        "u2, %WER 100.00 [ 1 / 1, 0 ins, 1 del, 0 sub ]\n",
        "[test-clean] %WER 25.00% [1 / 4, 0 ins, 1 del, 0 sub ]\n",
    ],
    ids=["SpeechBrain", "icefall"],
)
def test_other_toolkits_totals_are_one_condition(tmp_path, text):
    sheet = evaluation_table([saved(tmp_path / "wer.txt", text)])
    assert [condition.accuracy for condition in sheet.conditions] == [75]


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_characters_are_no_improvement_on_words(tmp_path, options):
    command = ["wer", "ref.txt", "old.txt", *options]
    words, characters = (
        saved(tmp_path / name, samescore(*command, *unit, cwd=FIXTURES / "analysis").stdout)
        for name, unit in (("wer", []), ("cer", ["--characters"]))
    )
    assert evaluation_table([words, characters], [words, characters]).average.improvement == 0
    with pytest.raises(SamescoreError, match="unit 'character', but its baseline"):
        evaluation_table([characters], [words])


def test_a_line_with_a_name_and_a_comma_is_a_condition(tmp_path):
    line = "%WER 25.00 [ 1 / 4, 0 ins, 1 del, 0 sub ]\n"
    assert len(evaluation_table([saved(tmp_path / "log", f"{line}dev, {line}")]).conditions) == 2
