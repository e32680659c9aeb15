"""`samescore diff --legacy` on whole recipes, which are small stand-ins for Kaldi's and HTK's."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from samescore import SamescoreError, compare_trees
from samescore.diff.recipes import compare_recipe
from samescore.drop_ins import drop_ins
from samescore.links import link_drop_ins
from tests.recorded import FIXTURES
from tests.samescore.samples import WER, samescore

SCRIPTS = sysconfig.get_path("scripts")
KALDI_RECIPE = r"""
. ./path.sh
job() { { echo "# $2"; echo "# Started at $(date +%N)"; bash -c "$2"
          echo "# Ended (code $?) at $(date +%N), 0 seconds"; } >exp/log/$1.log 2>&1; }
mkdir -p exp/log
for weight in "" 2; do
  job score$weight "cat hyp$weight | compute-wer --text ark:ref ark,p:- >&exp/wer_1$weight" &
done; wait
grep WER exp/wer_* | sort -k2 | head -1 >exp/best_wer
job stats "cat hyp | align-text ark:ref ark:- ark,t:- | tee exp/per_utt | wc -w >exp/per_spk"
"""


@pytest.fixture(autouse=True)
def recipe_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES / "wer", tmp_path / "the recipe"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", None)
    os.mkdir("legacy")
    for tool in drop_ins():
        stand_in(tool)
    Path("path.sh").write_text('export PATH="$PWD/legacy:$PATH"\n')


def stand_in(tool, after="", folder="legacy"):
    path = Path(folder, tool)
    path.unlink(missing_ok=True)
    path.write_text(
        f'#!/bin/sh\nSAMESCORE_CALLS= PATH={os.defpath} {SCRIPTS}/{tool} "$@" {after}\n'
    )
    path.chmod(0o755)


def compared(script, **options):
    return compare_recipe("legacy", ["bash", "-c", script], **options)


def switch():
    with open("path.sh", "a") as file:
        file.write(samescore("link", "tools").stdout)


def test_a_kaldi_recipe_is_switched_and_proved(tmp_path):
    assert "path.sh may put the legacy programs first" in compared(KALDI_RECIPE).troubles[0]
    os.rename("exp", "before")
    switch()
    done = samescore("diff", "--legacy", "legacy", "bash", "-c", KALDI_RECIPE)
    rows = [line.split()[:3] for line in done.stdout.splitlines()]
    assert ["compute-wer", "2", "2"] in rows and ["align-text", "1", "1"] in rows
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "same: 3 calls")
    assert compare_trees("before", "exp").same
    assert os.listdir(tmp_path) == ["the recipe"]

    stand_in("align-text", ">/dev/null; exit 1", "tools")
    (trouble,) = compared(KALDI_RECIPE).troubles
    assert "tools/align-text, not to the drop-in" in trouble
    assert {found.place for found in compare_trees("before", "exp").differences} == {
        "per_utt",
        "per_spk",
    }


def test_an_htk_script_that_spells_out_the_folder():
    script = f"cd {FIXTURES}/example; '{os.getcwd()}/legacy/HResults' -A -I ref.mlf words rec.mlf"
    os.remove("path.sh")
    assert "--replace" in compared(script).troubles[0]
    link_drop_ins("legacy", replace=True)
    found = compared(script)
    assert found.same and [call.tool for call in found.calls] == ["HResults"]


def test_a_recipe_that_spells_out_the_folder_in_some_calls_is_led_to_replace():
    switch()
    script = ". ./path.sh; compute-wer ark:ref ark:hyp; legacy/compute-wer ark:ref ark:hyp2"
    found = compared(script)
    assert len(found.calls) == 1 and found.notes[-1].endswith("/legacy' --replace")
    link_drop_ins("legacy", replace=True)
    found = compared(script)
    assert found.same and len(found.calls) == 2 and "--replace" not in str(found.notes)


@pytest.mark.parametrize(
    "call",
    [
        "cat hyp | compute-wer ark:ref ark:-",
        "compute-wer ark:<(cat ref) ark:/dev/stdin <hyp",
        "compute-wer ark:ref 'ark:echo once >>seen; cat - |' <hyp; cat seen; rm seen",
        "compute-wer ark:ref 'ark:echo said >&2; cat hyp |'",
        "mkfifo p; cat hyp >p & compute-wer ark:ref ark:p; rm p",
        "echo hyp | while read h; do compute-wer ark:ref ark:$h; done",
        "align-text ark:ref ark:hyp 'ark,t:| gzip >>a.gz'; zcat a.gz; rm a.gz",
        "align-text ark:ref ark:hyp ark,t,scp:a,b; cat a b",
        "compute-wer; compute-wer --help; env -u SAMESCORE_CALLS compute-wer ark:ref ark:hyp",
        f"PATH={SCRIPTS} compute-wer ark:ref ark:hyp",
        "(sleep 0.3; compute-wer ark:ref ark:hyp) &",
    ],
)
def test_the_recipe_gets_what_it_always_gets(call):
    usual = subprocess.run(["bash", "-c", f"exec 2>&1; {call}"], capture_output=True).stdout
    found = compared(f"exec >got 2>&1; {call}")
    assert (found.verdict, len(found.calls)) == ("same", 1)
    assert Path("got").read_bytes() == usual


def test_a_mismatch_can_be_repeated_once_its_input_is_gone():
    stand_in("compute-wer", "| sed s/52.83/52.84/")
    script = "cp ref r; for h in hyp2 hyp; do compute-wer ark:r ark:- <$h; done >got; rm r hyp"
    done = samescore("diff", "--legacy=legacy", "--keep=kept", "--json", "bash", "-c", script)
    document = json.loads(done.stdout)
    assert done.returncode == 1 and Path("got").read_bytes().endswith(WER)
    assert document["differences"] == [
        {"subject": "%WER", "old": "52.84", "new": "52.83", "place": "compute-wer call 2"}
    ]
    first, second = document["calls"]
    assert first["repeat"] is None and second["repeat"].startswith(os.path.abspath("kept"))
    again = subprocess.run([second["repeat"]], cwd="/", capture_output=True, text=True)
    assert (again.returncode, again.stdout.splitlines()[0]) == (1, "%WER 52.84 -> 52.83")


@pytest.mark.parametrize(
    ("script", "trouble"),
    [
        ("compute-wer ark:ref ark:hyp; exit 3", "failed with status 3"),
        ("compute-wer ark:ref ark:absent | cat", "ours failed with status 255"),
        ("compute-wer ark:ref 'ark:cat hyp; false |' | cat", "the input command"),
        ("align-text ark:ref ark:hyp ark,t:absent/out | cat", "could it write its output"),
        ("rm legacy/compute-wer; compute-wer ark:ref ark:hyp", "has no executable compute-wer"),
        ("compute-wer ark:ref 'ark:kill -9 $PPID |' | cat", "was killed"),
        ("align-text ark:none ark:none ark:/dev/null | cat", "failed"),
        ("compute-wer", "failed with status 1"),
    ],
)
def test_trouble(script, trouble):
    found = compared(script)
    assert found.verdict == "trouble" and trouble in "\n".join(found.troubles)


def test_a_call_that_cannot_be_recorded_fails():
    found = compared("SAMESCORE_CALLS=/absent compute-wer ark:ref ark:hyp >got 2>&1")
    assert found.verdict == "trouble" and "--keep" in Path("got").read_text()


def test_a_legacy_wrapper_whose_target_was_replaced_is_not_the_same():
    link_drop_ins("tools", replace=False)
    Path("legacy/compute-wer").write_text('#!/bin/sh\nexec tools/compute-wer "$@"\n')
    found = compared("compute-wer ark:ref ark:hyp")
    assert not found.same and "not the legacy one" in "\n".join(found.notes)


def test_the_legacy_programs_may_be_in_several_folders():
    os.mkdir("other")
    os.rename("legacy/align-text", "other/align-text")
    script = "align-text ark:ref ark:hyp ark:/dev/null; compute-wer ark:ref ark:hyp"
    for folders in ([SCRIPTS, "legacy", "other"], f"legacy{os.pathsep}other"):
        assert compare_recipe(folders, ["sh", "-c", script]).same
    with pytest.raises(SamescoreError, match="no legacy program"):
        compare_recipe([SCRIPTS, "expected"], ["sh", "-c", script])


def test_every_drop_in_is_watched():
    found = compared("; ".join(f"{tool} x </dev/null" for tool in drop_ins()))
    assert [call.tool for call in found.calls] == list(drop_ins())
