"""From what the user gave to the references, and each system's pairing with them."""

import os
from collections.abc import Sequence

from samescore.formats.inputs import AmbiguousError, Input, Reading, TranscriptFile
from samescore.formats.memory import Sentences, from_memory
from samescore.words.folders import with_folders
from scoring_core.corpus import Corpus
from scoring_core.errors import InputError, shown
from scoring_core.pairing import MissingIdsError, Pairing, UnmatchedIdsError

Source = Sentences | os.PathLike[str] | TranscriptFile

IDS_SHOWN = 5


def read_sources(sources: Sequence[Source], reading: Reading) -> list[Corpus]:
    """The references, then each system's hypotheses."""
    corpora: dict[int, Corpus] = {}
    files: dict[int, Input] = {}
    for at, source in enumerate(sources):
        if isinstance(source, os.PathLike):
            source = TranscriptFile(source)
        if isinstance(source, TranscriptFile):
            files[at] = Input(source, at == 0, reading)
        else:
            name = "hypothesis" + f" {at}" * (len(sources) > 2) if at else "reference"
            corpora[at] = from_memory(source, name, reading)
    if files:
        _read_files(files, corpora)
    return with_folders([corpora[at] for at in range(len(sources))])


def _read_files(files: dict[int, Input], corpora: dict[int, Corpus]) -> None:
    from samescore.formats.integers import refuse_unspelled
    from samescore.formats.registry import read_file

    for at, file in files.items():
        try:
            corpora[at] = read_file(file)
        except AmbiguousError:
            pass  # It is tried again once the other inputs' ids are known.
    for at, file in files.items():
        if at not in corpora:
            corpora[at] = read_file(file)
    for at, file in files.items():
        for other in (0,) if at else range(1, len(corpora)):
            refuse_unspelled(corpora[at], corpora[other], file.option)


def pair(references: Corpus, hypotheses: Corpus) -> Pairing:
    """With advice in each error that only this command can give."""
    try:
        return Pairing(references, hypotheses)
    except MissingIdsError as error:
        advice = (
            "\n  or set --ref-format and --hyp-format: 'sentences' pairs the lines by position,"
            " and 'text' takes each first word for an id"
        )
        raise InputError(error.problem + advice, error.source, error.line) from None
    except UnmatchedIdsError as error:
        missing, found = error.pairing.missing, error.pairing.found
        advice = _some_ids("only in", hypotheses, error.pairing.unexpected)
        advice += _some_ids("only in" if missing else "in", references, missing or found)
        raise InputError(error.problem + advice, error.source, error.line) from None


def _some_ids(where: str, side: Corpus, utterances: Sequence[int]) -> str:
    ids = ", ".join(shown(side.id(at)) for at in utterances[:IDS_SHOWN]) or "none"
    more = f" and {len(utterances) - IDS_SHOWN} more" if len(utterances) > IDS_SHOWN else ""
    return f"\n  {where} {side.source}: {ids}{more}"
