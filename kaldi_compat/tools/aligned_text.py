"""align-text's lines: the key, then `reference hypothesis` for each step, with separators."""

from __future__ import annotations

from array import array

import cython

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Bytes,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        put_bytes,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from scoring_core.align.alignments import Alignments
    from scoring_core.runtime.vocabulary import Vocabularies

BLOCK_STEPS = 1 << 14


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _put(line: MutableBytes, at: Index, text: Bytes, start: Index, end: Index) -> Index:
    """Copy a word and add a space."""
    at = put_bytes(line, at, text, start, end)
    line[at] = ord(" ")
    return at + 1


class AlignedText:
    """`keys` has the key id of each pair of `alignments`."""

    def __init__(
        self,
        alignments: Alignments,
        keys: array[int],
        vocabularies: Vocabularies,
        gap: bytes,
        separator: bytes,
    ) -> None:
        self._alignments = alignments
        self._keys = keys
        self._key_text, self._key_offsets = vocabularies.ids.spellings()
        # The words lie between these two, so that the aligner's GAP of -1 needs no special case.
        text, offsets = vocabularies.words.spellings()
        self._text = gap + text + separator
        self._offsets = array("q", [-len(gap)]) + offsets + array("q", [len(text + separator)])
        self._gap_size = len(gap)

    def blocks(self, first: Index, last: Index) -> Iterator[bytes]:
        """The lines of pairs `first` to `last - 1`, some at a time."""
        while first < last:
            end: Index = self._block_end(first, last)
            yield self._lines(first, end)
            first = end

    def _block_end(self, first: Index, last: Index) -> int:
        lengths: Int32s = self._alignments.lengths
        steps: Index = BLOCK_STEPS
        while first < last and steps > 0:
            steps -= lengths[first] + 1
            first += 1
        return first

    def _lines(self, first: Index, last: Index) -> bytes:
        references: Int32s
        hypotheses: Int32s
        references, hypotheses = self._alignments.side_by_side(first, last)
        lengths: Int32s = self._alignments.lengths
        keys: Int32s = self._keys
        key_text: Bytes = self._key_text
        key_offsets: Int64s = self._key_offsets
        text: Bytes = self._text
        offsets: Int64s = self._offsets
        base: Index = self._gap_size
        separator_start: Index = base + offsets[len(offsets) - 2]
        separator_end: Index = base + offsets[len(offsets) - 1]

        pair: Index
        step: Index
        size: Index = 8 + len(references) * (separator_end - separator_start + 3)
        for pair in range(first, last):
            size += key_offsets[keys[pair] + 1] - key_offsets[keys[pair]] + 2
        for step in range(len(references)):
            size += offsets[references[step] + 2] - offsets[references[step] + 1]
            size += offsets[hypotheses[step] + 2] - offsets[hypotheses[step] + 1]
        result = bytearray(size)
        lines: MutableBytes = result

        at: Index = 0
        step = 0
        for pair in range(first, last):
            at = _put(lines, at, key_text, key_offsets[keys[pair]], key_offsets[keys[pair] + 1])
            last_step: Index = step + lengths[pair]
            while step < last_step:
                word: Index = references[step] + 1
                at = _put(lines, at, text, base + offsets[word], base + offsets[word + 1])
                word = hypotheses[step] + 1
                at = _put(lines, at, text, base + offsets[word], base + offsets[word + 1])
                step += 1
                if step < last_step:
                    at = _put(lines, at, text, separator_start, separator_end)
            lines[at] = ord("\n")
            at += 1
        return bytes(memoryview(result)[:at])
