"""The text and the JSON that `samescore wer` prints."""

import json
import shutil

import pytest

from tests.recorded import FIXTURES
from tests.samescore.samples import samescore


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES / "analysis", tmp_path / "analysis"))


def test_json_ranks_the_systems():
    done = samescore("wer", "ref.txt", "old.txt", "new.trn", "--utt2spk", "utt2spk", "--json")
    document = json.loads(done.stdout)
    new, old = document["systems"]
    assert (document["schema_version"], document["unit"], done.stderr) == (1, "word", "")
    assert (new["name"], new["errors"], new["words"], new["against_best"]) == (
        "new.trn",
        5,
        67,
        None,
    )
    assert (old["rank"], old["absent"], old["empty"]) == (2, ["cho_04"], ["cho_03"])
    assert old["interval"][0] < old["error_rate"] == 24 / 67 < old["interval"][1]
    assert old["against_best"]["difference"] == 19 / 67
    assert old["against_best"]["significant"]
    assert [speaker["errors"] for speaker in old["speakers"]] == [6, 5, 13]
    commonest = {"kind": "substitution", "reference": "the", "hypothesis": "a", "times": 4}
    assert old["commonest_errors"][0] == commonest


def test_a_speaker_without_words_has_no_rate(tmp_path):
    (tmp_path / "ref").write_bytes(b"a_1\nb_1 x\n")
    (tmp_path / "hyp").write_bytes(b"a_1 \x1b[2J\xe9\nb_1 x\n")
    arguments = ("wer", "../ref", "../hyp", "--speaker-mask", "%*")
    system = json.loads(samescore(*arguments, "--json").stdout)["systems"][0]
    assert [speaker["error_rate"] for speaker in system["speakers"]] == [None, 0]
    assert r"\x1b[2J\xe9" in samescore(*arguments).stdout
