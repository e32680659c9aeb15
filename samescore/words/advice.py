"""A line of advice where a score is plainly not the one that was wanted."""

import re
from collections.abc import Callable

from samescore.words.normalizers import caseless
from samescore.words.settings import Settings
from samescore.words.units import HAN_AND_KANA
from scoring_core.align.alignments import Alignments

SAMPLE_PAIRS = 200
# For each script that is written without spaces, a length that few of its words reach.
_UNSPACED_HAN = f"[{HAN_AND_KANA}]{{5}}"
_UNSPACED_OTHERS = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{16}"  # Thai, Lao, Burmese and Khmer.


def advice(
    alignments: Alignments, word: Callable[[int], str | None], settings: Settings
) -> tuple[str, ...]:
    """`word` spells an id, and gives None for a gap."""
    sides = alignments.side_by_side(0, min(len(alignments), SAMPLE_PAIRS))
    said, heard = ([word(token) or "" for token in side] for side in sides)
    errors = [pair for pair in zip(said, heard, strict=True) if pair[0] != pair[1]]
    if 2 * sum(caseless(one) == caseless(other) for one, other in errors) > len(errors):
        return ("Most errors differ only in case; --ignore-case would count them as right",)
    if not errors or settings.characters:
        return ()
    if any(_is_unsegmented(side, _UNSPACED_OTHERS) for side in (said, heard)):
        return ("The text is not split into words; score it with --characters",)
    if settings.mixed:
        return ()
    if _start_with_ids(alignments, word):
        return ("Each sentence starts with what looks like an id, which is counted as a word",)
    if any(2 * sum(" " in word for word in side) > sum(map(bool, side)) for side in (said, heard)):
        return ("Most tokens are whole sentences; give each sentence as a string, not in a list",)
    if any(_is_unsegmented(side, _UNSPACED_HAN) for side in (said, heard)):
        return ("The text is not split into words; score it with --characters or --mixed",)
    sizes = sorted(len("".join(side)) / max(1, sum(map(bool, side))) for side in (said, heard))
    if 1 <= sizes[0] < 1.2 < sizes[1] / sizes[0] and not "".join(said).isascii():
        return ("One side has words and the other characters; score them with --characters",)
    return ()


def _start_with_ids(alignments: Alignments, word: Callable[[int], str | None]) -> bool:
    pairs = range(min(len(alignments), SAMPLE_PAIRS))
    sentences = [[word(token) or "" for token in alignments.reference[pair]] for pair in pairs]
    is_id = re.compile(r"[^\W\d].*\d|\d+[-_]\d").match
    ids = {first for words in sentences for first in words[:1] if is_id(first)}
    others = [other for words in sentences for other in words[1:]]  # Pinyin has digits in all.
    return len(ids) == len(pairs) > 2 and 2 * sum(map(bool, map(is_id, others))) < len(others)


def _is_unsegmented(words: list[str], long_run: str) -> bool:
    text = "".join(words)
    return not text.isascii() and (
        2 * len("".join(filter(re.compile(long_run).search, words))) > len(text)
    )
