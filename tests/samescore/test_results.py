"""What a WerResult tells."""

import math

import pytest

from samescore import Counts, wer
from scoring_core.align.alignments import Alignments
from scoring_core.align.rules import HIT

pytestmark = pytest.mark.every_build


def test_commonest_errors():
    result = wer(["a b", "c x", "c", "x"], ["a", "d x", "d", "x e"])
    assert result.commonest_errors() == (("c", "d", 2), ("b", None, 1), (None, "e", 1))
    assert result.commonest_errors(1, "insertion") == ((None, "e", 1),)


def test_nothing_to_score_adds_nothing():
    result = wer([], [], characters=True)
    assert (result.counts, result.interval, result.commonest_errors()) == (Counts(), None, ())
    assert math.isnan(result.error_rate)


def test_absent_and_empty_hypotheses_are_deletions():
    result = wer({"a": "x y", "b": "x", "c": "x y z", "d": "x"}, {"d": "x", "b": ""})
    assert result.counts == Counts(1, 0, 6, 0, 4, 3)
    assert (result.absent, result.empty) == (("a", "c"), ("b",))


@pytest.mark.parametrize(
    ("reference", "hypothesis", "rates"),
    [  # As jiwer 4 gives them.
        (["the cat sat down", "yes"], ["the bat sat", "oh yes"], (0.6, 0.5, 0.64)),
        (["a"], ["b c d"], (3, 1, 1)),
        (["a b"], [""], (1, 1, 1)),
        (["", ""], ["thank you", ""], (2, 1, 1)),
        ([""], [""], (0, 0, 0)),
    ],
)
def test_wer_mer_and_wil(reference, hypothesis, rates):
    result = wer(reference, hypothesis)
    assert (result.error_rate, result.mer, result.wil) == rates


def test_the_repr_shows_the_rate():
    assert "error_rate=0.333333, counts=Counts(hits=2," in repr(wer("a b c", "a b"))


def test_correct_silence_is_not_an_empty_hypothesis():
    assert wer(["", "a", ""], ["", "", "uh"]).empty == ("2",)


def test_the_path_says_what_is_a_hit(monkeypatch):
    result = wer("a th- uh", "a the")
    monkeypatch.setattr(Alignments, "path", lambda self, pair: bytes([HIT] * 3))
    steps = result.utterances[0].alignment
    assert steps == (("a", "a"), ("th-", "the"), ("uh", None))
    assert [step.kind for step in steps] == ["hit"] * 3
