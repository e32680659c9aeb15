import random

import pytest

from kaldi_compat.formats.hits import hits_from_rows
from kaldi_compat.kws.greedy_matching import Matches
from kaldi_compat.kws.hash_order import string_hash
from scoring_core.keywords.twv import TermWeightedValues
from scoring_core.runtime.vocabulary import Vocabulary

pytestmark = pytest.mark.every_build

TRIALS = 20000


def matched(references, hypotheses, max_distance=50):
    keywords = Vocabulary()
    sides = [hits_from_rows(rows, "rows", keywords) for rows in (references, hypotheses)]
    return Matches(*sides, keywords, max_distance)


def random_hits(rng, count, keywords):
    starts = [rng.randrange(400) for _ in range(count)]
    return [
        (rng.choice(keywords), rng.randint(-1, 1), start, start + rng.choice([0, 20, 40]), score)
        for start in starts
        for score in [rng.randint(-4, 16) / 16]
    ]


def plain_matching(references, hypotheses, max_distance):
    partners = []
    for keyword, utterance, start, end, _ in hypotheses:
        ratios = {
            at: (min(end, last) - max(start, first)) / (max(end, last) - min(start, first))
            for at, (*place, first, last, _) in enumerate(references)
            if place == [keyword, utterance]
            and at not in partners
            and abs((start + end) // 2 - (first + last) // 2) <= max_distance
            and max(end, last) > min(start, first)
        }
        partners.append(max(ratios, key=ratios.get, default=-1))
    return partners


@pytest.mark.parametrize("seed", range(20))
def test_matching_agrees_with_a_plain_search(seed):
    rng = random.Random(seed)
    references, hypotheses = random_hits(rng, 60, "AB"), random_hits(rng, 80, "ABC")
    distance = rng.choice([0, 10, 50, 1000])
    matches = matched(references, hypotheses, distance)
    assert list(matches.detections.partners) == plain_matching(references, hypotheses, distance)
    assert sorted(matches.unmatched) == sorted(set(range(60)) - set(matches.detections.partners))


@pytest.mark.parametrize("seed", range(20))
def test_the_curve_agrees_with_the_definition(seed):
    rng = random.Random(seed)
    references, hypotheses = random_hits(rng, 25, "ABCD"), random_hits(rng, 60, "BCDE")
    matches = matched(references, hypotheses)
    twv = TermWeightedValues(matches.detections, TRIALS, 999.9)
    keywords = sorted({row[0] for row in references})

    def rates(keyword, threshold):
        count = sum(row[0] == keyword for row in references)
        truths = [
            partner >= 0
            for row, partner in zip(hypotheses, matches.detections.partners, strict=True)
            if row[0] == keyword and row[4] >= threshold
        ]
        miss, false_alarm = 1 - sum(truths) / count, truths.count(False) / (TRIALS - count)
        return miss, false_alarm, 1 - miss - 999.9 * false_alarm

    scores = {row[4] for row in hypotheses if row[0] in keywords}
    thresholds = sorted({float("inf"), *scores}, reverse=True)
    table = [[rates(keyword, threshold) for keyword in keywords] for threshold in thresholds]
    means = [[sum(cell[n] for cell in row) / len(row) for row in table] for n in range(3)]
    bests = [max(row[at][2] for row in table) for at in range(len(keywords))]

    curve = twv.curve()
    assert list(curve.thresholds) == thresholds
    assert list(curve.miss_rates) == pytest.approx(means[0])
    assert list(curve.false_alarm_rates) == pytest.approx(means[1])
    assert list(curve.values) == pytest.approx(means[2])
    assert twv.mean(curve.keyword_values) == pytest.approx(sum(bests) / len(bests))
    assert [twv.actual(threshold) for threshold in thresholds] == pytest.approx(means[2])
    assert twv.mean(twv.recalls()) == pytest.approx(1 - means[0][-1])


def test_nothing_to_score():
    twv = TermWeightedValues(matched([], [("K", 1, 2, 3, 1)]).detections, TRIALS, 999.9)
    curve = twv.curve()
    assert (
        twv.actual(0.5),
        twv.mean(twv.recalls()),
        twv.mean(curve.keyword_values),
        list(curve.values),
    ) == (0, 0, 0, [0])
    with pytest.raises(ValueError, match="no decisions"):
        twv.actual(None)


def test_the_hash_is_libstdcpps():
    assert string_hash(b"KW1") == 0xE85ACCCA2FC02F3D
