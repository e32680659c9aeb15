"""Telling when lines of text lack utterance ids, so that no first word is dropped unnoticed."""

from __future__ import annotations

from scoring_core.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scoring_core.keyed import KeyedTranscripts

# More lines of speech than this do not all start with different words.
MOST_DOUBTED_LINES = 100
_MASKED_DIGITS = bytes.maketrans(b"123456789", b"000000000")


def word_in_place_of_id(lines: KeyedTranscripts) -> int | None:
    """If most of the early lines seem to start with a word and not an id, the first of them."""
    ids = [lines.key(entry) for entry in range(min(len(lines), MOST_DOUBTED_LINES))]
    numbered = len(ids) > 2 and all(key.isdigit() and len(key) < 20 for key in ids)
    if numbered and _count_up(list(map(int, ids))):
        return None
    words = lines.word_vocabulary.words()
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


def refuse_lost_header(first_lines: list[bytes], source: str) -> None:
    """Without its header, an MLF's labels or a label file's start times would pass for ids."""
    rows = [row for line in first_lines if (row := line.split())]
    if rows and len(rows[0]) == 1 and rows[0][0].startswith(b'"') and [b"."] in rows:
        raise InputError("a master label file must start with the line #!MLF!#", source, 1)
    if rows and all(map(_is_label_row, rows)):
        raise InputError(
            "these are `start end label` rows, with no utterance ids and no header; "
            "put a line END OF HEADER above them",
            source,
            1,
        )


def _is_label_row(row: list[bytes]) -> bool:
    numeric = [field.replace(b".", b"", 1).isdigit() for field in row[:3]]
    return numeric == [True, True, False] and float(row[0]) <= float(row[1])
