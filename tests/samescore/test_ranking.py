"""Intervals, paired tests and rankings of transcripts."""

import itertools
import math
import random

import pytest

from samescore import SamescoreError, paired_test, rank_systems, wer, wer_each

pytestmark = pytest.mark.every_build


def with_errors(*errors):
    """A result whose utterances have ten words, and these numbers of errors."""
    return wer(["a " * 10] * len(errors), ["b " * n + "a " * (10 - n) for n in errors])


def test_the_interval_is_that_of_a_binomial():
    low, high = wer(["a"] * 100, ["b"] * 30 + ["a"] * 70).interval
    margin = 1.96 * math.sqrt(0.3 * 0.7 / 100)
    assert (low, high) == pytest.approx((0.3 - margin, 0.3 + margin), abs=0.015)
    assert wer("a b", "a").interval is None
    assert wer(["a", "b"], ["a", "c"], replications=0).interval is None


@pytest.mark.parametrize("seed", range(5))
def test_the_p_value_is_near_the_exact_one(seed):
    rng = random.Random(seed)
    first, second = ([rng.randrange(most) for _ in range(9)] for most in (4, 6))
    differences = [b - a for a, b in zip(first, second, strict=True)]
    totals = map(sum, itertools.product(*((d, -d) for d in differences)))
    exact = sum(abs(total) >= abs(sum(differences)) for total in totals) / 2**9
    test = paired_test(with_errors(*first), with_errors(*second))
    assert test.p_value == pytest.approx(exact, abs=0.002 + 4 * math.sqrt(exact / 1000))
    assert test.interval[0] < test.difference == sum(differences) / 90 < test.interval[1]


def test_few_utterances_prove_nothing():
    assert not paired_test(with_errors(0, 0, 0), with_errors(9, 9, 9)).significant
    assert paired_test(with_errors(*[0] * 10), with_errors(*[1] * 10)).significant


def test_ranking():
    calls = []
    systems = {"bad": ["x", "x"], "good": ["a", "b"], "twin": ["a", "b"]}
    results = wer_each(["a", "b"], systems, progress=lambda *counts: calls.append(counts))
    good, twin, bad = rank_systems(results)
    assert (good.rank, good.result.name, good.against_best) == (1, "good", None)
    assert (twin.rank, twin.against_best.p_value) == (1, 1)
    assert (bad.rank, bad.against_best.difference) == (3, 1)
    assert calls == [(1, 3), (2, 3), (3, 3)]


def test_a_paired_test_needs_like_with_like():
    with pytest.raises(SamescoreError, match="same references"):
        paired_test(wer("a b", "a"), wer("a c", "a"))
    with pytest.raises(SamescoreError, match="different settings"):
        paired_test(wer("a b", "a"), wer("a b", "a", rule="htk"))
