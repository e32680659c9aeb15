"""Kaldi's archives of integer vectors, whose words are in a symbol table."""

import functools
import io
import os
import re
import warnings
from array import array
from collections.abc import Callable
from typing import Any

from htk_compat.transcriptions import Transcriptions
from kaldi_compat.formats.transcripts import parse_transcripts
from samescore.inputs import read_input
from samescore.words.batches import Interner
from scoring_core.errors import InputError, shown
from scoring_core.runtime.text import clean_text
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import end_to_end

BRACKETS = (b"[", b"]")  # Some writers put them round a text vector.
UNKNOWN = -2
_BINARY_KEY = re.compile(rb"\s*([^\s\0]+) (?=\0B)")


class Symbols:
    """A table such as words.txt: `word integer` a line."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.source = os.fspath(path)
        self.words: dict[int, bytes] = {}
        for number, line in enumerate(clean_text(read_input(path), self.source).splitlines(), 1):
            fields = line.split()
            if not fields:
                continue
            if len(fields) != 2 or not is_integer(fields[1]):
                problem = f"a line of a symbol table is 'word integer', not '{shown(line)}'"
                raise InputError(problem, self.source, number)
            if (other := self.words.setdefault(int(fields[1]), fields[0])) != fields[0]:
                problem = f"{int(fields[1])} already stands for '{shown(other)}'"
                raise InputError(problem, self.source, number)


def is_integer(word: bytes) -> bool:
    return word.isdigit() and len(word) < 19


def is_binary_archive(data: bytes) -> bool:
    return _BINARY_KEY.match(data, 0, 4096) is not None


class IntegerArchive:
    """The entries of a file, text or binary, with their integers as words of their own."""

    def __init__(self, data: bytes, source: str, interner: Interner) -> None:
        self._interner = interner
        numbers = Vocabulary()
        if is_binary_archive(data):
            self._batch = _read_binary(data, source, numbers, interner)
        else:
            # kaldi-io joins a text entry of under two characters to the next line.
            table = parse_transcripts(clean_text(data, source), source, numbers, interner.keys)
            line = table.lines.__getitem__
            self._batch = interner.batch(table.transcripts, table.keys, source, line)
        self._numbers = numbers.words()

    def spelled(self, symbols: Symbols) -> Transcriptions:
        new_ids = array("i")
        for number in self._numbers:
            word = symbols.words.get(int(number)) if is_integer(number) else None
            missing = -1 if number in BRACKETS else UNKNOWN
            new_ids.append(missing if word is None else self._interner.words.intern(word))
        batch = self._batch
        if UNKNOWN in new_ids:
            unknown = new_ids.index(UNKNOWN)
            entry = next(at for at in range(len(batch)) if unknown in batch.transcripts[at])
            raise batch.error(
                entry,
                f"'{shown(self._numbers[unknown])}' in utterance '{shown(batch.key(entry))}'"
                f" is not an integer of {symbols.source}",
            )
        batch.transcripts = batch.transcripts.relabel(new_ids)
        return batch


class _Stream(io.BytesIO):
    """kaldi-io gets this and never a name, which it would run if it ended with a bar."""

    mode = "rb"


def _read_binary(
    data: bytes, source: str, numbers: Vocabulary, interner: Interner
) -> Transcriptions:
    read_vector = _vector_reader()
    stream = _Stream(data)
    keys, offsets = array("i"), array("q", [0])
    values: list[int] = []
    end = len(data)
    at = 0
    while at < end and ((key := _BINARY_KEY.match(data, at)) or data[at:].strip()):
        # kaldi-io trusts the sizes that it reads, and takes some bytes of UTF-8 keys for spaces.
        start = key.end() if key else at
        length = int.from_bytes(data[start + 3 : start + 7], "little")
        at = start + 7 + 5 * length
        if not key or at > end or data[start + 2 : at : 5].strip(b"\4"):
            problem = "is cut short, or is not a binary vector of integers"
            raise InputError(f"entry {len(keys) + 1} {problem}", source)
        stream.seek(start)
        values += read_vector(stream).tolist()
        keys.append(interner.keys.intern(key[1]))
        offsets.append(len(values))
    ids = {value: numbers.intern(b"%d" % value) for value in dict.fromkeys(values)}
    tokens = array("i", map(ids.__getitem__, values))
    return interner.batch(end_to_end(tokens, offsets), keys, source)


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
