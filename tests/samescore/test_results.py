"""What a WerResult tells."""

import math

import pytest

from samescore import Counts, wer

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


def test_optional_words_and_fragments_are_hits(tmp_path):
    (tmp_path / "ref.trn").write_text("a th- (uh) b (u1)\n")
    result = wer(tmp_path / "ref.trn", {"u1": "a the b"}, optional_words=True)
    steps = result.utterances[0].alignment
    assert [step.hypothesis for step in steps] == ["a", "the", None, "b"]
    assert [step.kind for step in steps] == ["hit"] * 4
    assert result.commonest_errors() == ()


@pytest.mark.parametrize(
    ("reference", "hypothesis", "option"),
    [
        ("今天天气很好我们去公园", "今天天汽很好我们去公园", "--characters"),
        ("วันนี้อากาศดีมากเราไปสวน", "วันนี้อากาศดีเราไปสวน", "--characters"),
        ("TURN LEFT NOW", "turn left no", "--ignore-case"),
        ("今天 天气 很好", "今天 天汽 很好", None),
        ("Turn left at the light", "turn left at a night", None),
    ],
)
def test_advice(reference, hypothesis, option):
    assert [option in line for line in wer(reference, hypothesis).advice] == [True] * bool(option)


def test_only_characters_are_advised_for_a_script_that_mixed_units_do_not_split():
    for options in ({}, {"mixed": True}):
        (line,) = wer("วันนี้อากาศดีมากเราไปสวน", "วันนี้อากาศดีเราไปสวน", **options).advice
        assert line.endswith("score it with --characters")


def test_ids_that_were_left_in_the_sentences_are_pointed_out():
    assert "looks like an id" in wer(["u1 a", "u2 b", "u3 c"], ["u1 a", "u2", "u3 c"]).advice[0]
    for said in (["1 a", "20 b", "3 c"], ["ni3 hao3", "wo3 men5", "xie4 xie5"]):
        assert wer(said, ["", *said[1:]]).advice == ()
