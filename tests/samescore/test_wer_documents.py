"""Files and folders in which a whole file is one utterance, and LibriSpeech's folders."""

from pathlib import Path

import pytest

from samescore import Counts, InputError, TranscriptFile, wer
from tests.samescore.samples import saved

pytestmark = pytest.mark.every_build

SPOKEN = "turn left & go 42 <unk> no no"
CAPTIONS = {
    "a.srt": "1\n00:00:00,000 --> 00:00:01,500\n{\\an8}<i>turn left</i>\n\n& go\n\n"
    "2\n00:00:01,500 --> 00:00:02,000\n42\n \n"
    "3\n00:00:02,000 --> 00:00:02,100\n\n"
    '4\n00:00:02,100 --> 00:00:03,000\n<font color="red"><unk>\n\n'
    "5\n00:00:03,000 --> 00:00:04,000\nno\n\n6\n00:00:04,000 --> 00:00:05,000\nno\n",
    "a.vtt": "WEBVTT - a title\nLanguage: en\n\nSTYLE\n::cue { color: red }\n\nNOTE not\nspoken\n\n"
    "first cue\n00:00.000 --> 00:01.500 align:start\n<v Ana>turn left &amp; go</v>\n42\n\n"
    "00:01.500 --> 00:03.000\n&lt;unk&gt;&nbsp;<c.loud>no</c> no\n",
    "rolling.vtt": "WEBVTT\n\n00:00.000 --> 00:01.000\n \nturn<00:00.500><c> left &amp; go</c>\n\n"
    "00:01.000 --> 00:01.010\nturn left &amp; go\n \n\n"
    "00:01.010 --> 00:03.000\nturn left &amp; go\n42<00:02.000><c> &lt;unk&gt; no no</c>\n",
    "highlighted.srt": "1\n00:00:00,000 --> 00:00:01,000\n<u>turn</u> left & go\n42 <unk> no no\n\n"
    "2\n00:00:01,000 --> 00:00:02,000\nturn <u>left</u> & go\n42 <unk> no no\n",
    "a.tsv": "start\tend\ttext\n"
    "0\t1500\tturn left & go\n1500\t1600\t\n1600\t3000\t42 <unk> no no\n",
}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("stated", ["auto", "document"])
@pytest.mark.parametrize("name", CAPTIONS)
def test_only_the_words_of_subtitles_are_scored(name, stated, line_end):
    file = TranscriptFile(saved(name, CAPTIONS[name].replace("\n", line_end)), stated)
    assert wer(SPOKEN, file).counts == Counts(8, 0, 0, 0, 1, 0)


@pytest.mark.parametrize(("name", "text"), [("a.srt", ""), ("a.vtt", "WEBVTT")])
def test_subtitles_of_silence(name, text):
    assert wer("a b", saved(name, text)).counts == Counts(0, 0, 2, 0, 1, 1)


def test_plain_text_beside_subtitles_is_told_the_cure():
    said, heard = saved("a.txt", SPOKEN), saved("a.srt", CAPTIONS["a.srt"])
    with pytest.raises(InputError, match="--ref-format document"):
        wer(said, heard)
    assert wer(TranscriptFile(said, "document"), heard).counts == Counts(8, 0, 0, 0, 1, 0)


def test_a_folder_with_each_recording_in_several_forms():
    for name in ("heard/a.srt", "heard/a.vtt", "heard/a.tsv"):
        saved(name, CAPTIONS[Path(name).name])
    assert wer({"a": SPOKEN}, Path("heard")).counts == Counts(8, 0, 0, 0, 1, 0)


def test_timit_s_sample_numbers_are_no_words_and_its_names_recur():
    for speaker, heard in (("FAKS0", "She had"), ("MDAB0", "She has")):
        saved(f"said/DR1/{speaker}/SA1.TXT", "0 63488 She had\n")
        saved(f"said/DR1/{speaker}/SA1.WRD", "0 9000 she\n9000 63488 had\n")
        saved(f"heard/DR1/{speaker}/SA1.txt", heard)
    result = wer(Path("said"), Path("heard"))
    assert result.counts == Counts(3, 1, 0, 0, 2, 1)
    assert [utterance.id for utterance in result.utterances] == ["FAKS0/SA1", "MDAB0/SA1"]


def test_a_folder_of_sentences_named_as_labels():
    saved("said/u1.lab", "turn left now")
    with pytest.raises(InputError, match="--ref-format document"):
        wer(Path("said"), {"u1": "turn left"})
    assert wer(TranscriptFile("said", "document"), {"u1": "turn left"}).error_rate == 1 / 3


@pytest.mark.parametrize("stated", ["document", "text"])
def test_a_folder_without_such_files(stated):
    saved("said/u1.wav", "RIFF")
    with pytest.raises(InputError, match="this folder has no file named"):
        wer(TranscriptFile("said", stated), {})


def test_librispeech_s_chapters_hold_an_utterance_a_line():
    saved("said/19/198/19-198.trans.txt", "19-198-0000 A B\n\n19-198-0001 C")
    second = saved("said/19/227/19-227.trans.txt", "19-227-0000 D\n")
    heard = {"19-227-0000": "D", "19-198-0001": "C", "19-198-0000": "A"}
    assert wer(Path("said"), heard).counts == Counts(3, 0, 1, 0, 3, 1)
    saved(second, "19-227-0000 D\n19-198-0001 E\n")
    with pytest.raises(InputError, match=r"227.trans.txt:2: duplicate.*198.trans.txt:3"):
        wer(Path("said"), heard)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("19-1-0.txt", "0 46797 a b"),
        ("19-1.trans.txt", "19-1-0 a b"),
        ("19-1-0.srt", CAPTIONS["a.srt"]),
    ],
)
@pytest.mark.parametrize(
    ("labels", "rows"), [("rec", "a\nx\n"), ("wrd", "END OF HEADER\n0 1 a\n1 2 x\n")]
)
def test_label_files_come_before_what_lies_beside_them(labels, rows, name, text):
    saved(f"heard/19-1-0.{labels}", rows)
    saved(f"heard/{name}", text)
    if labels == "wrd" and name.endswith(".txt"):  # `cslu` takes both kinds of file.
        with pytest.raises(InputError):
            wer({"19-1-0": "a b"}, Path("heard"))
    else:
        assert wer({"19-1-0": "a b"}, Path("heard")).error_rate == 0.5


def test_other_files_named_as_chapters_are_utterances():
    saved("said/call.trans.txt", "a b")
    assert wer(Path("said"), {"call.trans": "a x"}).error_rate == 0.5


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("a\n1.5 --> 2 b\n", "a 1.5 --> 2 b"),
        ("1\n0:00:01 --> 0:00:02\n<u>No.</u>\n\n2\n0:00:02 --> 0:00:03\nNo.\n", "No. No."),
        ("1\n0:00:01 --> 0:00:02\nR&notes &#" + "9" * 5000 + ";", "R&notes &#" + "9" * 5000 + ";"),
    ],
    ids=["arrow", "underlined", "ampersands"],
)
def test_words_that_resemble_markup_are_kept(text, spoken):
    assert wer([spoken], TranscriptFile(saved("a", text), "document")).counts.errors == 0


def test_whisper_s_table_has_rows_if_a_column_is_named():
    table = saved("a.tsv", CAPTIONS["a.tsv"])
    assert wer(table, table, id_column="start").counts.utterances == 3
