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
