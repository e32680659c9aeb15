"""Scoring recognition output: the best alternative of each utterance, and the speakers."""

from __future__ import annotations

from array import array

from htk_compat.errors import HtkError
from htk_compat.formats.patterns import match
from htk_compat.hresults.options import Options
from htk_compat.hresults.selection import Selection
from htk_compat.hresults.utterances import Side, renamed_ids
from scoring_core.align.aligner import align
from scoring_core.align.alignments import MOST_WORDS, Alignments
from scoring_core.align.rules import HTK, NIST
from scoring_core.counts import Counts
from scoring_core.errors import TooLongError
from scoring_core.runtime.vocabulary import Vocabulary


class Recognition:
    """`alignments` has a pair for each item of the selection."""

    def __init__(
        self,
        selection: Selection,
        hypotheses: Side,
        references: Side,
        words: Vocabulary,
        options: Options,
    ) -> None:
        self._rule = NIST if options.nist_rule else HTK
        self._places = hypotheses.place, references.place
        self._hypotheses, self._references = hypotheses.labels.lists(), references.labels.lists()
        longest = max(self._hypotheses.lengths() + self._references.lengths(), default=0)
        if longest <= MOST_WORDS and not options.confusion:
            hypotheses.passages.sources.clear()  # No message can now need the files' text.
        new_ids = _scored_ids(words, options)
        if new_ids is not None:
            self._hypotheses = self._hypotheses.relabel(new_ids)
            self._references = self._references.relabel(new_ids)
        best = selection.hypotheses
        self.errors_by_alternative: list[array[int]] | None = None
        if options.alternatives > 1:
            self.errors_by_alternative = self._try_alternatives(selection)
            best = array("i", best)
            for item, errors in enumerate(self.errors_by_alternative):
                best[item] += errors.index(min(errors))
        self.alignments = self._align(selection.references, best, selection.utterances)

    def _try_alternatives(self, selection: Selection) -> list[array[int]]:
        references, hypotheses, utterances = array("i"), array("i"), array("i")
        parts = []
        for item, count in enumerate(selection.counts):
            references += selection.references[item : item + 1] * count
            utterances += selection.utterances[item : item + 1] * count
            hypotheses.extend(range(selection.hypotheses[item], selection.hypotheses[item] + count))
            parts.append(slice(len(hypotheses) - count, len(hypotheses)))
        errors = self._align(references, hypotheses, utterances).errors
        return [errors[part] for part in parts]

    def _align(
        self, references: array[int], hypotheses: array[int], utterances: array[int]
    ) -> Alignments:
        sides = self._references.select(references), self._hypotheses.select(hypotheses)
        try:
            return align(*sides, self._rule)
        except TooLongError as error:
            place = self._places[error.is_reference](utterances[error.pair])
            report = (5105, "AllocBlock: Cannot allocate the alignment grid")
            raise HtkError(f"{place}: {error}", report) from None


def _scored_ids(words: Vocabulary, options: Options) -> array[int] | None:
    """Each word's id after renaming, or -1 for the null class. None if no word changes."""
    new_ids = renamed_ids(words, options)
    null = words.find(options.null_label)
    if null < 0:
        return new_ids
    return array("i", [-1 if new == null else new for new in new_ids or range(len(words))])


class Speakers:
    """`names` has each item's speaker, or None where the mask does not fit."""

    def __init__(self, mask: bytes, utterance_names: list[bytes], alignments: Alignments) -> None:
        self.names = [match(mask, name, True) for name in utterance_names]
        self.unmatched = self.names.count(None)
        ordered = sorted(name for name in set(self.names) if name is not None)
        groups: dict[bytes | None, int] = {name: group for group, name in enumerate(ordered)}
        groups[None] = -1
        totals = alignments.totals(array("i", map(groups.__getitem__, self.names)), len(ordered))
        self.totals: dict[bytes, Counts] = dict(zip(ordered, totals, strict=True))
