"""The words that were confused, inserted or deleted, by falling count and then by their bytes."""

from __future__ import annotations

from array import array

import cython

from nist_compat.formats.rows import consecutive
from scoring_core.align.rules import DELETION, INSERTION, SUBSTITUTION

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Byte,
        Bytes,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        put_bytes,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from nist_compat.sclite.system import System

_DELETION = cython.declare(Byte, DELETION)
_INSERTION = cython.declare(Byte, INSERTION)
_MOST_BYTES_BESIDE_WORDS = cython.declare(Index, 48)


class Errors:
    """The errors of some utterances. Their words are numbered in the order of their bytes.

    `sentences` says how many of the utterances have a substitution, a deletion and an insertion.
    """

    def __init__(self, system: System, utterances: Sequence[int]) -> None:
        said, heard, substituting = _words_of(system, utterances, SUBSTITUTION)
        deleted, _, deleting = _words_of(system, utterances, DELETION)
        _, inserted, inserting = _words_of(system, utterances, INSERTION)
        self.sentences = [substituting, deleting, inserting]
        spellings: list[bytes] = system.spellings()
        ranks: dict[int, int] = dict.fromkeys(said + heard + deleted + inserted, 0)
        words: list[bytes] = []
        for token in sorted(ranks, key=spellings.__getitem__):
            if not words or spellings[token] != words[len(words) - 1]:
                words.append(spellings[token])
            ranks[token] = len(words) - 1
        self._text = b"".join(words)
        self._offsets = array("q", [0]) * (len(words) + 1)
        offsets: Int64s = self._offsets
        at: Index
        for at in range(len(words)):
            offsets[at + 1] = offsets[at] + len(words[at])
        self._said, self._heard, self._deleted, self._inserted = [
            array("i", [ranks[token] for token in tokens])
            for tokens in (said, heard, deleted, inserted)
        ]

    def lists(self) -> list[tuple[bytes, int, int]]:
        """The pairs; the words inserted, deleted and substituted; and those put in their place.

        Each list comes with its number of lines and its total count.
        """
        singles = (self._inserted, self._deleted, self._said, self._heard)
        pairs = self._listed(self._said, self._heard, True)
        return [pairs] + [self._listed(words, words, False) for words in singles]

    def _listed(
        self, firsts: Int32s, seconds: Int32s, shows_both: cython.bint
    ) -> tuple[bytes, int, int]:
        text: Bytes = self._text
        offsets: Int64s = self._offsets
        order: Int32s = _sorted(_sorted(consecutive(0, len(firsts)), seconds), firsts)
        # The first of each run of equal errors gets the count, and the others are dropped.
        shortfalls: Int32s = array("i", [len(order)]) * len(order)
        kept: Index = 0
        size: Index = 0
        at: Index
        for at in range(len(order)):
            error: Index = order[at]
            leader: Index = order[max(kept - 1, 0)]
            if not kept or firsts[error] != firsts[leader] or seconds[error] != seconds[leader]:
                order[kept] = leader = error
                kept += 1
                size += offsets[firsts[error] + 1] - offsets[firsts[error]]
                size += offsets[seconds[error] + 1] - offsets[seconds[error]]
            shortfalls[leader] -= 1
        order = _sorted(order[:kept], shortfalls)

        result = bytearray(size + kept * _MOST_BYTES_BESIDE_WORDS)
        lines: MutableBytes = result
        size = 0
        for at in range(kept):
            error = order[at]
            size = _put_text(lines, _put_number(lines, size, at + 1), b": ")
            size = _put_number(lines, size, len(firsts) - shortfalls[error])
            size = _put_text(lines, size, b"  ->  ")
            size = put_bytes(lines, size, text, offsets[firsts[error]], offsets[firsts[error] + 1])
            if shows_both:
                size = _put_text(lines, size, b" ==> ")
                word: Index = seconds[error]
                size = put_bytes(lines, size, text, offsets[word], offsets[word + 1])
            size = _put_text(lines, size, b"\n")
        return bytes(memoryview(result)[:size]), kept, len(firsts)


def _words_of(
    system: System, utterances: Sequence[int], kind: Byte
) -> tuple[list[int], list[int], int]:
    """Each side's words at the steps of one kind, and how many utterances have such a step."""
    alignments = system.alignments
    steps: Bytes
    step_starts: Int64s
    steps, step_starts = alignments.steps()
    lengths: Int32s = alignments.lengths
    references: Int32s = alignments.reference.tokens
    reference_starts: Int64s = alignments.reference.starts
    hypotheses: Int32s = alignments.hypothesis.tokens
    hypothesis_starts: Int64s = alignments.hypothesis.starts
    said: list[int] = []
    heard: list[int] = []
    sentences: Index = 0
    utterance: Index
    at: Index
    for utterance in utterances:
        said_at: Index = reference_starts[utterance]
        heard_at: Index = hypothesis_starts[utterance]
        found: cython.bint = False
        for at in range(step_starts[utterance], step_starts[utterance] + lengths[utterance]):
            if steps[at] == kind:
                found = True
                if kind != _INSERTION:
                    said.append(references[said_at])
                if kind != _DELETION:
                    heard.append(hypotheses[heard_at])
            said_at += steps[at] != _INSERTION
            heard_at += steps[at] != _DELETION
        sentences += found
    return said, heard, sentences


def _sorted(items: Int32s, keys: Int32s) -> array[int]:
    """A stable counting sort by keys[item]."""
    most: Index = 0
    at: Index
    for at in range(len(items)):
        most = max(most, keys[items[at]])
    places: Int32s = array("i", [0]) * (most + 2)
    for at in range(len(items)):
        places[keys[items[at]] + 1] += 1
    for at in range(most):
        places[at + 1] += places[at]
    result = array("i", [0]) * len(items)
    ordered: Int32s = result
    for at in range(len(items)):
        ordered[places[keys[items[at]]]] = items[at]
        places[keys[items[at]]] += 1
    return result


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _put_text(lines: MutableBytes, size: Index, text: bytes) -> Index:
    byte: Byte
    for byte in text:
        lines[size] = byte
        size += 1
    return size


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _put_number(lines: MutableBytes, start: Index, number: Index) -> Index:
    """C's `%4d`, for a number above 0."""
    end: Index = start + 4
    beyond: Index = number // 10_000
    while beyond:
        end += 1
        beyond //= 10
    at: Index
    for at in range(end - 1, start - 1, -1):
        lines[at] = ord("0") + number % 10 if number else ord(" ")
        number //= 10
    return end
