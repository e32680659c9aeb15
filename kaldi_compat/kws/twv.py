"""The one computation of term-weighted values, in compute-atwv's single precision."""

from __future__ import annotations

from array import array

import cython

from kaldi_compat.kws.sorting import sorted_rows
from scoring_core.errors import LimitError
from scoring_core.runtime.c_numbers import INFINITY

if cython.compiled:
    from cython.cimports.cpython.exc import PyErr_CheckSignals
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Bytes,
        Float32s,
        Float64s,
        Index,
        Int32s,
        divide,
        f32,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from kaldi_compat.kws.detections import Detections

SEARCH_START = -9999.0  # A sweep reports this, at threshold -1, if it finds nothing better.


def false_alarm_weight(cost: float = 0.1, value: float = 1.0, prior: float = 0.0001) -> float:
    """Beta: 999.9 by default."""
    return f32(f32(divide(f32(cost), f32(value))) * (divide(1.0, f32(prior)) - 1))


def sweep_thresholds(step: float) -> array[float]:
    """From 0 to 1 by repeated single-precision addition. A step of 0 or less gives none."""
    if step > 0 and f32(1 + step) == 1:
        raise LimitError(f"a sweep step of {step:g} would never reach 1; the least is 6e-08")
    thresholds = array("f")
    threshold: float = 0
    while step > 0 and threshold <= 1:
        thresholds.append(threshold)
        threshold = f32(threshold + step)
    return thresholds


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _running_mean(mean: float, count: Index, value: float) -> float:
    return f32(f32(mean * count) / (count + 1.0) + value / (count + 1.0))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _value(
    correct: Index, false_alarms: Index, references: Index, trials: float, weight: float
) -> float:
    miss_rate: float = f32(1 - f32(divide(f32(correct), f32(references))))
    false_alarm_rate: float = f32(divide(f32(false_alarms), f32(trials - f32(references))))
    return f32(f32(1 - miss_rate) - f32(weight * false_alarm_rate))


class Curve:
    """Means over the keywords when every hit scoring at least thresholds[n] is accepted.

    The thresholds fall from infinity, which accepts nothing, through each distinct score. `best`
    indexes the greatest value, the MTWV. `optimum`, the OTWV, is the mean of `keyword_values`:
    each keyword's greatest, at its item of `keyword_thresholds`.
    """

    def __init__(self, keyword_count: int) -> None:
        self.thresholds = array("f", [INFINITY])
        self.miss_rates = array("d", [1])
        self.false_alarm_rates = array("d", [0])
        self.values = array("d", [0])
        self.best = 0
        self.optimum = 0.0
        self.keyword_values = array("f", [0]) * keyword_count
        self.keyword_thresholds = array("f", [INFINITY]) * keyword_count


class TermWeightedValues:
    """Every mean is over the keywords that have references, and is 0 if none has."""

    def __init__(self, detections: Detections, trials: float, weight: float) -> None:
        self.detections = detections
        self.trials = f32(trials)
        self.weight = weight

    def counts(self, threshold: float | None) -> tuple[array[int], array[int]]:
        """Each keyword's correct hits and false alarms. None follows the system's decisions."""
        keywords: Int32s = self.detections.keyword_ids
        scores: Float32s = self.detections.scores
        partners: Int32s = self.detections.partners
        decided: cython.bint = threshold is None
        if decided and self.detections.decisions is None:
            raise ValueError("these hits have no decisions, so they need a threshold")
        decisions: Bytes = self.detections.decisions or b""
        least: float = f32(threshold or 0.0)
        result = array("i", [0]) * (2 * len(self.detections.keywords))
        counts: Int32s = result
        hit: Index
        for hit in range(len(keywords)):
            if decisions[hit] if decided else scores[hit] >= least:
                counts[2 * keywords[hit] + (partners[hit] < 0)] += 1
        return result[0::2], result[1::2]

    def keyword_values(self, threshold: float | None) -> array[float]:
        """Each keyword's TWV; NaN for one without references."""
        correct: Int32s
        false_alarms: Int32s
        correct, false_alarms = self.counts(threshold)
        references: Int32s = self.detections.reference_counts
        result = array("f", [0]) * len(references)
        values: Float32s = result
        at: Index
        for at in range(len(values)):
            values[at] = _value(
                correct[at], false_alarms[at], references[at], self.trials, self.weight
            )
        return result

    def actual(self, threshold: float | None) -> float:
        """ATWV. None follows the system's decisions."""
        return self._mean(self.keyword_values(threshold))

    def supreme(self) -> float:
        """STWV: the share of references that any hypothesis matched."""
        keywords: Int32s = self.detections.keyword_ids
        partners: Int32s = self.detections.partners
        references: Int32s = self.detections.reference_counts
        unmatched: Int32s = array("i", self.detections.reference_counts)
        result = array("f", [0]) * len(references)
        values: Float32s = result
        at: Index
        for at in range(len(keywords)):
            if partners[at] >= 0:
                unmatched[keywords[at]] -= 1
        for at in range(len(values)):
            values[at] = 1 - f32(divide(f32(unmatched[at]), f32(references[at])))
        return self._mean(result)

    def sweep(self, thresholds: Float32s) -> tuple[float, float, float]:
        """MTWV, its threshold and OTWV, as compute-atwv finds them among rising thresholds."""
        keywords: Int32s = self.detections.keyword_ids
        scores: Float32s = self.detections.scores
        partners: Int32s = self.detections.partners
        references: Int32s = self.detections.reference_counts
        order: Int32s = self.detections.order
        trials: float = self.trials
        weight: float = self.weight
        # Each keyword's hits, as a linked list.
        heads: Int32s = array("i", [-1]) * len(references)
        followers: Int32s = array("i", [0]) * len(keywords)
        hit: Index
        for hit in range(len(keywords)):
            followers[hit] = heads[keywords[hit]]
            heads[keywords[hit]] = hit

        size: Index = len(thresholds)
        # The true and the false hits that are accepted for the last time at each threshold.
        last_chances: Int32s = array("i", [0]) * (2 * size)
        means: Float64s = array("d", [0]) * size
        best_array = array("f", [SEARCH_START]) * len(references)
        bests: Float32s = best_array
        done: Index
        at: Index
        for done in range(len(order) if size else 0):
            keyword: Index = order[done]
            hit = heads[keyword]
            while hit >= 0:
                if scores[hit] >= thresholds[0]:
                    at = _last_at_most(thresholds, scores[hit])
                    last_chances[2 * at + (partners[hit] < 0)] += 1
                hit = followers[hit]
            correct: Index = 0
            false_alarms: Index = 0
            value: float = 0
            for at in range(size - 1, -1, -1):
                if last_chances[2 * at] | last_chances[2 * at + 1] or at == size - 1:
                    correct += last_chances[2 * at]
                    false_alarms += last_chances[2 * at + 1]
                    last_chances[2 * at] = last_chances[2 * at + 1] = 0
                    value = _value(correct, false_alarms, references[keyword], trials, weight)
                    if value > bests[keyword]:
                        bests[keyword] = value
                means[at] = value / (done + 1.0) + means[at] * done / (done + 1.0)
            if cython.compiled:
                PyErr_CheckSignals()

        maximum: float = SEARCH_START
        best_threshold: float = -1
        for at in range(size):
            if means[at] > maximum:
                maximum, best_threshold = f32(means[at]), thresholds[at]
        return maximum, best_threshold, self._mean(best_array)

    def curve(self) -> Curve:
        """The exact trade-off, with every distinct score as a threshold."""
        keywords: Int32s = self.detections.keyword_ids
        scores: Float32s = self.detections.scores
        partners: Int32s = self.detections.partners
        references: Int32s = self.detections.reference_counts
        trials: float = self.trials
        weight: float = self.weight
        scored: Index = len(self.detections.order)
        curve = Curve(len(references))
        bests: Float32s = curve.keyword_values
        best_thresholds: Float32s = curve.keyword_thresholds
        counts: Int32s = array("i", [0]) * (2 * len(references))
        hits: Int32s = _by_falling_score(self.detections.scores)
        found: float = 0
        false_alarm_rates: float = 0
        changed: cython.bint = False
        first: Index = 0
        last: Index
        at: Index
        for last in range(len(hits)):
            keyword: Index = keywords[hits[last]]
            score: float = scores[hits[last]]
            if references[keyword] and score == score:
                changed = True
                counts[2 * keyword + (partners[hits[last]] < 0)] += 1
                if partners[hits[last]] >= 0:
                    found += 1.0 / references[keyword]
                else:
                    false_alarm_rates += divide(1.0, trials - references[keyword])
            if last + 1 < len(hits) and scores[hits[last + 1]] == score:
                continue  # No threshold parts equal scores.
            for at in range(first, last + 1):
                keyword = keywords[hits[at]]
                value: float = _value(
                    counts[2 * keyword],
                    counts[2 * keyword + 1],
                    references[keyword],
                    trials,
                    weight,
                )
                if value > bests[keyword]:
                    bests[keyword], best_thresholds[keyword] = value, score
            if changed:
                curve.thresholds.append(score)
                curve.miss_rates.append(max(0.0, 1 - found / scored))
                curve.false_alarm_rates.append(false_alarm_rates / scored)
                curve.values.append((found - weight * false_alarm_rates) / scored)
            first, changed = last + 1, False
        curve.best = curve.values.index(max(curve.values))
        curve.optimum = self._mean(curve.keyword_values)
        return curve

    def _mean(self, values: Float32s) -> float:
        order: Int32s = self.detections.order
        mean: float = 0
        done: Index
        for done in range(len(order)):
            mean = _running_mean(mean, done, values[order[done]])
        return mean


@cython.cfunc
@cython.inline
def _last_at_most(thresholds: Float32s, score: float) -> Index:
    at: Index = 0
    width: Index = len(thresholds)
    if width > 1 and score < thresholds[1]:
        return 0  # Most hits of a real system score almost nothing.
    while width > 1:
        half: Index = width >> 1
        at += half * (thresholds[at + half] <= score)
        width -= half
    return at


def _by_falling_score(scores: array[float]) -> array[int]:
    # The bits of a float are a sign and a magnitude that sorts like an integer.
    key_array = array("i", scores.tobytes())
    keys: Int32s = key_array
    at: Index
    for at in range(len(keys)):
        keys[at] = keys[at] & 0x7FFFFFFF if keys[at] < 0 else -keys[at]
    return sorted_rows(key_array)
