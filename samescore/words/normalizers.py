"""The named normalisers."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from scoring_core.errors import SamescoreError

NONE = "none"  # Not a step: it turns off the default's canonical form and wide spaces.
# The soft hyphen, the zero-width space, the word joiner and the marks of writing direction. The
# joiner and the non-joiner are not among them, since they change the shapes of letters.
_INVISIBLE = re.compile("[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]")


class Normalizer(NamedTuple):
    """If a word's result never depends on its neighbours, each distinct word is done once."""

    name: str
    rewrite: Callable[[str], str]
    by_word: bool = False


def canonical_form(text: str) -> str:
    """What texts that look the same have in common: NFC, less the marks that never show."""
    return text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def caseless(text: str) -> str:
    """Unicode's canonical caseless form: Straße is STRASSE, and a final sigma any other."""
    if text.isascii():
        return text.lower()
    return canonical_form(unicodedata.normalize("NFD", text).casefold())


def _nfkc(word: str) -> str:
    return unicodedata.normalize("NFKC", word)


def _without_punctuation(word: str) -> str:
    """Combining marks stay: they are the vowels of Indic scripts."""
    if word.isalnum():
        return word
    return "".join(letter for letter in word if unicodedata.category(letter)[0] != "P")


def _whisper_english() -> Callable[[str], str]:
    from whisper_normalizer.english import EnglishTextNormalizer

    rewrite: Callable[[str], str] = EnglishTextNormalizer()
    return rewrite


def _whisper_basic() -> Callable[[str], str]:
    from whisper_normalizer.basic import BasicTextNormalizer

    # By default it turns every combining mark into a space, which breaks up Indic words.
    rewrite: Callable[[str], str] = BasicTextNormalizer(preserve_marks=True)
    return rewrite


_BY_WORD = {"punctuation": _without_punctuation, "nfkc": _nfkc}
_WHISPER = {"whisper-english": _whisper_english, "whisper-basic": _whisper_basic}
NAMES = (*_BY_WORD, *_WHISPER, NONE)


def normalizer(given: str | Callable[[str], str]) -> Normalizer:
    if callable(given):
        return Normalizer(getattr(given, "__name__", type(given).__name__) + "()", given)
    given = str(given)
    if given in _BY_WORD:
        return Normalizer(given, _BY_WORD[given], by_word=True)
    if given not in _WHISPER:
        raise SamescoreError(f"there is no normaliser {given!r}; choose from {', '.join(NAMES)}")
    try:
        rewrite = _WHISPER[given]()
    except ImportError:
        problem = f"{given} needs the extra `whisper`: pip install whisper-normalizer"
        raise SamescoreError(problem) from None
    from importlib.metadata import version

    return Normalizer(f"{given}-{version('whisper-normalizer')}", rewrite)
