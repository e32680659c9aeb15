"""Giving each hypothesis, in turn, the free reference that it overlaps best."""

from __future__ import annotations

from array import array

import cython

from kaldi_compat.kws.hash_order import unmatched_order
from scoring_core.keywords.detections import NO_PARTNER, Detections

if cython.compiled:
    from cython.cimports.cpython.exc import PyErr_CheckSignals
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Index, Int32s, MutableBytes, divide, f32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from kaldi_compat.formats.hit_columns import Hits
    from scoring_core.runtime.vocabulary import Vocabulary


class Matches:
    """Hypothesis n took reference detections.partners[n]. `unmatched` lists the rest."""

    def __init__(
        self, references: Hits, hypotheses: Hits, keywords: Vocabulary, max_distance: int = 50
    ) -> None:
        self.references = references
        self.hypotheses = hypotheses
        names = keywords.words()
        partners, taken, counts = _match(references, hypotheses, len(names), max_distance)
        self.unmatched = unmatched_order(references, taken, names)
        self.missed_keywords = array("i", map(references.keywords.__getitem__, self.unmatched))
        self.detections = Detections(
            names, counts, hypotheses.keywords, hypotheses.scores, partners
        )


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _int32(value: cython.longlong) -> cython.longlong:
    """Kaldi adds frames in 32 bits, which wrap round."""
    half: cython.longlong = 0x80000000
    return ((value + half) & (2 * half - 1)) - half


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _centre(start: cython.longlong, end: cython.longlong) -> Index:
    return cython.cast(Index, f32(cython.cast(Index, _int32(start + end) * 0.5)))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _slot(keyword: Index, utterance: Index, cell: Index, slots: Index) -> Index:
    """A hash of the three. The factors are arbitrary primes."""
    return (keyword * 40507 + utterance + cell * 7919) & (slots - 1)


def _match(
    references: Hits, hypotheses: Hits, keyword_count: Index, max_distance: Index
) -> tuple[array[int], bytearray, array[int]]:
    """Each hypothesis's reference, whether each reference was taken, and each keyword's count."""
    reference_keywords: Int32s = references.keywords
    reference_utterances: Int32s = references.utterances
    reference_starts: Int32s = references.starts
    reference_ends: Int32s = references.ends
    keywords: Int32s = hypotheses.keywords
    utterances: Int32s = hypotheses.utterances
    starts: Int32s = hypotheses.starts
    ends: Int32s = hypotheses.ends
    partner_array = array("i", [NO_PARTNER]) * len(hypotheses)
    taken_bytes, count_array = bytearray(len(references)), array("i", [0]) * keyword_count
    partners: Int32s = partner_array
    taken: MutableBytes = taken_bytes
    counts: Int32s = count_array

    # The references go into a hash table by keyword, utterance and a cell of time. A cell is so
    # wide that a hit's reach touches at most two.
    reach: Index = max_distance + (max_distance >> 22)  # Single precision may admit more.
    cell_bits: Index = int(2 * reach).bit_length()
    heads: Int32s = array("i", [-1]) * (2 << len(references).bit_length())
    followers: Int32s = array("i", [0]) * len(references)
    # Most false hits are in an utterance that lacks their keyword, as a clear byte here shows.
    # That saves 5% of atwv-eval.
    present: MutableBytes = bytearray(8 * len(heads))
    row: Index
    for row in range(len(followers)):
        cell: Index = _centre(reference_starts[row], reference_ends[row]) >> cell_bits
        slot: Index = _slot(reference_keywords[row], reference_utterances[row], cell, len(heads))
        followers[row], heads[slot] = heads[slot], row
        present[_slot(reference_keywords[row], reference_utterances[row], 0, len(present))] = 1
        counts[reference_keywords[row]] += 1

    hit: Index
    side: Index
    for hit in range(len(keywords)):
        if cython.compiled and not hit & 1023:
            PyErr_CheckSignals()
        if not present[_slot(keywords[hit], utterances[hit], 0, len(present))]:
            continue
        centre: Index = _centre(starts[hit], ends[hit])
        best: Index = -1
        best_ratio: float = -3.4e38  # Kaldi starts from the least float.
        for side in range(-1, 2, 2):
            cell = (centre + side * reach) >> cell_bits
            row = heads[_slot(keywords[hit], utterances[hit], cell, len(heads))]
            while row >= 0:
                start: cython.longlong = reference_starts[row]
                end: cython.longlong = reference_ends[row]
                if (
                    reference_keywords[row] == keywords[hit]
                    and reference_utterances[row] == utterances[hit]
                    and not taken[row]
                    and f32(abs(_centre(start, end) - centre)) <= f32(max_distance)
                ):
                    overlap: float = f32(_int32(min(end, ends[hit]) - max(start, starts[hit])))
                    union: float = f32(_int32(max(end, ends[hit]) - min(start, starts[hit])))
                    ratio: float = f32(divide(overlap, union))
                    if ratio > best_ratio or (ratio == best_ratio and row < best):
                        best, best_ratio = row, ratio
                row = followers[row]
        if best >= 0:
            partners[hit], taken[best] = best, 1
    return partner_array, taken_bytes, count_array
