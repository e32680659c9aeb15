import random
from array import array
from collections import Counter
from importlib import import_module

import pytest

from scoring_core.align.aligner import align
from scoring_core.align.alignments import GAP, MOST_WORDS, Alignments, Paths
from scoring_core.align.kernel import BUILD_SUFFIX
from scoring_core.align.rules import (
    ALIGN_TEXT,
    COMPUTE_WER,
    DELETION,
    DIAGONAL,
    HIT,
    HTK,
    INSERTION,
    RULES,
    SUBSTITUTION,
)
from scoring_core.counts import Counts
from scoring_core.errors import TooLongError
from tests.scoring_core.batches import from_ids

pytestmark = pytest.mark.every_build
every_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)


@pytest.fixture(autouse=True, params=sorted({"", BUILD_SUFFIX}), ids=lambda end: end[1:] or "plain")
def build_suffix(request, monkeypatch):
    """Every test runs on each build of the kernels that this processor can run."""
    monkeypatch.setattr("scoring_core.align.aligner.BUILD_SUFFIX", request.param)
    return request.param


def model_path(reference, hypothesis, rule):
    """The textbook algorithm on the whole matrix."""

    def ways(i, j):
        found = {}
        if i and j:
            differ = reference[i - 1] != hypothesis[j - 1]
            found[DIAGONAL] = cost[i - 1][j - 1] + rule.substitution * differ
        if i:
            found[DELETION] = cost[i - 1][j] + rule.gap
        if j:
            found[INSERTION] = cost[i][j - 1] + rule.gap
        return found

    cost = [[0] * (len(hypothesis) + 1) for _ in range(len(reference) + 1)]
    for i, row in enumerate(cost):
        for j in range(len(row)):
            row[j] = min(ways(i, j).values(), default=0)
    path = []
    i, j = len(reference), len(hypothesis)
    while i or j:
        step = next(step for step in rule.order if ways(i, j).get(step) == cost[i][j])
        differ = step == DIAGONAL and reference[i - 1] != hypothesis[j - 1]
        path.append(SUBSTITUTION if differ else step)
        i -= step != INSERTION
        j -= step != DELETION
    return bytes(reversed(path))


def tie_heavy_pair(rng, longest):
    step = rng.choice([1, 256])  # Ids that fit a byte, or that differ only above it.
    words = range(0, step * rng.choice([1, 2, 2, 3, 5, 40]), step)
    reference = rng.choices(words, k=rng.randint(0, longest))
    if rng.random() < 0.25:
        return reference, rng.choices(words, k=rng.randint(0, longest))
    hypothesis = list(reference)
    for _ in range(rng.randint(0, 1 + len(reference) // rng.choice([2, 5, 20]))):
        at = rng.randint(0, len(hypothesis))
        burst = rng.choice([1, 1, 1, 2, longest // 3])
        hypothesis[at : at + rng.randint(0, burst)] = rng.choices(words, k=rng.randint(0, burst))
    return reference, hypothesis


def sides(pairs):
    return from_ids(pair[0] for pair in pairs), from_ids(pair[1] for pair in pairs)


def assert_matches_model(result, pairs, rule):
    for index, pair in enumerate(pairs):
        path = model_path(*pair, rule)
        assert result.path(index) == path, pair
        assert result.counts(index) == Counts(*map(path.count, range(4)), 1, int(any(path)))


@every_rule
@pytest.mark.parametrize(("count", "longest"), [(1500, 8), (200, 40), (12, 220), (3, 420)])
def test_paths_match_the_model(rule, count, longest):
    rng = random.Random(longest)
    pairs = [tie_heavy_pair(rng, longest) for _ in range(count)]
    assert_matches_model(align(*sides(pairs), rule), pairs, rule)


@every_rule
@pytest.mark.parametrize("interval", [1, 2, 7, 33])
def test_band_and_checkpoints_keep_the_tie_break(rule, interval, build_suffix):
    banded = import_module(f"scoring_core.align.banded{build_suffix}")
    rng = random.Random(interval)
    pairs = [tie_heavy_pair(rng, rng.choice([6, 30, 110])) for _ in range(90)]
    paths = Paths(*sides(pairs))
    for index in range(len(pairs)):
        # A fresh kernel has no spare room to hide an overrun in.
        banded.Banded(rule, paths, lambda: None, interval).align(index, index + 1)
    result = Alignments(*sides(pairs), paths)
    assert_matches_model(result, pairs, rule)


@every_rule
def test_pairs_about_as_long_as_a_word_of_bits_with_ids_that_share_their_low_bits(rule):
    rng = random.Random(1)
    shapes = [(rows, columns) for rows in (63, 64, 65) for columns in (2, 64, 128, 129)]
    pairs = [
        ([2, *rng.choices(words, k=rows - 2), 2], [3, *rng.choices(words, k=columns - 2), 3])
        for rows, columns in shapes
        for words in ([0, 1, 4], [0, 1, 1 << 8, 1 << 16, 1 << 24, 2**31 - 1])
    ]
    pairs += [([7, 8, *said], [7, 8, *heard]) for said, heard in pairs]
    assert_matches_model(align(*sides(pairs), rule), pairs, rule)


@pytest.mark.parametrize("rule", [COMPUTE_WER, ALIGN_TEXT], ids=lambda rule: rule.name)
def test_paths_that_reach_the_edge_of_a_band_of_bits(rule):
    shared = list(range(70))
    pairs = [
        ([100] * before + shared, shared + [101] * after)
        for before, after in [(31, 31), (31, 32), (32, 31), (32, 32), (63, 0), (62, 1), (1, 63)]
    ]
    pairs += [pair[::-1] for pair in pairs]
    assert_matches_model(align(*sides(pairs), rule), pairs, rule)


def test_threads_give_the_same_result():
    rng = random.Random(1)
    pairs = [tie_heavy_pair(rng, 12) for _ in range(50)]
    once = align(*sides(pairs), HTK)
    repeated = align(*sides(pairs * 150), HTK)
    assert repeated.paths(0, len(repeated)) == once.paths(0, len(once)) * 150
    assert repeated.path(len(repeated) - 1) == once.path(49)


def test_long_unrelated_sides(build):
    length = 300 if build == "uncompiled" else 20_000
    result = align(from_ids([[1] * length]), from_ids([[2] * (length - 5)]), HTK)
    assert result.path(0) == bytes([DELETION] * 5 + [SUBSTITUTION] * (length - 5))


def test_summaries():
    result = align(*sides([([1, 2, 3], [1, 4, 3, 5]), ([7], [7]), ([6], [])]), HTK)
    assert result.path(0) == bytes([HIT, SUBSTITUTION, HIT, INSERTION])
    assert list(result.errors) == [2, 0, 1]
    assert result.total() == Counts(3, 1, 1, 1, 3, 2)
    assert result.totals(array("i", [1, -1, 1]), 2) == [Counts(), Counts(2, 1, 1, 1, 2, 2)]
    assert [list(side) for side in result.side_by_side(1, 3)] == [[7, 6], [7, GAP]]
    assert result.confusions() == Counter([(2, 4), (GAP, 5), (6, GAP)])
    assert list(result.reference.occurrences(8)) == [0, 1, 1, 1, 0, 0, 1, 1]


def test_each_distinct_step_is_rendered_once():
    calls = []

    def render(*step):
        calls.append(step)
        return step

    result = align(*sides([([1, 2], [1, 4, 5]), ([], []), ([1, 6], [1])] * 100), HTK)
    first = [(HIT, 1, 1), (INSERTION, GAP, 4), (SUBSTITUTION, 2, 5)]
    assert list(result.rendered(render)) == [first, [], [(HIT, 1, 1), (DELETION, 6, GAP)]] * 100
    assert calls == [*first, (DELETION, 6, GAP)]


def test_empty_batch():
    assert align(from_ids([]), from_ids([]), HTK).total() == Counts()


def test_too_long_is_refused():
    with pytest.raises(TooLongError, match="1,000,001 words") as refusal:
        align(*sides([([], []), ([1], [0] * (MOST_WORDS + 1))]), HTK)
    assert refusal.value.pair == 1
