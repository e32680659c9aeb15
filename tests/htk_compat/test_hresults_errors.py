"""Errors name the file and line, and no input gives a traceback."""

import random
import signal
import subprocess

import pytest

from scoring_core.align.alignments import MOST_WORDS
from tests.htk_compat.random_jobs import Job
from tests.recorded import FIXTURES

START = '#!MLF!#\n"*/w.rec"\na\n.\n"*/x.rec"\n'
FILES = {"w.lab": "a\n", "x.lab": "a\n", "list": "a\n"}


@pytest.mark.every_build
@pytest.mark.parametrize(
    ("switches", "files", "code", "explanation"),
    [
        ("", {"rec": START + "a\n0 100\n.\n"}, 6550, "rec:7: `0 100` has no label"),
        ("", {"rec": START + "a\r\nb\\12\r\n.\r\n"}, 6550, "rec:7: b\\12 has an incomplete"),
        ("", {"rec": START + "///\na\n.\n"}, 6550, "rec:6: the first alternative has no"),
        ("", {"rec": START + 'a\n"*/y.rec"\nb\n.\n'}, 6550, 'rec:7: "*/y.rec" starts an entry'),
        ("", {"rec": START + 'a\n.\n"y" -> d\n'}, 6551, "rec:8: put the folder"),
        ("", {"rec": START + "a\n.\n", "x.lab": "a\r1 2\r"}, 6550, "x.lab:2: `1 2` has no"),
        ("", {"rec": START + "a\n.\n", "x.lab": ""}, 6570, "x.lab:1: this reference has no"),
        ("", {"rec": '"*/x.rec"\na\n.\n'}, 6510, "make its first line exactly #!MLF!#"),
        ("", {"rec": ""}, 6510, "this recognition file is empty"),
        ("-I m", {"m": "#!MLF!#\n*/rec.lab\na\n.\n", "rec": "a"}, 6510, "m has no patterns"),
        ("-I m", {"m": '#!MLF!#\n"z"\na\n"*/rec.lab"\n.\n', "rec": "a"}, 6510, "before m:4 lacks"),
        ("-p", {"rec": START + "a\n0 1 z\n.\n"}, 3331, "rec:7: -p needs every label"),
        ("-w", {"rec": START + ".\n"}, 6570, "rec:5: this hypothesis has no labels"),
        ("-I m", {"m": "a\n"}, 6551, "m:1: a master label file must start"),
        (
            "-g TIMIT",
            {"rec": "0 1 a\n1 b\n", "rec.lab": "a"},
            6552,
            "rec:2: TIMIT labels need an end",
        ),
        (
            "-g ESPS",
            {"rec": "x\n#\n1 2 a b\n", "rec.lab": "a"},
            6553,
            "rec:3: ESPS labels need the end",
        ),
        (
            "-g SCRIBE",
            {"rec": "\nLBB: 0, 1, a\n", "rec.lab": "a"},
            6554,
            "rec:2: SCRIBE labels need a",
        ),
        ("-C c", {"c": "TRANSLEV = 2", "rec": START}, 6570, "rec:2: TRANSLEV asks"),
        ("-C c", {"c": "TESTLEVEL = 1", "rec": START}, 6570, "rec:2: no label is at level 1"),
        ("-C c", {"c": "\nNISTSCORE = 1"}, 5072, "c:2: NISTSCORE must be T or F"),
        ("-C c", {"c": "TRACE = 1\nTRACE += 2"}, 5072, "c:2: TRACE must be a whole number"),
        ("-C c", {"c": "A = 1\nB 2\n"}, 3300, "c:2: a setting is"),
        ("-C c", {"c": '\n#include "d"'}, 3300, "(included at c:2)"),
        ("-C c", {"c": '#include "c"'}, 3300, "c:1: files include each other"),
        ("-S s", {"s": 'a\n"b\n'}, 5051, "s:2: this quote is never closed"),
        ("-w", {"rec": "0 1e18 a\n", "rec.lab": "0 1 a\n"}, 5105, "the limit is 1,000,000"),
    ],
)
def test_explanation(hresults, switches, files, code, explanation):
    run = hresults(f"{switches} list rec", FILES | files)
    *_, error, fatal, ours = run.stderr.splitlines()
    assert (run.status, "Overall" in run.stdout) == (code % 256, False)
    assert error.startswith(f"  ERROR [+{code}]  ")
    assert fatal == " FATAL ERROR - Terminating program HResults"
    assert explanation in ours


def test_missing_references_are_counted_and_the_nearest_shown(hresults):
    reference = '#!MLF!#\n"*/v.lab"\na\n.\n"*/w.wrd"\na\n.\n'
    run = hresults("-I ref list rec", {"ref": reference, "rec": START + 'a\n.\n"*/v.rec"\na\n.\n'})
    assert (
        "rec:2: no reference w.lab; 2 of 3 references are missing; "
        "the nearest pattern is w.wrd at ref:5" in run.stderr
    )


@pytest.mark.parametrize(
    ("patterns", "name", "nearest"),
    [
        ("d/ann/lamp/t1.lab d/bob/lump/t1.lab d/bob/door/t2.lab", "d/bob/lamp/t1", 1),
        ("d/ann/lamp/t1.lab d/bob/lamp/t2.lab", "d/bob/lamp/t1", 1),
        ("*/ann_10.lab */bob_01.lab */Ann_01.lab", "out/ann_01", 2),
        ("*/x_long.lab */ax_long_name.lab", "x_long_name", 1),
        ("/d/t2.lab /corpus/robert/t1.lab", "t1", 1),
        ("*/t2.lab d/bob/t3.lab", "d/bob/t1", 1),
    ],
)
def test_the_nearest_pattern_is_the_fewest_edits_away(hresults, patterns, name, nearest):
    references = "#!MLF!#\n" + "".join(f'"{pattern}"\na\n.\n' for pattern in patterns.split())
    run = hresults("-I ref list rec", {"ref": references, "rec": f'#!MLF!#\n"{name}.rec"\na\n.\n'})
    wanted = patterns.split()[nearest].removeprefix("*/")
    assert f"the nearest pattern is {wanted} at ref:{2 + 3 * nearest};" in run.stderr


@pytest.mark.parametrize("switches", ["", "-d 2"])
@pytest.mark.parametrize("long", ["x.lab", "x.rec"])
def test_the_word_limit_names_the_file_that_is_past_it(hresults, switches, long):
    files = {"w.lab": "a", "w.rec": "a\n///\nb", "x.lab": "a", "x.rec": "a"}
    run = hresults(f"{switches} list w.rec x.rec", files | {long: "a\n" * (MOST_WORDS + 1)})
    assert (run.status, run.stdout) == (5105 % 256, "")
    assert f"HResults: {long}:1: an utterance has 1,000,001 words" in run.stderr


DAMAGE = [b"\n", b"\r", b" ", b".", b'"', b"'", b"\\", b"///", b"\0", b"\xff", b"*", b"1", b"-"]
DAMAGE += [b"\n.\n", b"->", b"#", b"=", b",", b"1e999", b"\\12", b"#include ", b":", b"\x1a"]


@pytest.mark.every_build
@pytest.mark.parametrize("shard", range(6))
def test_damaged_files(hresults, build, shard, monkeypatch, tmp_path):
    statuses = set()
    for seed in range(shard, 240 if build == "uncompiled" else 3000, 6):
        job, rng = Job(seed), random.Random(seed)
        # Damage to a filter would run an arbitrary command.
        files = {name: text.replace("HMMLIST", "").encode() for name, text in job.files.items()}
        for name in rng.choices(list(files), k=rng.randint(1, 6)):
            at = rng.randint(0, len(files[name]))
            rest = files[name][at + rng.choice([0, 0, 1, 5, 10**6]) :]
            files[name] = (
                files[name][:at] + b"".join(rng.choices(DAMAGE, k=rng.randint(0, 3))) + rest
            )
        run = hresults(job.arguments, files)
        assert bool(run.status) == ("FATAL ERROR" in run.stderr), seed
        assert not run.status or "WORD: %Corr" not in run.stdout, seed
        statuses.add(run.status)
    assert 0 in statuses and len(statuses) > 2


def shell(command):
    folder = FIXTURES / "hresults-censrec"
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", command], cwd=folder, capture_output=True
    )


def test_a_closed_pipe_ends_quietly():
    done = shell("HResults -f -t -I ref.mlf list rec.mlf | head -7")
    assert (done.returncode, done.stderr, done.stdout.count(b"\n")) == (141, b"", 7)


def test_a_full_disk():
    done = shell("HResults -I ref.mlf list rec.mlf >/dev/full")
    assert done.returncode == 3314 % 256
    assert done.stderr.endswith(b"HResults: stdout: No space left on device\n")


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_a_note_that_cannot_be_written_costs_nothing(redirection):
    done = shell(f"HResults -I ref.mlf list rec.mlf rec.mlf {redirection}")
    assert done.returncode == 0 and b"Acc=80.58" in done.stdout


def test_an_mlf_from_a_pipe():
    assert b"Acc=80.58" in shell("HResults -I <(cat ref.mlf) list <(cat rec.mlf)").stdout


def test_ctrl_c():
    with subprocess.Popen(
        ["HResults", "-f", "-t", "-I", "ref.mlf", "list", "rec.mlf"],
        cwd=FIXTURES / "hresults-censrec",
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.read(1)  # It is now running, and will block on the full pipe.
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == b""
    assert process.returncode == 130


@pytest.mark.parametrize("arguments", ["-I huge /dev/null x", "/dev/null huge", "-p huge x"])
def test_a_huge_file_is_refused_without_being_read(tmp_path, arguments):
    with open(tmp_path / "huge", "wb") as file:
        file.write(b"#!MLF!#\n")
        file.truncate(2_000_000_001)
    done = shell(f"cd {tmp_path}; ulimit -v 300000 -t 5; HResults {arguments}")
    assert done.returncode and not done.stdout
    assert b"HResults: huge: the limit for one input is 2,000,000,000 bytes" in done.stderr


def test_more_large_files_than_descriptors(tmp_path):
    (tmp_path / "x.lab").write_text("a\n")
    (tmp_path / "x.rec").write_text("a" + " " * (1 << 20) + "\n")
    done = shell(f"cd {tmp_path}; ulimit -n 128; HResults /dev/null $(yes x.rec | head -140)")
    assert b"[H=140, S=0, N=140]" in done.stdout
