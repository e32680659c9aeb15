"""Inputs on which sclite crashes, loops or misreads; its refusals; and our notes."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from nist_compat.sclite.options import Options
from tests.nist_compat.running import STM, TRN, run
from tests.recorded import FIXTURES, steady

pytestmark = pytest.mark.every_build
SEGMENTS = "f A s 0 1 a\nf A s 1 2 b\n"


@pytest.fixture
def sclite(tmp_path, monkeypatch, capfdbinary):
    monkeypatch.chdir(tmp_path)
    return lambda arguments, **files: run(capfdbinary, arguments, **files)


def scores(stdout):
    return re.findall(r"Scores: \(#C #S #D #I\) (.*)", stdout)


@pytest.mark.parametrize(
    ("options", "reference", "hypothesis", "expected"),
    [
        ("", b"x{y {} { b", b"x{y {} { b", "4 0 0 0"),
        ("-c DH", b"a -- b", b"ab", "2 0 0 0"),
        ("-c -D", b"{ (a) / (b) } () c", b"b c", "2 0 0 0"),
        ("-e gb", b"{ \x82{ / \x82} }", b"\x82}", "1 0 0 0"),
        ("", b"a" * 20_000, b"a" * 19_999 + b"b", "0 1 0 0"),
    ],
    ids=["braces", "hyphens", "optional-branches", "gbk", "long-word"],
)
def test_words_that_sclite_cannot_read(sclite, options, reference, hypothesis, expected):
    files = {"ref": reference + b" (s-1)\n", "hyp": hypothesis + b" (s-1)\n"}
    status, stdout, stderr = sclite(f"{TRN} {options} -o pra stdout", **files)
    assert (status, scores(stdout), stderr) == (0, [expected], "")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["<alto>", "a"], "1 0 0 1"),
        (["<ALT_BEGIN>", "<ALT>", "x", "<ALT_END>", "a"], "1 0 0 0"),
    ],
)
def test_ctm_words_near_alternations(sclite, words, expected):
    ctm = "".join(f"f A 0 1 {word}\n" for word in words)
    assert scores(sclite(f"{STM} -o pra stdout", ref="f A s 0 9 a\n", hyp=ctm)[1]) == [expected]


def test_the_word_after_a_dropped_alternation(sclite):
    ctm = "f A * * <ALT_BEGIN>\nf A 0 1 x\nf A * * <ALT_END>\nf A 5 1 a\nf A 6 1 b\n"
    stdout = sclite(f"{STM} -m hyp -o pra stdout", ref="f A s 5 9 a b", hyp=ctm)[1]
    assert scores(stdout) == ["2 0 0 0"]


def test_wide_words(sclite):
    word = "w" * 50
    stdout = sclite(f"{TRN} -l 20 -o pra stdout", ref=f"{word} a (s-1)", hyp="a (s-1)")[1]
    assert f"REF:  {word.upper()} \nHYP:  {'*' * 50} \n" in stdout
    assert "\n\n>> REF:  a \n>> HYP:  a \n" in stdout


def test_a_long_speaker_name(sclite):
    line = f"a ({'s' * 3000}-1)\n"
    table = sclite(f"{TRN} -o sum stdout", ref=line, hyp=line)[1].splitlines()[5:]
    assert len(set(map(len, table))) == 1
    assert table[5].startswith(f"| {'s' * 3000} |")


def test_an_utterance_past_65535_words(sclite, build):
    size = 300 if build == "uncompiled" else 70_000
    words = " ".join(f"w{at % 997}" for at in range(size))
    stdout = sclite(f"{TRN} -o pra stdout", ref=f"x {words} (s-1)", hyp=f"{words} y (s-1)")[1]
    assert scores(stdout) == [f"{size} 0 1 1"]


@pytest.mark.parametrize("word", ["{ a / b }", "{ A / b }"])
def test_files_large_enough_to_be_mapped(sclite, word, build):
    if build == "uncompiled":
        pytest.skip("megabytes are too slow uncompiled")
    text = f";; {'x' * 3_000_000}\n"
    files = {"ref": f"{text}{word} (s-1)", "hyp": f"{text}a (s-1)"}
    assert scores(sclite(f"{TRN} -o pra stdout", **files)[1]) == ["1 0 0 0"]
    files = {"ref": f"{text}f a s 0 1 {word}", "hyp": f"{text}f a 0 1 a"}
    assert scores(sclite(f"{STM} -o pra stdout", **files)[1]) == ["1 0 0 0"]


def test_confidences_that_start_late(sclite, build):
    files = range(3 if build == "uncompiled" else 6000)
    stm = "".join(f"f{at} A s 0 9 a\n" for at in files) + "g A s 0 9 a\n"

    def summary(confidence):
        ctm = "".join(f"f{at} A 0 1 a {confidence}\n" for at in files) + "g A 0 1 b 0.5\n"
        return sclite(f"{STM} -o sum stdout", ref=stm, hyp=ctm)[1]

    assert "NCE" in summary("") == summary("0")


def test_det_without_a_wrong_word(sclite):
    ctm = "f A 0 1 a 0.5\nf A 1 1 b 0.7\nf A 1 1 c 0.9\n"
    assert sclite(f"{STM} -C det", ref="f A s 0 9 a b c\n", hyp=ctm)[0] == 0
    assert Path("hyp.det.dat.00").read_text() == "-3.290527 0.000000\n-0.430727 nan\n"


def test_what_p_prints_can_be_piped_in():
    def printed(command):
        folder = FIXTURES / "sclite-timed"
        return steady(subprocess.check_output(["bash", "-c", command], cwd=folder))

    job = "sclite -r ref.stm stm -h hyp.ctm ctm -F -D"
    assert printed(f"{job} -p | sclite -P -o all stdout") == printed(f"{job} -o all stdout")


@pytest.mark.parametrize(
    ("arguments", "reference", "hypothesis", "message"),
    [
        (TRN, "a (s-1)", "", "hyp: there are no utterances"),
        (TRN, "a (s-1)", "a (s-1)\nb (s-2)", "hyp:2: Not enough Reference files loaded"),
        (TRN, "a (s-1)", "a (s-1)\nb (S-1)", "hyp:2: a second hypothesis for the id '(s-1)'"),
        (TRN, "a (s-1)\nb (s-1)", "a (s-1)", "ref:2: double reference text"),
        (TRN, "a (s-1)", "a\nb", "hyp:2: like line 1, this does not end with (utterance-id)"),
        (TRN, "a (s-1", "a (s-1)", "ref:1: a trn line must end with"),
        (TRN, "\n{ a / b (s-1)", "a (s-1)", "ref:2: an alternation is opened"),
        (TRN, "a (s-1)".encode("utf-16"), "a (s-1)", "ref:1: this is UTF-16"),
        (f"{TRN} -e utf-8", b";; \xe9\n\xe9 a (s-1)", "a (s-1)", "ref:2: this is not utf-8"),
        (f"{TRN} -e gb", "中 a (s-1)", "a (s-1)", "ref:1: this is not gb"),
        (f"{TRN} -c", "{" * 25 + "x" + "{a/bb}}" * 25 + "(s-1)", "(s-1)", "nest too much"),
        (STM, "", "", "ref: there are no segments"),
        (STM, "f A s 0", "", "ref:1: too few fields"),
        (STM, "f A s 0 1,5 a", "", "ref:1: '1,5' is not a time"),
        (STM, SEGMENTS, "f A 0 1", "hyp:1: too few fields"),
        (STM, SEGMENTS, "f 1 0 1 a", "hyp:1: ref has no segments of the file 'f' on channel '1'"),
        (STM, SEGMENTS, "g A 0 1 a", "Hyp file has more data than ref file"),
        (STM, SEGMENTS, "f A * * <ALT_BEGIN>\nf A 0 1 a", "hyp:1: no <ALT_END>"),
        (f"{STM} -o lur", "f A s 0 1 <O> a", "", "of (s-000) name 'o', which lur does not know"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input(sclite, arguments, reference, hypothesis, message):
    status, stdout, stderr = sclite(f"{arguments} -f 0", ref=reference, hyp=hypothesis)
    assert (status, stdout, sorted(os.listdir())) == (1, "", ["hyp", "ref"])
    assert message in stderr


@pytest.mark.parametrize(
    "arguments",
    [
        *(
            f"{TRN} {extra}"
            for extra in ("-T", "-S algo1 ref", "-w unity", "-L ref", "-d", "-o wws")
        ),
        "-r ref ctm -h hyp ctm",
        "-r ref stm -h hyp txt",
    ],
)
def test_what_is_out_of_scope_is_refused(sclite, arguments):
    status, stdout, stderr = sclite(arguments, ref="", hyp="")
    assert (status, stdout) == (1, "")
    assert "is not supported by this sclite" in stderr


@pytest.mark.parametrize(
    ("arguments", "reference", "hypothesis", "note"),
    [
        (TRN, "a (s-1)\nb (s-2)", "a (s-1)", "ref:2: '(s-2)' has no hypothesis"),
        (TRN, "a (s-1)\nb (uh)", "a (s-1)\nb (uh)", "hyp:2: the id '(uh)' has no '-' or '_'"),
        (f"{TRN} stray -s", "a (s-1)", "a (s-1)", "these arguments are ignored: stray -s"),
        (f"{TRN} -o sum -O absent", "a (s-1)", "a (s-1)", "absent/hyp.sys: cannot be written"),
        (TRN, *["(r-1)\n(s-1)\na (t-1)"] * 2, "marked + count a speaker"),
        (STM, "f A s 0 1 <unk> a", "f A 0 1 a", "ref:1: <unk> is taken for the segment's labels"),
        (STM, SEGMENTS, "f A 1 1 b\nf A 0 1 a", "hyp:2: this word is out of time order"),
        (STM, "f A s 0 3 a\nf A t 1 2 b", "f A 0 1 a", "ref:2: this segment ends before"),
    ],
)
def test_a_score_that_may_mislead_has_one_note(sclite, arguments, reference, hypothesis, note):
    status, stdout, stderr = sclite(arguments, ref=reference, hyp=hypothesis)
    assert (status, stderr.count("\n")) == (0, 1)
    assert "Sum/Avg" in stdout
    assert note in stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs a full device")
def test_a_full_disk():
    with open("/dev/full", "wb") as full:
        done = subprocess.run(
            ["sclite", "-r", "ref.trn", "-h", "hyp.trn", "-i", "rm"],
            cwd=FIXTURES / "sclite-trn",
            stdout=full,
            stderr=subprocess.PIPE,
        )
    assert done.returncode == 1
    assert b"standard output: cannot be written" in done.stderr


@pytest.mark.parametrize(
    "outputs", ["-o all lur sgml nl.sgml -n x", "-o dtl stdout -O .", "-o prf"]
)
def test_the_options_know_the_files_that_are_written(sclite, outputs):
    arguments = f"{STM} {outputs} -C det hist bhist sbhist"
    sclite(arguments, ref=SEGMENTS, hyp="f A 0 1 a 0.5")
    options = Options(arguments.split())
    named = options.input_files() + options.output_files()
    assert sorted(map(os.path.normpath, named)) == sorted(os.listdir())


def test_a_piped_system_inside_another_is_refused():
    tags = "<SYSTEM> <SPEAKER> <SYSTEM> <PATH> </PATH> </SYSTEM> </SPEAKER> </SYSTEM>"
    argv = ["sclite", "-P", "-o", "pra", "stdout"]
    done = subprocess.run(argv, input=tags.replace(" ", "\n"), capture_output=True, text=True)
    assert done.returncode == 1 and ":3: a SYSTEM cannot be inside another" in done.stderr
