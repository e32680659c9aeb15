"""Scoring transcripts, from files or from memory."""

import codecs
import os
from collections.abc import Callable, Iterable, Mapping, Sequence

from samescore.formats.inputs import Reading, decoded
from samescore.words.folders import full_names
from samescore.words.results import Names, References, WerResult
from samescore.words.settings import Settings, Words, word_tuple
from samescore.words.sources import Source, pair, read_sources
from samescore.words.speakers import Speakers, listed_speakers, masked_speakers
from samescore.words.units import to_units
from scoring_core.align.rules import RULES
from scoring_core.errors import SamescoreError
from scoring_core.pairing import align_utterances


def wer(
    reference: Source,
    hypothesis: Source,
    *,
    rule: str = "compute-wer",
    ignore: Words = (),
    equal: Iterable[Words] = (),
    ignore_case: bool = False,
    characters: bool = False,
    speakers: Speakers | None = None,
    speaker_mask: str | None = None,
    encoding: str = "utf-8",
    replications: int = 1000,
    seed: int = 1,
) -> WerResult:
    """Align each hypothesis with its reference, and count the errors.

    Each side is a sentence, a list of sentences, a dict of them by utterance id, a Path or a
    TranscriptFile. A sentence is a string or a list of tokens.
    """
    lists = _word_lists(ignore, equal)
    settings = Settings(rule, *lists, ignore_case, characters, encoding, replications, seed)
    return _score([reference, hypothesis], [None], settings, speakers, speaker_mask, None)[0]


def wer_each(
    reference: Source,
    hypotheses: Mapping[str, Source],
    *,
    rule: str = "compute-wer",
    ignore: Words = (),
    equal: Iterable[Words] = (),
    ignore_case: bool = False,
    characters: bool = False,
    speakers: Speakers | None = None,
    speaker_mask: str | None = None,
    encoding: str = "utf-8",
    replications: int = 1000,
    seed: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[WerResult, ...]:
    """As `wer`, for several systems by name. `progress(done, total)` is called after each."""
    if not isinstance(hypotheses, Mapping):
        raise SamescoreError("the hypotheses must be a dict from each system's name to its output")
    lists = _word_lists(ignore, equal)
    settings = Settings(rule, *lists, ignore_case, characters, encoding, replications, seed)
    sources = [reference, *hypotheses.values()]
    return _score(sources, list(map(str, hypotheses)), settings, speakers, speaker_mask, progress)


def _word_lists(
    ignore: Words | None, equal: Iterable[Words] | None
) -> tuple[tuple[str, ...], tuple[tuple[str, ...], ...]]:
    if isinstance(equal, Mapping):  # Its values would be dropped.
        raise SamescoreError("equal takes a list of groups, such as [('color', 'colour')]")
    groups = [equal] if isinstance(equal, str) else () if equal is None else equal
    return word_tuple(() if ignore is None else ignore), tuple(map(word_tuple, groups))


def _score(
    sources: list[Source],
    names: Sequence[str | None],
    settings: Settings,
    speakers: Speakers | None,
    speaker_mask: str | None,
    progress: Callable[[int, int], None] | None,
) -> tuple[WerResult, ...]:
    if speakers is not None and speaker_mask is not None:
        raise SamescoreError("give a list of speakers or a speaker mask, not both")
    _refuse_file_names(sources)
    reading = Reading(codecs.lookup(settings.encoding).name)
    references, *systems = read_sources(sources, reading)
    pairings = [pair(references, hypotheses) for hypotheses in systems]
    units = to_units([references, *systems], settings)
    ids = Names(lambda: list(map(decoded, references.all_ids())))
    owners: Sequence[str] = ()
    if speakers is not None:
        owners = listed_speakers(speakers, ids.all, reading)
    elif speaker_mask is not None:
        masked = list(map(decoded, full_names(references))) if "/" in speaker_mask else ids.all
        owners = masked_speakers(speaker_mask, masked)
    shared = References(references.source, references.format, Names(units), ids, owners, ())

    results = []
    for at, (name, pairing) in enumerate(zip(names, pairings, strict=True), 1):
        heard = pairing.hypotheses
        aligned = align_utterances(references, heard, RULES[settings.rule], None, pairing.entries)
        about = (heard.source if name is None else name, aligned.total(), heard.format, ())
        results.append(WerResult(*about, settings, shared, aligned, pairing.missing))
        if progress:
            progress(at, len(names))
    return tuple(results)


def _refuse_file_names(sources: list[Source]) -> None:
    """One is enough if it is no plain word, since the other name may be mistyped."""
    files = [source for source in sources if isinstance(source, str) and os.path.isfile(source)]
    for name in files:
        if len(files) == len(sources) or not name.isalnum():
            raise SamescoreError(
                f"a string is a sentence, but {name!r} names a file; pass Path(name) to read"
                " it, or [sentence] to score the text"
            )
