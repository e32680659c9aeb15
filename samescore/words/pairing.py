"""Finding each reference's hypothesis."""

from collections.abc import Sequence

from htk_compat.transcriptions import LINES, Transcriptions, pair_transcriptions
from samescore.words.batches import NUMBERED
from scoring_core.errors import InputError, shown
from scoring_core.keyed import Pairing

IDS_SHOWN = 5


def pair(references: Transcriptions, hypotheses: Transcriptions) -> Pairing | None:
    """None where the two sides pair by position."""
    if NUMBERED in (references.form, hypotheses.form):
        _check_positions(references, hypotheses)
        return None
    try:
        return pair_transcriptions(references, hypotheses)
    except InputError as error:
        advice = _advice(references, hypotheses, error)
        raise InputError(error.problem + advice, error.source, error.line) from None


def _check_positions(references: Transcriptions, hypotheses: Transcriptions) -> None:
    if references.form != hypotheses.form:
        plain, keyed = (
            (references, hypotheses) if references.form == NUMBERED else (hypotheses, references)
        )
        raise InputError(f"this has no utterance ids, but {keyed.source} has", plain.source)
    wanted, given = len(references.transcripts), len(hypotheses.transcripts)
    if wanted != given:
        raise InputError(
            f"sentences without ids pair by position, but this has {given} and"
            f" {references.source} has {wanted}, counting empty ones",
            hypotheses.source,
        )


def _advice(references: Transcriptions, hypotheses: Transcriptions, error: InputError) -> str:
    advice = ""
    try:
        pairing = Pairing(references, hypotheses)
    except InputError:
        pass
    else:
        if pairing.unexpected:
            advice += _some_ids("only in", hypotheses, pairing.unexpected)
            if pairing.missing:
                advice += _some_ids("only in", references, pairing.missing)
            else:
                advice += _some_ids("in", references, pairing.found)
    if "no utterance ids" in error.problem and LINES in (references.form, hypotheses.form):
        advice += (
            "\n  or set --ref-format and --hyp-format: 'sentences' pairs the lines by position,"
            " and 'text' takes each first word for an id"
        )
    return advice


def _some_ids(where: str, side: Transcriptions, entries: Sequence[int]) -> str:
    ids = ", ".join(shown(side.key(entry)) for entry in entries[:IDS_SHOWN]) or "none"
    more = f" and {len(entries) - IDS_SHOWN} more" if len(entries) > IDS_SHOWN else ""
    return f"\n  {where} {side.source}: {ids}{more}"
