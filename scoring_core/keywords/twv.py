"""The one computation of term-weighted values."""

from __future__ import annotations

from array import array

import cython

from scoring_core.keywords.sorting import by_falling_score
from scoring_core.runtime.c_numbers import INFINITY

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Bytes, Float64s, Index, Int32s, divide, f32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scoring_core.keywords.detections import Detections


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _rounded(value: float, single: cython.bint) -> float:
    return f32(value) if single else value


def keyword_value(
    correct: float,
    false_alarms: float,
    references: float,
    trials: float,
    beta: float,
    single: cython.bint,
) -> float:
    """One keyword's TWV. `single` rounds each step to single precision."""
    miss_rate: float = _rounded(1 - _rounded(divide(correct, references), single), single)
    chances: float = _rounded(trials - references, single)
    cost: float = _rounded(beta * _rounded(divide(false_alarms, chances), single), single)
    return _rounded(_rounded(1 - miss_rate, single) - cost, single)


class Curve:
    """Means over the keywords when every hit scoring at least thresholds[n] is accepted.

    The thresholds fall from infinity, which accepts nothing, through each distinct score.
    `keyword_values` has each keyword's greatest TWV, reached at its item of `keyword_thresholds`.
    """

    def __init__(self, keyword_count: int) -> None:
        self.thresholds = array("d", [INFINITY])
        self.miss_rates = array("d", [1])
        self.false_alarm_rates = array("d", [0])
        self.values = array("d", [0])
        self.keyword_values = array("d", [0]) * keyword_count
        self.keyword_thresholds = array("d", [INFINITY]) * keyword_count


class TermWeightedValues:
    """`beta` weighs a false alarm against a miss. A threshold of None follows the decisions."""

    single_precision = False

    def __init__(self, detections: Detections, trials: float, beta: float) -> None:
        self.detections = detections
        self.trials = trials
        self.beta = beta

    def mean(self, values: array[float]) -> float:
        """Over the keywords that have references; 0 if none has."""
        counts = self.detections.reference_counts
        scored = [value for value, count in zip(values, counts, strict=True) if count]
        return sum(scored) / max(len(scored), 1)

    def counts(self, threshold: float | None) -> tuple[array[int], array[int]]:
        """Each keyword's correct hits and false alarms."""
        keywords: Int32s = self.detections.keyword_ids
        scores: Float64s = self.detections.scores
        partners: Int32s = self.detections.partners
        decided: cython.bint = threshold is None
        if decided and self.detections.decisions is None:
            raise ValueError("these hits have no decisions, so they need a threshold")
        decisions: Bytes = self.detections.decisions or b""
        least: float = threshold or 0.0
        result = array("i", [0]) * (2 * len(self.detections.keywords))
        counts: Int32s = result
        hit: Index
        for hit in range(len(keywords)):
            if decisions[hit] if decided else scores[hit] >= least:
                counts[2 * keywords[hit] + (partners[hit] < 0)] += 1
        return result[0::2], result[1::2]

    def keyword_values(self, threshold: float | None) -> array[float]:
        """Each keyword's TWV; NaN for one without references. Their mean is the ATWV."""
        rows = zip(*self.counts(threshold), self.detections.reference_counts, strict=True)
        trials, beta, single = self.trials, self.beta, self.single_precision
        return array("d", [keyword_value(c, f, n, trials, beta, single) for c, f, n in rows])

    def actual(self, threshold: float | None) -> float:
        return self.mean(self.keyword_values(threshold))

    def recalls(self) -> array[float]:
        """The share of each keyword's references that any hit matched. Their mean is the STWV."""
        keywords: Int32s = self.detections.keyword_ids
        partners: Int32s = self.detections.partners
        references: Int32s = self.detections.reference_counts
        misses: Int32s = array("i", self.detections.reference_counts)
        single: cython.bint = self.single_precision
        result = array("d", [0]) * len(references)
        at: Index
        for at in range(len(keywords)):
            if partners[at] >= 0:
                misses[keywords[at]] -= 1
        for at in range(len(references)):
            result[at] = _rounded(1 - _rounded(divide(misses[at], references[at]), single), single)
        return result

    def curve(self) -> Curve:
        """The exact trade-off, with every distinct score as a threshold."""
        keywords: Int32s = self.detections.keyword_ids
        scores: Float64s = self.detections.scores
        partners: Int32s = self.detections.partners
        references: Int32s = self.detections.reference_counts
        trials: float = self.trials
        beta: float = self.beta
        single: cython.bint = self.single_precision
        scored: Index = len(references) - self.detections.reference_counts.count(0)
        curve = Curve(len(references))
        bests: Float64s = curve.keyword_values
        best_thresholds: Float64s = curve.keyword_thresholds
        correct: Int32s = array("i", [0]) * len(references)
        false_alarms: Int32s = array("i", [0]) * len(references)
        hits: Int32s = by_falling_score(self.detections.scores)
        recall_sum: float = 0
        false_alarm_sum: float = 0
        changed: cython.bint = False
        first: Index = 0
        last: Index
        at: Index
        for last in range(len(hits)):
            keyword: Index = keywords[hits[last]]
            score: float = scores[hits[last]]
            if references[keyword] and score == score:
                changed = True
                if partners[hits[last]] >= 0:
                    correct[keyword] += 1
                    recall_sum += 1.0 / references[keyword]
                else:
                    false_alarms[keyword] += 1
                    false_alarm_sum += divide(1.0, trials - references[keyword])
            if last + 1 < len(hits) and scores[hits[last + 1]] == score:
                continue  # Equal scores are accepted together.
            for at in range(first, last + 1):
                keyword = keywords[hits[at]]
                value: float = keyword_value(
                    correct[keyword],
                    false_alarms[keyword],
                    references[keyword],
                    trials,
                    beta,
                    single,
                )
                if value > bests[keyword]:
                    bests[keyword], best_thresholds[keyword] = value, score
            if changed:
                curve.thresholds.append(score)
                curve.miss_rates.append(max(0.0, 1 - recall_sum / scored))
                curve.false_alarm_rates.append(false_alarm_sum / scored)
                curve.values.append((recall_sum - beta * false_alarm_sum) / scored)
            first, changed = last + 1, False
        return curve
