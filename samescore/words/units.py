"""From the words as written to what is aligned: normalised, ignored, merged or spelled out."""

import re
from collections.abc import Callable, Sequence

from samescore.formats.reading import Reading, decoded, encoded
from samescore.words.normalizers import Normalizer, canonical_form, caseless
from samescore.words.rewriting import Phrase, Rewriter
from samescore.words.settings import Settings
from scoring_core.corpus import Corpus
from scoring_core.errors import shown

HAN_AND_KANA = (
    "\u2e80-\u2fdf\u3005-\u3007\u3021-\u3029\u3038-\u303b\u3041-\u30ff\u31f0-\u31ff\u3400-\u4dbf"
    "\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U0001aff0-\U0001b16f\U00020000-\U0003ffff"
)
# Voicing marks and variation selectors stay with their character.
_ATTACHED = "\u3099\u309a\uff9e\uff9f\ufe00-\ufe0f\U000e0100-\U000e01ef"
# The punctuation of these scripts stands for a space too.
_ALONE = HAN_AND_KANA + "\u3001-\u3003\u3008-\u301f\uff01\uff08\uff09\uff0c\uff1a\uff1b\uff1f"
_MIXED_UNIT = f"[{_ALONE}][{_ATTACHED}]*|[^{_ALONE}]+"


def to_units(
    corpora: list[Corpus], settings: Settings, normalizers: Sequence[Normalizer], reading: Reading
) -> Rewriter:
    """Rewrite each corpus's transcripts. The result has the units by id."""
    rewriter = Rewriter(corpora, settings.optional_words)
    written = reading.vocabularies.words.text()
    if not written.isascii():
        if settings.characters or settings.mixed or normalizers:
            _refuse_undecodable(corpora, rewriter.words)
        if settings.canonical and canonical_form(text := decoded(written)) != text:
            rewriter.respell(lambda word: list(filter(None, [canonical_form(word)])))
    if settings.rule == "sclite" and corpora[0].format_name in ("trn", "stm"):
        rewriter.respell(_without_tags)
    # The lists apply to the words as written, such as [noise], and again to what becomes of them.
    _apply_lists(rewriter, settings)
    for _, rewrite, by_word in normalizers:
        if by_word:
            if settings.mixed:  # Deleting a wide comma between two Latin words must not join them.
                rewriter.respell(re.compile(_MIXED_UNIT).findall)
            rewriter.respell(lambda word: _split(rewrite(word), word))  # noqa: B023
        else:
            rewriter.rewrite_sentences(rewrite, reading)
    if normalizers:
        _apply_lists(rewriter, settings)
    if settings.characters:
        rewriter.spell_out(settings.keep_spaces)
    elif settings.mixed:
        rewriter.respell(re.compile(_MIXED_UNIT).findall)
    if settings.characters or settings.mixed:
        _replace(rewriter, _unit_replacements(settings))
    return rewriter


def comparable(settings: Settings) -> Callable[[str], str]:
    """What makes two words, or two ids, equal if they should be."""
    if settings.ignore_case:
        return caseless if settings.canonical else str.lower
    return canonical_form if settings.canonical else str


def _without_tags(word: str) -> list[str]:
    """sclite compares `word;tag` as `word`."""
    from nist_compat.formats.marks import EMPTY, split_tags

    bare = split_tags(encoded(word))[0]
    return [] if bare == EMPTY else [decoded(bare) or ";"]


def _split(new: str, old: str) -> list[str]:
    return [old] if new == old else new.split()


def _apply_lists(rewriter: Rewriter, settings: Settings) -> None:
    if settings.ignore_case:
        fold = comparable(settings)
        rewriter.respell(lambda word: [fold(word)])
    if settings.ignore or settings.equal:
        _replace(rewriter, _replacements(settings))


def _replace(rewriter: Rewriter, replacements: dict[Phrase, Phrase]) -> None:
    # A token from a list may be a phrase in itself.
    by_word = {" ".join(old): new for old, new in replacements.items()}
    if any(len(old) > 1 for old in replacements):
        rewriter.replace_phrases({**{(old,): new for old, new in by_word.items()}, **replacements})
    elif replacements:
        rewriter.respell(lambda word: by_word.get(word, (word,)), by_word)


def _replacements(settings: Settings) -> dict[Phrase, Phrase]:
    """Groups that share a member are one group, and ignoring a member ignores its equals."""
    fold = comparable(settings)
    leaders: dict[Phrase, Phrase] = {}

    def leader(text: str | Phrase) -> Phrase:
        phrase = tuple(fold(text).split() or [text]) if isinstance(text, str) else text
        while (above := leaders.setdefault(phrase, phrase)) != phrase:
            leaders[phrase] = leaders[above]
            phrase = above
        return phrase

    for first, *others in settings.equal:
        for other in others:
            leaders[leader(other)] = leader(first)
    ignored = set(map(leader, settings.ignore))
    return {phrase: () if leader(phrase) in ignored else leader(phrase) for phrase in leaders}


def _unit_replacements(settings: Settings) -> dict[Phrase, Phrase]:
    """Single units, and the words of scripts without spaces, which may be anywhere in a word."""
    found = {}
    for old, new in _replacements(settings).items():
        if re.fullmatch(f"[{HAN_AND_KANA}]+", "".join(old)):
            spell = list if settings.characters else re.compile(_MIXED_UNIT).findall
            found[tuple("".join(old))] = tuple(unit for word in new for unit in spell(word))
        elif len(old) == 1:
            found[old] = new
    return found


def _refuse_undecodable(corpora: list[Corpus], words: list[str]) -> None:
    escaped_byte = re.compile("[\udc80-\udcff]")
    if not escaped_byte.search("".join(words)):
        return
    for word_id in (at for at, word in enumerate(words) if escaped_byte.search(word)):
        for corpus in corpora:
            for at in range(len(corpus) if word_id in corpus.transcripts.tokens else 0):
                if word_id in corpus.transcripts[at]:
                    raise corpus.error(
                        at,
                        f"'{shown(encoded(words[word_id]))}' cannot be decoded, so its characters"
                        " are unknown; name the files' encoding with --encoding",
                    )
