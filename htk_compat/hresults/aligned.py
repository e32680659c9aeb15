"""The LAB and REC lines of -t."""

from __future__ import annotations

import cython

from scoring_core.alignment import Alignments

if cython.compiled:
    from cython.cimports.scoring_core.views import Bytes, Index, Int32s, Int64s, MutableBytes
else:
    from scoring_core.views import Bytes, Index, Int32s, Int64s, MutableBytes


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _length(offsets: Int64s, word: Index) -> Index:
    return offsets[word + 1] - offsets[word] if word >= 0 else 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _put(out: MutableBytes, at: Index, text: Bytes, offsets: Int64s, word: Index) -> cython.bint:
    letter: Index
    for letter in range(_length(offsets, word)):
        out[at + letter] = text[offsets[word] + letter]
    return True


def aligned_lines(
    alignments: Alignments, first: Index, last: Index, text: Bytes, offsets: Int64s
) -> list[bytes]:
    """Two lines for each pair that has an error, and nothing for the others."""
    references: Int32s
    hypotheses: Int32s
    references, hypotheses = alignments.side_by_side(first, last)
    counts: Int32s = alignments.counts
    starts: Int64s = alignments.starts
    ends: Int64s = alignments.ends
    step: Index
    pair: Index

    size: Index = 14 * (last - first)
    for step in range(len(references)):
        size += 2 * max(_length(offsets, references[step]), _length(offsets, hypotheses[step])) + 2
    page = bytearray(b" ") * size
    out: MutableBytes = page
    labels: Bytes = b" LAB: REC:"
    bounds = [0]
    at: Index = 0
    end: Index = 0
    for pair in range(first, last):
        start: Index = end
        end += ends[pair] - starts[pair]
        if counts[4 * pair] != end - start:
            side: Index
            for side in range(2):
                for step in range(5):
                    out[at + step] = labels[5 * side + step]
                at += 6
                for step in range(start, end):
                    _put(out, at, text, offsets, hypotheses[step] if side else references[step])
                    at += 1 + max(
                        _length(offsets, references[step]), _length(offsets, hypotheses[step])
                    )
                out[at] = 10
                at += 1
        bounds.append(at)
    lines: bytes = bytes(page)
    return [lines[bounds[index] : bounds[index + 1]] for index in range(last - first)]
