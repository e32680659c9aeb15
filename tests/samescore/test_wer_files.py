"""The API, on files: each format, telling them apart, and agreeing with the drop-ins."""

import itertools
import os
import random
import re
import struct
import subprocess
import sys

import pytest

from samescore import Counts, InputError, SamescoreError, TranscriptFile, wer, wer_each
from tests.samescore.samples import samescore

pytestmark = pytest.mark.every_build

SAID = {"utt_1": "one two three", "utt_2": "two", "utt_3": "一 one (um)", "utt_4": "three"}
HEARD = {"utt_3": "一 (um)", "utt_4": "", "utt_2": "two", "utt_1": "one one three two"}
COUNTS = Counts(5, 1, 2, 1, 4, 3)
SYMBOLS = {word: at for at, word in enumerate(["<eps>", "one", "two", "three", "一", "(um)"])}
SYMBOL_TABLE = "".join(f"{word} {number}\n" for word, number in SYMBOLS.items()).encode()


def text(table):
    return "".join(f"{key} {words}\n" for key, words in table.items()).encode()


def trn(table):
    return "".join(f"{words} ({key})\n" for key, words in table.items()).encode()


def mlf(table, extension="lab"):
    entries = (
        "\n".join([f'"*/{key}.{extension}"', *words.split(), ".\n"]) for key, words in table.items()
    )
    return ("#!MLF!#\n" + "".join(entries)).encode()


def integers(table):
    return text({key: " ".join(str(SYMBOLS[w]) for w in ws.split()) for key, ws in table.items()})


def binary(table):
    def vector(words):
        return b"".join(struct.pack("<bi", 4, n) for n in [len(words), *map(SYMBOLS.get, words)])

    return b"".join(key.encode() + b" \0B" + vector(words.split()) for key, words in table.items())


FORMS = [text, trn, mlf, integers, binary]


@pytest.fixture
def file(tmp_path):
    names = (f"file{number}" for number in itertools.count())

    def write(data, name=None, symbols=SYMBOL_TABLE, **options):
        path = tmp_path / (name or next(names))
        path.write_bytes(data)
        (tmp_path / "words.txt").write_bytes(symbols or b"")
        return TranscriptFile(path, symbols=symbols and tmp_path / "words.txt", **options)

    return write


@pytest.mark.parametrize("said", FORMS)
@pytest.mark.parametrize("heard", FORMS)
def test_formats_mix_freely(file, said, heard):
    result = wer(file(said(SAID), "ref.trn" if said is trn else None), file(heard(HEARD)))
    assert (result.counts, result.empty) == (COUNTS, ("utt_4",))


def test_a_folder_of_cslu_files(tmp_path):
    for key, words in SAID.items():
        rows = "".join(f"{at} {at + 1} {word}\n" for at, word in enumerate(words.split()))
        header = "MillisecondsPerFrame: 1.0\nEND OF HEADER\n"
        (tmp_path / f"{key}.wrd").write_text(header + rows, encoding="utf-8")
    assert wer(tmp_path, HEARD).counts == COUNTS


def test_folders_tell_entries_of_one_name_apart(file):
    said = file(mlf({"lab/al/sa1": "a b", "lab/bo/sa1": "c", "lab/bo/sa2": "d"}))
    result = wer(said, file(mlf({"out/2/bo/sa1": "c", "out/2/al/sa1": "a"})), speaker_mask="%%/*")
    assert result.speakers == {"al": Counts(1, 0, 1, 0, 1, 1), "bo": Counts(1, 0, 1, 0, 2, 1)}
    assert result.absent == ("bo/sa2",)
    assert wer(said, file(mlf({"out/bo/sa1": "c"}))).absent == ("al/sa1", "bo/sa2")
    with pytest.raises(InputError, match="'cy/sa1' has no reference"):
        wer(said, file(mlf({"bo/sa1": "c", "cy/sa1": "c"})))
    with pytest.raises(InputError, match=":5: duplicate utterance id 'bo/sa1'"):
        wer(said, file(mlf({"bo/sa1": "c"}) + mlf({"bo/sa1": "c"})[8:]))


def test_many_speakers_may_share_a_reference(file):
    systems = {
        "old": file(mlf({"old/al/p1": "a", "old/bo/p1": "x", "old/al/p2": "b"})),
        "new": file(mlf({"new/al/p1": "a", "new/cy/p1": "a", "new/al/p2": "b"})),
    }
    old, new = wer_each(file(mlf({"p1": "a", "p2": "b"})), systems)
    assert [utterance.id for utterance in old.utterances] == ["al/p1", "bo/p1", "al/p2", "cy/p1"]
    assert (old.counts, old.absent) == (Counts(2, 1, 1, 0, 4, 2), ("cy/p1",))
    assert (new.counts, new.absent) == (Counts(3, 0, 1, 0, 4, 1), ("bo/p1",))


SAVINGS = {
    "mark": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "tabs": lambda data: data.replace(b" ", b"\t"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n \n"),
    "padding": lambda data: b" " + data.replace(b"\n", b"  \n "),
    "open end": lambda data: data.rstrip(),
    "joined": lambda data: b"".join(b"\xef\xbb\xbf" + line for line in data.splitlines(True)),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(
    ("form", "name"), [(text, "text"), (trn, "trn"), (integers, "integers")], ids=lambda _: ""
)
def test_files_as_editors_save_them(file, saving, form, name):
    save = SAVINGS[saving]
    speakers = file(save(text(dict.fromkeys(SAID, "al")))).path
    for stated in ("auto", name):
        saved = file(save(form(HEARD)), symbols=save(SYMBOL_TABLE), format=stated)
        assert wer(SAID, saved, speakers=speakers).speakers == {"al": COUNTS}


@pytest.mark.parametrize("stated", ["auto", "text", "trn", "integers", "sentences"])
def test_utf_16_is_refused_by_name(file, stated):
    with pytest.raises(InputError, match="UTF-16"):
        wer(SAID, file(text(HEARD).decode().encode("utf-16"), format=stated))


def test_lines_without_ids_need_an_option(file):
    said, heard = b"the cat sat\r\n\r\na dog\r\n", b"the cat\noh\na dog"
    with pytest.raises(InputError, match="'sentences' pairs the lines by position"):
        wer(file(said), file(heard))
    result = wer(file(said, format="sentences"), file(heard, format="sentences"))
    assert result.counts == Counts(4, 0, 1, 1, 3, 2)
    assert wer(file(said, format="text"), {"a": "dog"}).counts.words == 3


@pytest.mark.parametrize("mode", ["all", "present"])
def test_many_lines_with_neither_ids_nor_spaces_need_an_option(file, mode):
    lines = "".join(f"{chr(0x4E00 + number)}天气\n" for number in range(150))
    sides = file(lines.encode()), file(lines.replace("一", "好").encode())
    with pytest.raises(InputError, match="'sentences' pairs the lines by position"):
        wer(*sides, mode=mode)


def test_an_stm_may_start_at_a_plain_0(file):
    said = file(b"a 1 ana 0 2.5 one\nb 1 ben 0 2.0 two\n")
    assert wer(said, file(b"a 1 0 0.5 one\nb 1 1.0 0.5 two\n")).counts == Counts(2, 0, 0, 0, 2)


def test_a_set_of_mostly_silent_references_has_ids(file):
    sides = file(b"u1\nu2\nu3 hey you\n"), file(b"u1\nu2 hey\nu3 hey you\nu4 x\n")
    assert wer(*sides, mode="present").error_rate == 0.5


@pytest.mark.parametrize(
    "lines",
    [
        "u1 | h i | y o u |\nu2 | n o |\n",
        "u1\ta b\nu2\tc d\nu3 e f\tg\n",
        "u1 a b\tc\nu2 c d\te\n",
        "u1 it costs 2.50 .\nu2 it rose 2.5 3 times\n",
    ],
)
def test_kaldi_text_that_resembles_another_format(file, lines):
    heard = {line.split()[0]: line.split()[1:] for line in lines.splitlines()}
    result = wer(file(lines.encode()), heard)
    assert (result.reference_format, result.counts.errors) == ("text", 0)


def test_a_last_word_in_brackets_is_never_guessed_at(file):
    both = b"u1 hello (laughter)\nu2 bye (noise)\n"
    with pytest.raises(InputError, match=r"file0:1: .*'laughter'.*'u1'.* --ref-format text"):
        wer(file(both), file(both))
    for other, ids in (
        (file(both, format="text"), ["u1", "u2"]),
        (file(both, format="trn"), ["laughter", "noise"]),
        (file(both, "named.trn"), ["laughter", "noise"]),
        ({"u2": "bye"}, ["u1", "u2"]),
    ):
        assert [utterance.id for utterance in wer(file(both), other).utterances] == ids


def test_trn_comments_scores_and_ids_that_touch_a_word(file):
    data = b";; a comment\na b(u1)\n(u2)\na (b) ( u3 -1234 )\n"
    assert wer(file(data), {"u1": "a b", "u2": "", "u3": "a (b)"}).counts == Counts(4, utterances=3)


def test_alternations_are_scored_by_their_best_choice(file):
    data = b"** a comment\na (u0)\na { b c / d } { @ / uh } {{e/f}/g} (u1)\n"
    heard = {"u0": "a", "u1": "a b c e"}
    assert wer(file(data), {"u0": "a", "u1": "a d uh g"}).counts == Counts(5, utterances=2)
    assert wer(file(data, alternations="first"), heard).counts == Counts(5, utterances=2)
    assert wer(file(data, alternations="literal"), heard).counts.words == 14


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, 4),
        ({"normalize": ["punctuation", "whisper-basic"]}, 4),
        ({"ignore": "(uh)"}, 3),
        ({"equal": [("two", "to")], "mixed": True}, 4),
        ({"characters": True, "ignore": "n"}, 10),
    ],
)
def test_marks_outlast_every_rewriting(file, options, words):
    said = file(b"{ One / @ } (uh) thr- { to / two } (u1)\n", "ref.trn")
    heard = {"u1": "one thr two" if "characters" in options else "one three two"}
    result = wer(said, heard, optional_words=True, ignore_case=True, **options)
    assert (result.counts.errors, result.counts.words) == (0, words)


def test_only_sclite_s_rule_drops_tags(file):
    said = file(b"a b;tag (u1)\n", "ref.trn")
    assert [wer(said, {"u1": "a b"}, rule=rule).counts.errors for rule in ("sclite", "nist")] == [
        0,
        1,
    ]


def test_stm_with_ctm(file):
    said = file(b"f 1 al 0.0 2.0 <o> a b\nf 1 bo 2.0 4.0 c\ng 1 bo 0.0 1.0 d\n", "stm")
    heard = file(b"f 1 2.5 0.5 c 0.9\nf 1 0.5 0.5 a 0.9\n")
    result = wer(said, heard)
    assert result.speakers == {"al": Counts(1, 0, 1, 0, 1, 1), "bo": Counts(1, 0, 1, 0, 2, 1)}
    assert wer({"f": "a c"}, heard).counts == Counts(2, utterances=1)
    with pytest.raises(InputError, match="name it first"):
        wer(heard, said)


def test_numerals_that_could_be_words_need_an_option(file):
    table, data = b"<eps> 0\n1 2\n2 1\n", b"utt_a 1 2\n"
    with pytest.raises(InputError, match="--hyp-format integers or --hyp-format text"):
        wer({"utt_a": "2 1"}, file(data, symbols=table))
    assert wer({"utt_a": "2 1"}, file(data, symbols=table, format="integers")).counts.errors == 0
    assert wer({"utt_a": "1 2"}, file(data, symbols=None)).counts.errors == 0


def test_text_vectors_may_have_brackets_and_be_short(file):
    heard = file(b"u1 [ 1 2 ]\nu2 3\nu3 \nu4 [ ]\nu5 1\n")
    said = {"u1": "one two", "u2": "three", "u3": "", "u4": "", "u5": "one"}
    assert wer(said, heard).counts == Counts(4, utterances=5)


def test_a_binary_key_may_be_utf_8(file):
    table = {"à_1": "one", "Å_2": "two"}  # Their last bytes are spaces in Latin-1.
    assert wer(table, file(binary(table))).counts == Counts(2, utterances=2)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"a (utt_1)\na b\na (utt_2)\n", {}, r":2: a trn line must end with \(utterance-id\)"),
        (b"a (utt_1)\n\na (utt_1)\n", {}, r":3: duplicate utterance id 'utt_1'"),
        (b"{" * 40 + b"a/b}" * 40 + b" (u)", {"format": "trn", "alternations": "first"}, "nest"),
        (integers(HEARD), {"symbols": None}, "only integers.*--symbols"),
        (binary(HEARD), {"symbols": None}, "name the table with --symbols"),
        (b"utt_1 1\nutt_2 99\n", {}, ":2: '99' in utterance 'utt_2' is not an integer of"),
        (b"utt_1 1\n", {"symbols": b"a 1\nb\n"}, "words.txt:2: a line of a symbol table"),
        (b"utt_1 1\n", {"symbols": b"a 1\nb 1\n"}, "words.txt:2: 1 already stands for 'a'"),
        (binary(HEARD)[:-1], {}, "entry 4 is cut short"),
        (b"utt_1 \0BFV \4\1\0\0\0\0\0\0\0", {}, "not a binary vector of integers"),
        (b"utt_1 \0B\4\xff\xff\xff\xff", {}, "entry 1 is cut short"),
        (b"\x1f\x8b\x08", {}, "cannot be unpacked"),
    ],
)
def test_faults_are_named(file, data, options, message):
    with pytest.raises(InputError, match=message):
        wer(SAID, file(data, **options))


def test_other_encodings(file):
    said, heard = file("u1 你好\n".encode("gbk")), file("u1 你号\n".encode("gbk"))
    with pytest.raises(InputError, match=r"file0:1: .* cannot be decoded.*--encoding"):
        wer(said, heard, characters=True)
    result = wer(said, heard, characters=True, encoding="gbk")
    assert (result.counts.words, result.commonest_errors()) == (2, (("好", "号", 1),))
    assert wer(said, heard).counts.substitutions == 1


@pytest.mark.skipif(os.name == "nt", reason="no such file name")
def test_kaldi_io_runs_no_name_and_leaves_no_trace(file, tmp_path):
    file(binary(SAID), "touch ran |")
    code = (
        "import os, samescore; before = dict(os.environ);"
        "file = samescore.TranscriptFile('touch ran |', symbols='words.txt');"
        "print(samescore.wer(file, file).counts.hits, dict(os.environ) == before)"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert (done.stdout.split(), done.stderr) == ([b"8", b"True"], b"")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("seed", range(4))
def test_fuzzed_files_give_a_score_or_our_error(file, seed):
    rng = random.Random(seed)
    pieces = [*(bytes([byte]) for byte in b"(){}/@[]; \n\r\t\0\4\xff019B"), b"\0B", b"9" * 5000]
    outcomes = set()
    for _ in range(250):
        files = [bytearray(rng.choice(FORMS)(HEARD)), bytearray(SYMBOL_TABLE)]
        files.append(bytearray(text(dict.fromkeys(SAID, "al"))))
        for _ in range(rng.randint(1, 4)):
            data = rng.choices(files, [8, 1, 1])[0]
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 1, 9, 99])] = rng.choice([b"", *pieces])
        stated = rng.choice(["auto"] * 4 + ["text", "trn", "integers", "sentences"])
        speakers = file(files[2], "utt2spk").path
        heard = file(files[0], "hyp", bytes(files[1]), format=stated, alternations="first")
        try:
            result = wer(SAID, heard, speakers=speakers, characters=rng.random() < 0.3)
            assert sum(utterance.counts for utterance in result.utterances) == result.counts
            outcomes.add("score")
        except SamescoreError:
            outcomes.add("error")
    assert outcomes == {"score", "error"}


def _printed(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def test_each_rule_gives_its_tool_s_counts(file, tmp_path):
    rng = random.Random(1)
    said, heard = (
        {f"u{n:03}": " ".join(rng.choices("abcd", k=rng.randint(1, 12))) for n in range(200)}
        for _ in range(2)
    )
    for name, data in (("ref", text(said)), ("hyp", text(heard)), ("list", b"a\nb\nc\nd\n")):
        file(data, name)
    file(mlf(said), "ref.mlf")
    file(mlf(heard, "rec"), "rec.mlf")
    expected = {}
    for rule, flags in (("htk", []), ("nist", ["-n"])):
        report = _printed("HResults", *flags, "-I", "ref.mlf", "list", "rec.mlf", cwd=tmp_path)
        expected[rule] = re.search(r"D=(\d+), S=(\d+), I=(\d+)", report).group(2, 1, 3)
    report = _printed("compute-wer", "ark:ref", "ark:hyp", cwd=tmp_path)
    expected["compute-wer"] = re.search(r"(\d+) ins, (\d+) del, (\d+) sub", report).group(3, 2, 1)
    report = _printed("align-text", "ark:ref", "ark:hyp", "ark,t:-", cwd=tmp_path)
    patterns = (r" (\w) (?!\1)\w ", r" \w <eps>", r"<eps> \w")
    expected["align-text"] = tuple(str(len(re.findall(p, report))) for p in patterns)
    assert len(set(expected.values())) == 4
    for rule, counts in expected.items():
        report = samescore("wer", "ref.mlf", "hyp", "--rule", rule, cwd=tmp_path).stdout
        assert re.findall(r"tions (\d+) \(", report) == list(counts)
