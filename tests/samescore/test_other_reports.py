"""The reports of sclite, and of samescore itself: as 0.1.0 saved them, and as they are now."""

import json
import random
import re
from contextlib import suppress
from functools import cache

import pytest

from samescore import Counts, SamescoreError, evaluation_table, parse_reports
from samescore.reports.saved import parse_output
from tests.recorded import FIXTURES
from tests.samescore.samples import WER, changes, compare, edited, samescore

SAVED = {path.name: path.read_bytes() for path in sorted((FIXTURES / "saved").iterdir())}
COMMANDS = [
    command + form
    for command in (
        "wer ref.txt old.txt --utt2spk utt2spk",
        "wer ref.txt old.txt new.trn --utt2spk utt2spk --alignments",
        "wer ref.zh hyp.zh --characters --top 0",
        "kws ref.hits hyp.hits --duration 3600",
        "kws ref.rttm old.xml new.xml --ecf ecf.xml --kwlist kwlist.xml --by oov",
    )
    for form in ("", " --json")
]
UNCOMPARED = re.compile(rb'samescore:[\d.]+|(?i:creation.date)[:= ]+"[^"]*')


@cache
def output(name):
    if name in SAVED:
        return SAVED[name]
    folder = FIXTURES / ("kws-nist" if "--ecf" in name else "analysis")
    return samescore(*name.split(), cwd=folder, check=True).stdout.encode()


@pytest.mark.parametrize("name", [*SAVED, *COMMANDS])
def test_it_is_read_whole_however_it_was_saved(name):
    text = output(name)
    assert not any(parse_output(text, name).lines_by_gap())
    for variant in (
        text.replace(b"\n", b"\r\n"),
        b"\xef\xbb\xbf" + text.rstrip(b"\n"),
        re.sub(rb"\d\d:\d\d:\d\d 20", b"00:00:00 19", text),
        re.sub(rb"samescore:[\d.]+", b"samescore:9.9", text),
    ):
        assert compare(text, variant).same


@pytest.mark.parametrize("name", [*SAVED, *COMMANDS])
def test_no_change_of_one_character_passes(name):
    text = output(name)
    masked = UNCOMPARED.sub(lambda match: b" " * len(match[0]), text)
    places = [match.start() for match in re.finditer(rb"[0-9A-Za-z]", masked)]
    for at in random.Random(0).sample(places, 60):
        changed = text[:at] + (b"7" if text[at] != ord("7") else b"8") + text[at + 1 :]
        assert not compare(text, changed).same, text[max(at - 60, 0) : at + 1]
    for extra in (b"A new line: 3\n" + text, text + b"A new line: 3\n", text[: len(text) // 2]):
        assert not compare(text, extra).same


@pytest.mark.parametrize("name", SAVED)
def test_a_damaged_report_is_no_crash(tmp_path, name):
    rng, text = random.Random(0), SAVED[name]
    for _ in range(25):
        at = rng.randrange(len(text))
        filling = rng.choice([b"", b"\n", b"  ", b"\xe9", b".", b"|", b"{}", b"-"])
        damaged = text[:at] + filling + text[at + rng.choice([0, 1, 5, 60]) :]
        found = compare(text, damaged, tolerance=1, ignore_paths=rng.random() < 0.5)
        assert found.verdict != "trouble"
        with suppress(SamescoreError):
            conditions(tmp_path, damaged)


@pytest.mark.parametrize(
    ("name", "before", "after", "expected"),
    [
        ("run.sys", b"13.1   46.0", b"13.1   46.1", "Sum/Avg Err 46.0 -> 46.1"),
        ("run.sys", b"-0.567", b"-0.568", "speaker call1_b NCE -0.567 -> -0.568"),
        ("run.raw", b"118     17", b"118     18", "Sum Sub 17 -> 18"),
        ("run.dtl", b"9.7%", b"9.8%", "Substitution 9.7 -> 9.8"),
        ("run.dtl", b"1  ->  cat ==> sat", b"2  ->  cat ==> sat", "pairs cat ==> sat 1 -> 2"),
        ("wordless.txt", b"0 0 0 1", b"0 0 0 2", "utterance (t-1) #I 1 -> 2"),
        ("wer.txt", b"WER 35.82", b"WER 35.83", "WER 35.82 -> 35.83"),
        ("wer.txt", b"deletions 11", b"deletions 12", "deletions 11 -> 12"),
        ("ranking.txt", b"35.82%", b"35.83%", "system old.txt WER 35.82 -> 35.83"),
        ("wer.json", b'"errors": 24', b'"errors": 25', "errors 24 -> 25"),
        ("ranking.json", b'"errors": 24', b'"errors": 25', "system old.txt errors 24 -> 25"),
        ("wer.json", b'"unit"', b'"later": 5, "unit"', "later only in new: 5"),
        ("kws.json", b'"duration": 3600.0', b'"duration": 60.0', "duration 3600.0 -> 60.0"),
    ],
)
def test_a_change_is_named(name, before, after, expected):
    (found,) = changes(SAVED[name], edited(SAVED[name], (before, after)))
    assert found.endswith(expected)


def test_tolerance_covers_our_own_rates():
    moved = edited(SAVED["wer.txt"], (b"WER 35.82", b"WER 35.92"))
    assert compare(SAVED["wer.txt"], moved, tolerance=0.1).same
    assert not compare(SAVED["wer.txt"], moved, tolerance=0.09).same


def test_sclites_totals():
    reports = parse_reports(b"".join(SAVED[f"run.{kind}"] for kind in ("sys", "raw", "dtl", "lur")))
    assert [report.kind for report in reports] == ["sum", "rsum", "dtl", "lur"]
    assert reports[0].accuracy == 54.0
    assert reports[1].counts == reports[2].counts == Counts(118, 17, 41, 23, 32, 29)


@pytest.mark.parametrize(
    "line",
    [
        b"%WER 46.0 | 32 176 | 67.0 9.7 23.3 13.1 46.0 90.6 | -1.042 | exp/score_9/ctm.sys\n",
        b"exp/score_9/ctm.sys:  | Sum/Avg|   32    176 | 67.0 9.7 23.3 13.1 46.0 90.6 |\n",
    ],
)
def test_what_recipes_keep_of_sclites_table(line):
    assert parse_reports(WER + line)[1].accuracy == 54.0
    assert changes(line, line.replace(b"9.7", b"9.8")) == ["Sum/Avg Sub 9.7 -> 9.8"]
    moved = line.replace(b"exp/", b"exp2/")
    assert not compare(line, moved).same and compare(line, moved, ignore_paths=True).same


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("wordless.txt", b"      h.trn ", b"exp/a/h.trn "),
        ("run.sgml", b'="ref.stm', b'="data/ref.stm'),
        ("ranking.json", b'"old.txt', b'"exp/old.txt'),
        ("ranking.txt", b"old.txt", b"e/old.txt"),
    ],
)
def test_ignore_paths(name, before, after):
    old = SAVED[name].replace(b"old.txt", b"d/old.txt") if name == "ranking.txt" else SAVED[name]
    moved = SAVED[name].replace(before, after)
    assert not compare(old, moved).same and compare(old, moved, ignore_paths=True).same


def conditions(tmp_path, *texts):
    for number, text in enumerate(texts):
        (tmp_path / str(number)).write_bytes(text)
    sheet = evaluation_table([tmp_path / str(number) for number in range(len(texts))])
    return {column.name: round(column.accuracy, 2) for column in sheet.conditions}


@pytest.mark.parametrize("name", ["wer.txt", "wer.json", *COMMANDS[:2]])
def test_a_table_of_our_own_result(tmp_path, name):
    assert conditions(tmp_path, output(name)) == {"0": 64.18}


@pytest.mark.parametrize("name", ["ranking.txt", "ranking.json", *COMMANDS[2:4]])
def test_each_ranked_system_is_a_condition(tmp_path, name):
    found = conditions(tmp_path, output(name))
    assert found.keys() == {"old.txt", "new.trn"} and found["old.txt"] == 64.18


@pytest.mark.parametrize("name", ["kws.txt", "kws.json", *COMMANDS[6:8]])
def test_a_table_of_keyword_searches(tmp_path, name):
    atwv = round(100 * json.loads(SAVED["kws.json"])["atwv"], 2)
    assert conditions(tmp_path, output(name)) == {"0": atwv}
    assert "ATWV (%)" in samescore("table", tmp_path / "0").stdout
    with pytest.raises(SamescoreError, match="both word accuracies and ATWVs"):
        conditions(tmp_path, output(name), WER)


@pytest.mark.parametrize("name", COMMANDS[8:])
def test_each_ranked_search_is_a_condition(tmp_path, name):
    systems = json.loads(output(COMMANDS[9]))["systems"]
    expected = {system["name"].removesuffix(".xml"): 100 * system["atwv"] for system in systems}
    assert conditions(tmp_path, output(name)) == pytest.approx(expected, abs=0.006)


def test_one_run_of_sclite_is_one_condition(tmp_path):
    run = b"".join(SAVED[f"run.{kind}"] for kind in ("sys", "raw", "dtl", "pra"))
    assert list(conditions(tmp_path, run * 2).values()) == [54.0, 54.0]
    assert conditions(tmp_path, SAVED["run.raw"], SAVED["run.dtl"]) == {"0": 53.98, "1": 53.98}
