"""Telling when lines of text lack utterance ids, so that no first word is dropped unnoticed."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scoring_core.corpus import Corpus

# More lines of speech than this do not all start with different words.
MOST_DOUBTED_LINES = 100
_MASKED_DIGITS = bytes.maketrans(b"123456789", b"000000000")


def word_in_place_of_id(lines: Corpus) -> int | None:
    """If most of the early lines seem to start with a word and not an id, the first of them."""
    if not lines.ids_may_be_words:
        return None
    ids = [lines.id(entry) for entry in range(min(len(lines), MOST_DOUBTED_LINES))]
    numbered = len(ids) > 2 and all(key.isdigit() and len(key) < 20 for key in ids)
    if numbered and _count_up(list(map(int, ids))):
        return None
    words = lines.vocabularies.words.words()
    stem = ids[0][:3] if len(ids) > 1 else b""
    if (
        len(stem) == 3
        and all(key.startswith(stem) and key != stem for key in ids)
        and not any(word.startswith(stem) for word in words)
    ):
        return None  # Such as uttA and uttB.
    shapes = b" %b " % b" ".join(words).translate(_MASKED_DIGITS)
    lettered = _are_letters_for_ids(ids, words)
    doubted = [
        entry
        for entry, key in enumerate(key.translate(_MASKED_DIGITS) for key in ids)
        if b" %b " % key in shapes
        or not (lettered or b"0" in key or any(mark in key[1:-1] for mark in b"_-./"))
    ]
    return doubted[0] if 2 * len(doubted) > len(ids) else None


def _are_letters_for_ids(ids: list[bytes], words: list[bytes]) -> bool:
    if any(len(key) > 1 for key in ids) or ids in ([b"I"], [b"i"]):
        return False
    spelt = 2 * sum(len(word) == 1 and word.isalpha() for word in words) > len(words)
    return not spelt or (len(ids) > 1 and _count_up(list(map(ord, ids))))


def _count_up(numbers: list[int]) -> bool:
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))
