"""The confidences of the hypothesis's words, and their normalised cross entropy (NCE)."""

from __future__ import annotations

from array import array
from math import log

import cython

from nist_compat.sclite.console import warn
from scoring_core.align.rules import DELETION, HIT

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Byte,
        Bytes,
        Float64s,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nist_compat.sclite.system import System
    from scoring_core.counts import Counts

LOG2_E = 1.4426950408889634
_LEAST = cython.declare(cython.double, 0.0000001)
_MOST = cython.declare(cython.double, 0.9999999)


class Confidences:
    """Word n has the confidence values[n], and was right if is_right[n].

    The words go by speaker, and speaker s's end at ends[s]. An empty word is left out, though with
    `empty_errors` not where it is wrong.
    """

    def __init__(self, system: System, empty_errors: cython.bint = False) -> None:
        alignments = system.alignments
        steps: Bytes = alignments.paths(0, len(alignments))
        words: Int32s = alignments.side_by_side(0, len(alignments))[1]
        is_spelled: Bytes = bytes(map(bool, system.spellings()))
        by_step: Float64s = system.figure("h_conf")
        offsets: Int64s = system.step_offsets()
        self.values = array("d", [0]) * len(steps)
        self.is_right = bytearray(len(steps))
        self.ends = []
        values: Float64s = self.values
        is_right: MutableBytes = self.is_right
        hit: Byte = HIT
        deletion: Byte = DELETION
        size: Index = 0
        utterance: Index
        at: Index
        for utterances in system.by_speaker():
            for utterance in utterances:
                for at in range(offsets[utterance], offsets[utterance + 1]):
                    if steps[at] != deletion and (
                        (words[at] >= 0 and is_spelled[words[at]])
                        or (empty_errors and steps[at] != hit)
                    ):
                        values[size] = by_step[at]
                        is_right[size] = steps[at] == hit
                        size += 1
            self.ends.append(size)
        self.values = self.values[:size]
        self.is_right = self.is_right[:size]

    def bins(self, count: Index) -> list[tuple[int, int]]:
        """The wrong and the right words in each of `count` steps of confidence."""
        values: Float64s = self.values
        is_right: Bytes = self.is_right
        result = array("q", [0]) * (2 * count)
        words: Int64s = result
        at: Index
        for at in range(len(values)):
            if -1 < values[at] * count <= count:
                step: Index = int(values[at] * count)
                words[2 * min(step, count - 1) + is_right[at]] += 1
        if outside := len(values) - sum(result):
            warn(f"Warning: {outside} Confidence scores out of binning range 0.000000:1.000000")
        return list(zip(result[0::2], result[1::2], strict=True))


def cross_entropies(system: System, speakers: list[Counts]) -> list[float]:
    """Each speaker's NCE, and then the system's. It is NaN where all words are right, or none."""
    confidences = Confidences(system)
    values: Float64s = confidences.values
    is_right: Bytes = confidences.is_right
    log2_e: cython.double = LOG2_E
    results = []
    all_right = all_wrong = 0.0
    outside: Index = 0
    start: Index = 0
    end: Index
    at: Index
    for counts, end in zip(speakers, confidences.ends, strict=True):
        right: cython.double = 0
        wrong: cython.double = 0
        for at in range(start, end):
            outside += values[at] < 0 or values[at] > 1
            value: cython.double = min(max(values[at], _LEAST), _MOST)
            bits: cython.double = log(value if is_right[at] else 1 - value)
            if is_right[at]:
                right += bits * log2_e
            else:
                wrong += bits * log2_e
        results.append(_normalised(counts, right, wrong) if start < end else 0.0)
        all_right += right
        all_wrong += wrong
        start = end
    total = system.alignments.total()
    if outside:
        words = total.hits + total.substitutions + total.insertions
        warn(f"Warning: {outside} of {words} confidence scores were not in the range (0.0,1.0)")
    return [*results, _normalised(total, all_right, all_wrong)]


def _normalised(counts: Counts, right_bits: float, wrong_bits: float) -> float:
    right, wrong = counts.hits, counts.substitutions + counts.insertions
    if not (right and wrong):
        return float("nan")
    share = right / (right + wrong)
    entropy = -(right * log(share) * LOG2_E + wrong * log(1 - share) * LOG2_E)
    return (entropy + right_bits + wrong_bits) / entropy
