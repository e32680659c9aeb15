"""A batch in which some pairs are networks, and the words that their paths go through."""

from __future__ import annotations

from array import array

import cython

from scoring_core.align.alignments import GAP, Alignments, Paths
from scoring_core.align.lexicon import Lexicon
from scoring_core.align.rules import DELETION, INSERTION
from scoring_core.errors import TooLongError
from scoring_core.transcripts import Transcripts, end_to_end

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Byte, Bytes, Index, Int32s, Int64s, MutableBytes

MOST_NETWORK_TOKENS = 200_000  # Checkpoints for two sides this long take 700 MB.


class Choices:
    """The network kernel aligns each pair for which `is_network` is set. The others are plain.

    For each step that it writes in `paths`, it puts the positions of the two tokens, or GAP, at
    the same place in `positions`. `longest` is the most tokens on one side of any network pair.
    """

    def __init__(self, reference: Transcripts, hypothesis: Transcripts, lexicon: Lexicon) -> None:
        self.sides = (reference, hypothesis)
        self.lexicon = lexicon
        self.paths = Paths(_as_compared(reference, lexicon), _as_compared(hypothesis, lexicon))
        self.is_network = bytearray(len(reference))
        if any(lexicon.kinds):
            for side in self.sides:
                _flag_networks(side, lexicon.kinds, self.is_network)
        self.longest = max(
            _longest(side, side is reference, self.is_network) for side in self.sides
        )
        size = len(self.paths.steps) if self.longest else 0
        self.positions = (array("i", [GAP]) * size, array("i", [GAP]) * size)

    def alignments(self) -> Alignments:
        """For when every pair has its path."""
        if not self.longest:
            return Alignments(*self.sides, self.paths)
        reference, _ = self._chosen(self.sides[0], self.positions[0], INSERTION)
        hypothesis, origins = self._chosen(self.sides[1], self.positions[1], DELETION)
        return Alignments(reference, hypothesis, self.paths, origins)

    def _chosen(
        self, side: Transcripts, positions: Int32s, skipped: Byte
    ) -> tuple[Transcripts, array[int]]:
        """The side's words on each path, and where they came from."""
        starts: Int64s = self.paths.starts
        ends: Int64s = self.paths.ends
        steps: Bytes = self.paths.steps
        is_network: Bytes = self.is_network
        tokens: Int32s = side.tokens
        token_starts: Int64s = side.starts
        word_array = array("i", [GAP]) * (sum(self.paths.ends) - sum(self.paths.starts))
        origin_array = word_array[:]
        offset_array = array("q", [0]) * (len(side) + 1)
        words: Int32s = word_array
        origins: Int32s = origin_array
        offsets: Int64s = offset_array
        size: Index = 0
        pair: Index
        at: Index
        for pair in range(len(starts)):
            for at in range(starts[pair], ends[pair]):
                if steps[at] != skipped:
                    plain_position: Index = token_starts[pair] + size - offsets[pair]
                    origins[size] = positions[at] if is_network[pair] else plain_position
                    if origins[size] >= 0:
                        words[size] = tokens[origins[size]]
                    size += 1
            offsets[pair + 1] = size
        return end_to_end(word_array[:size], offset_array), origin_array


def _as_compared(side: Transcripts, lexicon: Lexicon) -> Transcripts:
    """Unlike `relabel`, this leaves every token at its position."""
    result = side.tokens[:]
    tokens: Int32s = result
    compared: Int32s = lexicon.compared
    at: Index
    for at in range(len(tokens)):
        if 0 <= tokens[at] < len(compared):  # What lies between transcripts may be anything.
            tokens[at] = compared[tokens[at]]
    return Transcripts(result, side.starts, side.ends)


def _flag_networks(side: Transcripts, kinds: Bytes, is_network: MutableBytes) -> None:
    tokens: Int32s = side.tokens
    starts: Int64s = side.starts
    ends: Int64s = side.ends
    pair: Index
    at: Index
    for pair in range(len(is_network)):
        found: Byte = is_network[pair]
        for at in range(starts[pair], ends[pair]):
            found |= kinds[tokens[at]]
        is_network[pair] = found


def _longest(side: Transcripts, is_reference: bool, is_network: Bytes) -> int:
    lengths: Int32s = side.lengths()
    longest: Index = 0
    pair: Index
    for pair in range(len(lengths)):
        if is_network[pair] and lengths[pair] > longest:
            longest = lengths[pair]
            if longest > MOST_NETWORK_TOKENS:
                raise TooLongError(pair, is_reference, longest, MOST_NETWORK_TOKENS)
    return longest
