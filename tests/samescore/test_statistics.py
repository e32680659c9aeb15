"""Seeded simulations of coverage, false alarms and power, and values from outside judges."""

import itertools
import math
import random
import statistics

import pytest

from samescore.statistics import (
    MOST_POOLS,
    Ratio,
    difference_interval,
    error_rate_interval,
    interval,
    loss_interval,
    mean_of,
    p_values,
)

RATE = 0.15


def about_one(rng, spread):
    return rng.lognormvariate(-(spread**2) / 2, spread)


def simulated(rng, units, words, factors, size_spread=0.8, own_spread=0.15):
    """A Ratio for each system, whose true rate is RATE times its factor.

    Units differ in size and in difficulty, and each system has its own luck with each.
    """
    sizes = [math.ceil(words * about_one(rng, size_spread)) for _ in range(units)]
    rates = [RATE * about_one(rng, 0.5) for _ in sizes]

    def errors(mean):
        if mean > 10:
            return max(0, round(rng.gauss(mean, math.sqrt(mean))))
        times = itertools.accumulate(rng.expovariate(1) for _ in itertools.count())
        return next(count for count, time in enumerate(times) if time > mean)

    means = [size * rate for size, rate in zip(sizes, rates, strict=True)]
    return [
        Ratio([errors(mean * factor * about_one(rng, own_spread)) for mean in means], sizes)
        for factor in factors
    ]


def called_worse(ratios):
    """The systems that a ranking puts significantly behind its best."""
    order = sorted(range(len(ratios)), key=lambda at: sum(ratios[at][0]) / sum(ratios[at][1]))
    values = p_values([ratios[at] for at in order], 199, 1)
    return {at for at, value in zip(order, values, strict=True) if value < 0.05}


@pytest.mark.parametrize(
    ("units", "words", "most"),
    [(3, 12, 1), (10, 12, 0.99), (100, 12, 0.97), (6, 300, 0.99), (20, 300, 0.975)],
)
def test_intervals_cover_the_truth(units, words, most):
    rng = random.Random(units)
    rates = gaps = 0
    for _ in range(1000):
        first, second = simulated(rng, units, words, [1, 1.2])
        low, high = error_rate_interval(first)
        rates += low <= RATE <= high
        low, high = difference_interval(first, second)
        gaps += low <= 0.2 * RATE <= high
    assert 0.93 <= rates / 1000 <= most
    assert gaps / 1000 >= 0.93


@pytest.mark.parametrize(("units", "words"), [(6, 300), (20, 300), (40, 12)])
@pytest.mark.parametrize("factors", [[1] * 2, [1] * 8, [1, 1, 1, 1, 2, 3]])
def test_equal_systems_are_parted_in_5_percent_of_rankings(units, words, factors):
    rng = random.Random(units)
    equal = {at for at, factor in enumerate(factors) if factor == 1}
    alarms = sum(
        bool(equal & called_worse(simulated(rng, units, words, factors))) for _ in range(500)
    )
    assert 0 < alarms / 500 <= 0.07


@pytest.mark.parametrize(("factors", "least"), [([1, 1.25], 0.7), ([1] * 7 + [1.6], 0.8)])
def test_a_worse_system_is_found(factors, least):
    rng = random.Random(1)
    found = [called_worse(simulated(rng, 20, 300, factors, 0.5)) for _ in range(200)]
    assert sum(len(factors) - 1 in worse for worse in found) / 200 >= least


def test_copies_of_a_system_cost_no_power():
    first, second = simulated(random.Random(1), 30, 12, [1, 1.3])
    assert (
        p_values([first, *[second] * 9], 1000, 1)[1:] == p_values([first, second], 1000, 1)[1:] * 9
    )


def test_choosing_longer_alternatives_is_no_advantage():
    rng = random.Random(1)
    alarms = 0
    for _ in range(300):
        sizes = [rng.randint(5, 15) for _ in range(40)]
        ratios = [
            Ratio([sum(rng.random() < 0.3 for _ in range(size)) for size in own], own)
            for own in (sizes, [2 * size for size in sizes])
        ]
        alarms += bool(called_worse(ratios))
    assert alarms / 300 <= 0.07
    first, second = (sum(tops) / sum(bottoms) for tops, bottoms in ratios)
    assert statistics.mean(difference_interval(*ratios)) == pytest.approx(second - first)


@pytest.mark.every_build
@pytest.mark.parametrize("seed", range(5))
def test_the_p_value_is_that_of_trying_every_swap(seed):
    rng = random.Random(seed)
    first, second = ([rng.random() + shift for _ in range(11)] for shift in (0, 0.2))
    differences = [b - a for a, b in zip(first, second, strict=True)]
    totals = map(sum, itertools.product(*((d, -d) for d in differences)))
    exact = sum(abs(total) >= abs(sum(differences)) for total in totals) / 2**11
    ratios = [mean_of(first), mean_of(second)]
    assert p_values(ratios, 1023, 1) == [1, exact]
    assert p_values(ratios, 500, 1)[1] == pytest.approx(exact, abs=0.002 + math.sqrt(exact / 40))


def test_pooling_many_units_keeps_the_p_value():
    count = 10 * MOST_POOLS
    ahead = count // 2 + round(math.sqrt(count))  # Two standard deviations: p is 0.0455.
    first = random.Random(1).sample([0, 1], counts=[ahead, count - ahead], k=count)
    ratios = [mean_of(first), mean_of([1 - value for value in first])]
    assert p_values(ratios, 5000, 1)[1] == pytest.approx(0.0455, abs=0.012)


@pytest.mark.parametrize(
    ("count", "quantile"), [(3, 4.30265), (6, 2.57058), (20, 2.09302), (1000, 1.96234)]
)
def test_the_interval_of_a_mean_is_student_s(count, quantile):
    values = [math.sin(number) for number in range(count)]
    mean, margin = statistics.mean(values), quantile * statistics.stdev(values) / math.sqrt(count)
    low, high = interval(mean_of(values))
    assert (mean - low, high - mean) == pytest.approx((margin, margin), rel=0.003)


def test_units_that_agree_by_luck_get_wilson_s_interval():
    assert error_rate_interval(Ratio([0] * 10, [10] * 10)) == pytest.approx((0, 0.0369935))
    assert error_rate_interval(Ratio([3] * 10, [10] * 10)) == pytest.approx((0.2189489, 0.3958485))
    assert error_rate_interval(Ratio([10] * 10, [10] * 10)) == pytest.approx((0.9630065, 1))


def test_a_vast_margin_stops_at_the_worst_loss():
    assert loss_interval(Ratio([0, 1], [10, 10]))[1] == 1
    assert loss_interval(Ratio([0, 30], [10, 10]))[1] == 3


@pytest.mark.every_build
def test_nothing_to_go_on():
    for ratio in (Ratio([], []), Ratio([1], [5]), Ratio([1, 2], [5, 0]), Ratio([1, 2], [0, 0])):
        assert interval(ratio) is error_rate_interval(ratio) is None
        assert p_values([ratio, ratio], 1000, 1) == [1, 1]
    assert p_values([Ratio([0] * 6, [0] * 6), Ratio([1] * 6, [0] * 6)], 1000, 1) == [1, 1 / 32]
