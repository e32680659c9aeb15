"""Finding entries by key id."""

from __future__ import annotations

from array import array

import cython

if cython.compiled:
    from cython.cimports.scoring_core.views import Index, Int32s
else:
    from scoring_core.views import Index, Int32s


def find_entries(wanted: Int32s, keys: Int32s, key_count: Index) -> tuple[array[int], bool]:
    """Where each wanted key first stands in `keys`, or -1; and whether any of `keys` repeats."""
    first_entries: Int32s = array("i", [-1]) * key_count
    repeats: cython.bint = False
    at: Index
    for at in range(len(keys)):
        if first_entries[keys[at]] < 0:
            first_entries[keys[at]] = at
        else:
            repeats = True
    result = array("i", [0]) * len(wanted)
    entries: Int32s = result
    for at in range(len(wanted)):
        entries[at] = first_entries[wanted[at]]
    return result, repeats


def partition_found(entries: Int32s) -> tuple[array[int], array[int]]:
    """The indices of the items that are not -1, and of those that are."""
    result = array("i", [0]) * len(entries)
    found: Int32s = result
    missing = array("i")
    count: Index = 0
    at: Index
    for at in range(len(entries)):
        if entries[at] >= 0:
            found[count] = at
            count += 1
        else:
            missing.append(at)
    return result[:count], missing
