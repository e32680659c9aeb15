"""`samescore diff --expect` and `--legacy`. Shell scripts stand in for the legacy programs."""

import os
import shutil
import subprocess
import sysconfig

import pytest

from samescore import compare_with_legacy, compare_with_saved
from tests.recorded import FIXTURES
from tests.samescore.samples import WER, edited, recorded

SCRIPTS = sysconfig.get_path("scripts")
OURS = '"$OURS/${0##*/}" "$@"'


@pytest.fixture
def work(tmp_path, monkeypatch):
    for folder in ("wer", "atwv-io", "hresults-censrec"):
        shutil.copytree(FIXTURES / folder, tmp_path / folder)
    (tmp_path / "legacy").mkdir()
    monkeypatch.setenv("OURS", SCRIPTS)
    monkeypatch.setenv("LEGACY", str(tmp_path / "legacy"))
    monkeypatch.chdir(tmp_path / "wer")
    return tmp_path


def stand_in(tool, script=OURS):
    path = os.path.join(os.environ["LEGACY"], tool)
    with open(path, "w") as file:
        file.write(f"#!/bin/bash\n{script}\n")
    os.chmod(path, 0o755)


def shell(command):
    done = subprocess.run(
        ["bash", "-c", command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


def legacy(command):
    return shell(f"samescore diff --legacy $LEGACY -- {command}")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_expect_runs_ours_whatever_path_holds(work):
    stand_in("compute-wer", "exit 3")
    (work / "wer" / "kaldi_compat.py").write_text("raise SystemExit(3)")
    command = "PATH=$LEGACY:$PATH samescore diff --expect expected/plain.out -- compute-wer ark:ref"
    assert shell(f"{command} ark:hyp") == (0, "same: 1 report\n")
    assert shell(f"{command} ark:- <hyp")[0] == shell(f"{command} ark:<(cat hyp)")[0] == 0
    status, text = shell(f"{command} ark:hyp2")
    assert status == 1 and text.startswith("%WER 52.")
    status, text = shell(f"{command} ark:absent")
    assert status == 2 and "absent" in text


def test_expect_does_not_mind_how_the_saved_command_was_spelled(work):
    (work / "saved").write_bytes(b"compute-wer ark:/old/ref ark,p:- \n" + WER)
    assert compare_with_saved(work / "saved", ["compute-wer", "ark:ref", "ark:hyp"]).same


def test_expect_needs_a_report(work):
    assert compare_with_saved("ref", ["compute-wer", "ark:ref", "ark:hyp"]).verdict == "trouble"


def test_expect_leaves_alone_the_saved_file_that_the_command_names(work, monkeypatch):
    monkeypatch.chdir(work / "atwv-io")
    table = recorded("atwv-io/no-final-newline").split(b"\n", 5)[5]
    command = ["compute-atwv", "3600", "ark:ref", "ark:hyp", "ali.csv"]
    for saved, verdict in ((table, "same"), (edited(table, (b"YES", b"NO")), "different")):
        (work / "atwv-io" / "ali.csv").write_bytes(saved)
        comparison = compare_with_saved("ali.csv", command)
        assert comparison.verdict == verdict and "stdout was not compared" in comparison.notes[0]
        assert (work / "atwv-io" / "ali.csv").read_bytes() == saved
    assert compare_with_saved("expected/no-final-newline.out", command).reports == 2


@pytest.mark.parametrize(
    "command",
    [
        "ark:ref ark,p:- < <(cat hyp)",
        "ark:ref ark:/dev/stdin < <(cat hyp)",
        "ark:<(cat ref) ark:<(cat hyp)",
        "ark:ref 'ark:cat - |' < <(cat hyp)",
        "--config=<(echo --mode=present) ark:ref ark:partial",
    ],
)
def test_both_programs_get_input_that_can_be_read_once(work, command):
    stand_in("compute-wer", f"{OURS} | tee $LEGACY/seen")
    assert legacy(f"compute-wer {command}") == (0, "same: 1 report\n")
    assert (work / "legacy" / "seen").read_text().startswith("%WER 52.")


def test_stdin_is_left_to_the_callers_loop(work):
    stand_in("compute-wer")
    loop = "while read h; do samescore diff --legacy $LEGACY -- compute-wer ark:ref ark:$h; done"
    assert shell(f"printf 'hyp\\nhyp2\\n' | {loop}") == (0, "same: 1 report\n" * 2)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("align-text ark:ref ark:hyp ark,t:hyp2", 0),
        ("align-text ark:ref ark:hyp ark,t:new", 0),
        ("align-text ark:ref -- ark:hyp 'ark,t:| gzip >hyp2'", 0),
        ("align-text ark:ref ark:hyp ark,scp:hyp2,dup", 0),
        ("align-text ark:ref ark:hyp scp:list", 2),
        ("compute-atwv --cost-fa=0.2 3600 ark:../atwv-io/ref ark:../atwv-io/hyp hyp2", 0),
    ],
)
def test_no_file_of_the_user_is_written(work, command, status):
    stand_in(command.split()[0])
    (work / "wer" / "list").write_text("fak_007 hyp2\n")
    before = contents(work)
    assert legacy(command)[0] == status
    assert contents(work) == before


@pytest.mark.parametrize(
    ("script", "status", "expected"),
    [
        (f"{OURS} | sed s/0.0739/0.0740/", 1, "ATWV 0.0740 -> 0.0739"),
        (f"{OURS}; echo", 1, "layout differs"),
        (f"{OURS}; echo bye", 1, "text only in old: bye"),
        (f"{OURS}; exit 3", 1, "exit status 3 -> 0"),
        (f'{OURS}; rm "$4"', 1, "output ali.csv only in new"),
        (f'{OURS}; cut=$(sed 2d "$4"); echo "$cut" >"$4"', 1, "output ali.csv: keyword KW"),
        (f"{OURS}; echo chatter >&2", 0, "same: 2 reports"),
    ],
)
def test_what_is_compared(work, monkeypatch, script, status, expected):
    monkeypatch.chdir(work / "atwv-io")
    stand_in("compute-atwv", script)
    found_status, text = legacy("compute-atwv 3600 ark:ref ark:hyp ali.csv")
    assert found_status == status and expected in text


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("compute-wer ark:ref ark:absent", "ours failed with status 255"),
        ("compute-wer --help", "neither program printed a report"),
        ("compute-wer ark:ref 'ark:false |'", "the input command `false` failed"),
        ("align-text ark:ref ark:hyp ark:-", "no executable align-text"),
        ("cat ref", "no drop-in was called"),
        ("./absent.sh", "cannot be run"),
    ],
)
def test_trouble(work, command, message):
    stand_in("compute-wer")
    status, text = legacy(command)
    assert status == 2 and message in text


def test_expect_with_hresults(work):
    command = "samescore diff --expect expected/figure-1.out -- HResults -k '%%_*' -I ref.mlf"
    assert shell(f"cd ../hresults-censrec; {command} list rec.mlf") == (0, "same: 1 report\n")
    status, text = shell(f"cd ../hresults-censrec; {command} -e zero oh list rec.mlf")
    assert status == 1 and "WORD Acc 80.58 -> 80.71\n" in text


def test_htks_false_100_percent_is_shown_beside_our_score(work, legacy_folder, monkeypatch):
    monkeypatch.chdir(work / "hresults-censrec")
    shell("sed s/.rec/.lab/ rec.mlf >named.mlf")
    comparison = compare_with_legacy(
        legacy_folder, ["HResults", "-I", "ref.mlf", "list", "named.mlf"]
    )
    assert "WORD Acc 100.00 -> 80.58" in map(str, comparison.differences)
    assert comparison.notes


def test_our_own_program_is_no_legacy_program(work):
    status, text = shell("samescore diff --legacy $OURS -- compute-wer ark:ref ark:hyp")
    assert status == 2 and "samescore's own" in text


@pytest.mark.parametrize(
    "command",
    [
        "compute-wer ark:ref ark:none",
        "compute-wer ark:ref ark:/dev/null",
        "compute-wer ark:ref ark:hyp.bom",
        "compute-atwv 1 ark:../atwv-io/ref ark:../atwv-io/hyp",
    ],
)
def test_our_extra_kaldi_warnings_are_notes(work, command):
    (work / "wer" / "none").write_text("other a\n")
    command = command.replace("-wer", "-wer --mode=present")
    shell(f"{command} >merged 2>&1; grep -v WARNING merged >saved")
    assert "WARNING" in (work / "wer" / "merged").read_text()
    assert shell("samescore diff --whole saved merged") == (0, "same: 1 report\n")
    status, text = shell(f"samescore diff --expect saved -- {command}")
    assert status == 0 and text.startswith("note: ")


@pytest.mark.parametrize(
    "options",
    ["-o all sgml", "-o sum -O . -n hyp", "-o dtl -n ../wer/ref stray -O .", "-o sum stdout"],
)
def test_sclite_writes_no_file_of_the_user(work, options):
    stand_in("sclite")
    (work / "wer" / "a.trn").write_text("a b (s-1)\n")
    before = contents(work)
    assert legacy(f"sclite -r a.trn -h a.trn -i rm {options}")[0] == 0
    assert contents(work) == before


def test_sclites_files_are_compared_by_figure(work):
    shell("echo 'a b (s-1)' >a.trn; sclite -r a.trn -h a.trn -i rm -o rsum sgml")
    command = "sclite -r a.trn -h a.trn -i rm -o all"
    assert shell(f"samescore diff --expect a.trn.raw -- {command}")[0] == 0
    stand_in("sclite", f"{OURS}; sed -i /Avg/s/100.0/100.1/ $2/*.sys")
    assert "output a.trn.sys: Sum/Avg Corr 100.1 -> 100.0" in legacy(command)[1]
    assert "Sum/Avg Corr 100.1 -> 100.0" in legacy("sclite -P -o sum <a.trn.sgml")[1]


def test_no_file_of_sclite_hides_another_of_its_name(work):
    stand_in("sclite")
    shell("mkdir x y; echo 'a b (s-1)' | tee r x/h >y/h; sclite -r r -h x/h -h y/h -i rm -p >both")
    for command in ("sclite -r r -h x/h -h y/h -i rm -o sum", "sclite -P -o sum <both"):
        status, said = legacy(command)
        assert status == 2 and "x/h.sys and y/h.sys have one name" in said
    assert legacy("sclite -r r -h x/h -h y/h -i rm -o sum stdout") == (0, "same: 2 reports\n")


def test_the_spelling_of_older_builds_of_sclite_is_no_difference(work):
    shell("echo 'a b (s-1)' >r; echo 'a c (s-1)' >h")
    misspelt = f"{OURS} | sed 's/with substitutions/with substitions  /; s/occurrences/occurances/'"
    command = "sclite -r r -h h -i rm -o dtl spk stdout"
    stand_in("sclite", misspelt)
    assert "substitions" in shell(f"$LEGACY/{command}")[1]
    assert legacy(command) == (0, "same: 2 reports\n")
    stand_in("sclite", f"{misspelt} | sed /substitions/s/100.0/100.1/")
    assert "sentences with substitutions 100.1 -> 100.0" in legacy(command)[1]


@pytest.mark.parametrize("mistake", ["$LEGACY/compute-wer", "absent"])
def test_a_legacy_folder_must_be_one(work, mistake):
    stand_in("compute-wer")
    command = "-- compute-wer ark:ref ark:hyp"
    status, said = shell(f"samescore diff --legacy $LEGACY --legacy {mistake} {command}")
    assert status == 2 and "is not a folder" in said
    assert shell(f"samescore diff --legacy {mistake}:$LEGACY {command}")[0] == 0


def test_the_real_programs(work, legacy_folder):
    for command in (
        "compute-wer ark:ref ark:hyp",
        "compute-wer-bootci ark:ref ark:hyp ark:hyp2",
        f"sclite -r {FIXTURES}/analysis/new.trn -h {FIXTURES}/analysis/new.trn -i rm -o all prf",
        "align-text ark:ref ark:partial ark,t,scp:ali,ali.scp",
        "compute-atwv 3600 ark:../atwv-io/ref ark:../atwv-io/hyp ali.csv",
    ):
        assert compare_with_legacy(legacy_folder, command.split()).same
