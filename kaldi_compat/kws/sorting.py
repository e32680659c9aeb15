"""Sorting rows by integer columns, in linear time."""

from __future__ import annotations

from array import array

import cython

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Index, Int32s


def sorted_rows(*columns: array[int]) -> array[int]:
    """The row numbers in ascending order of the first column, then the next. Ties keep order."""
    size: Index = len(columns[0])
    result, spare = array("i", [0]) * size, array("i", [0]) * size
    rows: Int32s = result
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
            places: Int32s = array("i", [0]) * 2049
            for at in range(size):
                places[((keys[at] - least) >> shift & 2047) + 1] += 1
            for at in range(min(2047, (most - least) >> shift)):
                places[at + 1] += places[at]
            for at in range(size):
                digit: Index = (keys[rows[at]] - least) >> shift & 2047
                moved[places[digit]] = rows[at]
                places[digit] += 1
            result, spare = spare, result
            rows = result
            shift += 11
    return result
