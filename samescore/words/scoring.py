"""Scoring transcripts, from files or from memory."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from samescore.formats.reading import Columns, Reading, TranscriptFile, decoded
from samescore.words.long_tables import split_by_system
from samescore.words.loose_pairing import pair
from samescore.words.normalizers import NONE, Normalizer, normalizer
from samescore.words.results import Names, References, WerResult
from samescore.words.settings import Settings, Words, make_settings
from samescore.words.sources import Source, read_sources
from samescore.words.speakers import Speakers, find_speakers
from samescore.words.units import to_units
from scoring_core.align.rules import RULES
from scoring_core.errors import SamescoreError
from scoring_core.pairing import Pairing, align_utterances

if TYPE_CHECKING:
    from typing_extensions import Unpack

Normalize = str | Callable[[str], str]

DEFAULTS = Settings()


class Options(TypedDict, total=False):
    """The keyword arguments that `wer` explains."""

    rule: str
    mode: str
    normalize: Normalize | Iterable[Normalize] | None
    ignore: Words | None
    equal: Iterable[Words] | None
    ignore_case: bool
    characters: bool
    keep_spaces: bool
    mixed: bool
    optional_words: bool
    speakers: Speakers | None
    speaker_mask: str | None
    speaker_pattern: str | None
    ref_column: str | None
    hyp_column: str | None
    id_column: str | None
    speaker_column: str | None
    encoding: str
    replications: int
    seed: int


def wer(
    reference: Source, hypothesis: Source | None = None, **options: Unpack[Options]
) -> WerResult:
    """Align each hypothesis with its reference, and count the errors.

    Args:
        reference: What was said: a sentence, a list of sentences, a dict of them by utterance id,
            a table (a DataFrame or a list of dicts), a Path or a TranscriptFile. A sentence is a
            string or a list of tokens.
        hypothesis: What was heard, in any of those forms. Leave it out if one table has both.
        rule: The costs and the order of ties: "compute-wer" (the default), "align-text", "htk",
            "nist" or "sclite".
        mode: A reference with no hypothesis is all deletions ("all", the default), is left out
            ("present") or is an error ("strict").
        normalize: Steps to apply in order to both sides: "punctuation", "nfkc",
            "whisper-english", "whisper-basic", or a function from a sentence to a sentence.
            "none" compares bytes, where the default splits at Unicode's spaces, compares in NFC
            and drops invisible marks.
        ignore: What to drop from both sides: a list of words and phrases, or a string of words.
        equal: Groups of words or phrases, each of which counts as the first of its group.
        ignore_case: Fold the case of words and ids.
        characters: Score characters, less the spaces.
        keep_spaces: With `characters`, also count a space between two words, as jiwer does.
        mixed: Score each Han or kana character, and other words whole.
        optional_words: As sclite's -D -F: `(uh)` may be left out, and `wor-` matches `word`.
        speakers: A dict from id to speaker, a list in the references' order, or an utt2spk file.
        speaker_mask: Or an HTK mask for the ids, such as "%%%_*".
        speaker_pattern: Or a regular expression whose first group, in an id, is the speaker.
        ref_column: The column of a table that has the references, if its name is unusual.
        hyp_column: Likewise for the hypotheses.
        id_column: Likewise for the utterance ids.
        speaker_column: Likewise for the speakers.
        encoding: That of the files, "utf-8" by default.
        replications: How often to resample for the interval and the test, 1000 by default.
        seed: Of that resampling, 1 by default.

    Returns:
        The counts, and the alignments and the interval when they are asked for.

    Raises:
        SamescoreError: For any input or option that cannot be used.

    >>> wer("turn left at the light", "turn left at a light").error_rate
    0.2
    """
    return _score(reference, [hypothesis], [None], None, **options)[0]


def cer(
    reference: Source, hypothesis: Source | None = None, **options: Unpack[Options]
) -> WerResult:
    """As `wer` with `characters=True`. Add `keep_spaces=True` for the figure that jiwer gives.

    >>> cer("night", "light").error_rate
    0.2
    """
    options["characters"] = True
    return wer(reference, hypothesis, **options)


def wer_each(
    reference: Source,
    hypotheses: Mapping[str, Source | None] | None = None,
    *,
    progress: Callable[[int, int], None] | None = None,
    **options: Unpack[Options],
) -> tuple[WerResult, ...]:
    """Score several systems on the same references, which are read once.

    Args:
        reference: As for `wer`, and so are the options.
        hypotheses: Each system's output, by its name. None is the reference's own table. Leave
            it out for a table that has each system's rows, told apart by a column such as `model`.
        progress: Called after each system, with the number done and their total.

    Returns:
        A result for each system, in the order given. A table's own systems have its names.
    """
    if hypotheses is None:
        hypotheses = {"hypothesis": None}
    if not isinstance(hypotheses, Mapping):
        raise SamescoreError("the hypotheses must be a dict from each system's name to its output")
    names = list(map(str, hypotheses))
    return _score(reference, list(hypotheses.values()), names, progress, **options)


def _score(
    reference: Source,
    hypotheses: list[Source | None],
    names: Sequence[str | None],
    progress: Callable[[int, int], None] | None,
    /,
    normalize: Normalize | Iterable[Normalize] | None = None,
    speakers: Speakers | None = None,
    speaker_mask: str | None = None,
    speaker_pattern: str | None = None,
    ref_column: str | None = None,
    hyp_column: str | None = None,
    id_column: str | None = None,
    speaker_column: str | None = None,
    **others: Any,  # noqa: ANN401
) -> tuple[WerResult, ...]:
    if isinstance(reference, TranscriptFile) and reference.alternations != "best":
        others["alternations"] = reference.alternations
    is_plain = normalize is None and not others
    settings, normalizers = (DEFAULTS, []) if is_plain else _chosen(normalize, others)
    columns = Columns(ref_column, hyp_column, id_column, speaker_column)
    reading = Reading(settings.encoding, settings.canonical, columns)

    references, *systems = read_sources(reference, hypotheses, reading)
    if len(systems) == 1 and (split := split_by_system(references, systems[0])):
        if names == [None]:
            call = "wer_each(table, characters=True)" if settings.characters else "wer_each(table)"
            raise SamescoreError(
                f"{references.source} has the rows of {len(split[1])} systems, which {call} scores"
                " one by one; to pool them, give their column as speaker_column"
            )
        references, names, systems = split[0], list(split[1]), list(split[1].values())
    pairings = [pair(references, system, settings) for system in systems]
    chosen, left_out = _present(pairings) if settings.mode == "present" else (None, [])
    scored = references if chosen is None else references.select(chosen)
    owners = find_speakers(
        references, chosen, speakers, speaker_mask, speaker_pattern, settings, reading
    )
    reading.parsed.clear()
    rewriter = to_units([scored, *systems], settings, normalizers, reading)
    units, lexicon = Names(lambda: rewriter.words), rewriter.lexicon()
    ids = Names(lambda: list(map(decoded, scored.all_ids())))
    shared = References(
        scored.source, scored.format, units, ids, owners, left_out, scored.transcripts
    )

    results = []
    for name, system, pairing in zip(names, systems, pairings, strict=True):
        entries, absent = pairing.entries, pairing.missing
        if chosen is not None:
            entries, absent = (
                array("i", map((entries or range(len(system))).__getitem__, chosen)),
                (),
            )
        aligned = align_utterances(scored, system, RULES[settings.rule], None, entries, lexicon)
        about = system.source if name is None else name, aligned.total(), system.format
        notes = tuple(dict.fromkeys(references.notes + system.notes))
        results.append(WerResult(*about, notes, settings, shared, aligned, absent))
        if progress:
            progress(len(results), len(names))
    return tuple(results)


def _chosen(
    normalize: Normalize | Iterable[Normalize] | None, others: dict[str, Any]
) -> tuple[Settings, list[Normalizer]]:
    if callable(normalize) or isinstance(normalize, str):
        normalize = [normalize]
    steps = list(normalize or ())
    normalizers = [normalizer(step) for step in steps if step != NONE]
    signed = tuple(step.name for step in normalizers)
    return make_settings(canonical=NONE not in steps, normalizers=signed, **others), normalizers


def _present(pairings: list[Pairing]) -> tuple[array[int] | None, list[str]]:
    """The references that every system has a hypothesis for, if not all; and the others' ids."""
    missing = set().union(*(pairing.missing for pairing in pairings))
    if not missing:
        return None, []
    references = pairings[0].references
    if len(missing) == len(references):
        raise SamescoreError(
            f"no utterance of {references.source} has a hypothesis in every system"
        )
    chosen = array("i", (at for at in range(len(references)) if at not in missing))
    return chosen, [decoded(references.id(at)) for at in sorted(missing)]
