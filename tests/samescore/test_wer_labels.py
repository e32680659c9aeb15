"""samescore wer on HTK's label files and folders."""

from pathlib import Path

import pytest

from samescore import Counts, InputError, wer
from tests.samescore.samples import saved

pytestmark = pytest.mark.usefixtures("in_examples")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("shift_jis", "表示 ｱソ 能"), ("big5", "許多 成功"), ("utf-8", "表示 能")],
)
def test_a_characters_last_byte_is_not_htks_escape(encoding, words):
    typed = words.replace(" ", "\n").encode(encoding)
    for labels in (typed, typed.replace(b"\\", b"\\\\")):
        mlf = saved("ref.mlf", b'#!MLF!#\n"*/u1.lab"\n%b\n.\n' % labels)
        for path in (mlf, saved("u1.lab", labels)):
            assert wer(path, {"u1": words}, encoding=encoding).counts.errors == 0


def test_two_htk_label_files():
    reference = saved("a.lab", "0 100 one\n100 200 two\n200 300 3\n")
    hypothesis = saved("b.rec", "0 90 one -3.5\r\n90 300 3 -8.1\r\n")
    assert wer(reference, hypothesis).counts == Counts(2, 0, 1, 0, 1, 1)
    assert wer(reference, saved("c.rec", "one\nsix\n3")).counts == Counts(2, 1, 0, 0, 1, 1)


@pytest.mark.parametrize("line", ["u1 1 2 3", "19-198-0001 A B C", "7 a b c"])
def test_kaldi_text_may_have_htks_extensions(line):
    assert wer(saved("a.lab", line), saved("a.rec", line)).counts.hits == 3


def test_a_label_folder_with_both_sides_and_recurring_names():
    for name, words in {"al/sa1.lab": "a\nb", "al/sa1.rec": "a", "bo/sa1.lab": "c"}.items():
        saved(f"labels/{name}", words)
    result = wer(Path("labels"), Path("labels"), speaker_mask="%%/*")
    assert result.speakers == {"al": Counts(1, 0, 1, 0, 1, 1), "bo": Counts(0, 0, 1, 0, 1, 1)}


def test_a_label_folder_against_kaldi_text():
    saved("labels/u1.lab", "0 1 a\n1 2 b\n")
    assert wer(Path("labels"), saved("hyp", "u1 a c\n")).counts == Counts(1, 1, 0, 0, 1, 1)
    saved("labels/u2.lab", "a whole sentence\n")
    with pytest.raises(InputError, match=r"u2\.lab:1: .* one word a line"):
        wer(Path("labels"), Path("hyp"))


def test_a_mask_finds_the_speaker_in_an_mlfs_folders():
    mlf = saved("ref.mlf", '#!MLF!#\n"test/al/u1.lab"\na\n.\n"test/bo/u2.lab"\nb\n.\n')
    result = wer(mlf, {"u1": "a", "u2": "c"}, speaker_mask="test/%%/*")
    assert {name: counts.errors for name, counts in result.speakers.items()} == {"al": 0, "bo": 1}
