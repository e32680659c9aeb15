"""Kaldi's archives of integer vectors, whose words are in a symbol table."""

import functools
import io
import os
import re
import warnings
from array import array
from collections.abc import Callable
from typing import Any

from samescore.formats.reading import Input
from scoring_core.corpus import Corpus, keyed_lines
from scoring_core.errors import InputError, shown
from scoring_core.runtime.text import HEAD_BYTES
from scoring_core.runtime.vocabulary import Vocabularies
from scoring_core.transcripts import end_to_end

BRACKETS = (b"[", b"]")  # Some writers put them round a text vector.
DROPPED, UNKNOWN = -1, -2
SAMPLE_WORDS = 10_000
_BINARY_KEY = rb"\s*([^\s\0]+) (?=\0B)"


def is_binary(file: Input) -> bool:
    return not file.is_folder and re.match(_BINARY_KEY, file.content[:HEAD_BYTES]) is not None


def are_symbols(file: Input) -> bool:
    """Whether lines of text hold the integers of the symbol table that the user has named."""
    if file.file.symbols is None:
        return False
    numbers = Vocabularies()
    keyed_lines(file.text, file.name, numbers)
    words = set(numbers.words.words()).difference(BRACKETS)
    if not (words and all(map(bytes.isdigit, words))):
        return False
    if 2 * len(words.intersection(_symbols(file).values())) > len(words):
        raise InputError(
            f"these numbers could be the integers of {os.fspath(file.file.symbols)} or its words;"
            f" say which with {file.option} integers or {file.option} text",
            file.name,
        )
    return True


def refuse_unspelled(corpus: Corpus, other: Corpus, option: str) -> None:
    """Integers scored against words would give an error rate, and a meaningless one."""

    def numerals(side: Corpus) -> float:
        words = side.vocabularies.words.words_of(side.transcripts.tokens[:SAMPLE_WORDS])
        return sum(word.isdigit() or word in BRACKETS for word in words) / (len(words) or 1)

    comparable = corpus.ids_may_be_words and other.transcripts.tokens
    if comparable and numerals(corpus) == 1 and numerals(other) < 0.5:
        raise InputError(
            f"this has only integers, and {other.source} has words; name their table"
            f" with --symbols, or score them as they are with {option} text",
            corpus.source,
        )


def read_integers(file: Input) -> Corpus:
    symbols = _symbols(file)
    numbers = Vocabularies(file.vocabularies.ids)
    # kaldi-io would join a text entry of under two characters to the next line.
    if is_binary(file):
        corpus = _read_binary(file.content, file.name, numbers)
    else:
        corpus = keyed_lines(file.text, file.name, numbers)
    new_ids = array("i")
    for number in numbers.words.words():
        word = symbols.get(int(number)) if _is_integer(number) else None
        missing = DROPPED if number in BRACKETS else UNKNOWN
        new_ids.append(missing if word is None else file.vocabularies.words.intern(word))
    if UNKNOWN in new_ids:
        unknown = new_ids.index(UNKNOWN)
        at = next(at for at in range(len(corpus)) if unknown in corpus.transcripts[at])
        raise corpus.error(
            at,
            f"'{shown(numbers.words.word(unknown))}' in utterance '{shown(corpus.id(at))}'"
            f" is not an integer of {file.file.symbols}",
        )
    corpus.transcripts = corpus.transcripts.relabel(new_ids)
    corpus.vocabularies = file.vocabularies
    return corpus


def _symbols(file: Input) -> dict[int, bytes]:
    if file.file.symbols is None:
        problem = "an archive of integers needs their words: name the table with --symbols"
        raise InputError(problem, file.name)
    path = os.fspath(file.file.symbols)
    reading = file.reading
    return reading.once(_parse_symbols, path, lambda: _parse_symbols(reading.text_of(path), path))


def _parse_symbols(text: bytes, source: str) -> dict[int, bytes]:
    """A table such as words.txt: `word integer` a line."""
    words: dict[int, bytes] = {}
    for number, line in enumerate(text.split(b"\n"), 1):
        fields = line.split()
        if not fields:
            continue
        if len(fields) != 2 or not _is_integer(fields[1]):
            problem = f"a line of a symbol table is 'word integer', not '{shown(line)}'"
            raise InputError(problem, source, number)
        if (other := words.setdefault(int(fields[1]), fields[0])) != fields[0]:
            problem = f"{int(fields[1])} already stands for '{shown(other)}'"
            raise InputError(problem, source, number)
    return words


def _is_integer(word: bytes) -> bool:
    return word.isdigit() and len(word) < 19


class _Stream(io.BytesIO):
    """kaldi-io gets this and never a name, which it would run if it ended with a bar."""

    mode = "rb"


def _read_binary(data: bytes, source: str, numbers: Vocabularies) -> Corpus:
    read_vector, find_key = _vector_reader(), re.compile(_BINARY_KEY).match
    stream = _Stream(data)
    keys, offsets = array("i"), array("q", [0])
    values: list[int] = []
    at = 0
    while at < len(data) and ((key := find_key(data, at)) or data[at:].strip()):
        # kaldi-io trusts the sizes that it reads, and takes some bytes of UTF-8 keys for spaces.
        start = key.end() if key else at
        length = int.from_bytes(data[start + 3 : start + 7], "little")
        at = start + 7 + 5 * length
        if not key or at > len(data) or data[start + 2 : at : 5].strip(b"\4"):
            problem = "is cut short, or is not a binary vector of integers"
            raise InputError(f"entry {len(keys) + 1} {problem}", source)
        stream.seek(start)
        values += read_vector(stream).tolist()
        keys.append(numbers.ids.intern(key[1]))
        offsets.append(len(values))
    ids = {value: numbers.words.intern(b"%d" % value) for value in dict.fromkeys(values)}
    tokens = array("i", map(ids.__getitem__, values))
    return Corpus(end_to_end(tokens, offsets), keys, numbers, source)


@functools.cache
def _vector_reader() -> Callable[[_Stream], Any]:
    """Importing kaldi-io edits PATH, and prints a banner unless KALDI_ROOT exists."""
    saved = {name: os.environ.get(name) for name in ("PATH", "KALDI_ROOT")}
    os.environ.update(KALDI_ROOT=os.sep, PATH=saved["PATH"] or os.defpath)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            from kaldi_io import read_vec_int
    finally:
        for name, value in saved.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
    reader: Callable[[_Stream], Any] = read_vec_int
    return reader
