"""Whose each utterance is."""

import os
from collections.abc import Mapping, Sequence, Set

from htk_compat.formats.patterns import match
from samescore.formats.inputs import Reading, decoded, encoded
from scoring_core.corpus import keyed_lines
from scoring_core.errors import InputError, SamescoreError
from scoring_core.runtime.vocabulary import Vocabularies

Speakers = str | os.PathLike[str] | Mapping[str, str] | Sequence[str]


def listed_speakers(speakers: Speakers, ids: list[str], reading: Reading) -> list[str]:
    source = "speakers"
    if isinstance(speakers, str | os.PathLike):
        source = os.fspath(speakers)
        speakers = _read_utt2spk(source, reading)
    if not isinstance(speakers, Mapping):
        if isinstance(speakers, Set):
            raise InputError("a set has no order; give a list or a dict", source)
        names = list(map(str, speakers))
        if len(names) != len(ids):
            raise InputError(f"there are {len(names)} for {len(ids)} utterances", source)
        return names
    by_id = {str(key): str(speaker) for key, speaker in speakers.items()}
    if unknown := [key for key in ids if key not in by_id]:
        problem = f"no speaker for {len(unknown)} of the {len(ids)} utterances, such as"
        raise InputError(f"{problem} '{unknown[0]}'", source)
    return list(map(by_id.__getitem__, ids))


def masked_speakers(mask: str, ids: list[str]) -> list[str]:
    if "%" not in mask:
        raise SamescoreError(f"the speaker mask '{mask}' needs a % for each character to keep")
    pattern = encoded(mask)
    speakers = []
    for key in ids:
        speaker = match(pattern, encoded(key), True)
        if speaker is None:
            raise SamescoreError(
                f"the speaker mask '{mask}' does not fit the utterance id '{key}'; it must match"
                " the whole id"
            )
        speakers.append(decoded(speaker))
    return speakers


def _read_utt2spk(path: str, reading: Reading) -> dict[str, str]:
    table = keyed_lines(reading.text(reading.content(path), path), path, Vocabularies())
    names = list(map(decoded, table.vocabularies.words.words()))
    speakers: dict[str, str] = {}
    for entry, key in enumerate(map(decoded, table.all_ids())):
        fields = table.transcripts[entry]
        if len(fields) != 1:
            problem = f"a line of utt2spk is 'utterance speaker'; this has {len(fields) + 1} fields"
            raise table.error(entry, problem)
        if speakers.setdefault(key, names[fields[0]]) != names[fields[0]]:
            raise table.error(entry, f"'{key}' already has the speaker '{speakers[key]}'")
    return speakers
