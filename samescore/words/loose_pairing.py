"""Pairing as `samescore wer` does it: with ids that only look the same, and with advice."""

from array import array
from collections.abc import Callable, Sequence

from samescore.formats.reading import decoded
from samescore.formats.tables import TableCorpus
from samescore.words.settings import Settings
from samescore.words.table_rows import match_rows, without_audio_path
from samescore.words.units import comparable
from scoring_core.corpus import Corpus
from scoring_core.errors import InputError, shown
from scoring_core.missing_ids import word_in_place_of_id
from scoring_core.pairing import DuplicateIdError, MissingIdsError, Pairing, UnmatchedIdsError

IDS_SHOWN = 5
PLAIN_FORMATS = (
    "\n  or set --ref-format and --hyp-format: 'sentences' pairs the lines by position, 'document'"
    " takes a whole file for one utterance, and 'text' takes each first word for an id"
)


def pair(references: Corpus, hypotheses: Corpus, settings: Settings) -> Pairing:
    match_rows(references, hypotheses)
    _drop_final_blank_lines(references, hypotheses)
    _drop_final_blank_lines(hypotheses, references)
    try:
        pairing = _loosely(references, hypotheses, comparable(settings))
    except MissingIdsError as error:
        raise _with_advice(error, PLAIN_FORMATS) from None
    except UnmatchedIdsError as error:
        pairing = error.pairing
        if _has_only_ids(references):
            advice = f"\n  most lines of {references.source} are one word and no id; add the ids"
            raise _with_advice(error, advice + PLAIN_FORMATS) from None
        if settings.mode != "present" or not pairing.found:
            missing, found = pairing.missing, pairing.found
            advice = _some_ids("only in", hypotheses, pairing.unexpected)
            advice += _some_ids("only in" if missing else "in", references, missing or found)
            raise _with_advice(error, advice + _columns(references, hypotheses)) from None
        hypotheses.notes += (f"Hypotheses with no reference, left out: {len(pairing.unexpected)}",)
    except InputError as error:
        if "document" in (references.format_name, hypotheses.format_name):
            for option, side in (("--ref-format", references), ("--hyp-format", hypotheses)):
                if side.ids_may_be_words:
                    cure = f"; {option} document takes the whole of that for one utterance"
                    raise _with_advice(error, cure) from None
        needs_ids = isinstance(error, DuplicateIdError) or None in (references.ids, hypotheses.ids)
        raise _with_advice(error, _columns(references, hypotheses) * needs_ids) from None
    if pairing.missing and settings.mode == "strict":
        raise references.error(
            pairing.missing[0],
            f"'{shown(references.id(pairing.missing[0]))}' has no hypothesis in"
            f" {hypotheses.source}; --mode all or --mode present allows that",
        )
    return pairing


def _has_only_ids(side: Corpus) -> bool:
    """So it seems if its sentences have neither ids nor spaces, as in Chinese."""
    is_bare = 2 * side.transcripts.lengths().count(0) > len(side)
    return is_bare and word_in_place_of_id(side) is not None


def _drop_final_blank_lines(side: Corpus, other: Corpus) -> None:
    """Those of a file of sentences that the other side has no line for."""
    is_longer = side.format_name == "sentences" and len(side) > len(other)
    if is_longer and not any(side.transcripts.lengths()[len(other) :]):
        side.transcripts = side.transcripts.select(array("i", range(len(other))))


def _loosely(references: Corpus, hypotheses: Corpus, fold: Callable[[str], str]) -> Pairing:
    """An id that matches no other exactly takes the one reference that it matches loosely."""
    try:
        return Pairing(references, hypotheses)
    except (UnmatchedIdsError, MissingIdsError):
        assert references.ids is not None and hypotheses.ids is not None
    said, heard = (list(map(decoded, side.all_ids())) for side in (references, hypotheses))
    exact = dict(zip(said, references.ids, strict=True))
    for key in (fold, lambda name: without_audio_path(fold(name))):
        loose: dict[str, int | None] = {}
        for name, number in exact.items():
            loose[key(name)] = None if key(name) in loose else number
        matches = [exact.get(name, loose.get(key(name))) for name in heard]
        if matches.count(None) < len(matches):
            ids = zip(hypotheses.ids, matches, strict=True)
            hypotheses.ids = array("i", [old if new is None else new for old, new in ids])
            break
    return Pairing(references, hypotheses)


def _with_advice(error: InputError, advice: str) -> InputError:
    return InputError(error.problem + advice, error.source, error.line)


def _some_ids(where: str, side: Corpus, utterances: Sequence[int]) -> str:
    ids = ", ".join(shown(side.id(at)) for at in utterances[:IDS_SHOWN]) or "none"
    more = f" and {len(utterances) - IDS_SHOWN} more" if len(utterances) > IDS_SHOWN else ""
    return f"\n  {where} {side.source}: {ids}{more}"


def _columns(*sides: Corpus) -> str:
    return "".join(
        f"\n  --id-column can name a column of {side.source}: {side.table.description}"
        for side in sides
        if isinstance(side, TableCorpus)
    )
