"""Finding where the reference has each keyword."""

from __future__ import annotations

import cython

from nist_compat.formats.kwlist import KeywordList
from nist_compat.formats.rttm import TIME_DECIMALS, Word, end_time
from nist_compat.kws.excerpts import Scope

NEVER_FIRST = ("frag", "fp")  # The subtypes of word fragments and filled pauses.


@cython.final
@cython.cclass
class _Prefix:
    """The keywords that end after these words, and the longer prefixes by their next word."""

    keywords: list[int]
    longer: dict[str, _Prefix]

    def __init__(self) -> None:
        self.keywords = []
        self.longer = {}


class KeywordFinder:
    """As in KWSEval, case can matter only in a keyword's first word."""

    def __init__(self, keywords: KeywordList, word_gap: float) -> None:
        self._normalised = _lowered if keywords.lowercase else str
        self._word_gap = word_gap
        self._root = _Prefix()
        for keyword, text in enumerate(keywords.texts):
            first, *rest = self._normalised(text).split()
            prefix: _Prefix = self._root
            for word in (first, *map(str.casefold, rest)):
                prefix = prefix.longer.setdefault(word, _Prefix())
            prefix.keywords.append(keyword)

    def find(self, words: list[Word], scope: Scope) -> list[tuple[int, float, float]]:
        """Each keyword, start and end in one speaker's words. Only the first must be in scope."""
        found = []
        root: _Prefix = self._root
        normalised = self._normalised
        at: cython.Py_ssize_t
        for at, (start, duration, spelling, subtype) in enumerate(words):
            prefix: _Prefix | None = root.longer.get(normalised(spelling))
            if prefix is None or subtype in NEVER_FIRST:
                continue
            if not prefix.keywords and _longer(prefix, words, at + 1) is None:
                continue  # The usual case, where rounding the end would be most of the work.
            end = end_time(start, duration)
            if not scope.holds(start, end):
                continue
            while True:
                for keyword in prefix.keywords:
                    found.append((keyword, start, end))
                at += 1
                prefix = _longer(prefix, words, at)
                if prefix is None or round(words[at][0] - end, TIME_DECIMALS) > self._word_gap:
                    break
                end = end_time(words[at][0], words[at][1])
        return found


@cython.cfunc
def _longer(prefix: _Prefix, words: list[Word], at: cython.Py_ssize_t) -> _Prefix | None:
    return prefix.longer.get(words[at][2].casefold()) if at < len(words) else None


def _lowered(text: str) -> str:
    """As Perl does it, where a capital sigma at the end of a word is lowered like any other."""
    return text.replace("\N{GREEK CAPITAL LETTER SIGMA}", "\N{GREEK SMALL LETTER SIGMA}").lower()
