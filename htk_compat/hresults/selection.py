"""Deciding which utterances and alternatives are scored, and where the run must stop."""

from __future__ import annotations

from array import array

import cython

from htk_compat.errors import HtkError, warning
from htk_compat.formats.label_sets import NO_LINES
from htk_compat.hresults.options import Options
from htk_compat.hresults.rec_files import Pairs
from htk_compat.hresults.utterances import Side

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Index, Int32s, Int64s

_NO_LINES = cython.declare(Index, NO_LINES)


class Selection:
    """Scored item n is utterance utterances[n]: the list references[n] against each of the
    counts[n] lists that start at hypotheses[n].

    The run reaches `length` utterances, and then fails if there is a `failure`.
    """

    def __init__(self, pairs: Pairs, hypotheses: Side, references: Side, options: Options) -> None:
        self.utterances, self.references, self.hypotheses, self.counts = (
            array("i", [0]) * len(pairs.references) for _ in range(4)
        )
        self.length = 0
        self.failure = pairs.failure
        self.late_warnings: dict[int, bytes] = {}  # To print after an utterance's last alternative.
        sides = _Lists(hypotheses, pairs), _Lists(references, pairs)
        self.keep(_walk(self, sides[0], sides[1], pairs, options))

    def keep(self, items: int) -> None:
        for column in (self.utterances, self.references, self.hypotheses, self.counts):
            del column[items:]


@cython.final
@cython.cclass
class _Lists:
    """The alternatives of one side that TRANSALT leaves: `count` of them from `first`."""

    side: Side
    pairs: Pairs
    warnings: dict[int, bytes]
    first_lists: Int64s
    deepest: Int32s
    only_alternative: Index
    only_level: Index
    level: Index
    level_exists: cython.bint
    first: Index
    count: Index

    def __init__(self, side: Side, pairs: Pairs) -> None:
        self.side, self.pairs, self.warnings = side, pairs, side.labels.warnings
        self.first_lists, self.deepest = side.labels.first_lists, side.labels.deepest
        self.only_alternative = side.only_alternative
        self.only_level = max(side.only_level - 1, 0)
        self.level = side.level
        self.level_exists = side.level == 0 or (
            side.only_level <= 0 and 0 < side.level <= max(side.labels.deepest, default=0)
        )

    @cython.cfunc
    def load(self, utterance: Index) -> cython.bint:
        """False after the last utterance."""
        if self.warnings and utterance in self.warnings:
            self.pairs.warn(utterance, self.warnings[utterance])
        if utterance + 1 == len(self.first_lists):
            if self.side.labels.failure:
                raise self.side.labels.failure
            return False
        self.first = self.first_lists[utterance]
        self.count = self.first_lists[utterance + 1] - self.first
        if self.only_alternative:
            self.first += self.only_alternative - 1
            self.count = 0 < self.only_alternative <= self.count
        at: Index
        for at in range(self.first, self.first + self.count):
            deepest: Index = max(self.deepest[at], 0)
            if deepest < self.only_level:
                report = f"FilterLevel: level {self.only_level} > max[{deepest}]"
                raise self.error(utterance, "TRANSLEV asks for a level that is not here", report)
        return True

    @cython.cfunc
    def check_level(self, utterance: Index, at: Index) -> None:
        if not self.level_exists:
            deepest = 0 if self.side.only_level > 0 else self.deepest[at]
            problem = f"no label is at level {self.level}; lower REFLEVEL or TESTLEVEL"
            report = f"GetAuxLabN: aux idx {self.level} > max[{deepest}]"
            raise self.error(utterance, problem, report)
        if self.deepest[at] < self.level:
            reason = "a transcription without the level asked for counts as empty"
            self.pairs.note(utterance, reason)

    @cython.cfunc
    def require_labels(self, utterance: Index, role: str) -> None:
        if not self.count:
            cure = "lower TRANSALT" if self.only_alternative else "give it a label or remove it"
            report = "GetLabelList: n[1] > numLists[0]"
            raise self.error(utterance, f"this {role} has no labels; {cure}", report)

    def error(self, utterance: int, problem: str, report: str) -> HtkError:
        return HtkError(f"{self.side.place(utterance)}: {problem}", (6570, report))


def _walk(
    selection: Selection,
    hypotheses: _Lists,
    references: _Lists,
    pairs: Pairs,
    options: Options,
) -> int:
    """Meet each warning and error where HTK would. Returns the number of items."""
    utterances: Int32s = selection.utterances
    reference_lists: Int32s = selection.references
    hypothesis_lists: Int32s = selection.hypotheses
    counts: Int32s = selection.counts
    spotting: cython.bint = options.spotting
    renaming: cython.bint = bool(options.equivalences or options.ignore_case)
    most: Index = 1 if spotting else options.alternatives
    utterance: Index = 0
    items: Index = 0
    try:
        while hypotheses.load(utterance) and references.load(utterance):
            references.require_labels(utterance, "reference")
            count: Index = 0
            if references.deepest[references.first] == _NO_LINES:
                text = b"MatchFiles: Reference Transcription File %b is Empty"
                pairs.warn(utterance, warning(3330, text % pairs.names()[utterance]))
            else:
                if renaming:  # HTK renames a reference even if its hypothesis is empty.
                    references.check_level(utterance, references.first)
                if spotting:
                    hypotheses.require_labels(utterance, "hypothesis")
                elif not hypotheses.count:
                    pairs.note(utterance, "an empty hypothesis is left out of every count")
                while count < min(most, hypotheses.count):
                    if hypotheses.deepest[hypotheses.first + count] == _NO_LINES:
                        text = _empty_list(pairs.names()[utterance], count + 1, spotting)
                        selection.late_warnings[utterance] = warning(3330, text)
                        break
                    references.check_level(utterance, references.first)
                    hypotheses.check_level(utterance, hypotheses.first + count)
                    count += 1
            if count:
                utterances[items], counts[items] = utterance, count
                reference_lists[items], hypothesis_lists[items] = references.first, hypotheses.first
                items += 1
            utterance += 1
    except HtkError as error:
        selection.failure = error
    selection.length = utterance
    return items


def _empty_list(name: bytes, number: int, spotting: bool) -> bytes:
    if spotting:
        return b"MatchSpotFile: Test Output File %b is Empty" % name
    return b"MatchRecFiles: Test Output List %b(%d) is Empty" % (name, number)
