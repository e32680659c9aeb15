"""trn: a line is `words (id)`. Lines that start with `;;` or `**` are comments."""

from __future__ import annotations

import cython

from nist_compat.formats.marks import BEST
from nist_compat.formats.rows import Rows
from scoring_core.corpus import Corpus
from scoring_core.runtime.vocabulary import Vocabularies

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Bytes, Index, Int64s, is_space


def read_trn(
    text: bytes, source: str, vocabularies: Vocabularies, alternations: str = BEST
) -> Corpus:
    """Every line must end with its id, which loses its brackets and any score that Sphinx added."""
    rows = Rows(text, source)
    data: Bytes = text
    line_spans: Int64s = rows.spans[:]
    span_array = rows.take_ids()
    spans: Int64s = span_array
    row: Index
    at: Index
    for row in range(len(rows)):
        start: Index = spans[2 * row] + 1
        end: Index = spans[2 * row + 1] - 1
        is_plain: cython.bint = start < end and end + 1 == line_spans[2 * row + 1]
        for at in range(start, end):
            is_plain &= not is_space(data[at])
        if not is_plain:
            name = _without_score(text[start:end].strip())
            if not name or text[end + 1 : line_spans[2 * row + 1]].strip():
                raise rows.id_error(row, text[line_spans[2 * row] : line_spans[2 * row + 1]])
            start = text.index(name, start)
            end = start + len(name)
        spans[2 * row] = start
        spans[2 * row + 1] = end
    ids = vocabularies.ids.intern_spans(text, span_array, len(rows))
    transcripts = rows.words(vocabularies.words, alternations)
    return Corpus(transcripts, ids, vocabularies, source, rows.numbers)


def _without_score(name: bytes) -> bytes:
    """Sphinx's decoders write `(id -1234)`."""
    parts = name.split()
    return parts[0] if len(parts) == 2 and not parts[1].strip(b"-.0123456789") else name
