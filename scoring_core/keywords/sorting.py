"""Sorting rows by their columns in linear time, with a radix sort."""

from __future__ import annotations

from array import array

import cython

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Index, Int32s, Int64s

DIGIT_BITS = cython.declare(cython.int, 11)


def sorted_rows(*columns: array[int]) -> array[int]:
    """The row numbers in ascending order of the first column, then the next. Ties keep order."""
    size: Index = len(columns[0])
    result, spare = array("i", [0]) * size, array("i", [0]) * size
    rows: Int32s = result
    top_digit: Index = (1 << DIGIT_BITS) - 1
    at: Index
    for at in range(size):
        rows[at] = at
    for column in reversed(columns):
        keys: Int32s = column
        least: cython.longlong = keys[0] if size else 0
        most: cython.longlong = least
        for at in range(size):
            least, most = min(least, keys[at]), max(most, keys[at])
        shift: Index = 0
        while (most - least) >> shift:
            moved: Int32s = spare
            places: Int32s = array("i", [0]) * (top_digit + 2)
            for at in range(size):
                places[((keys[at] - least) >> shift & top_digit) + 1] += 1
            for at in range(min(top_digit, (most - least) >> shift)):
                places[at + 1] += places[at]
            for at in range(size):
                digit: Index = (keys[rows[at]] - least) >> shift & top_digit
                moved[places[digit]] = rows[at]
                places[digit] += 1
            result, spare = spare, result
            rows = result
            shift += DIGIT_BITS
    return result


def by_falling_score(scores: array[float]) -> array[int]:
    """The row numbers from the highest score down. Ties keep order."""
    # A double's bits are a sign, then a magnitude that sorts like an integer.
    bits: Int64s = array("q", scores.tobytes())
    columns = [array("i", [0]) * len(bits) for _ in range(2)]
    high: Int32s = columns[0]
    low: Int32s = columns[1]
    half: cython.longlong = 0x80000000
    at: Index
    for at in range(len(bits)):
        key: cython.longlong = bits[at] & 0x7FFFFFFFFFFFFFFF if bits[at] < 0 else -bits[at]
        high[at], low[at] = key >> 32, (key & (2 * half - 1)) - half
    return sorted_rows(*columns)
