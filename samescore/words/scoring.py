"""Scoring transcripts, from files or from memory."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence

from htk_compat.transcriptions import Transcriptions
from samescore.words.batches import NUMBERED, Interner
from samescore.words.folders import without_extensions
from samescore.words.pairing import pair
from samescore.words.results import Names, References, WerResult
from samescore.words.settings import Settings, Words, word_tuple
from samescore.words.sources import Source, read_sources
from samescore.words.speakers import Speakers, listed_speakers, masked_speakers
from samescore.words.units import to_units
from scoring_core.align.aligner import align
from scoring_core.align.rules import RULES
from scoring_core.errors import LimitError, SamescoreError, TooLongError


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
    interner = Interner(settings.encoding)
    batches, file_names = read_sources(sources, interner)
    references = batches[0]
    pairings = [pair(references, hypotheses) for hypotheses in batches[1:]]
    transcripts, units = to_units(batches, interner, settings)
    ids = Names(lambda: _ids(references, interner))
    owners: Sequence[str] = ()
    if speakers is not None:
        owners = listed_speakers(speakers, ids.all, interner)
    elif speaker_mask is not None:
        masked = ids.all
        if file_names and "/" in speaker_mask:
            masked = list(map(interner.decode, without_extensions(file_names)))
        owners = masked_speakers(speaker_mask, masked, interner)
    shared = References(references.source, references.form, Names(units), ids, owners, ())

    results = []
    for at, (name, pairing) in enumerate(zip(names, pairings, strict=True), 1):
        heard = transcripts[at].select(pairing.entries) if pairing else transcripts[at]
        try:
            alignments = align(transcripts[0], heard, RULES[settings.rule])
        except TooLongError as error:
            raise LimitError(f"{batches[at].source}: '{ids.all[error.pair]}': {error}") from None
        absent = pairing.missing if pairing else ()
        name = batches[at].source if name is None else name
        read = (batches[at].form, ())
        results.append(
            WerResult(name, alignments.total(), *read, settings, shared, alignments, absent)
        )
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


def _ids(references: Transcriptions, interner: Interner) -> list[str]:
    if references.form == NUMBERED:
        return list(map(str, range(1, len(references.transcripts) + 1)))
    return list(map(interner.decode, references.all_keys()))
