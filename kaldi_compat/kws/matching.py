"""Giving each hypothesis, in turn, the free reference that it overlaps best."""

from __future__ import annotations

from array import array

import cython

from kaldi_compat.kws.sorting import sorted_rows

if cython.compiled:
    from cython.cimports.cpython.exc import PyErr_CheckSignals
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Index, Int32s, Int64s, MutableBytes, divide, f32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from kaldi_compat.formats.hits import Hits


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _int32(value: cython.longlong) -> cython.longlong:
    """Kaldi's sums of frames wrap round."""
    half: cython.longlong = 0x80000000
    return ((value + half) & (2 * half - 1)) - half


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _centre(start: cython.longlong, end: cython.longlong) -> cython.longlong:
    return cython.cast(
        cython.longlong, f32(cython.cast(cython.longlong, _int32(start + end) * 0.5))
    )


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _overlap_ratio(
    start: cython.longlong,
    end: cython.longlong,
    other_start: cython.longlong,
    other_end: cython.longlong,
) -> float:
    overlap: float = f32(_int32(min(end, other_end) - max(start, other_start)))
    union: float = f32(_int32(max(end, other_end) - min(start, other_start)))
    return f32(divide(overlap, union))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _place(utterance: cython.longlong, centre: cython.longlong) -> cython.longlong:
    """One number that sorts by utterance, then by time. Centres lie within 2**30 of 0."""
    half: cython.longlong = 0x80000000
    return utterance * 2 * half + half + max(-half, min(centre, half - 1))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _slot(keyword: Index, utterance: Index, slots: Index) -> Index:
    return (keyword * 40503 + utterance) & (slots - 1)


def keyword_counts(keywords: Int32s, keyword_count: Index) -> array[int]:
    result = array("i", [0]) * keyword_count
    counts: Int32s = result
    at: Index
    for at in range(len(keywords)):
        counts[keywords[at]] += 1
    return result


def match(
    references: Hits, hypotheses: Hits, keyword_count: Index, max_distance: Index
) -> tuple[array[int], bytearray]:
    """Each hypothesis's reference or -1, and whether each reference was taken."""
    reference_utterances: Int32s = references.utterances
    reference_starts: Int32s = references.starts
    reference_ends: Int32s = references.ends
    centre_array = array("i", [0]) * len(references)
    centres: Int32s = centre_array
    firsts: Int32s = array("i", [0]) + keyword_counts(references.keywords, keyword_count)
    at: Index
    for at in range(len(centres)):
        centres[at] = _centre(reference_starts[at], reference_ends[at])
    for at in range(keyword_count):
        firsts[at + 1] += firsts[at]
    rows: Int32s = sorted_rows(references.keywords, references.utterances, centre_array)
    places: Int64s = array("q", [0]) * len(rows)
    # Most false hits are in an utterance without their keyword, and a clear slot proves it.
    slots: MutableBytes = bytearray(16 << len(references).bit_length())
    reference_keywords: Int32s = references.keywords
    for at in range(len(rows)):
        places[at] = _place(reference_utterances[rows[at]], centres[rows[at]])
        slots[_slot(reference_keywords[at], reference_utterances[at], len(slots))] = 1

    keywords: Int32s = hypotheses.keywords
    utterances: Int32s = hypotheses.utterances
    starts: Int32s = hypotheses.starts
    ends: Int32s = hypotheses.ends
    result = array("i", [-1]) * len(hypotheses), bytearray(len(references))
    partners: Int32s = result[0]
    taken: MutableBytes = result[1]
    limit: float = f32(max_distance)
    reach: cython.longlong = max_distance + (max_distance >> 22)  # Rounding may admit more.
    hit: Index
    for hit in range(len(keywords)):
        if cython.compiled and not hit & 1023:
            PyErr_CheckSignals()
        if not slots[_slot(keywords[hit], utterances[hit], len(slots))]:
            continue
        at = firsts[keywords[hit]]
        last: Index = firsts[keywords[hit] + 1]
        centre: cython.longlong = _centre(starts[hit], ends[hit])
        earliest: cython.longlong = _place(utterances[hit], centre - reach)
        latest: cython.longlong = _place(utterances[hit], centre + reach)
        width: Index = last - at
        while width > 1:
            half: Index = width >> 1
            at += half * (places[at + half - 1] < earliest)
            width -= half
        at += width and places[at] < earliest
        best: Index = -1
        best_ratio: float = -3.4e38
        while at < last and places[at] <= latest:
            row: Index = rows[at]
            at += 1
            if not taken[row] and f32(abs(centres[row] - centre)) <= limit:
                ratio: float = _overlap_ratio(
                    starts[hit], ends[hit], reference_starts[row], reference_ends[row]
                )
                if ratio > best_ratio or (ratio == best_ratio and row < best):
                    best, best_ratio = row, ratio
        if best >= 0:
            partners[hit] = best
            taken[best] = 1
    return result
