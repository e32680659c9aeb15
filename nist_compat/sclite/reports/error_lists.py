"""The words that were confused, inserted or deleted, by falling count and then by their bytes."""

from __future__ import annotations

from array import array

import cython

from scoring_core.align.rules import DELETION, HIT, INSERTION, SUBSTITUTION

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Byte, Bytes, Index, Int32s, Int64s

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from nist_compat.sclite.system import System

_HIT = cython.declare(Byte, HIT)
_DELETION = cython.declare(Byte, DELETION)
_INSERTION = cython.declare(Byte, INSERTION)


class ErrorLists:
    def __init__(self, system: System) -> None:
        alignments = system.alignments
        self._steps = alignments.paths(0, len(alignments))
        self._sides = alignments.side_by_side(0, len(alignments))
        self._offsets = system.step_offsets()
        self._words = system.spellings()

    def sentences_with_each_kind(self, utterances: Sequence[int]) -> list[int]:
        """How many have a substitution, a deletion, and an insertion."""
        steps: Bytes = self._steps
        offsets: Int64s = self._offsets
        result = array("q", [0]) * 4
        sentences: Int64s = result
        utterance: Index
        at: Index
        for utterance in utterances:
            kinds: Index = 0
            for at in range(offsets[utterance], offsets[utterance + 1]):
                kinds |= 1 << steps[at]
            for at in range(len(sentences)):
                sentences[at] += kinds >> at & 1
        return [result[SUBSTITUTION], result[DELETION], result[INSERTION]]

    def lists(self, utterances: Sequence[int]) -> list[tuple[bytes, int, int]]:
        """The pairs; the words inserted, deleted and substituted; and those put in their place."""
        steps: Bytes = self._steps
        offsets: Int64s = self._offsets
        references: Int32s = self._sides[0]
        hypotheses: Int32s = self._sides[1]
        words: list[bytes] = self._words
        pairs: list[bytes] = []
        inserted: list[bytes] = []
        deleted: list[bytes] = []
        said: list[bytes] = []
        heard: list[bytes] = []
        utterance: Index
        at: Index
        for utterance in utterances:
            for at in range(offsets[utterance], offsets[utterance + 1]):
                if steps[at] == _INSERTION:
                    inserted.append(words[hypotheses[at]])
                elif steps[at] == _DELETION:
                    deleted.append(words[references[at]])
                elif steps[at] != _HIT:
                    said.append(words[references[at]])
                    heard.append(words[hypotheses[at]])
                    pairs.append(words[references[at]] + b" ==> " + words[hypotheses[at]])
        return [_listed(errors) for errors in (pairs, inserted, deleted, said, heard)]


def _listed(errors: list[bytes]) -> tuple[bytes, int, int]:
    """The lines, how many they are, and the sum of their counts."""
    counts: dict[bytes, int] = {}
    for error in errors:
        counts[error] = counts.get(error, 0) + 1
    ordered = sorted(sorted(counts), key=counts.__getitem__, reverse=True)
    lines = [
        b"%4d: %4d  ->  %b\n" % (rank, counts[one], one) for rank, one in enumerate(ordered, 1)
    ]
    return b"".join(lines), len(lines), len(errors)
