"""The loop of a randomisation test of every pair of systems at once."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence

import cython

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Bytes, Float64s, Index, Int32s, Int64s

ROUNDING = 1e-9  # Gaps that are this close are equal.


class SignFlips:
    """Measures the gaps between systems when chosen units have their differences negated.

    `columns` has each system's numerator in each unit, and `sizes` the units' denominators.
    `pairs` lists the systems that differ, from the least gap to the greatest.
    """

    def __init__(self, columns: Sequence[Sequence[float]], sizes: Sequence[float]) -> None:
        self._size = sum(sizes)
        self._size_squares = sum([size * size for size in sizes])
        # Flipping a unit on which all systems agree changes nothing.
        rows = [row for row in zip(sizes, *columns, strict=True) if len(set(row[1:])) > 1]
        self.units = len(rows)
        self._systems = len(columns)
        self._sizes = array("d", [row[0] for row in rows])
        self._leads = array("d", [value - row[1] for row in rows for value in row[1:]])
        squares = {
            (first, second): self._squared_differences(first, second)
            for second in range(len(columns))
            for first in range(second)
        }
        self._set_pairs([pair for pair in squares if squares[pair]], squares)
        gaps = dict(zip(self.pairs, self._gaps(0), strict=True))
        self._set_pairs(sorted(gaps, key=gaps.__getitem__), squares)

    def count_as_great(self, patterns: Iterable[int]) -> array[int]:
        """For each pair, how many patterns give it, or a pair before it, a gap as great as its own.

        A pattern has a bit for each unit, which is set to flip it.
        """
        observed: Float64s = self._gaps(0)
        result = array("q", [0]) * len(observed)
        counts: Int64s = result
        rounding: float = ROUNDING
        pair: Index
        for pattern in patterns:
            gaps: Float64s = self._gaps(pattern)
            greatest: float = 0
            for pair in range(len(gaps)):
                greatest = max(greatest, gaps[pair])
                counts[pair] += greatest + rounding >= observed[pair]
        return result

    def _set_pairs(
        self, pairs: list[tuple[int, int]], squares: dict[tuple[int, int], float]
    ) -> None:
        self.pairs = pairs
        self._members = array("i", [system for pair in pairs for system in pair])
        self._squares = array("d", [squares[pair] for pair in pairs])

    def _squared_differences(self, first: Index, second: Index) -> float:
        leads: Float64s = self._leads
        systems: Index = self._systems
        total: float = 0
        unit: Index
        for unit in range(len(leads) // systems):
            difference: float = leads[unit * systems + second] - leads[unit * systems + first]
            total += difference * difference
        return total

    def _gaps(self, pattern: int) -> array[float]:
        """Each pair's t^2 / (1 + t^2), which rises with |t| and is finite where t is not."""
        flips: Bytes = pattern.to_bytes(self.units // 8 + 1, "little")
        systems: Index = self._systems
        leads: Float64s = self._leads
        sizes: Float64s = self._sizes
        sums: Float64s = array("d", [0]) * systems
        sized_sums: Float64s = array("d", [0]) * systems
        unit: Index
        system: Index
        for unit in range(len(sizes)):
            sign: float = 1 - 2 * (flips[unit >> 3] >> (unit & 7) & 1)
            for system in range(systems):
                lead: float = sign * leads[unit * systems + system]
                sums[system] += lead
                sized_sums[system] += lead * sizes[unit]

        members: Int32s = self._members
        squares: Float64s = self._squares
        size: float = self._size
        size_squares: float = self._size_squares
        result = array("d", [0]) * len(squares)
        gaps: Float64s = result
        pair: Index
        for pair in range(len(gaps)):
            first: Index = members[2 * pair]
            second: Index = members[2 * pair + 1]
            total: float = sums[second] - sums[first]
            rate: float = total / size
            # The sum over the units of (difference - rate * size) squared, multiplied out.
            variance: float = squares[pair] - 2 * rate * (sized_sums[second] - sized_sums[first])
            variance += rate * rate * size_squares
            gaps[pair] = total * total / (total * total + variance)
        return result
