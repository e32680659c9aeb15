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
        Void,
        eight_bytes,
        put_eight_bytes,
    )


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _length(offsets: Int64s, word: Index) -> Index:
    return offsets[word + 1] - offsets[word] if word >= 0 else 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _put(out: MutableBytes, at: Index, text: Bytes, start: Index, length: Index) -> Void:
    """Copy a word and pad it with spaces, eight bytes at a time: that needs no branch per word."""
    spaces: UInt64 = 0x2020202020202020
    one: UInt64 = 1
    while True:
        eight: UInt64 = eight_bytes(text, start)
        if length < 8:
            kept: UInt64 = (one << 8 * length) - 1
            eight = eight & kept | spaces & ~kept
        put_eight_bytes(out, at, eight)
        if length <= 8:
            return
        at += 8
        start += 8
        length -= 8


def aligned_lines(
    alignments: Alignments, first: Index, last: Index, text: Bytes, offsets: Int64s
) -> list[bytes]:
    """Two lines for each pair that has an error, and nothing for the others.

    `text` and `offsets` are the vocabulary's spellings, with eight spare bytes after the text.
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
    labels: Bytes = b" LAB: REC:        "
    bounds = [0]
    at: Index = 0
    end: Index = 0
    for pair in range(first, last):
        start: Index = end
        end += lengths[pair]
        side: Index
        for side in range(2 * (errors[pair] > 0)):
            _put(out, at, labels, 5 * side, 5)
            at += 6
            for step in range(start, end):
                word: Index = hypotheses[step] if side else references[step]
                _put(out, at, text, offsets[max(word, 0)], _length(offsets, word))
                at += widths[step]
            out[at] = 10
            at += 1
        bounds.append(at)
    lines: bytes = bytes(page)
    return [lines[bounds[index] : bounds[index + 1]] for index in range(last - first)]
