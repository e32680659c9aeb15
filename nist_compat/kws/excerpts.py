"""What the ECF's excerpts decide: the number of trials, and which times are scored."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate, pairwise
from math import inf

from nist_compat.formats.ecf import Excerpt


def trial_count(excerpts: list[Excerpt]) -> int:
    """One a second. An excerpt ends where the next of its file starts, in whichever channel."""
    by_file = defaultdict(list)
    for excerpt in sorted(excerpts, key=lambda excerpt: (excerpt.start, excerpt.end)):
        by_file[excerpt.channel.file].append(excerpt)
    seconds = 0.0
    for same_file in by_file.values():
        for excerpt, following in pairwise([*same_file, same_file[0]._replace(start=inf)]):
            # Each side of a split call is a file of its own, and the call counts once.
            share = 0.5 if excerpt.source_type == "splitcts" else 1
            seconds += share * (min(excerpt.end, following.start) - excerpt.start)
    return round(min(seconds, 1e18))


class Scope:
    """The excerpts of one channel."""

    def __init__(self, excerpts: list[Excerpt]) -> None:
        spans = sorted((excerpt.start, excerpt.end) for excerpt in excerpts)
        self._starts = [start for start, _ in spans]
        # Item n is the latest end among the first n excerpts.
        self._reaches = list(accumulate((end for _, end in spans), max, initial=-inf))

    def holds(self, start: float, end: float) -> bool:
        """Whether one excerpt covers the whole span."""
        return end <= self._reaches[bisect_right(self._starts, start)]
