"""Transcripts from strings and token lists."""

from array import array
from collections.abc import Iterable, Mapping, Set
from itertools import accumulate
from operator import index
from typing import Any

from samescore.formats.inputs import Reading, encoded
from scoring_core.corpus import Corpus
from scoring_core.errors import InputError
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts, end_to_end, split_lines

Sentence = str | Iterable[str] | Iterable[int]
Sentences = str | Iterable[Sentence] | Mapping[str, Sentence]


def from_memory(sentences: Sentences, source: str, reading: Reading) -> Corpus:
    vocabularies, words = reading.vocabularies, reading.vocabularies.words
    if isinstance(sentences, str):
        sentences = [sentences]
    if isinstance(sentences, Set | bytes) or not isinstance(sentences, Iterable):
        kind = type(sentences).__name__
        raise InputError(f"expected a sentence, a list, a dict or a Path, not {kind}", source)
    keys = None
    if isinstance(sentences, Mapping):
        keys = vocabularies.ids.intern_all(list(map(encoded, map(str, sentences))))
        sentences = sentences.values()
    items: list[Any] = sentences if isinstance(sentences, list) else list(sentences)
    try:
        transcripts = _from_strings(items, words)
    except TypeError:
        transcripts = _from_plain_tokens(items, words) or _from_tokens(items, source, words)
    return Corpus(transcripts, keys, vocabularies, source)


def _from_strings(sentences: list[str], words: Vocabulary) -> Transcripts:
    if not sentences:
        return end_to_end(array("i"), array("q", [0]))
    transcripts = split_lines(encoded("\n".join(sentences)), words).transcripts
    if len(transcripts) == len(sentences):
        return transcripts
    return _from_strings([sentence.replace("\n", " ") for sentence in sentences], words)


def _from_plain_tokens(sentences: list[Any], words: Vocabulary) -> Transcripts | None:
    """Joining is much quicker than looking each token up, if splitting gives the tokens back."""
    if not {list, tuple}.issuperset(map(type, sentences)):
        return None
    try:
        data = encoded("\n".join(map(" ".join, sentences)))
    except TypeError:
        return None
    lengths = list(map(len, sentences))
    spaces = sum(lengths) - len(lengths) + lengths.count(0)
    if data.count(b" ") != spaces or any(blank in data for blank in b"\t\v\f\r"):
        return None
    transcripts = split_lines(data, words).transcripts
    return transcripts if transcripts.ends == array("q", accumulate(lengths)) else None


class _TokenIds(dict[Any, int]):
    """A token is one word, even if it has spaces."""

    def __init__(self, words: Vocabulary) -> None:
        self._words = words

    def __missing__(self, token: str | int) -> int:
        text = token if isinstance(token, str) else str(index(token))
        word_id = self[token] = self._words.intern(encoded(text))
        return word_id


def _from_tokens(sentences: list[Any], source: str, words: Vocabulary) -> Transcripts:
    word_id = _TokenIds(words).__getitem__
    tokens: list[int] = []
    offsets = array("q", [0])
    for sentence in sentences:
        try:
            if isinstance(sentence, str):
                tokens += map(words.intern, encoded(sentence).split())
            elif isinstance(sentence, bytes | set | dict):
                raise TypeError
            else:
                tokens += map(word_id, sentence)
        except TypeError:
            problem = "a sentence is a string, or a list of strings or integers"
            raise InputError(
                f"{problem}, but number {len(offsets)} is {sentence!r:.60}", source
            ) from None
        offsets.append(len(tokens))
    return end_to_end(array("i", tokens), offsets)
