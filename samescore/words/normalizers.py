"""The named normalisers."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from scoring_core.errors import SamescoreError

NONE = "none"  # Not a step: it turns off the default's NFC and wide spaces.


class Normalizer(NamedTuple):
    """If a word's result never depends on its neighbours, each distinct word is done once."""

    name: str
    rewrite: Callable[[str], str]
    by_word: bool = False


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def caseless(text: str) -> str:
    """Unicode's canonical caseless form: Straße is STRASSE, and a final sigma any other."""
    return text.lower() if text.isascii() else nfc(unicodedata.normalize("NFD", text).casefold())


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
