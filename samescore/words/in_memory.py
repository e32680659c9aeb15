"""Transcripts from strings and token lists."""

from array import array
from collections.abc import Iterable, Mapping, Set
from itertools import accumulate
from operator import index
from typing import Any

from htk_compat.transcriptions import Transcriptions
from samescore.words.batches import Interner
from scoring_core.errors import InputError
from scoring_core.transcripts import Transcripts, end_to_end, split_lines

Sentence = str | Iterable[str] | Iterable[int]
Sentences = str | Iterable[Sentence] | Mapping[str, Sentence]


def from_memory(sentences: Sentences, source: str, interner: Interner) -> Transcriptions:
    if isinstance(sentences, str):
        sentences = [sentences]
    if isinstance(sentences, Set | bytes) or not isinstance(sentences, Iterable):
        kind = type(sentences).__name__
        raise InputError(f"expected a sentence, a list, a dict or a Path, not {kind}", source)
    keys = None
    if isinstance(sentences, Mapping):
        keys = interner.key_ids(list(map(interner.encode, map(str, sentences))))
        sentences = sentences.values()
    items: list[Any] = sentences if isinstance(sentences, list) else list(sentences)
    try:
        transcripts = _from_strings(items, interner)
    except TypeError:
        transcripts = _from_plain_tokens(items, interner) or _from_tokens(items, source, interner)
    return interner.batch(transcripts, keys, source)


def _from_strings(sentences: list[str], interner: Interner) -> Transcripts:
    if not sentences:
        return end_to_end(array("i"), array("q", [0]))
    transcripts = split_lines(interner.encode("\n".join(sentences)), interner.words).transcripts
    if len(transcripts) == len(sentences):
        return transcripts
    return _from_strings([sentence.replace("\n", " ") for sentence in sentences], interner)


def _from_plain_tokens(sentences: list[Any], interner: Interner) -> Transcripts | None:
    """Joining is much quicker than looking each token up, if splitting gives the tokens back."""
    if not {list, tuple}.issuperset(map(type, sentences)):
        return None
    try:
        data = interner.encode("\n".join(map(" ".join, sentences)))
    except TypeError:
        return None
    lengths = list(map(len, sentences))
    spaces = sum(lengths) - len(lengths) + lengths.count(0)
    if data.count(b" ") != spaces or any(blank in data for blank in b"\t\v\f\r"):
        return None
    transcripts = split_lines(data, interner.words).transcripts
    return transcripts if transcripts.ends == array("q", accumulate(lengths)) else None


class _TokenIds(dict[Any, int]):
    """A token is one word, even if it has spaces."""

    def __init__(self, interner: Interner) -> None:
        self._interner = interner

    def __missing__(self, token: str | int) -> int:
        text = token if isinstance(token, str) else str(index(token))
        word_id = self[token] = self._interner.words.intern(self._interner.encode(text))
        return word_id


def _from_tokens(sentences: list[Any], source: str, interner: Interner) -> Transcripts:
    word_id = _TokenIds(interner).__getitem__
    tokens: list[int] = []
    offsets = array("q", [0])
    for sentence in sentences:
        try:
            if isinstance(sentence, str):
                tokens += map(interner.words.intern, interner.encode(sentence).split())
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
