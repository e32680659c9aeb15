"""The loops over utterance ids."""

from __future__ import annotations

from array import array

import cython

from scoring_core.runtime.vocabulary import Vocabulary

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Byte, Bytes, Index, Int32s, Int64s


def find_entries(wanted: Int32s, ids: Int32s, id_count: Index) -> tuple[array[int], bool]:
    """Where each wanted id first stands in `ids`, or -1; and whether any of `ids` repeats."""
    first_entries: Int32s = array("i", [-1]) * id_count
    repeats: cython.bint = False
    at: Index
    for at in range(len(ids)):
        if first_entries[ids[at]] < 0:
            first_entries[ids[at]] = at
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


def grouped(groups: Int32s, group_count: Index) -> list[array[int]]:
    """For each group, the indices at which it stands in `groups`."""
    starts: Int64s = array("q", [0]) * (group_count + 2)
    at: Index
    for at in range(len(groups)):
        starts[groups[at] + 2] += 1
    for at in range(2, len(starts)):
        starts[at] += starts[at - 1]
    result = array("i", [0]) * len(groups)
    members: Int32s = result
    for at in range(len(groups)):  # This moves each group's start to where the next one starts.
        members[starts[groups[at] + 1]] = at
        starts[groups[at] + 1] += 1
    return [result[starts[at] : starts[at + 1]] for at in range(group_count)]


def ids_of_files(names: list[bytes], ids: Vocabulary) -> array[int]:
    """Intern each name less its folders, written with either slash, and its last extension."""
    data: Bytes = b"".join(names)
    span_array = array("q", [0]) * (2 * len(names))
    spans: Int64s = span_array
    end: Index = 0
    index: Index
    at: Index
    for index in range(len(names)):
        start: Index = end
        end += len(names[index])
        dot: Index = -1
        for at in range(start, end):
            byte: Byte = data[at]
            if byte == ord("/") or byte == ord("\\"):
                start = at + 1
            elif byte == ord("."):
                dot = at
        spans[2 * index] = start
        spans[2 * index + 1] = dot if dot > start else end
    return ids.intern_spans(data, span_array, len(names))
