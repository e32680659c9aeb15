"""Transcripts with utterance ids ("keys"), and pairing two sets of them."""

from __future__ import annotations

from array import array

import cython

from scoring_core.errors import InputError, place, shown

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Byte, Bytes, Index, Int32s, Int64s

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from scoring_core.runtime.vocabulary import Vocabulary
    from scoring_core.transcripts import Transcripts


class KeyedTranscripts:
    """Entry n is transcripts[n], has the key id keys[n], and is at the file and line locate(n).

    Sets that are to be compared share their two vocabularies. `source` names the whole set.
    """

    def __init__(
        self,
        transcripts: Transcripts,
        keys: array[int],
        word_vocabulary: Vocabulary,
        key_vocabulary: Vocabulary,
        source: str,
        locate: Callable[[int], tuple[str, int | None]],
    ) -> None:
        self.transcripts = transcripts
        self.keys = keys
        self.word_vocabulary = word_vocabulary
        self.key_vocabulary = key_vocabulary
        self.source = source
        self.locate = locate

    def __len__(self) -> int:
        return len(self.keys)

    def key(self, entry: int) -> bytes:
        return self.key_vocabulary.word(self.keys[entry])

    def all_keys(self) -> list[bytes]:
        return list(map(self.key_vocabulary.words().__getitem__, self.keys))

    def error(self, entry: int, problem: str) -> InputError:
        return InputError(problem, *self.locate(entry))

    def refuse_duplicates(self, advice: str = "") -> None:
        firsts: Int32s
        firsts, repeats = find_entries(self.keys, self.keys, len(self.key_vocabulary))
        entry: Index
        for entry in range(len(firsts) if repeats else 0):
            if firsts[entry] != entry:
                raise self.error(
                    entry,
                    f"duplicate utterance id '{shown(self.key(entry))}', "
                    f"first seen at {place(*self.locate(firsts[entry]))}{advice}",
                )


class Pairing:
    """Reference n has the hypothesis entries[n], or -1. Raises InputError if a key repeats.

    `found` and `missing` list the references with and without a hypothesis, and `unexpected`
    the hypotheses without a reference.
    """

    def __init__(self, references: KeyedTranscripts, hypotheses: KeyedTranscripts) -> None:
        if references.key_vocabulary is not hypotheses.key_vocabulary:
            raise ValueError("both sides need the same vocabulary of keys")
        references.refuse_duplicates()
        hypotheses.refuse_duplicates()
        key_count = len(references.key_vocabulary)
        self.references = references
        self.hypotheses = hypotheses
        self.entries = find_entries(references.keys, hypotheses.keys, key_count)[0]
        self.found, self.missing = partition_found(self.entries)
        owners = find_entries(hypotheses.keys, references.keys, key_count)[0]
        self.unexpected = partition_found(owners)[1]

    def hypotheses_in_order(self) -> Transcripts:
        """A transcript for each reference, empty where the hypothesis is missing."""
        return self.hypotheses.transcripts.select(self.entries)


def find_entries(wanted: Int32s, keys: Int32s, key_count: Index) -> tuple[array[int], bool]:
    """Where each wanted key first stands in `keys`, or -1; and whether any of `keys` repeats."""
    first_entries: Int32s = array("i", [-1]) * key_count
    repeats: cython.bint = False
    at: Index
    for at in range(len(keys)):
        if first_entries[keys[at]] < 0:
            first_entries[keys[at]] = at
        else:
            repeats = True
    result = array("i", [0]) * len(wanted)
    entries: Int32s = result
    for at in range(len(wanted)):
        entries[at] = first_entries[wanted[at]]
    return result, repeats


def partition_found(entries: Int32s) -> tuple[array[int], array[int]]:
    """The indices of the items that are not -1, and of those that are."""
    result = array("i", [0]) * len(entries)
    found: Int32s = result
    missing = array("i")
    count: Index = 0
    at: Index
    for at in range(len(entries)):
        if entries[at] >= 0:
            found[count] = at
            count += 1
        else:
            missing.append(at)
    return result[:count], missing


def keys_of_files(names: list[bytes], keys: Vocabulary) -> array[int]:
    """Intern each name less its folders, written with either slash, and its last extension."""
    data: Bytes = b"".join(names)
    span_array = array("q", [0]) * (2 * len(names))
    spans: Int64s = span_array
    end: Index = 0
    index: Index
    at: Index
    for index in range(len(names)):
        start: Index = end
        end += len(names[index])
        dot: Index = -1
        for at in range(start, end):
            byte: Byte = data[at]
            if byte == 47 or byte == 92:
                start = at + 1
            elif byte == 46:
                dot = at
        spans[2 * index] = start
        spans[2 * index + 1] = dot if dot > start else end
    return keys.intern_spans(data, span_array, len(names))
