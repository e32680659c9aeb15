"""From two inputs to hmmscore.tcl's counts."""

from __future__ import annotations

from array import array

from htk_compat.transcriptions import LINES, pair_transcriptions, read_transcriptions
from scoring_core.align.aligner import align
from scoring_core.align.rules import NIST
from scoring_core.errors import InputError, TooLongError
from scoring_core.runtime.vocabulary import Vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scoring_core.counts import Counts
    from scoring_core.keyed import Pairing


def score(reference: str, hypothesis: str, suppressed: list[bytes]) -> tuple[Counts, Pairing]:
    words, keys = Vocabulary(), Vocabulary()
    references = read_transcriptions(reference, words, keys)
    if references.transcripts.starts == references.transcripts.ends:
        problem = "the reference is empty: it has no words to score"
        if references.form == LINES and len(references):
            problem += "; the first word of each line is its utterance id"
        raise InputError(problem, reference)
    pairing = pair_transcriptions(references, read_transcriptions(hypothesis, words, keys))
    sides = [references.transcripts, pairing.hypotheses_in_order()]
    if dropped := set(map(words.find, suppressed)) - {-1}:
        new_ids = array("i", range(len(words)))
        for word in dropped:
            new_ids[word] = -1
        sides = [side.relabel(new_ids) for side in sides]
        if sides[0].starts == sides[0].ends:
            raise InputError("the reference is empty: all of its words are suppressed", reference)
    try:
        return align(sides[0], sides[1], NIST).total(), pairing
    except TooLongError as error:
        if error.is_reference:
            raise references.error(error.pair, str(error)) from None
        raise pairing.hypotheses.error(pairing.entries[error.pair], str(error)) from None
