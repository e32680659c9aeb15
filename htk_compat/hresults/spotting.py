"""Word spotting: hits, false alarms and HTK's figure of merit."""

from __future__ import annotations

from array import array
from bisect import bisect_left

import cython

from htk_compat.errors import HtkError
from htk_compat.hresults.options import Options
from htk_compat.hresults.selection import Selection
from htk_compat.hresults.utterances import Side, renamed_ids
from scoring_core.runtime.vocabulary import Vocabulary

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Float32s,
        Float64s,
        Index,
        Int32s,
        Int64s,
        divide,
        f32,
    )

UNITS_PER_HOUR = 3.6e10
MOST_FALSE_ALARM_STEPS = 10_000_000  # Ten for each unit of time that -u sets.


class Keyword:
    def __init__(self, name: bytes) -> None:
        self.name = name
        self.occurrences = 0
        # An item for each spot.
        self.scores: list[float] = []
        self.is_hit: list[bool] = []

    def rank(self) -> None:
        """By falling score, and of equal scores the later first."""
        order = sorted(range(len(self.scores)), key=self.scores.__getitem__)[::-1]
        self.scores = list(map(self.scores.__getitem__, order))
        self.is_hit = list(map(self.is_hit.__getitem__, order))

    def shares(self, steps: Index) -> array[float]:
        """Item i is the share of the occurrences that are hit before false alarm i."""
        result = array("f", [0]) * (steps + 2)
        shares: Float32s = result
        occurrences: cython.double = max(self.occurrences, 1)
        hits: Index = 0
        step: Index = 1
        for is_hit in self.is_hit if self.occurrences else []:
            if is_hit:
                hits += 1
            elif step < len(shares):
                shares[step] = hits / occurrences
                step += 1
        return result[:step] + array("f", [hits / occurrences]) * (len(shares) - step)


@cython.final
@cython.cclass
class _TimedLabels:
    """One side's lines. Where a level is set, names and scores still come from level 0."""

    tokens: Int32s
    level_tokens: Int32s
    offsets: Int64s
    times: Float64s
    level_times: Float64s
    scale: cython.double

    def __init__(self, side: Side, options: Options, words: Vocabulary) -> None:
        base = side.read(options, words, 0) if side.level else side.labels
        self.tokens, self.times = base.tokens, base.times
        self.level_tokens, self.level_times = side.labels.tokens, side.labels.times
        self.offsets = side.labels.offsets
        self.scale = side.time_scale

    @cython.cfunc
    def time(self, line: Index, column: Index) -> cython.double:
        value: cython.double = self.times[3 * line + column]
        return value if value == -1 else value * self.scale

    @cython.cfunc
    def final_time(self, labels: Index) -> cython.double:
        return self.time(self.offsets[labels + 1] - 1, 1)

    @cython.cfunc
    def has_level(self, line: Index) -> cython.bint:
        score: cython.double = self.level_times[3 * line + 2]
        return score == score  # NO_SCORE is a NaN.

    @cython.cfunc
    def end_time(self, line: Index, labels: Index) -> cython.double:
        """A label lasts through the following lines that lack its level."""
        while line + 1 < self.offsets[labels + 1] and not self.has_level(line + 1):
            line += 1
        return self.time(line, 1)


class Spotting:
    def __init__(self, names: list[bytes]) -> None:
        self.keywords = [Keyword(name) for name in names]
        self.duration = 0.0  # In the units of -u.
        self.non_keywords: dict[int, list[bytes]] = {}  # By utterance.
        self.untimed: set[int] = set()

    def steps(self) -> tuple[int, float]:
        """Ten times the duration, as a whole number of false alarms and the rest."""
        if not 10 * self.duration < MOST_FALSE_ALARM_STEPS:
            raise HtkError(
                f"the labels last {self.duration:g} of -u's units, and the limit is "
                f"{MOST_FALSE_ALARM_STEPS // 10:,}; raise -u, or check that times are in 100 ns",
                (5105, "AllocBlock: Cannot allocate the FOM table"),
            )
        steps = int(10.0 * f32(self.duration) + 0.49999)
        return steps, f32(10.0 * f32(self.duration) - steps)

    def merit(self, shares: Float32s) -> float:
        steps, rest = self.steps()
        total: cython.double = 0
        step: Index
        for step in range(1, steps + 1):
            total = f32(total + shares[step])
        total = f32(total + f32(rest * shares[steps + 1]))
        return f32(100.0 * f32(divide(total, f32(10.0 * self.duration))))

    def overall_shares(self) -> array[float]:
        steps: Index = self.steps()[0]
        result = array("f", [0]) * (steps + 2)
        sums: Float32s = result
        step: Index
        for keyword in self.keywords:
            if keyword.occurrences and keyword.scores:
                shares: Float32s = keyword.shares(steps)
                weight: cython.double = keyword.occurrences
                for step in range(1, steps + 2):
                    sums[step] += f32(shares[step] * weight)
        total: cython.double = sum([keyword.occurrences for keyword in self.keywords])
        if not total:
            raise HtkError(
                "no keyword of the label list occurs in a reference that has times",
                (3333, "CalcGlobalFOM: zero total occurrences for fa 1"),
            )
        for step in range(1, steps + 2):
            sums[step] = sums[step] / total
        return result


def spot(
    selection: Selection,
    hypothesis_side: Side,
    reference_side: Side,
    words: Vocabulary,
    options: Options,
    names: list[bytes],
) -> Spotting:
    result = Spotting(names)
    if not selection.utterances:
        return result
    hypotheses: _TimedLabels = _TimedLabels(hypothesis_side, options, words)
    references: _TimedLabels = _TimedLabels(reference_side, options, words)
    new_ids: Int32s = renamed_ids(words, options) or array("i", range(len(words)))
    # -e and -c reach only the level that is set.
    base_ids: Int32s = new_ids
    if hypothesis_side.level or reference_side.level:
        base_ids = renamed_ids(words, options, only_s=True) or array("i", range(len(words)))
    hypothesis_ids: Int32s = base_ids if hypothesis_side.level else new_ids
    reference_ids: Int32s = base_ids if reference_side.level else new_ids
    spellings = words.words()
    by_name = {keyword.name: keyword for keyword in result.keywords}  # The last place counts.
    keywords = [by_name.get(spelling) for spelling in spellings]
    line: Index
    hypothesis: Index
    reference: Index
    occurrences: Int64s = array("q", [0]) * len(words)

    for utterance, hypothesis, reference in zip(
        selection.utterances, selection.hypotheses, selection.references, strict=True
    ):
        final_times = (hypotheses.final_time(hypothesis), references.final_time(reference))
        if min(final_times) < 0:
            result.untimed.add(utterance)
            continue
        hours = max(final_times) / UNITS_PER_HOUR
        result.duration += hours / options.false_alarm_hours
        midpoints: dict[Keyword, list[float]] = {}
        for line in range(references.offsets[reference], references.offsets[reference + 1]):
            if not references.has_level(line):
                continue
            occurrences[new_ids[references.level_tokens[line]]] += 1
            keyword = keywords[reference_ids[references.tokens[line]]]
            if keyword is not None:
                middle = (references.time(line, 0) + references.end_time(line, reference)) / 2
                midpoints.setdefault(keyword, []).append(middle)
        for times in midpoints.values():
            times.sort()
        strays = result.non_keywords[utterance] = []
        for line in range(hypotheses.offsets[hypothesis], hypotheses.offsets[hypothesis + 1]):
            if not hypotheses.has_level(line):
                continue
            word: Index = hypothesis_ids[hypotheses.tokens[line]]
            keyword = keywords[word]
            if keyword is None:
                strays.append(spellings[word])
                continue
            is_hit: cython.bint = False
            if keyword in midpoints:
                times = midpoints[keyword]
                at: Index = bisect_left(times, hypotheses.time(line, 0))
                is_hit = at < len(times) and times[at] <= hypotheses.end_time(line, hypothesis)
            keyword.scores.append(f32(hypotheses.times[3 * line + 2]))
            keyword.is_hit.append(is_hit)

    for word in range(len(keywords)):
        if (keyword := keywords[word]) is not None:
            keyword.occurrences = occurrences[word]
            keyword.rank()
    return result
