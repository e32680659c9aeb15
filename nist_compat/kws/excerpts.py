"""What the ECF's excerpts decide: the number of trials, and which times are scored."""

from __future__ import annotations

from array import array
from collections import defaultdict
from itertools import accumulate, pairwise
from math import inf

import cython

from nist_compat.formats.ecf import Excerpt
from nist_compat.formats.kwslist import SystemList

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Float64s, Index, Int32s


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


@cython.final
@cython.cclass
class Scope:
    """The excerpts of one channel."""

    _starts: Float64s
    _reaches: Float64s  # Item n is the latest end among the first n excerpts.

    def __init__(self, excerpts: list[Excerpt]) -> None:
        spans = sorted([(excerpt.start, excerpt.end) for excerpt in excerpts])
        self._starts = array("d", [start for start, _ in spans])
        self._reaches = array("d", accumulate([end for _, end in spans], max, initial=-inf))

    @cython.ccall
    def holds(self, start: float, end: float) -> cython.bint:
        """Whether one excerpt covers the whole span."""
        begun: Index = 0
        at_most: Index = len(self._starts)
        while begun < at_most:  # `bisect` would box each time, which is 5% of nist-dev.
            middle: Index = (begun + at_most) // 2
            if start < self._starts[middle]:
                at_most = middle
            else:
                begun = middle + 1
        return end <= self._reaches[begun]


def within(system: SystemList, scopes: list[Scope]) -> list[int]:
    """The hits that lie wholly inside an excerpt. `scopes` has one for each of their channels."""
    channels: Int32s = system.channels
    starts: Float64s = system.starts
    durations: Float64s = system.durations
    hit: Index
    inside = []
    for hit in range(len(channels)):
        scope: Scope = scopes[channels[hit]]
        if scope.holds(starts[hit], starts[hit] + durations[hit]):
            inside.append(hit)
    return inside
