"""Term-weighted values as compute-atwv rounds them, and its search of a grid of thresholds."""

from __future__ import annotations

from array import array

import cython

from kaldi_compat.kws.hash_order import keyword_order
from scoring_core.errors import LimitError
from scoring_core.keywords.twv import TermWeightedValues

if cython.compiled:
    from cython.cimports.cpython.exc import PyErr_CheckSignals
    from cython.cimports.scoring_core.keywords.twv import keyword_value
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.keywords.twv import keyword_value
    from scoring_core.runtime.primitives import Float64s, Index, Int32s, divide, f32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scoring_core.keywords.detections import Detections

SEARCH_START = -9999.0  # A sweep reports this, at threshold -1, if it finds nothing better.


def single_beta(cost: float, value: float, prior: float) -> float:
    return f32(f32(divide(f32(cost), f32(value))) * (divide(1.0, f32(prior)) - 1))


def sweep_thresholds(step: float) -> array[float]:
    """From 0 to 1 by repeated single-precision addition. A step of 0 or less gives none."""
    if step > 0 and f32(1 + step) == 1:
        raise LimitError(f"a sweep step of {step:g} would never reach 1; the least is 6e-08")
    thresholds = array("d")
    threshold: float = 0
    while step > 0 and threshold <= 1:
        thresholds.append(threshold)
        threshold = f32(threshold + step)
    return thresholds


class KaldiValues(TermWeightedValues):
    """Means run in single precision and in hash order, which can move the fourth decimal.

    That order depends on when each keyword is first met: in the hits, then in `missed_keywords`.
    """

    single_precision = True

    def __init__(
        self, detections: Detections, trials: float, beta: float, missed_keywords: array[int]
    ) -> None:
        super().__init__(detections, f32(trials), beta)
        order = keyword_order(detections.keywords, detections.keyword_ids, missed_keywords)
        self._order = array("i", filter(detections.reference_counts.__getitem__, order))

    def mean(self, values: Float64s) -> float:
        order: Int32s = self._order
        mean: float = 0
        done: Index
        for done in range(len(order)):
            mean = f32(f32(mean * done) / (done + 1.0) + values[order[done]] / (done + 1.0))
        return mean

    def sweep(self, thresholds: Float64s) -> tuple[float, float, float]:
        """MTWV, its threshold and OTWV, among rising thresholds."""
        keywords: Int32s = self.detections.keyword_ids
        scores: Float64s = self.detections.scores
        partners: Int32s = self.detections.partners
        references: Int32s = self.detections.reference_counts
        order: Int32s = self._order
        trials: float = self.trials
        beta: float = self.beta
        # Each keyword's hits, as a linked list.
        heads: Int32s = array("i", [-1]) * len(references)
        followers: Int32s = array("i", [0]) * len(keywords)
        hit: Index
        for hit in range(len(keywords)):
            followers[hit], heads[keywords[hit]] = heads[keywords[hit]], hit

        size: Index = len(thresholds)
        # Items 2n and 2n + 1 count the true and the false hits whose highest threshold is n.
        steps: Int32s = array("i", [0]) * (2 * size)
        means: Float64s = array("d", [0]) * size
        best_array = array("d", [SEARCH_START]) * len(references)
        bests: Float64s = best_array
        done: Index
        at: Index
        for done in range(len(order) if size else 0):
            keyword: Index = order[done]
            hit = heads[keyword]
            while hit >= 0:
                if scores[hit] >= thresholds[0]:
                    steps[2 * _last_at_most(thresholds, scores[hit]) + (partners[hit] < 0)] += 1
                hit = followers[hit]
            correct: Index = 0
            false_alarms: Index = 0
            value: float = 0
            for at in range(size - 1, -1, -1):
                if steps[2 * at] | steps[2 * at + 1] or at == size - 1:
                    correct += steps[2 * at]
                    false_alarms += steps[2 * at + 1]
                    steps[2 * at] = steps[2 * at + 1] = 0
                    value = keyword_value(
                        correct, false_alarms, references[keyword], trials, beta, True
                    )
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
        return maximum, best_threshold, self.mean(best_array)


@cython.cfunc
@cython.inline
def _last_at_most(thresholds: Float64s, score: float) -> Index:
    """The thresholds are evenly spaced but for rounding, so a proportional guess is close."""
    last: Index = len(thresholds) - 1
    at: Index = cython.cast(Index, min(score, 1.0) * last)
    while thresholds[at] > score:
        at -= 1
    while at < last and thresholds[at + 1] <= score:
        at += 1
    return at
