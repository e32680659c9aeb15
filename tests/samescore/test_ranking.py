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
    assert (low, high) == pytest.approx((0.2124, 0.3998), abs=0.01)  # Clopper and Pearson's.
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


def speaking(rng, speakers, systems):
    """References, hypotheses and speakers. Each speaker has a size and a rate; the mean is 0.2."""
    owners, outputs = [], [[] for _ in range(systems)]
    for speaker in range(speakers):
        rate, count = rng.betavariate(3, 12), rng.choice([2, 3, 5, 10, 20])
        owners += [speaker] * count
        for output in outputs:
            own = rate * rng.uniform(0.6, 1.4)
            wrong = (sum(rng.random() < own for _ in range(10)) for _ in range(count))
            output += ["b " * errors + "a " * (10 - errors) for errors in wrong]
    return ["a " * 10] * len(owners), dict(enumerate(outputs)), owners


def test_20_unequal_speakers_and_four_equal_systems(build):
    if build == "uncompiled":
        pytest.skip("too slow")
    rng = random.Random(1)
    covered = alarms = 0
    for _ in range(200):
        references, systems, owners = speaking(rng, 20, 4)
        results = wer_each(references, systems, speakers=owners, replications=199)
        covered += sum(low <= 0.2 <= high for low, high in (each.interval for each in results))
        alarms += any(system.against_best.significant for system in rank_systems(results)[1:])
    assert 0.92 <= covered / 800 <= 0.98
    assert alarms / 200 <= 0.07


@pytest.mark.parametrize(
    ("count", "resampled", "p_value"),
    [(1, "utterances", 1 / 1001), (5, "utterances", 1 / 1001), (6, "speakers", 1 / 32)],
)
def test_speakers_are_resampled_where_they_are_enough(count, resampled, p_value):
    said, owners = ["a b"] * 60 + [""], [*(at % count for at in range(60)), "silent"]
    good, bad = wer(said, said), wer(said, ["a"] * 60 + [""], speakers=owners)
    assert (good.resampled, bad.resampled) == ("utterances", resampled)
    for test in (paired_test(good, bad), paired_test(bad, good)):
        assert (test.resampled, test.p_value) == (resampled, p_value)


def test_speakers_that_disagree_are_refused():
    results = [wer(["a", "b"], ["a", "c"], speakers=names) for names in (["x", "x"], ["x", "y"])]
    with pytest.raises(SamescoreError, match="same speaker"):
        paired_test(*results)


def test_without_replications_there_is_only_the_difference():
    test = paired_test(*wer_each(["a", "b"], {1: ["a", "b"], 2: ["a", "c"]}, replications=0))
    assert (test.difference, test.interval, test.p_value, test.resampled) == (0.5, None, None, None)


def test_systems_that_chose_different_alternatives_are_ranked_by_rate(tmp_path):
    (tmp_path / "ref.trn").write_text("a { b c d e / f } (u1)\ng (u2)\n")
    short = wer(tmp_path / "ref.trn", {"u1": "x f", "u2": "g"})
    long = wer(tmp_path / "ref.trn", {"u1": "x b c d e", "u2": "g"})
    first, second = rank_systems([short, long])
    assert (first.result, second.rank, second.against_best.difference) == (long, 2, 1 / 6)
