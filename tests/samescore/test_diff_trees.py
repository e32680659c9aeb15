"""`samescore diff` on two folders."""

import gzip
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samescore import DiffOptions, compare_trees
from samescore.diff import contents
from tests.recorded import FIXTURES
from tests.samescore.samples import CENSREC, WER, changes, edited, recorded, samescore, saved

MOVED = edited(CENSREC, (b"=80.58", b"=80.61"))
BEST = b"%WER 40.00 [ 2 / 5, 0 ins, 1 del, 1 sub ] exp/decode/wer_10_0.5\n"
CSV = recorded("atwv-scores/csv-1").split(b"\n", 5)[5]


def job_log(text=b"", clock=1, code=0):
    date = b"Mon Jan  4 10:00:0%d UTC 2027" % clock
    end = b"# Accounting: time=%d threads=1\n# Ended (code %d) at %b, elapsed time %d seconds\n"
    return b"# score\n# Started at %b\n#\n" % date + text + end % (clock, code, date, clock)


def write(files):
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)


@pytest.fixture(autouse=True)
def experiments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"old/wer_7": WER, "new/wer_7": WER})


def compared(name, old, new, **options):
    write({f"old/{name}": old, f"new/{name}": new})
    return compare_trees("old", "new", DiffOptions(**options))


def test_every_file_counts():
    for side, result in (("old", CENSREC), ("new", MOVED)):
        write({f"{side}/x/result": result, f"{side}/{side}_wer": WER, f"{side}/list": b"one\n"})
        write({f"{side}/model": b"\0\0\0\x07" + side.encode()})
    write({"new/scrap": b"", "old/emptied": WER, "new/emptied": b""})
    done = samescore("diff", "old", "new")
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "emptied: compute-wer report at line 1 only in old",
        'model: contents differ: "7 bytes" -> "7 bytes"',
        "new_wer: file only in new",
        "old_wer: file only in old",
        "scrap: file only in new",
        "x/result: WORD Acc 80.58 -> 80.61",
        "different: 6 changes in 3 reports",
    ]
    assert samescore("diff", "old", "new", "--include", "wer_*").stdout == "same: 1 report\n"
    excluded = [f"--exclude={name}" for name in ("x/", "*_wer", "./model", "scrap", "emptied")]
    assert samescore("diff", "old", "new", *excluded).stdout == "same: 1 report\n"


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [("lmwt", True), ("b", True), ("b/lmwt", True), ("a/*", True), ("mwt", False), ("a*t", False)],
)
def test_exclude_takes_no_more_than_it_names(pattern, matches):
    compared("a/b/lmwt", b"10\n", b"11\n")
    assert compare_trees("old", "new", exclude=pattern).same == matches


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (b"10\n", b"11\n", "line 1: 10 -> 11"),
        (b"a\nb\nc\n", b"a\nc\n", "line 2 only in old: b"),
        (b"a\nb\n", b"b\na\n", "order of lines a -> b"),
        (b"a\n", b"a\r\n", "line 1: a\n -> a\r\n"),
        (b"u1 a\n", b"", 'contents differ: "5 bytes" -> "0 bytes"'),
        (b"set A\n" + WER, b"set B\n" + WER, 'text "set A" -> "set B"'),
        (b"A\n" + WER + b"B\n", b"A\nB\n" + WER, "lines before the report at line 2: 1 -> 2"),
        (
            b"[10:00:00] a b ; c c \n",
            b"[10:00:01] a b ; c c \n",
            "utterance [10:00:00] only in old",
        ),
        (job_log(b"0.5\n"), job_log(b"0.6\n", clock=2), "text 0.5 -> 0.6"),
    ],
)
def test_a_change_outside_a_report_is_named(old, new, expected):
    assert str(compared("f", old, new).differences[0]).startswith(f"f: {expected}")


@given(
    *[st.lists(st.sampled_from([b"a", b" ", b"\n", b"\r", b"\0", b"\xff", b"\xef\xbb\xbf"]))] * 2
)
def test_files_without_reports_are_the_same_only_byte_for_byte(tmp_path_factory, old, new):
    folder = tmp_path_factory.getbasetemp()
    write({folder / "a": b"".join(old), folder / "b": b"".join(new)})
    found = contents.compare_contents("f", str(folder / "a"), str(folder / "b"), DiffOptions())
    assert found.same == (old == new)


@pytest.mark.parametrize(
    ("new", "verdict"),
    [
        (job_log(WER, clock=2), "same"),
        (job_log(b"took 3 s\nalign-text ark:a ark:b \n" + WER), "same"),
        (job_log(), "different"),
        (job_log(WER.replace(b"52.83", b"52.84")), "different"),
        (job_log(WER, code=1), "different"),
        (job_log(WER).rpartition(b"# Acc")[0], "different"),
        (job_log(WER + b"bash: line 1: align-text: command not found\n"), "different"),
        (job_log(WER + b"ERROR (lattice-scale[5.5]:Read():x.cc:1) Bad\n"), "different"),
        (job_log(WER + b"CER: 3.10\n"), "different"),
    ],
)
def test_in_a_log_only_reports_and_failures_count(new, verdict):
    assert compared("log/score.7.log", job_log(WER), new).verdict == verdict


@pytest.mark.parametrize("path", sorted((FIXTURES / "saved").iterdir()), ids=lambda path: path.name)
def test_no_report_is_lost_among_the_transcripts_of_a_log(path):
    log = job_log(b"u1 AN ERROR OF MINE\n" + path.read_bytes())
    found = compared("a.log", job_log(), log)
    assert found.differences and all(" report at line" in it.subject for it in found.differences)


def test_whole_compares_logs_but_for_their_clocks():
    assert compared("a.log", job_log(), job_log(clock=2), whole=True).same
    assert not compared("a.log", job_log(), job_log(b"more\n"), whole=True).same


def test_kaldis_stderr_in_a_file_of_its_own():
    saved = b"%balign-text ark:a ark:b \nLOG (align-text[%b]:main()) Done %d sentences\n"
    legacy = saved % (b"/kaldi/bin/", b"5.5", 2)
    assert compared("stderr", legacy, saved % (b"", b"samescore", 2)).same
    assert not compared("stderr", legacy, saved % (b"", b"samescore", 3)).same


def test_a_queued_jobs_log():
    log = b"# Running on %b\n# Started at %b\n# Finished at %b with status %d\n"
    old = log % (b"a1", b"noon", b"one", 0)
    assert compared("a.log", old, log % (b"b2", b"two", b"three", 0)).same
    assert compared("a.log", old, log % (b"a1", b"noon", b"one", 1)).verdict == "different"


@pytest.mark.parametrize(
    ("name", "data", "trouble"),
    [
        ("bad", WER.decode().encode("utf-16"), "UTF-16"),
        ("bad", b" FATAL ERROR - Terminating program HResults\n", "failed run"),
        ("bad.log", job_log(code=127), "failed run"),
        ("bad.gz", gzip.compress(CENSREC)[:-20], "cannot be unpacked"),
    ],
)
def test_equal_files_that_prove_nothing(name, data, trouble):
    (found,) = compared(name, data, data).troubles
    assert trouble in found


def test_trees_without_reports_are_trouble():
    assert compared("wer_7", b"one\n", b"one\n").verdict == "trouble"


def test_compressed_files_are_compared_unpacked():
    lattice = b"u1 \0B" + bytes(100_000)
    assert compared("lat.gz", gzip.compress(lattice, mtime=1), gzip.compress(lattice, mtime=2)).same
    assert not compared("lat.gz", gzip.compress(lattice + b"a"), gzip.compress(lattice + b"b")).same
    found = compared("lat.gz", gzip.compress(CENSREC), gzip.compress(MOVED))
    assert list(map(str, found.differences)) == ["lat.gz: WORD Acc 80.58 -> 80.61"]


def test_a_large_file_is_taken_apart_only_if_it_is_a_report(monkeypatch):
    monkeypatch.setattr(contents, "LARGE_BYTES", 0)
    assert compared("f", b"a\n", b"b\n").differences[0].subject == "contents differ:"
    assert compared("f", CENSREC, MOVED).differences[0].subject == "WORD Acc"


@pytest.mark.parametrize(
    ("new", "same"),
    [
        (BEST.replace(b"exp/", b"/data/exp2/"), True),
        (BEST.replace(b"wer_10", b"wer_11"), False),
        (BEST.replace(b"] ", b"] [PARTIAL] "), False),
        (BEST.replace(b"2 / 5", b"3 / 5"), False),
    ],
)
def test_ignore_paths_keeps_the_winning_weight(new, same):
    assert not compared("best_wer", BEST, new).same
    assert (
        compared("RESULTS", b"#\n" + BEST * 2, b"#\n" + BEST + new, ignore_paths=True).same == same
    )


def test_only_unmatched_references_may_come_in_any_order():
    rows = CSV.splitlines(keepends=True)
    assert rows[-2].endswith(b",,,,,MISS\n") and rows[-2] != rows[-1]
    assert compared("a.csv", CSV, b"".join([*rows[:-2], rows[-1], rows[-2]])).same
    assert not compared("a.csv", CSV, b"".join([*rows[:-2], rows[-1], rows[-1]])).same
    assert not compared("a.csv", CSV, b"".join([rows[0], rows[2], rows[1], *rows[3:]])).same


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_one_result_under_two_names_proves_nothing(link):
    os.remove("new/wer_7")
    link(os.path.abspath("old/wer_7"), "new/wer_7")
    assert "links to one file" in compare_trees("old", "new").troubles[0]


def test_a_folder_against_itself_is_trouble():
    os.symlink("old", "copy")
    for other in ("copy", "old", "new/../old/"):
        assert samescore("diff", "old", other).returncode == 2


def test_linked_folders_are_followed_but_not_in_circles():
    write({"old/x/result": CENSREC, "elsewhere/result": MOVED})
    os.symlink("../elsewhere", "new/x")
    os.symlink("..", "old/x/up")
    assert [found.place for found in compare_trees("old", "new").differences] == ["x/result"]


@pytest.mark.parametrize("make", [os.mkfifo, lambda path: os.symlink("absent", path)])
def test_what_is_no_plain_file_still_counts(make):
    make("new/f")
    assert compare_trees("old", "new").verdict == "different"
    write({"old/f": b""})
    assert compare_trees("old", "new").verdict == "different"


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads everything")
def test_an_unreadable_file_is_trouble():
    shutil.copy("old/wer_7", "old/f"), shutil.copy("old/wer_7", "new/f")
    os.chmod("new/f", 0)
    assert compare_trees("old", "new").verdict == "trouble"


@pytest.mark.parametrize(
    "line",
    [
        "%CER 12.00 [ 12 / 100 ]",
        "%WER 12.0 | 1831 21395 | 89.0 7.0 3.0 2.0 | exp/a.sys",
        "| Sum/Avg| 1831 21395 | 89.0 7.0 3.0 2.0 12.0 40.0 |",
        "WER 12.00% (95% interval 3.38% to 53.03%)",
    ],
)
@pytest.mark.usefixtures("in_examples")
def test_another_scorers_total_that_moved_is_a_difference(line):
    old, new = line.encode(), line.replace("12.0", "13.0").encode()
    assert changes(WER + old, WER + new)
    for side, content in (("old", old), ("new", new)):
        saved(f"{side}/wer", WER)
        saved(f"{side}/other", content)
    assert compare_trees("old", "new").verdict == "different"
    Path("new/other").unlink()
    assert compare_trees("old", "new").verdict == "different"


def test_a_score_that_another_program_logs_is_compared():
    line = b"LOG (score[5.5]:main():s.cc:1) %%CER %b [ 12 / 100 ]\n"
    assert not compared("s.log", b"#\n" + line % b"12.30", b"#\n" + line % b"45.60").same


@pytest.mark.parametrize(
    "line", [b"dev/test WER: %b%%/14.5%%", b"WER 1.0 sub=%b/del=3", b"WER 1.0 %b/1/2"]
)
def test_figures_between_slashes_are_not_taken_for_folders(line):
    old, new = (WER + line % figure + b"\n" for figure in (b"12.3", b"99.9"))
    assert not compared("RESULTS", old, new, ignore_paths=True).same


def test_a_column_added_to_an_alignment_csv_is_compared():
    heading, *rows = CSV.splitlines()
    old, new = (
        b"\n".join([b"twv," + heading, *(twv + b"," + row for row in rows)])
        for twv in (b"0.9", b"0.1")
    )
    assert not compared("ali.csv", old, new).same


def test_a_star_crosses_folders_only_where_that_compares_more():
    write({"old/decode/x_wer": WER, "new/decode/x_wer": CENSREC})
    assert not compare_trees("old", "new", include=["decode*wer", "wer_7"]).same
    assert not compare_trees("old", "new", exclude=["decode*wer"]).same
