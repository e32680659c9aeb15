"""Deciding which utterances and alternatives are scored, and where the run must stop."""

from __future__ import annotations

from array import array

import cython

from htk_compat.errors import HtkError, warning
from htk_compat.hresults.options import Options
from htk_compat.hresults.rec_files import Pairs
from htk_compat.hresults.utterances import Side

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Index, Int32s, Int64s


class Selection:
    """Scored item n is utterance utterances[n]: the list references[n] against each of the
    counts[n] lists that start at hypotheses[n].

    The run reaches `length` utterances, and then fails if there is a `failure`.
    """

    def __init__(self, size: int) -> None:
        self.utterances = array("i", [0]) * size
        self.references = array("i", [0]) * size
        self.hypotheses = array("i", [0]) * size
        self.counts = array("i", [0]) * size
        self.length = 0
        self.failure: HtkError | None = None
        # What HTK prints before an utterance is scored, and after its last alternative.
        self.warnings: dict[int, bytes] = {}
        self.late_warnings: dict[int, bytes] = {}
        self.notes: dict[str, list[int]] = {}

    def warn(self, utterance: int, text: bytes) -> None:
        self.warnings[utterance] = self.warnings.get(utterance, b"") + text

    def note(self, utterance: int, reason: str) -> None:
        self.notes.setdefault(reason, []).append(utterance)

    def keep(self, items: int) -> None:
        for column in (self.utterances, self.references, self.hypotheses, self.counts):
            del column[items:]


@cython.final
@cython.cclass
class _Lists:
    """The alternatives of one side that TRANSALT leaves: `count` of them from `first`."""

    side: Side
    first_lists: Int64s
    lines: Int64s
    deepest: Int64s
    only_alternative: Index
    only_level: Index
    level: Index
    level_exists: cython.bint
    first: Index
    count: Index

    def __init__(self, side: Side) -> None:
        self.side = side
        self.first_lists = side.labels.first_lists
        self.lines = side.labels.lines
        self.deepest = side.labels.deepest
        self.only_alternative = side.only_alternative
        self.only_level = max(side.only_level - 1, 0)
        self.level = side.level
        self.level_exists = side.level == 0 or (
            side.only_level <= 0 and 0 < side.level <= max(side.labels.deepest, default=0)
        )

    @cython.cfunc
    def load(self, utterance: Index) -> cython.int:
        if utterance + 1 == len(self.first_lists):
            raise self.side.labels.failure or _EndOfPairs
        self.first = self.first_lists[utterance]
        self.count = self.first_lists[utterance + 1] - self.first
        if self.only_alternative:
            self.first += self.only_alternative - 1
            self.count = 0 < self.only_alternative <= self.count
        at: Index
        for at in range(self.first, self.first + self.count):
            if self.deepest[at] < self.only_level:
                raise HtkError(
                    f"{self.side.place(utterance)}: TRANSLEV asks for a level that is not here",
                    (6570, f"FilterLevel: level {self.only_level} > max[{self.deepest[at]}]"),
                )
        return 0

    @cython.cfunc
    def check_level(self, utterance: Index, at: Index, selection: Selection) -> cython.int:
        if not self.level_exists:
            deepest = 0 if self.side.only_level > 0 else self.deepest[at]
            raise HtkError(
                f"{self.side.place(utterance)}: no label is at level {self.level}; "
                "lower REFLEVEL or TESTLEVEL",
                (6570, f"GetAuxLabN: aux idx {self.level} > max[{deepest}]"),
            )
        if self.deepest[at] < self.level:
            selection.note(utterance, "a transcription without the level asked for counts as empty")
        return 0

    @cython.cfunc
    def require_labels(self, utterance: Index, role: str) -> cython.int:
        if not self.count:
            cure = "lower TRANSALT" if self.only_alternative else "give it a label or remove it"
            raise HtkError(
                f"{self.side.place(utterance)}: this {role} has no labels; {cure}",
                (6570, "GetLabelList: n[1] > numLists[0]"),
            )
        return 0


class _EndOfPairs(Exception):
    pass


def select(pairs: Pairs, hypotheses: Side, references: Side, options: Options) -> Selection:
    """Walk the utterances in order, meeting warnings and errors where HTK would."""
    selection = Selection(len(pairs.references))
    walk = _Walk(pairs, hypotheses, references, options, selection)
    try:
        walk.run()
    except HtkError as error:
        selection.failure = error
    except _EndOfPairs:
        selection.failure = pairs.failure
    selection.length = walk.utterance
    items = walk.items
    del walk  # Arrays cannot shrink while they are viewed.
    selection.keep(items)
    return selection


@cython.final
@cython.cclass
class _Walk:
    utterance = cython.declare(Index, visibility="readonly")
    items = cython.declare(Index, visibility="readonly")
    pairs: Pairs
    hypotheses: _Lists
    references: _Lists
    options: Options
    selection: Selection

    def __init__(
        self,
        pairs: Pairs,
        hypotheses: Side,
        references: Side,
        options: Options,
        selection: Selection,
    ) -> None:
        self.utterance = self.items = 0
        self.pairs = pairs
        self.hypotheses = _Lists(hypotheses)
        self.references = _Lists(references)
        self.options = options
        self.selection = selection

    def run(self) -> None:
        selection: Selection = self.selection
        utterances: Int32s = selection.utterances
        reference_lists: Int32s = selection.references
        hypothesis_lists: Int32s = selection.hypotheses
        counts: Int32s = selection.counts
        hypotheses: _Lists = self.hypotheses
        references: _Lists = self.references
        spotting: cython.bint = self.options.spotting
        renaming: cython.bint = bool(self.options.equivalences or self.options.ignore_case)
        most: Index = 1 if spotting else self.options.alternatives
        loading_warnings = (
            self.pairs.warnings,
            hypotheses.side.labels.warnings,
            references.side.labels.warnings,
        )
        any_warnings: cython.bint = any(loading_warnings)
        while True:
            utterance: Index = self.utterance
            if any_warnings:
                selection.warn(utterance, loading_warnings[0].get(utterance, b""))
                selection.warn(utterance, loading_warnings[1].get(utterance, b""))
            hypotheses.load(utterance)
            if any_warnings:
                selection.warn(utterance, loading_warnings[2].get(utterance, b""))
            references.load(utterance)
            references.require_labels(utterance, "reference")
            count: Index = 0
            if not references.lines[references.first]:
                selection.warn(
                    utterance, self._empty(b"MatchFiles: Reference Transcription File %b is Empty")
                )
            else:
                if renaming:  # HTK renames a reference even if its hypothesis is empty.
                    references.check_level(utterance, references.first, selection)
                if spotting:
                    hypotheses.require_labels(utterance, "hypothesis")
                elif not hypotheses.count:
                    selection.note(utterance, "an empty hypothesis is left out of every count")
                while count < min(most, hypotheses.count):
                    if not hypotheses.lines[hypotheses.first + count]:
                        self._warn_of_empty_list(count, spotting)
                        break
                    references.check_level(utterance, references.first, selection)
                    hypotheses.check_level(utterance, hypotheses.first + count, selection)
                    count += 1
            if count:
                utterances[self.items] = utterance
                reference_lists[self.items] = references.first
                hypothesis_lists[self.items] = hypotheses.first
                counts[self.items] = count
                self.items += 1
            self.utterance += 1

    def _empty(self, text: bytes) -> bytes:
        return warning(3330, text % self.pairs.name(self.utterance))

    def _warn_of_empty_list(self, index: int, spotting: bool) -> None:
        self.selection.late_warnings[self.utterance] = self._empty(
            b"MatchSpotFile: Test Output File %b is Empty"
            if spotting
            else b"MatchRecFiles: Test Output List %%b(%d) is Empty" % (index + 1)
        )
