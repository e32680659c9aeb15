from array import array

import pytest

from scoring_core.bootstrap import Resampler

pytestmark = pytest.mark.every_build


def glibc_rand(seed=1):
    values = [seed]
    for _ in range(30):
        values.append(16807 * values[-1] % (2**31 - 1))
    values += values[:3]
    while True:
        values.append((values[-31] + values[-3]) % 2**32)
        if len(values) > 344:
            yield values[-1] >> 1


def test_the_model_starts_as_glibc_does():
    stream = glibc_rand()
    assert [next(stream) for _ in range(3)] == [1804289383, 846930886, 1681692777]


@pytest.mark.parametrize("seed", [1, 12345])
@pytest.mark.parametrize("count", [2, 3, 7, 64, 65, 1537, 4099])
def test_sums_follow_one_stream_across_calls(count, seed):
    errors = array("i", [number % 5 - 1 for number in range(count)])
    words = array("i", [2**31 - 1 - number for number in range(count)])
    resampler, stream = Resampler(seed), glibc_rand(seed)
    for replications in (3, 0, 4):
        draws = [[next(stream) % count for _ in range(count)] for _ in range(replications)]
        expected = [
            [sum(column[at] for at in draw) for draw in draws] for column in (errors, words)
        ]
        assert list(map(list, resampler.sums(errors, words, replications))) == expected


@pytest.mark.parametrize("count", [2**16, 2**16 + 1])
def test_utterances_whose_counts_all_differ(count):
    stream = glibc_rand()
    total = sum(next(stream) % count for _ in range(count))
    sums = Resampler().sums(array("i", range(count)), array("i", [2]) * count, 1)
    assert sums == (array("q", [total]), array("q", [2 * count]))


def test_no_choice_among_fewer_than_two_utterances():
    assert Resampler().sums(array("i", [2]), array("i", [9]), 2) == (
        array("q", [2, 2]),
        array("q", [9, 9]),
    )
    assert Resampler().sums(array("i"), array("i"), 1) == (array("q", [0]), array("q", [0]))


@pytest.mark.parametrize("offset", [-3, 32768, 2**21 - 10, 2**21, 2**31 - 10])
def test_large_and_negative_counts_sum_as_small_ones_do(offset):
    errors, words = array("i", range(10)), array("i", range(9, -1, -1))
    shifted = [array("i", [count + offset for count in column]) for column in (errors, words)]
    plain = Resampler().sums(errors, words, 20)
    assert [list(sums) for sums in Resampler().sums(*shifted, 20)] == [
        [total + 10 * offset for total in sums] for sums in plain
    ]


@pytest.mark.parametrize("count", [2**21 - 1, 2**22])
def test_a_whole_block_of_large_counts_does_not_carry_into_the_other_column(count):
    sums = Resampler().sums(array("i", [count]) * 5000, array("i", [1]) * 5000, 1)
    assert sums == (array("q", [5000 * count]), array("q", [5000]))
