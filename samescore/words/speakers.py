"""Whose each utterance is."""

import os
import re
from array import array
from collections.abc import Mapping, Sequence, Set
from functools import cache

from samescore.formats.reading import Reading, decoded, encoded
from samescore.words.folders import full_names
from samescore.words.normalizers import canonical_form
from samescore.words.settings import Settings
from samescore.words.units import comparable
from scoring_core.corpus import Corpus, keyed_lines
from scoring_core.errors import InputError, SamescoreError, shown
from scoring_core.ids import find_entries
from scoring_core.runtime.vocabulary import Vocabularies

Speakers = str | os.PathLike[str] | Mapping[str, str] | Sequence[str]


def find_speakers(
    references: Corpus,
    chosen: Sequence[int] | None,
    listed: Speakers | None,
    mask: str | None,
    pattern: str | None,
    settings: Settings,
    reading: Reading,
) -> Sequence[str]:
    """For the `chosen` references, or all. Without an option they are the file's own, if any."""
    if listed is None and mask is None and pattern is None and not references.speakers:
        return ()
    speakers = _as_written(references, chosen, listed, mask, pattern, settings, reading)
    if settings.canonical and not "".join(speakers).isascii():
        return list(map(cache(canonical_form), speakers))
    return speakers


def _as_written(
    references: Corpus,
    chosen: Sequence[int] | None,
    listed: Speakers | None,
    mask: str | None,
    pattern: str | None,
    settings: Settings,
    reading: Reading,
) -> Sequence[str]:
    if sum(option is not None for option in (listed, mask, pattern, reading.columns.speaker)) > 1:
        raise SamescoreError("give one of a list of speakers, a mask, a pattern and a column")

    def only_chosen(items: Sequence[str]) -> Sequence[str]:
        return items if chosen is None or not items else [items[at] for at in chosen]

    def ids() -> Sequence[str]:
        names = full_names(references) if "/" in str(mask or pattern) else references.all_ids()
        return only_chosen(list(map(decoded, names)))

    if mask is not None:
        return _by_mask(mask, ids())
    if pattern is not None:
        return _by_pattern(pattern, ids())
    if listed is None:
        return only_chosen(references.speakers or ())
    if isinstance(listed, str | os.PathLike):
        table = _read_utt2spk(os.fspath(listed), reading)
        names = list(map(decoded, table.vocabularies.words.words()))
        if references.ids and table.ids:
            entries = find_entries(references.ids, table.ids, len(table.vocabularies.ids))[0]
            if -1 not in entries:
                tokens = map(table.transcripts.tokens.__getitem__, entries)
                return only_chosen(list(map(names.__getitem__, tokens)))
        owners = map(names.__getitem__, table.transcripts.tokens)
        by_id = dict(zip(map(decoded, table.all_ids()), owners, strict=True))
        return _by_id(by_id, ids(), table.source, settings)
    if isinstance(listed, Mapping):
        by_id = {str(key): str(speaker) for key, speaker in listed.items()}
        return _by_id(by_id, ids(), "speakers", settings)
    if isinstance(listed, Set):
        raise InputError("a set has no order; give a list or a dict", "speakers")
    names = list(map(str, listed))
    if len(names) != len(references):
        raise InputError(f"there are {len(names)} for {len(references)} utterances", "speakers")
    return only_chosen(names)


def _by_id(
    speakers: dict[str, str], ids: Sequence[str], source: str, settings: Settings
) -> list[str]:
    try:
        return list(map(speakers.__getitem__, ids))
    except KeyError:
        fold = comparable(settings)
    loose = {fold(key): speaker for key, speaker in speakers.items()}
    if unknown := [key for key in ids if fold(key) not in loose]:
        problem = f"no speaker for {len(unknown)} of the {len(ids)} utterances, such as"
        raise InputError(f"{problem} '{unknown[0]}'", source)
    return [speakers.get(key) or loose[fold(key)] for key in ids]


def _by_mask(mask: str, ids: Sequence[str]) -> list[str]:
    from htk_compat.formats.patterns import match

    if "%" not in mask:
        raise SamescoreError(f"the speaker mask '{mask}' needs a % for each character to keep")
    pattern = encoded(mask)
    speakers = [match(pattern, key, True) for key in map(encoded, ids)]
    if None in speakers:
        raise SamescoreError(
            f"the speaker mask '{mask}' does not fit the utterance id"
            f" '{ids[speakers.index(None)]}'; it must match the whole id"
        )
    return [decoded(speaker or b"") for speaker in speakers]


def _by_pattern(pattern: str, ids: Sequence[str]) -> list[str]:
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise SamescoreError(f"the speaker pattern '{pattern}' is not valid: {error}") from None
    if not compiled.groups:
        raise SamescoreError(f"the speaker pattern '{pattern}' needs a group, as in '([^-]+)-'")
    speakers = [(found[1] or "") if found else "" for found in map(compiled.search, ids)]
    if "" in speakers:
        raise SamescoreError(
            f"the speaker pattern '{pattern}' finds no speaker in the utterance id"
            f" '{ids[speakers.index('')]}'"
        )
    return speakers


def _read_utt2spk(path: str, reading: Reading) -> Corpus:
    """Each transcript is one word, so token n is the speaker of line n."""
    vocabularies = Vocabularies(reading.vocabularies.ids)
    table = keyed_lines(reading.spaced(reading.text_of(path)), path, vocabularies)
    lengths, speakers = table.transcripts.lengths(), table.transcripts.tokens
    for at in range(len(lengths) if lengths.count(1) < len(lengths) else 0):
        if lengths[at] != 1:
            problem = f"a line of utt2spk is 'utterance speaker'; this has {lengths[at] + 1} fields"
            raise table.error(at, problem)
    ids = table.ids or array("i")
    firsts, repeats = find_entries(ids, ids, len(vocabularies.ids))
    for at, first in enumerate(firsts if repeats else ()):
        if speakers[at] != speakers[first]:
            speaker = shown(vocabularies.words.word(speakers[first]))
            raise table.error(at, f"'{shown(table.id(at))}' already has the speaker '{speaker}'")
    return table
