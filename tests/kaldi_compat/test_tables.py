"""Tables as users save them, and the faults that they may have."""

import re

import pytest

from scoring_core.align import alignments
from tests.kaldi_compat.running import run

pytestmark = pytest.mark.every_build

REFERENCE = b"a x y\nb x\nc z z\n"
HYPOTHESIS = b"a x\nb\nc\n"
HITS = b"K 1 10 20 1\nL 2 10 20 0.25\n"
MARK = b"\xef\xbb\xbf"
SAVED = {
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "tabs": lambda data: data.replace(b" ", b"\t"),
    "form-feeds": lambda data: data.replace(b" ", b"\f"),
    "blank-lines": lambda data: b"\n" + data.replace(b"\n", b"\n \n"),
    "padded": lambda data: b" " + data.replace(b"\n", b" \n "),
    "no-final-newline": lambda data: data[:-1],
    "joined": lambda data: b"".join(MARK + line for line in data.splitlines(True)),
    "dos-end-of-file": lambda data: data + b"\x1a",
    "final-space": lambda data: data[:-1] + b" ",
}


@pytest.fixture
def tool(tmp_path):
    def call(*argv, merged=False, **files):
        for name, data in {"ref": REFERENCE, "hyp": HYPOTHESIS, "hits": HITS, **files}.items():
            (tmp_path / name).write_bytes(data)
        return run([argv[0], "--print-args=false", *argv[1:]], tmp_path, merged=merged)

    return call


def assert_refused(result, message):
    assert (result.status, result.stdout) == (255, b"")
    last_line = result.stderr.decode().splitlines()[-1]
    assert last_line.startswith("ERROR ")
    assert message in last_line
    assert "WER" not in last_line and "ATWV" not in last_line


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    "command",
    [
        "compute-wer ark:ref ark:hyp",
        "compute-wer scp:list ark:hyp",
        "compute-wer ark:ref scp:list",
        "compute-wer-bootci --replications=9 ark:ref ark:hyp",
        "align-text ark:ref ark:hyp ark:-",
        "compute-atwv 99 ark:hits ark:hits",
    ],
)
def test_saved_files_give_the_clean_result(tool, command, saved):
    files = {"ref": REFERENCE, "hyp": HYPOTHESIS, "hits": HITS, "list": b"a r:2\nb r:8\nc r:12\n"}
    clean = tool(*command.split(), r=REFERENCE, **files)
    assert clean.status == 0
    result = tool(*command.split(), **{name: saved(data) for name, data in files.items()})
    assert result._replace(stderr=re.sub(rb".*Kaldi misreads.*\n", b"", result.stderr)) == clean


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "command", ["compute-wer ark:ref ark,p:x", "compute-atwv 9 ark:x ark:hits"]
)
def test_utf16_is_refused_by_name(tool, command, encoding):
    assert_refused(tool(*command.split(), x=HITS.decode().encode(encoding)), "x:1: this is UTF-16")


@pytest.mark.parametrize(
    ("rspecifiers", "data", "message"),
    [
        (("ark:ref", "x"), b"", "Invalid rspecifier 'x'"),
        (("ark:ref", "ark:| cat"), b"", "a command must end with |"),
        (("ark:ref", "ark,p:absent"), b"", "absent: cannot be read"),
        (("ark:ref", "ark:."), b"", ".: cannot be read"),
        (("ark:ref", "ark:x:9"), b"a\n", "offset 9 is past the end"),
        (("ark:ref", "ark:cat hyp; exit 3 |"), b"", "the command failed with status 3"),
        (("ark:ref", "ark:x"), b"a\n\nc\n", "ref:2: No hypothesis for key b in x"),
        (("ark:ref", "ark:x"), b"a\nb\na\nc\n", "x:3: duplicate key a, first seen on line 1"),
        (("ark:ref", "ark,s:x"), b"a\nc\nb\n", "x:3: key b follows c"),
        (("ark:x", "ark,s,cs:hyp"), b"b\na\n", "x:2: key a follows b, but the cs flag"),
        (("ark:x", "ark,o:hyp"), b"a\nb\nb\n", "x:3: key b repeats"),
        (("ark:x", "ark:hyp"), b"a\1\n", "x:1: Invalid key 'a\\x01'"),
        (("scp:x", "ark:hyp"), b"a ref:2\nb\n", "x:2: an scp line is 'key source'"),
        (("scp:x", "ark:hyp"), b"a ref:2\nb ref:99\n", "x:2: ref:99: there is no whole entry"),
        (("ark:ref", "scp:x"), b"a ref:2\nb absent\n", "x:2: absent: cannot be read"),
        (("ark:ref", "scp:x"), b"a echo x; false |\n", "x:1: echo x; false |: the command failed"),
        (("ark:ref", "scp:x"), b"z ref:2\nz ref:2\n", "x:2: duplicate key z"),
    ],
)
def test_transcript_faults(tool, rspecifiers, data, message):
    assert_refused(tool("compute-wer", *rspecifiers, x=data), message)


@pytest.mark.parametrize(
    ("rspecifier", "data", "message"),
    [
        ("ark:x", HITS + b"K 1 2 3\n", "x:3: 4 numbers expected, 3 given in 'K 1 2 3'"),
        ("ark,p:x", HITS + b"K\n", "x:3: 4 numbers expected, 0 given"),
        ("ark:x", HITS + b"\nK utt 2 3 1\n", "x:4: a field is not a number in 'K utt 2 3 1'"),
        ("ark,p:x", b"K 1 2 3 nan\n", "x:1: a field is not a number"),
        ("ark:x", HITS + b"K", "x:3: the archive ends in the middle"),
        (
            "ark:x",
            HITS + b"K \0B\4\4\0\0\0\10abc",
            "x: entry 3 (K): the archive ends in the middle",
        ),
        ("ark:x", b"K \0BFV \4\4\0\0\0", "x: entry 1 (K): this is not a binary vector"),
        ("scp:x", b"K hits:2\n\nL hits:4\n", "x:3: 4 numbers expected, 3 given"),
    ],
)
def test_hit_faults(tool, rspecifier, data, message, tmp_path):
    assert_refused(tool("compute-atwv", "99", "ark:hits", rspecifier, "out", x=data), message)
    assert not (tmp_path / "out").exists()


def test_a_permissive_script_passes_over_a_broken_hit(tool):
    result = tool("compute-atwv", "99", "ark:hits", "scp,p:x", x=b"K hits:0\nK no\nK hits:2\n")
    assert result.status == 0
    assert b"Read 1 hypotheses" in result.stderr


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (("align-text", "ark:ref", "ark:hyp", "out"), "Invalid wspecifier 'out'"),
        (("align-text", "ark:ref", "ark:hyp", "ark:no/out"), "no/out: cannot be written"),
        (("align-text", "ark:ref", "ark:hyp", "ark:| cat >x; exit 2"), "failed with status 2"),
        (("align-text", "ark:ref", "ark:hyp", "ark,scp:out,no/list"), "no/list: cannot be"),
        (
            ("align-text", "--special-symbol=z", "ark:ref", "ark:hyp", "ark:out"),
            "ref:3: c contains",
        ),
        (("compute-atwv", "99", "ark:hits", "ark:hits", "no/out"), "no/out: cannot be written"),
        (("compute-atwv", "--sweep-step=5.9e-8", "99", "ark:hits", "ark:hits"), "never reach 1"),
        (("compute-wer-bootci", "--replications=10000001", "ark:ref", "ark:hyp"), "10,000,000"),
    ],
)
def test_refusals_leave_the_old_output_alone(tool, argv, message, tmp_path):
    assert_refused(tool(*argv, out=b"old"), message)
    assert (tmp_path / "out").read_bytes() == b"old"
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("source", ["ref", "cat ref |"])
def test_the_limit_on_bytes(tool, source, monkeypatch):
    monkeypatch.setattr("scoring_core.runtime.files.MOST_BYTES", 9000)
    largest = REFERENCE.ljust(9000, b"\n")
    assert tool("compute-wer", f"ark:{source}", "ark:hyp", ref=largest).status == 0
    result = tool("compute-wer", f"ark:{source}", "ark:hyp", ref=largest + b"\n")
    assert_refused(result, "the limit for one input is 9,000 bytes")


@pytest.mark.parametrize(
    "command", ["compute-wer --mode=present ark:x ark:hyp", "align-text ark:x ark:hyp ark:-"]
)
def test_the_limit_on_words_names_the_line(tool, command, monkeypatch):
    monkeypatch.setattr(alignments, "MOST_WORDS", 3)
    result = tool(*command.split(), x=b"absent w w w w\nb w w w w\n")
    assert_refused(result, "x:2: 'b': an utterance has 4 words")
    result = tool(*command.split(), x=b"b w\n", hyp=b"a\n\nb w w w w\n")
    assert_refused(result, "hyp:3: 'b': an utterance has 4 words")


@pytest.mark.parametrize("rspecifier", ["ark:x", "scp:list"])
def test_a_warning_when_no_key_matches(tool, rspecifier):
    result = tool("compute-wer", "--mode=present", "ark:ref", rspecifier, x=b"A\n", list=b"A x:1")
    assert (result.status, result.stdout[:9]) == (0, b"%WER -nan")
    assert result.stderr.startswith(b"WARNING No key is in both tables: ref has keys such as a,")
    assert result.stderr.endswith(b" such as A\n")


def test_a_warning_when_there_are_too_few_trials(tool):
    command = "ark:x", "ark:hits"
    assert b"WARNING" not in tool("compute-atwv", "2.5", *command, x=HITS * 2).stderr
    result = tool("compute-atwv", "2", *command, x=HITS * 2)
    assert b"WARNING Keyword K has 2 references in only 2 trials" in result.stderr


@pytest.mark.parametrize(
    ("hypotheses", "warning"),
    [
        (MARK + HYPOTHESIS, "hyp:1: Kaldi misreads a byte-order mark"),
        (b"a x\n" + MARK + b"b\nc\n", "hyp:2: Kaldi misreads a byte-order mark"),
        (b"a x\r\nb\r\nc\r\n", "hyp:2: Kaldi misreads a CR or a form feed"),
        (b"a x\rb\rc\r", "hyp:1: Kaldi misreads lines that end with CR alone"),
        (HYPOTHESIS[:-1], "hyp:3: Kaldi misreads a last key with no words"),
        (b"", "hyp is empty"),
        (b"a x\r\nb \r\nc z", ""),
        (HYPOTHESIS + b"\x1a", ""),
    ],
)
def test_a_warning_where_kaldi_may_score_otherwise(tool, hypotheses, warning):
    result = tool("compute-wer", "--mode=present", "ark t:ref", "ark,p:hyp", hyp=hypotheses)
    assert (result.status, result.stderr.count(b"\n")) == (0, bool(warning))
    assert warning in result.stderr.decode()


def test_marks_on_the_same_keys_need_no_warning(tool):
    marked = tool("compute-wer", "ark:ref", "ark:hyp", ref=MARK + REFERENCE, hyp=MARK + HYPOTHESIS)
    assert marked == tool("compute-wer", "ark:ref", "ark:hyp")


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_large_files_are_read_like_small_ones(tool, mark):
    padding = b"\n" * (1 << 22)
    small = tool("compute-wer", "ark:ref", "ark:hyp")
    assert (
        tool("compute-wer", "ark:ref", "ark:hyp", ref=mark + REFERENCE + padding)[:2] == small[:2]
    )
    result = tool("compute-atwv", "9", "ark:x", "ark:x", x=mark + padding + b"K 1 2\n")
    assert_refused(result, "x:4194305: 4 numbers expected")
