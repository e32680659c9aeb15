"""Transcripts from strings and token lists, whether a program or a table's column gave them."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from operator import index
from typing import Any

import cython

from samescore.formats.inputs import Reading, encoded
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts, end_to_end, split_lines

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Index, Int32s

SEPARATOR = "\f"  # White space that sentences seldom hold, as they do a final newline.


def to_transcripts(
    sentences: list[Any],
    reading: Reading,
    words: Vocabulary,
    error: Callable[[int, str], Exception],
) -> Transcripts:
    """`error` makes the exception for a sentence's index and a problem."""
    if not sentences:
        return end_to_end(array("i"), array("q", [0]))
    try:
        text = reading.spaced(encoded(SEPARATOR.join(sentences)))
    except TypeError:
        return _from_tokens(sentences, reading, words, error)
    transcripts: Transcripts = split_lines(text, words, line_end=ord(SEPARATOR)).transcripts
    if len(transcripts) == len(sentences):
        return transcripts
    return to_transcripts([s.replace(SEPARATOR, " ") for s in sentences], reading, words, error)


def _from_tokens(
    sentences: list[Any],
    reading: Reading,
    words: Vocabulary,
    error: Callable[[int, str], Exception],
) -> Transcripts:
    """A token is one word, even if it has spaces. An empty one is none."""
    ids: dict[Any, int] = {"": -1}
    result, offsets = array("i", [0]) * 64, array("q", [0])
    tokens: Int32s = result
    size: Index = 0
    for sentence in sentences:
        try:
            if isinstance(sentence, str):
                sentence = [
                    word.decode(errors="surrogateescape")
                    for word in reading.spaced(encoded(sentence)).split()
                ]
            elif not isinstance(sentence, list) and isinstance(sentence, bytes | set | dict):
                raise TypeError
            for token in sentence:
                found = ids.get(token)
                if found is None:
                    text = token if isinstance(token, str) else str(index(token))
                    found = ids[token] = words.intern(encoded(text))
                if size == len(tokens):
                    tokens = result = result * 2
                tokens[size] = found
                size += tokens[size] >= 0
        except TypeError:
            problem = "a sentence is a string, or a list of strings or integers"
            problem += f", but number {len(offsets)} is {sentence!r:.60}"
            if isinstance(sentence, float) and sentence != sentence:
                problem += "; pandas keeps empty text, and words such as NA, with na_filter=False"
            raise error(len(offsets) - 1, problem) from None
        offsets.append(size)
    return end_to_end(result[:size], offsets)
