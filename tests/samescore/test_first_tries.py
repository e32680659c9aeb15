"""What users bring or type first gives the right result, or a message that names the cause."""

import shutil
from pathlib import Path

import pytest

import samescore as api
from samescore import Counts, InputError, SamescoreError
from tests.recorded import FIXTURES
from tests.samescore.samples import CENSREC, WER, changes, samescore


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES / "analysis", tmp_path / "analysis"))


def saved(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_quotes_that_no_spreadsheet_added_are_kept():
    path = saved("both", 'u1\t"well, no"\nu2\tyes, sir\n')
    assert api.wer(path, path).counts.hits == 4


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("shift_jis", "表示 ｱソ 能"), ("big5", "許多 成功"), ("utf-8", "表示 能")],
)
def test_a_characters_last_byte_is_not_htks_escape(encoding, words):
    typed = words.replace(" ", "\n").encode(encoding)
    for labels in (typed, typed.replace(b"\\", b"\\\\")):
        mlf = saved("ref.mlf", b'#!MLF!#\n"*/u1.lab"\n%b\n.\n' % labels)
        for path in (mlf, saved("u1.lab", labels)):
            assert api.wer(path, {"u1": words}, encoding=encoding).counts.errors == 0


def test_a_joiner_is_spelled_out_only_where_it_has_no_business():
    persian = "\u0645\u06cc\u200c\u0631\u0648\u0645"
    done = samescore("wer", saved("a", f"u1 {persian}"), saved("b", "u1 go\u200c"))
    assert persian in done.stdout
    assert r"go\u200c" in done.stdout


def test_a_command_without_the_dashes_is_still_run():
    saved("list", "a\n"), saved("u.lab", "a\n"), saved("u.rec", "a\n")
    done = samescore("diff", "--expect", saved("old", CENSREC), "HResults", "-h", "list", "u.rec")
    assert done.returncode == 1
    assert "different" in done.stdout.splitlines()[-1]


def test_two_htk_label_files():
    reference = saved("a.lab", "0 100 one\n100 200 two\n200 300 3\n")
    hypothesis = saved("b.rec", "0 90 one -3.5\r\n90 300 3 -8.1\r\n")
    assert api.wer(reference, hypothesis).counts == Counts(2, 0, 1, 0, 1, 1)
    assert api.wer(reference, saved("c.rec", "one\nsix\n3")).counts == Counts(2, 1, 0, 0, 1, 1)


@pytest.mark.parametrize("line", ["u1 1 2 3", "19-198-0001 A B C", "7 a b c"])
def test_kaldi_text_may_have_htks_extensions(line):
    assert api.wer(saved("a.lab", line), saved("a.rec", line)).counts.hits == 3


def test_a_label_folder_with_both_sides_and_recurring_names():
    for name, words in {"al/sa1.lab": "a\nb", "al/sa1.rec": "a", "bo/sa1.lab": "c"}.items():
        saved(f"labels/{name}", words)
    result = api.wer(Path("labels"), Path("labels"), speaker_mask="%%/*")
    assert result.speakers == {"al": Counts(1, 0, 1, 0, 1, 1), "bo": Counts(0, 0, 1, 0, 1, 1)}


def test_a_label_folder_against_kaldi_text():
    saved("labels/u1.lab", "0 1 a\n1 2 b\n")
    assert api.wer(Path("labels"), saved("hyp", "u1 a c\n")).counts == Counts(1, 1, 0, 0, 1, 1)
    saved("labels/u2.lab", "a whole sentence\n")
    with pytest.raises(InputError, match=r"u2\.lab:1: .* one word a line"):
        api.wer(Path("labels"), Path("hyp"))


def test_a_mask_finds_the_speaker_in_an_mlfs_folders():
    mlf = saved("ref.mlf", '#!MLF!#\n"test/al/u1.lab"\na\n.\n"test/bo/u2.lab"\nb\n.\n')
    result = api.wer(mlf, {"u1": "a", "u2": "c"}, speaker_mask="test/%%/*")
    assert {name: counts.errors for name, counts in result.speakers.items()} == {"al": 0, "bo": 1}


@pytest.mark.parametrize(
    "command",
    [
        "wer ref.txt old.txt",
        "kws --duration 3600 ref.hits hyp.hits",
        "kws --duration 3600 alignment.csv",
        "table --name clean result",
    ],
)
def test_a_dash_is_stdin(command):
    saved("result", CENSREC)
    *start, last = command.split()
    piped = samescore(*start, "-", input=Path(last).read_text())
    assert (piped.returncode, piped.stdout) == (0, samescore(*start, last).stdout)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("wer - -", "only one input"),
        ("wer ref.txt old.txt --html -", "needs a file's name"),
        ("wer ref.txt hyp.html --html ./hyp.html", "which is an input"),
        ("wer ark:ref.txt ark:old.txt", "without Kaldi's ark:"),
    ],
)
def test_slips_on_the_command_line(command, message):
    before = saved("hyp.html", "ana_01 turn\n").read_bytes()
    done = samescore(*command.split(), input="")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert Path("hyp.html").read_bytes() == before


def test_sentences_need_naming_once():
    paths = saved("a", "hello big world\n"), saved("b", "hello world\n")
    assert "1 error in 3 words" in samescore("wer", *paths, "--ref-format", "sentences").stdout


@pytest.mark.parametrize(
    "line",
    [
        "%CER 12.00 [ 12 / 100 ]",
        "%WER 12.0 | 1831 21395 | 89.0 7.0 3.0 2.0 | exp/a.sys",
        "| Sum/Avg| 1831 21395 | 89.0 7.0 3.0 2.0 12.0 40.0 |",
        "WER 12.00% (95% interval 3.38% to 53.03%)",
    ],
)
def test_another_scorers_total_that_moved_is_a_difference(line):
    old, new = line.encode(), line.replace("12.0", "13.0").encode()
    assert changes(WER + old, WER + new)
    for side, content in (("old", old), ("new", new)):
        saved(f"{side}/wer", WER)
        saved(f"{side}/other", content)
    assert api.compare_trees("old", "new").verdict == "different"
    Path("new/other").unlink()
    assert api.compare_trees("old", "new").verdict == "different"


def test_expect_does_not_want_the_recipes_own_totals():
    command = ["compute-wer", "--mode=all", "ark:ref.txt", "ark:ref.txt"]
    result = b"%WER 0.00 [ 0 / 67, 0 ins, 0 del, 0 sub ]\n%SER 0.00 [ 0 / 12 ]\n"
    log = saved("log", result + b"Scored 12 sentences, 0 not present in hyp.\nCER: 1.25\n")
    assert api.compare_with_saved(log, [Path("bin", command[0]), *command[1:]]).same


def test_baselines_that_are_named_alike_pair_by_name():
    for side in ("base", "ours"):
        for level in (5, 10):
            saved(f"{side}/snr{level}", f"%WER {level}.00 [ {level} / 100, 0 ins, 0 del, 5 sub ]")
    sheet = api.evaluation_table(["ours/snr5", "ours/snr10"], sorted(Path("base").iterdir()))
    assert [(column.name, column.baseline) for column in sheet.conditions] == [
        ("snr5", 95),
        ("snr10", 90),
    ]


HITS = [("a", 1, 0, 10, 1)]


@pytest.mark.parametrize(
    "call",
    [
        lambda: api.wer("ref.txt", "mistyped.txt"),
        lambda: api.wer("x y", "z w", equal={"x y": "z w"}),
        lambda: api.wer(["x", "y"], ["x", "z"], speakers={"al", "bo"}),
        lambda: api.wer("x", "y", replications=1e3),
        lambda: api.wer("x", "y", seed=None),
        lambda: api.wer("x", "y", encoding=None),
        lambda: api.kws(HITS, HITS, "100"),
        lambda: api.kws(HITS, HITS, 100, threshold=None),
        lambda: api.kws(HITS, HITS, 100, max_distance=0.5),
        lambda: api.evaluation_table([None]),
        lambda: api.evaluation_table([80], baseline=70),
        lambda: api.parse_reports(Path("ref.txt")),
    ],
)
def test_the_api_refuses_with_its_own_error(call):
    with pytest.raises(SamescoreError):
        call()


def test_none_is_no_words_and_speakers_may_be_generated():
    result = api.wer(["x", "y"], ["x", "z"], ignore=None, equal=None, speakers=iter("ab"))
    assert result.speakers["b"] == Counts(0, 1, 0, 0, 1, 1)
