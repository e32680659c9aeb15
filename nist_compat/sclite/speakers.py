"""The speaker that a trn id names, under each type of -i."""

from __future__ import annotations

from array import array

import cython

from scoring_core.runtime.vocabulary import Vocabulary

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Bytes, Index, Int64s

WSJ_SPEAKER_BYTES = 3


def speakers_of(
    text: Bytes, id_spans: array[int], id_type: str, speakers: Vocabulary
) -> tuple[array[int], list[int]]:
    """Each id's speaker, and the ids that name none and so get the speaker before them."""
    span_array = id_spans[:]
    spans: Int64s = span_array
    is_wsj: cython.bint = id_type == "wsj"
    wsj_bytes: Index = WSJ_SPEAKER_BYTES
    nameless = []
    row: Index
    at: Index
    for row in range(0 if id_type == "sp" else len(spans) // 2):
        end: Index = spans[2 * row + 1]
        start: Index = min(spans[2 * row] + 1, end)
        cut: Index = -1
        if is_wsj:
            cut = min(start + wsj_bytes, end)
        else:
            for at in range(start, end):
                if text[at] == ord("-"):
                    cut = at
                    break
                if text[at] == ord("_") and cut < 0:
                    cut = at
        if cut < 0:
            nameless.append(row)
            start = spans[2 * row - 2] if row else 0
            cut = spans[2 * row - 1] if row else 0
        spans[2 * row] = start
        spans[2 * row + 1] = cut
    return speakers.intern_spans(text, span_array, len(spans) // 2), nameless
