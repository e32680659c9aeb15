"""What each token means in transcripts that are networks."""

from __future__ import annotations

from array import array

from scoring_core.runtime.vocabulary import Vocabulary

# The kinds of token. A word is WORD plus any of the two flags that follow it.
WORD = 0
OPTIONAL = 1  # Left unpaired, it is a hit that faces a GAP.
FRAGMENT = 2  # In a pair with a fragment, `x-` matches a start and `-x` an ending.
EMPTY = 4  # No word at all.
OPEN, BAR, CLOSE = 8, 16, 32  # An alternation: OPEN branch BAR branch CLOSE. They may nest.


class Lexicon:
    """Token n has the kind kinds[n], and is compared as the word compared[n] of `spellings`."""

    def __init__(self) -> None:
        self.kinds = bytearray()
        self.compared = array("i")
        self.spellings = Vocabulary()

    def extend(self, spellings: list[bytes], kinds: bytes | bytearray) -> int:
        """Describe the next tokens, and return the first of them."""
        first = len(self.kinds)
        self.kinds += kinds
        self.compared += self.spellings.intern_all(spellings)
        return first
