"""A line of advice where a score is plainly not the one that was wanted."""

import re
from collections.abc import Callable

from samescore.words.normalizers import caseless
from samescore.words.settings import Settings
from samescore.words.units import HAN_AND_KANA
from scoring_core.align.alignments import Alignments

SAMPLE_PAIRS = 200
# For each script that is written without spaces, a length that few of its words reach.
_UNSPACED = f"[{HAN_AND_KANA}]{{5}}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{{16}}"


def advice(
    alignments: Alignments, word: Callable[[int], str | None], settings: Settings
) -> tuple[str, ...]:
    """`word` spells an id, and gives None for a gap."""
    sides = alignments.side_by_side(0, min(len(alignments), SAMPLE_PAIRS))
    said, heard = ([word(token) or "" for token in side] for side in sides)
    errors = [pair for pair in zip(said, heard, strict=True) if pair[0] != pair[1]]
    if 2 * sum(caseless(one) == caseless(other) for one, other in errors) > len(errors):
        return ("Most errors differ only in case; --ignore-case would count them as right",)
    if errors and settings.unit == "word":
        for words in (said, heard):
            text = "".join(words)
            if not text.isascii():
                unspaced = "".join(filter(re.compile(_UNSPACED).search, words))
                if 2 * len(unspaced) > len(text):
                    return (
                        "The text is not split into words; score it with --characters or --mixed",
                    )
    return ()
