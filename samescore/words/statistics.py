"""How far chance alone could move an error rate, with the utterance as the unit of chance."""

from __future__ import annotations

import random
from array import array
from collections import Counter

from scoring_core.bootstrap import Resampler

TAIL = 0.025


def bootstrap_interval(
    errors: array[int], words: array[int], replications: int, seed: int
) -> tuple[float, float] | None:
    """The middle 95% of the rates of resampled utterances, or None if there is no spread to see."""
    if len(errors) < 2:
        return None
    sums = Resampler(seed).sums(errors, words, replications)
    rates = sorted(errors / words for errors, words in zip(*sums, strict=True) if words)
    if not rates:
        return None
    tail = int(TAIL * len(rates))
    return rates[tail], rates[-1 - tail]


def sign_flip_p_value(differences: array[int], replications: int, seed: int) -> float | None:
    """How often swapping the two systems, utterance by utterance at random, parts them as far.

    Unlike a bootstrap test, this keeps its level however few the utterances are.
    """
    if not replications:
        return None
    observed = abs(sum(differences))
    sizes = Counter(map(abs, filter(None, differences))).items()
    coins = random.Random(seed).getrandbits
    as_far = sum(
        abs(sum(size * (2 * coins(count).bit_count() - count) for size, count in sizes)) >= observed
        for _ in range(replications)
    )
    return (as_far + 1) / (replications + 1)
