import os
import random
from pathlib import Path

import pytest

from htk_compat.hmmscore.scoring import read_corpus
from scoring_core.errors import SamescoreError
from scoring_core.pairing import Pairing
from scoring_core.runtime.vocabulary import Vocabularies

pytestmark = pytest.mark.every_build

LINES, MLF, LABEL_FILE = "lines", "mlf", "label file"
HEADER = b"MillisecondsPerFrame: 1.000000\nEND OF HEADER\n"
SAMPLES = {
    LINES: b"NU-1.street .pau #h r(\nNU-2\n",
    MLF: b'#!MLF!#\n"*/NU-1.street.phn"\n0 5 .pau\n#h\n5 9 r( -3.5\n.\n"a/b/NU-2.rec"\n.\n',
    LABEL_FILE: HEADER + b"0 5.5 .pau\n5.5 1e2 #h\n100,0 200,5 r(\n",
}
EXPECTED = {b"NU-1.street": [b".pau", b"#h", b"r("], b"NU-2": []}
SAVINGS = {
    "clean": lambda data: data,
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "tabs": lambda data: data.replace(b" ", b"\t"),
    "blank-lines": lambda data: b"\n" + data.replace(b"\n", b"\n\n"),
    "trailing-spaces": lambda data: data.replace(b"\n", b"  \n"),
    "no-final-newline": lambda data: data[:-1],
    "joined-with-marks": lambda data: data.replace(b"\n", b"\n\xef\xbb\xbf"),
}


def contents(side):
    words = side.vocabularies.words.words()
    return {key: [words[t] for t in side.transcripts[n]] for n, key in enumerate(side.all_ids())}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def parse(data, source="file", vocabularies=None):
    Path(source).write_bytes(data)
    return read_corpus(source, vocabularies or Vocabularies())


def pair(reference, hypothesis):
    vocabularies = Vocabularies()
    return Pairing(parse(reference, "ref", vocabularies), parse(hypothesis, "hyp", vocabularies))


def read_folder(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    return read_corpus(str(folder), Vocabularies())


def refusal(function, *arguments, **options):
    with pytest.raises(SamescoreError) as caught:
        function(*arguments, **options)
    return str(caught.value)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", SAMPLES)
def test_each_form_however_it_is_saved(form, saving):
    side = parse(SAVINGS[saving](SAMPLES[form]), "NU-1.street.phn")
    assert contents(side) == dict(list(EXPECTED.items())[: 1 if form == LABEL_FILE else 2])


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("form", SAMPLES)
def test_utf_16_is_refused_by_name(form, encoding):
    assert "UTF-16" in refusal(parse, SAMPLES[form].decode().encode(encoding))


def test_a_folder_among_other_files(tmp_path):
    files = {
        "10/NU-1.street.phn": SAMPLES[LABEL_FILE],
        "10/NU-1.street.phn~": SAMPLES[LABEL_FILE],
        "10/._NU-1.street.phn": b"\0\5\x16\7",
        "10/NU-1.street.wav": b"RIFF\0\0",
        "NU-2.wrd": b"",
        "NU-3.TXT": b"one two\r\nthree",
        "NU-4.ans": HEADER + b"0 1 2",
        "README": b"About this corpus",
    }
    side = read_folder(tmp_path, files)
    assert contents(side) == {**EXPECTED, b"NU-3": [b"one", b"two", b"three"], b"NU-4": [b"2"]}


@pytest.mark.skipif(os.name != "posix", reason="makes symbolic links")
def test_linked_folders_are_read_once(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    assert contents(read_folder(tmp_path, {"x.txt": b"one"})) == {b"x": [b"one"]}


def test_a_folder_of_several_batches(tmp_path):
    expected = {b"u%d" % n: [b"word%d" % k for k in range(n * 30)] for n in range(25)}
    files = {
        f"{key.decode()}.wrd": HEADER + b"\n".join(b"0 1 " + word for word in words)
        for key, words in expected.items()
    }
    assert contents(read_folder(tmp_path, files)) == expected


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"x.wav": b"RIFF"}, "no CSLU label files and no .txt files"),
        ({"x.wrd": b"0 1 one\n"}, "x.wrd:1: a label file needs a line END OF HEADER"),
        ({"x.txt": b"one", "y.wrd": HEADER + b"0 1\n"}, "y.wrd:3: `0 1` has no label"),
        ({"x.wrd": HEADER, "x.phn": HEADER}, "x.wrd: duplicate utterance id 'x', first seen at"),
    ],
)
def test_faults_in_folders(files, message, tmp_path):
    assert message in refusal(
        lambda: Pairing(read_folder(tmp_path, files), read_folder(tmp_path, files))
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (HEADER + b"0 1 a\n\n1 2", "file:5: `1 2` has no label"),
        (HEADER + b"0 one\n", "file:3: `0 one` does not start with two times"),
        (HEADER + b"0 1 new york\n", "file:3: `0 1 new york` has more than one label"),
        (b"MillisecondsPerFrame: 1.0\n0 1 a\n", "file:1: no line END OF HEADER"),
        (b"0 110 one\n110 220.5 two\n", "file:1: these are `start end label` rows"),
        (b'"*/a.lab"\none\n.\n', "file:1: a master label file must start with"),
        (b'#!MLF!#\n"a.lab"\n0 1\n.\n', "file:3: `0 1` has no label"),
        (b'#!MLF!#\n"a.lab"\n.\n"*/s?.lab"\n.\n', "file:4: 's?' is a pattern"),
        (b'#!MLF!#\n"*" -> "labels"\n', "file:2: this entry points to a folder"),
        (b"u1 one\nu2 t\0wo\n", "file:2: a null byte"),
    ],
)
def test_faults_in_files(data, message):
    assert refusal(parse, data).startswith(message)


@pytest.mark.parametrize(
    "lines",
    [
        b"one two three",
        b"I am here",
        b"one two three\nfour five six",
        b"a cat sat\nthe dog ran",
        b"one two\none three",
        b"1 2 3\n4 5 6",
        b"w12 w5 w71\nw3 w9",
        b"a b c\nd e f",
        b"Hello, world.\nGoodbye. Now",
        b"one two (spk_1)\nthree four (spk_2)",
        "你 好\n再 见".encode(),
        b"the cat\nthe dog\n" * 200,
    ],
)
def test_lines_without_ids_are_refused(lines):
    with_ids = b"utt1 " + lines.split(b"\n")[0]
    for reference, hypothesis, faulty in [
        (lines, lines, "ref"),
        (lines, with_ids, "ref"),
        (with_ids, lines, "hyp"),
    ]:
        message = refusal(pair, reference, hypothesis)
        assert message.startswith(faulty + ":")
        assert "seems to have no utterance ids" in message


@pytest.mark.parametrize(
    "lines",
    [
        b"u1 one two",
        b"a one two\nb three four",
        b"a a cat\nb the dog",
        b"a x y\nb z",
        b"u1 a b c\nu2 d",
        b"1 5 3\n2 4 4\n3 1 2",
        b"1001 5 3\n1007 4 4",
        b"spk_a one\nspk-b two",
        b"uttA one\nuttB two",
        b"u1 the HEADER is long\nu2 END OF HEADER",
        b"".join(b"%c%c one\n" % (97 + n // 26, 97 + n % 26) for n in range(101)),
    ],
)
def test_ids_that_are_accepted(lines):
    assert list(pair(lines, lines).entries) == list(range(len(lines.splitlines())))


def test_entry_names_vouch_for_ids_that_look_like_words():
    mlf = b'#!MLF!#\n"*/alice.lab"\none\n.\n'
    assert list(pair(mlf, b"alice one").entries) == list(pair(b"alice one", mlf).entries) == [0]


def test_single_label_files_pair_whatever_their_names():
    assert pair(SAMPLES[LABEL_FILE], HEADER).entries is None


def test_unexpected_hypotheses():
    assert refusal(pair, b"u1 a\nu2 b", b"u1 a\nU2 b") == (
        "hyp:2: utterance id 'U2' has no reference, and 'u2' has no hypothesis; "
        "ids that do not match any in ref: 1 of 2"
    )


@pytest.mark.parametrize("form", SAMPLES)
def test_damaged_files_are_read_or_refused_in_one_line(form):
    rng = random.Random(form)
    pieces = [bytes([byte]) for byte in b'\n\r \t."\\*/09e\0\xff'] + [b"///\n", b" -> ", HEADER]
    messages = []
    for _ in range(1000):
        data = bytearray(SAMPLES[form])
        for _ in range(rng.randint(1, 4)):
            at = rng.randint(0, len(data))
            data[at : at + rng.choice([0, 1, 2, 99])] = b"".join(
                rng.choices(pieces, k=rng.randrange(3))
            )
        try:
            pairing = pair(bytes(data), bytes(data))
        except SamescoreError as error:
            messages.append(str(error))
        else:
            said, heard = contents(pairing.references), contents(pairing.hypotheses)
            assert list(said.values()) == list(heard.values())
            assert not pairing.missing
    assert 50 < len(messages) < 950
    assert all(text.startswith("ref:") and text.isprintable() for text in messages)
