import math
import pickle
import random

import pytest

import samescore
from samescore import Counts, parse_reports
from tests.recorded import cases
from tests.samescore.samples import CENSREC, WER, compare, recorded


def only_report(name):
    (report,) = parse_reports(recorded(name))
    return report


def test_hresults_totals_and_speakers():
    (report,) = parse_reports(CENSREC)
    assert (report.tool, report.correct, report.accuracy) == ("HResults", 87.04, 80.58)
    assert report.counts == Counts(8726, 784, 515, 648, 2964, 1109)
    assert len(report.speakers) == 6
    assert report.speakers[0] == samescore.ScoreLine("f0", 86.48, 80.19, Counts(1445, 133, 93, 105))
    assert report.figures["SENT %Correct"] == 62.58
    assert report.figures["speaker m2 #Sent"] == 494
    assert pickle.loads(pickle.dumps(report)) == report


def test_the_nist_table_has_rates_but_no_counts():
    report = only_report("hresults-shell/config")
    assert (report.correct, report.accuracy, report.counts) == (75.0, 63.64, None)


def test_files_are_listed_in_both_layouts():
    first = only_report("hresults-nbest/two").files[0]
    assert first.counts.words and first.correct == pytest.approx(
        100 * first.counts.hits / first.counts.words, abs=0.005
    )
    assert only_report("hresults-nbest/nist").files[0].name == first.name


def test_keywords():
    report = only_report("hresults-spotting/roc")
    assert report.keywords[0] == samescore.KeywordLine("one", 30, 14, 59, 34.65)
    assert report.figures["ROC two at 10 FA"] == 58.0
    assert report.accuracy is None


def test_every_recorded_confusion_matrix_adds_up_to_its_totals():
    reports = [report for case in cases("hresults") for report in parse_reports(case.stdout)]
    matrices = [report for report in reports if report.confusions and report.counts]
    assert len(matrices) > 25
    for report in matrices:
        cells, counts = report.confusions, report.counts
        assert sum(n for reference, _, n in cells if reference is None) == counts.insertions
        assert sum(n for _, hypothesis, n in cells if hypothesis is None) == counts.deletions
        assert sum(n for _, _, n in cells) == counts.words + counts.insertions


def test_confusion_labels_are_read_down_their_columns():
    assert ("一", "一", 13) in only_report("hresults-strings/utf8").confusions
    assert ("seve", "seventee", 4) in only_report("hresults-shell/config-names").confusions


def test_confusion_cells_that_touch():
    text = recorded("hresults-limits/confusion-past-32767").replace(b"33790 310", b"12345678")
    assert parse_reports(text)[0].confusions == (("a", "a", 1234), ("a", "b", 5678))


def test_hmmscore():
    report = only_report("hmmscore/manual-page")
    assert report.counts == Counts(4002, 107, 43, 87)
    assert (report.correct, report.sentence_correct) == (96.387283237, 78.859527121)
    assert report.accuracy == 94.2919075145


def test_compute_wer():
    report = only_report("wer/recipe")
    assert (report.wer, report.ser, report.absent, report.accuracy) == (52.92, 95.33, 50, 47.08)
    assert report.counts == Counts(718, 229, 166, 194, 150, 143)
    assert math.isnan(only_report("wer/empty-ref-file").wer)


def test_bootci():
    report = only_report("wer/bootci-two")
    assert report.intervals[1] == samescore.IntervalLine(51.24, 49.34, 53.14)
    assert report.probability_of_improvement == 82.83


def test_compute_atwv_and_its_csv():
    scores, table = parse_reports(recorded("atwv-scores/csv-1"))
    assert (scores.atwv, scores.stwv, scores.mtwv, scores.otwv) == (0.3558, 0.735, 0.558, 0.6017)
    assert (scores.mtwv_threshold, table.tool, table.line) == (0, "alignment CSV", 6)
    first = next(table.rows())
    assert (first["termid"], first["sys_score"], first["alignment"]) == (
        "KW307-0002",
        "0.774786",
        "FA",
    )


@pytest.mark.parametrize("name", ["wer/align", "wer/align-separator"])
def test_align_text(name):
    assert only_report(name).alignments[1] == ("fak_018", (("b", "<unk>"), ("écho", "écho")))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "u1 a b\nu2 c d\n",
        "u1 a b c d e\nu2 c d\n",
        "u1 well then , he said \nu2 one \n",
        "u1 a b ; c d e \nu2 one \n",
        "====================== HTK Results Analysis =======================\n",
    ],
)
def test_transcripts_and_scraps_are_not_reports(text):
    assert parse_reports(text) == ()


def test_reports_are_found_in_a_log_with_their_lines():
    aligned = b"u1 a a ; b c \nu2 \n"
    log = b"start\r\n" + CENSREC + b"Stage 2 done\n" + WER + b"\nthen\n" + aligned + b"# Ended\n"
    found = [(report.tool, report.line) for report in parse_reports(log)]
    assert found == [("HResults", 2), ("compute-wer", 20), ("align-text", 25)]


def test_what_grep_leaves_is_a_report():
    text = (
        "a/result:WORD: %Corr=87.04, Acc=80.58 [H=8726, D=515, S=784, I=648, N=10025]\n"
        "%WER 2.46 [ 57 / 2315, 12 ins, 6 del, 39 sub ] exp/tri1/wer_10_0.5\n"
        "exp/wer_11:%WER 3.00 [ 3 / 100, 1 ins, 1 del, 1 sub ]\n"
    )
    assert [report.accuracy for report in parse_reports(text)] == [80.58, 97.54, 97.0]


def test_utf16_is_refused_by_name():
    with pytest.raises(samescore.InputError, match="result:1: this is UTF-16"):
        parse_reports(CENSREC.decode().encode("utf-16"), "result")


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("scoring_core.runtime.files.MOST_BYTES", 100)
    (tmp_path / "big").write_bytes(CENSREC * 100)
    with pytest.raises(samescore.LimitError):
        samescore.read_reports(tmp_path / "big")


def mangled(data, other, chance):
    data = bytearray(data)
    scraps = [b"\n", b" ", b"|", b":", b"\0", b"\xff", b"\r", b'"', b",", b"-nan", b"9" * 5000]
    scraps += ["٣".encode(), "²".encode(), b"{}", b"e999", b"."]
    for _ in range(chance.randint(1, 5)):
        at, start = chance.randrange(len(data) + 1), chance.randrange(len(other))
        piece = chance.choice([b"", chance.choice(scraps), other[start : start + 200]])
        data[at : at + chance.choice([0, 1, 1, 5, 80, 10_000])] = piece
    return bytes(data)


def test_mangled_reports_raise_only_our_own_errors():
    chance = random.Random(0)
    samples = [case.stdout for case in cases() if 0 < len(case.stdout) < 4000]
    parsed = 0
    for _ in range(1500):
        original = chance.choice(samples)
        text = mangled(original, chance.choice(samples), chance)
        try:
            for report in parse_reports(text):
                parsed += 1
                for name in dir(report):
                    if not name.startswith("_"):
                        getattr(report, name)
            assert compare(text, text).verdict != "different"
            list(map(str, compare(original, text, tolerance=0.5).differences))
        except samescore.SamescoreError:
            pass
    assert parsed > 1000
