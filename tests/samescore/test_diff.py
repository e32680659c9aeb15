import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samescore import DiffOptions, SamescoreError, parse_reports
from samescore.diff import lines
from samescore.reports.rows import Layout
from tests.recorded import cases
from tests.samescore.samples import CENSREC, WER, changes, compare, edited, recorded

NO_REPORT = {
    "hresults-empty/no-entries",
    "hresults-formats/alien",
    "hresults-lookup/no-recs",
    "hresults-shell/usage",
    "wer/align-latin1",
    "wer/align-pipe",
    "wer/align-scp",
}
REPORTS = [
    case for case in cases() if case.stdout and not case.status and str(case) not in NO_REPORT
]
DATE = b"Thu Jan  1 00:00:00 1970"
ACCURACY_MOVED = edited(
    CENSREC, (b"Acc=80.58 [H=8726, D=515, S=784, I=648", b"Acc=80.61 [H=8726, D=515, S=784, I=645")
)
HTK_FAILURE = (
    b"  ERROR [+6510]  LOpen: Unable to open label file x.lab\n"
    b" FATAL ERROR - Terminating program /usr/bin/HResults\n"
)
KALDI_FAILURE = b"ERROR (compute-wer[5.5.1172]:main():bin/compute-wer.cc:84) No hypothesis\n"


@pytest.mark.parametrize("case", REPORTS, ids=str)
def test_the_same_as_itself_however_it_was_saved(case):
    text = case.stdout
    for variant in (
        text.replace(DATE, b"Tue May 13 22:25:21 2016"),
        text.replace(b"\n", b"\r\n"),
        text.replace(b"\n", b"\r"),
        b"\xef\xbb\xbf" + text.rstrip(b"\n"),
        text.replace(b"\n", b"\n\n"),
        re.sub(rb" +\n", b"\n", text),
        re.sub(rb"(?m)^(?=.)", b"2024-03-01T10:00:00.123Z ", text),
        b"Decoding the test set...\nStage 2 done\n" + text + b"# Ended (code 0) at noon\n",
    ):
        assert compare(text, variant).same


@pytest.mark.parametrize("case", REPORTS, ids=str)
def test_different_when_any_one_digit_changes(case):
    text = case.stdout
    places = [digit.start() for digit in re.finditer(rb"\d", text.replace(DATE, b"x" * len(DATE)))]
    tries = 200 if len(text) < 1500 else 12
    for at in random.Random(0).sample(places, min(len(places), tries)):
        changed = text[:at] + b"%d" % ((int(text[at : at + 1]) + 1) % 10) + text[at + 1 :]
        assert compare(text, changed).verdict == "different", text[max(at - 60, 0) : at + 1]


@pytest.mark.parametrize(
    ("name", "before", "after", "expected"),
    [
        ("hresults-censrec/figure-1", b"=80.58", b"=80.61", "WORD Acc 80.58 -> 80.61"),
        ("hresults-censrec/figure-1", b"D= 89", b"D= 90", "speaker f1 D 89 -> 90"),
        ("hresults-censrec/figure-1", b"ref.mlf", b"a.mlf", "Ref ref.mlf -> a.mlf"),
        ("hresults-shell/config", b"15.91", b"15.92", "Sum/Avg Sub 15.91 -> 15.92"),
        (
            "hresults-shell/config-names",
            b"4   0   0",
            b"4   2   0",
            "confusion thre as four 0 -> 2",
        ),
        ("hresults-spotting/fom", b"16       50", b"17       50", "keyword two #FAs 16 -> 17"),
        (
            "hresults-limits/confusion-past-32767",
            b"33790 310",
            b" -31746  310",
            "confusion a as a 33790 -> -31746",
        ),
        ("hmmscore/manual-page", b": 87", b": 88", "insertions 87 -> 88"),
        ("wer/recipe", b"194 ins", b"195 ins", "%WER ins 194 -> 195"),
        ("wer/bootci-two", b"53.14", b"53.15", "Set2 upper 53.14 -> 53.15"),
        (
            "wer/align",
            b"018 b <unk> ; \xc3\xa9cho \xc3\xa9cho",
            b"018 b b",
            'utterance fak_018 "b <unk> ; écho écho" -> "b b"',
        ),
        ("atwv-scores/csv-1", b"0.3558", b"0.3559", "report at line 1: ATWV 0.3558 -> 0.3559"),
        (
            "atwv-scores/csv-1",
            b"YES,FA",
            b"NO,FA",
            "report at line 6: keyword KW307-0002 in 3 at 0.72 sys_decision YES -> NO",
        ),
    ],
)
def test_a_change_is_named(name, before, after, expected):
    text = recorded(name)
    assert changes(text, edited(text, (before, after))) == [expected]


def test_a_file_and_its_alignment_are_named_after_the_totals():
    row = b"a.rec:   50.00( 50.00)  [H=   1, D=  0, S=  1, I=  0, N=  2]\n"
    aligned = b"Aligned transcription: a.lab vs a.rec\n LAB: x \xe9 \n REC: x y \n"
    old = edited(CENSREC, (b"rec.mlf\n", b"rec.mlf\n" + row + aligned))
    new = edited(old, (b"x \xe9", b"x \xe8"), (b"I=  0", b"I=  1"), (b"=80.58", b"=80.57"))
    assert changes(old, new) == [
        "WORD Acc 80.58 -> 80.57",
        "file a.rec I 0 -> 1",
        'alignment a.rec LAB "x \udce9" -> "x \udce8"',
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"Overall Results", b"Overall results"),
        (b"SENT", b"something new\nSENT"),
        (b"f0:  86", b"f0: 86"),
        (b"N=10025]\n", b"N=10025] and more\n"),
        (b"", b" WARNING [-3330]  MatchRecFiles: Test Output List is Empty in HResults\n"),
        (b"", b"INFO WORD %Corr 12\n"),
    ],
)
def test_text_with_no_name_is_still_a_difference(before, after):
    assert compare(CENSREC, edited(CENSREC, (before, after)), tolerance=1).verdict == "different"


@pytest.mark.parametrize("name", ["hresults-censrec/figure-1", "wer/align", "atwv-scores/csv-1"])
def test_rows_that_are_reordered_repeated_or_lost(name):
    text = recorded(name)
    rows = text.splitlines(keepends=True)
    swapped = b"".join([*rows[:8], rows[9], rows[8], *rows[10:]])
    assert [found.subject for found in compare(text, swapped).differences] == ["order of lines"]
    (repeated,) = compare(text, b"".join(rows[:9] + rows[8:])).differences
    (lost,) = compare(text, b"".join(rows[:8] + rows[9:])).differences
    assert (repeated.old, lost.new) == (None, None)
    assert repeated.subject == lost.subject
    assert compare(text, b"".join(rows[:-1])).verdict == "different"


@given(*[st.lists(st.sampled_from(["a 1.0", "a 1.1", "b 1.0", "b 1.1", "-"]), max_size=6)] * 2)
def test_lines_match_only_if_they_do_one_by_one(old, new):
    parsers = (Layout("row", "{}", "{name:text} {:rate}").parse,) * 2
    assert lines.compare_lines(old, new, DiffOptions(), parsers).same == (old == new)
    if lines.compare_lines(old, new, DiffOptions(0.1), parsers).same:
        assert [line[0] for line in old] == [line[0] for line in new]


def test_past_the_most_that_are_named_it_is_still_different(monkeypatch):
    monkeypatch.setattr(lines, "MOST_NAMED_LINES", 4)
    new = re.sub(rb"\( 8(\d)\.\d", rb"( 8\1.0", ACCURACY_MOVED)
    assert changes(CENSREC, new, tolerance=5) == [
        'too many changes to name all: "7 lines" -> "7 lines"'
    ]


def test_tolerance_covers_a_rate_and_the_counts_behind_it():
    within = compare(CENSREC, ACCURACY_MOVED, tolerance=0.03)
    assert within.same
    assert list(map(str, within.tolerated)) == ["WORD Acc 80.58 -> 80.61", "WORD I 648 -> 645"]
    assert len(changes(CENSREC, ACCURACY_MOVED, tolerance=0.029)) == 2


@pytest.mark.parametrize("after", [b"N=10026", b"I=948", b"Acc=-nan"])
def test_tolerance_does_not_cover_totals_large_counts_or_nan(after):
    before = re.findall(after.split(b"=")[0] + rb"=[\d.]+", CENSREC)[-1]
    assert len(changes(CENSREC, edited(CENSREC, (before, after)), tolerance=1)) == 1


@pytest.mark.parametrize("tolerance", [-1, float("nan"), float("inf")])
def test_a_senseless_tolerance_is_refused(tolerance):
    with pytest.raises(SamescoreError):
        DiffOptions(tolerance)


def test_several_reports_in_one_log():
    assert compare(CENSREC + WER + CENSREC, CENSREC + b"next\n" + WER + CENSREC).reports == 3
    moved = changes(CENSREC + WER + CENSREC, CENSREC + WER + ACCURACY_MOVED)
    assert moved[0] == "report at line 21: WORD Acc 80.58 -> 80.61"
    assert changes(ACCURACY_MOVED + CENSREC, CENSREC) == ["HResults report at line 1 only in old"]
    assert changes(CENSREC, CENSREC * 2) == ["HResults report at line 18 only in new"]
    assert not compare(CENSREC + ACCURACY_MOVED, ACCURACY_MOVED + CENSREC).same
    assert not compare(CENSREC + WER, WER + CENSREC).same


def test_a_report_on_one_side_is_different_and_on_neither_is_trouble():
    assert changes(WER, b"") == ["compute-wer report at line 1 only in old"]
    assert compare(b"hello\n", b"hello\n").verdict == compare(b"", b"").verdict == "trouble"


@pytest.mark.parametrize("failure", [HTK_FAILURE, KALDI_FAILURE])
def test_failed_runs_prove_nothing(failure):
    assert compare(CENSREC + failure, CENSREC + failure).verdict == "trouble"
    assert compare(CENSREC, CENSREC + failure).verdict == "different"
    cut_short = CENSREC[: CENSREC.index(b"m0:")] + failure + b"HResults: ref.mlf:3: the cure\n"
    assert parse_reports(cut_short)
    assert compare(cut_short, cut_short).verdict == "trouble"


@pytest.mark.parametrize("program", [b"/usr/local/bin/HResults", rb"C:\Program Files\HResults.exe"])
def test_the_path_of_hresults_is_ignored(program):
    for name in ("hresults-shell/echo", "hresults-spotting/rec-options"):
        text = recorded(name)
        moved = re.sub(rb"(?m)^HResults|HResults$", lambda _: program, text)
        assert moved != text and compare(text, moved, whole=True).same


def test_our_notes_are_ignored():
    noted = edited(CENSREC, (b"SENT", b"HResults: note: 2 hypotheses are empty\nSENT"))
    assert compare(CENSREC, b"hmmscore.tcl: note: 1 is absent\n" + noted, whole=True).same


def test_kaldi_logs_count_if_both_sides_saved_them():
    scores = recorded("atwv-io/pipe")
    log = (
        b"%bcompute-atwv 3600 ark:ref ark:hyp \nLOG (compute-atwv[%b]:main()) Read %d hypotheses\n"
    )
    legacy = log % (b"/kaldi/bin/", b"5.5", 49) + scores
    assert compare(legacy, log % (b"", b"samescore", 49) + scores, whole=True).same
    assert compare(legacy, log % (b"", b"samescore", 48) + scores).verdict == "different"
    assert compare(legacy, scores).same
    assert not compare(legacy, scores, whole=True).same


def test_the_log_around_a_report_is_noted_or_with_whole_compared():
    old, new = b"took 3 s\n" + WER, b"took 1 s\n" + WER
    assert compare(old, new).same and compare(old, new).notes
    assert changes(old, new, whole=True) == ['text "took 3 s" -> "took 1 s"']


@pytest.mark.parametrize("name", ["hresults-shell/echo", "hresults-shell/config", "wer/pipe-echo"])
def test_ignore_paths(name):
    text = recorded(name)
    moved = text.replace(b"ref", b"old/ref")
    assert not compare(text, moved).same
    assert compare(text, moved, ignore_paths=True).same
    assert not compare(text, moved.replace(b"3", b"4"), ignore_paths=True).same


def test_a_csv_that_a_spreadsheet_saved_again():
    text = recorded("atwv-scores/csv-1").split(b"\n", 5)[5]
    quoted = b"".join(b'"%b"\r\n' % line.replace(b",", b'";"') for line in text.splitlines())
    assert compare(text, quoted).same
    assert len(changes(text, edited(quoted, (b"0.72", b"0.73")))) == 2
