"""Finding each reference's hypothesis, and aligning the two."""

from __future__ import annotations

from array import array

from scoring_core.align.aligner import align
from scoring_core.errors import InputError, LimitError, TooLongError, place, shown
from scoring_core.ids import find_entries, partition_found
from scoring_core.missing_ids import MOST_DOUBTED_LINES, word_in_place_of_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from scoring_core.align.alignments import Alignments
    from scoring_core.align.lexicon import Lexicon
    from scoring_core.align.rules import Rule
    from scoring_core.corpus import Corpus

_NO_IDS = "the file seems to have no utterance ids"
_ADD_IDS = "start each line with an id such as utt1"


class MissingIdsError(InputError):
    """Lines that start with a word, which would be lost if it were taken for an id."""


class DuplicateIdError(InputError):
    """Two utterances of one side have the same id."""


class UnmatchedIdsError(InputError):
    """Hypotheses without a reference. `pairing` lists them."""

    pairing: Pairing


class Pairing:
    """Reference n has the hypothesis entries[n], or -1. If they pair by position, it is None.

    Sides pair by position if they have no ids, are one file each, or share their array of ids, as
    two columns of a table do. `found` and `missing` list the references with and without a
    hypothesis, and `unexpected` the hypotheses without a reference, which are an error.
    """

    entries: array[int] | None = None
    found: Sequence[int] = ()
    missing: Sequence[int] = ()
    unexpected: Sequence[int] = ()

    def __init__(self, references: Corpus, hypotheses: Corpus) -> None:
        self.references = references
        self.hypotheses = hypotheses
        if references.ids is hypotheses.ids or (references.is_one_file and hypotheses.is_one_file):
            _require_equal_lengths(references, hypotheses)
            return
        if references.ids is None or hypotheses.ids is None:
            plain, keyed = sorted((references, hypotheses), key=lambda side: side.ids is not None)
            raise InputError(f"this has no utterance ids, but {keyed.source} has", plain.source)
        id_count = len(references.vocabularies.ids)
        owners = _find(hypotheses.ids, references, references.ids, id_count)
        self.entries = _find(references.ids, hypotheses, hypotheses.ids, id_count)
        self.found, self.missing = partition_found(self.entries)
        self.unexpected = partition_found(owners)[1]
        # Ids that are certain, such as the names of files, vouch for those that they match.
        if self.unexpected or hypotheses.ids_may_be_words:
            _require_ids(references)
        if self.unexpected:
            _require_ids(hypotheses)
            raise self._unmatched()

    def _unmatched(self) -> UnmatchedIdsError:
        references, hypotheses, first = self.references, self.hypotheses, self.unexpected[0]
        problem = f"utterance id '{shown(hypotheses.id(first))}' has no reference"
        if self.missing:
            problem += f", and '{shown(references.id(self.missing[0]))}' has no hypothesis"
        error = UnmatchedIdsError(
            f"{problem}; ids that do not match any in {references.source}: "
            f"{len(self.unexpected)} of {len(hypotheses)}",
            *hypotheses.place(first),
        )
        error.pairing = self
        return error


def align_utterances(
    references: Corpus,
    hypotheses: Corpus,
    rule: Rule,
    chosen: array[int] | None = None,
    entries: array[int] | None = None,
    lexicon: Lexicon | None = None,
) -> Alignments:
    """Align reference chosen[n] with hypothesis entries[n]. -1 is no words, and None is all."""
    said, heard = references.transcripts, hypotheses.transcripts
    try:
        return align(
            said if chosen is None else said.select(chosen),
            heard if entries is None else heard.select(entries),
            rule,
            lexicon,
        )
    except TooLongError as error:
        side, indices = (references, chosen) if error.is_reference else (hypotheses, entries)
        at = error.pair if indices is None else indices[error.pair]
        raise LimitError(f"{place(*side.place(at))}: '{shown(side.id(at))}': {error}") from None


def _require_equal_lengths(references: Corpus, hypotheses: Corpus) -> None:
    if len(references) != len(hypotheses):
        raise InputError(
            f"sentences without ids pair by position, but this has {len(hypotheses)} and"
            f" {references.source} has {len(references)}, counting empty ones",
            hypotheses.source,
        )


def _find(wanted: array[int], side: Corpus, ids: array[int], id_count: int) -> array[int]:
    """Where each wanted id is among a side's `ids`, which must all differ."""
    entries, repeats = find_entries(wanted, ids, id_count)
    if not repeats:
        return entries
    firsts = find_entries(ids, ids, id_count)[0]
    again = next(at for at, first in enumerate(firsts) if first != at)
    problem = (
        f"duplicate utterance id '{shown(side.id(again))}', "
        f"first seen at {place(*side.place(firsts[again]))}"
    )
    if word_in_place_of_id(side) is None:
        raise DuplicateIdError(problem, *side.place(again))
    raise MissingIdsError(f"{problem}; {_NO_IDS}: {_ADD_IDS}", *side.place(again))


def _require_ids(side: Corpus) -> None:
    if len(side) <= MOST_DOUBTED_LINES and (at := word_in_place_of_id(side)) is not None:
        problem = f"{_NO_IDS} ('{shown(side.id(at))}' looks like a word); {_ADD_IDS}"
        raise MissingIdsError(problem, *side.place(at))
