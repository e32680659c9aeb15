"""The LAB and REC lines of -t."""

from __future__ import annotations

from array import array

import cython

from scoring_core.align.alignments import Alignments

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Bytes,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        UInt64,
        put_bytes,
        put_eight_bytes,
    )


@cython.cfunc
def _length(offsets: Int64s, word: Index) -> Index:
    return offsets[word + 1] - offsets[word] if word >= 0 else 0


def aligned_lines(
    alignments: Alignments, first: Index, last: Index, text: Bytes, offsets: Int64s
) -> list[bytes]:
    """Two lines for each pair that has an error, and nothing for the others.

    `text` and `offsets` are the vocabulary's spellings.
    """
    references: Int32s
    hypotheses: Int32s
    references, hypotheses = alignments.side_by_side(first, last)
    lengths: Int32s = alignments.lengths
    errors: Int32s = alignments.errors
    widths: Int64s = array("q", [0]) * len(references)
    step: Index
    pair: Index

    size: Index = 14 * (last - first) + 8
    for step in range(len(references)):
        width: Index = 1 + max(
            _length(offsets, references[step]), _length(offsets, hypotheses[step])
        )
        widths[step] = width
        size += 2 * width
    page = bytearray(b" ") * size
    out: MutableBytes = page
    headings: Bytes = b" LAB: REC:"
    spaces: UInt64 = 0x2020202020202020  # To cover what `put_bytes` spoils.
    bounds = [0]
    at: Index = 0
    end: Index = 0
    for pair in range(first, last):
        start: Index = end
        end += lengths[pair]
        side: Index
        for side in range(2 * (errors[pair] > 0)):
            put_eight_bytes(out, put_bytes(out, at, headings, 5 * side, 5 * side + 5), spaces)
            at += 6
            for step in range(start, end):
                word: Index = hypotheses[step] if side else references[step]
                if word >= 0:
                    word_end: Index = put_bytes(out, at, text, offsets[word], offsets[word + 1])
                    put_eight_bytes(out, word_end, spaces)
                at += widths[step]
            out[at] = ord("\n")
            at += 1
        bounds.append(at)
    lines: bytes = bytes(page)
    return [lines[bounds[index] : bounds[index + 1]] for index in range(last - first)]
