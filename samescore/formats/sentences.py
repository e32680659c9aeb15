"""Transcripts from strings and token lists, whether a program or a table's column gave them."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from operator import index
from typing import Any

import cython

from samescore.formats.reading import Reading, decoded, encoded
from scoring_core.line_splitter import LineSplitter
from scoring_core.runtime.memory import unset_array
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts

if cython.compiled:
    from cython.cimports.samescore.formats.utf8 import put_utf8
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from samescore.formats.utf8 import put_utf8
    from scoring_core.runtime.primitives import Index, Int64s, MutableBytes, UInt64, put_eight_bytes

SEPARATOR = "\f"  # White space that sentences seldom hold, as they do a final newline.
USUAL_SENTENCE_BYTES = 100
BATCH_SENTENCES = 128  # Few enough for their text to stay in the cache.


class _BadSentenceError(Exception):
    """Its argument is an index into the batch."""


def to_transcripts(
    sentences: list[Any],
    reading: Reading,
    words: Vocabulary,
    error: Callable[[int, str], Exception],
) -> Transcripts:
    """`error` makes the exception for a sentence's index and a problem."""
    splitter = LineSplitter(words, USUAL_SENTENCE_BYTES * len(sentences), ord(SEPARATOR))
    for first in range(0, len(sentences), BATCH_SENTENCES):
        batch = sentences[first : first + BATCH_SENTENCES]
        try:
            if not _add_strings(batch, reading, splitter):
                _add_tokens(batch, reading, words, splitter)
        except _BadSentenceError as bad:
            at = first + bad.args[0]
            raise error(at, _problem(sentences[at], at + 1)) from None
    return splitter.transcripts()


def _add_strings(sentences: list[Any], reading: Reading, splitter: LineSplitter) -> bool:
    """False, with nothing added, unless they are all strings."""
    try:
        text = SEPARATOR.join(sentences)
    except TypeError:
        return False
    before: Index = len(splitter.offsets)
    splitter.add(reading.spaced(encoded(text)))
    if len(splitter.offsets) == before + len(sentences):
        return True
    del splitter.tokens[splitter.offsets[before - 1] :], splitter.offsets[before:]
    return _add_strings([each.replace(SEPARATOR, " ") for each in sentences], reading, splitter)


def _add_tokens(
    sentences: list[Any], reading: Reading, words: Vocabulary, splitter: LineSplitter
) -> None:
    """A token is one word, even if it has spaces. An empty one is none."""
    text_array = bytearray(256 * len(sentences))  # These two grow if they must.
    span_array = unset_array("q", 64 * len(sentences))
    offset_array = array("q", [0]) * len(sentences)
    before: Index = len(splitter.tokens)
    text: MutableBytes = text_array
    spans: Int64s = span_array
    offsets: Int64s = offset_array
    count: Index = 0
    size: Index = 0
    at: Index = 0
    try:
        for at in range(len(sentences)):
            sentence = sentences[at]
            tokens: list[Any] = sentence if type(sentence) is list else _tokens(sentence, reading)
            item: Index = 0
            while item < len(tokens):
                end: Index = put_utf8(text, size, tokens, item)
                if end < 0 and type(token := tokens[item]) is int:
                    end = _put_number(text, size, token)
                if end < 0:
                    word = encoded(token if isinstance(token, str) else str(index(token)))
                    end = size + len(word)
                    if end >= len(text):
                        text = text_array = text_array + bytes(end)
                    text_array[size:end] = word
                if 2 * count == len(spans):
                    spans = span_array = span_array * 2
                spans[2 * count] = size
                spans[2 * count + 1] = end
                count += end > size
                size = end
                item += 1
            offsets[at] = before + count
    except TypeError:
        raise _BadSentenceError(at) from None
    splitter.tokens.extend(words.intern_spans(text_array, span_array, count))
    splitter.offsets.extend(offset_array)


@cython.cfunc
@cython.inline
def _put_number(text: MutableBytes, at: Index, token: Any) -> Index:  # noqa: ANN401
    """As `put_utf8`, for an id of up to six digits. `str` would triple shape-integers' time."""
    if not 0 <= token < 1_000_000 or at + 8 >= len(text):
        return -1
    number: cython.uint = token
    digits: UInt64 = 0
    length: Index = 1
    _: Index
    for _ in range(6):
        digits = digits << 8 | ord("0") + number % 10
        number //= 10
        length += number > 0
    put_eight_bytes(text, at, digits >> 8 * (6 - length))
    return at + length


def _tokens(sentence: Any, reading: Reading) -> list[Any]:  # noqa: ANN401
    if isinstance(sentence, str):
        return list(map(decoded, reading.spaced(encoded(sentence)).split()))
    if isinstance(sentence, bytes | set | dict):
        raise TypeError
    if hasattr(sentence, "tolist"):  # NumPy and PyTorch are slow to give one item at a time.
        return _tokens(sentence.tolist(), reading)
    return list(sentence)


def _problem(sentence: object, number: int) -> str:
    problem = "a sentence is a string, or a list of strings or integers"
    problem += f", but number {number} is {sentence!r:.60}"
    if isinstance(sentence, float) and sentence != sentence:
        problem += "; pandas keeps empty text, and words such as NA, with na_filter=False"
    return problem
