"""The order in which an alternation's branches win ties under -c.

sclite splits words in a walk through the network, and a branch whose last word is split then
yields to all the others. The aligner favours earlier branches, so the text is rewritten to suit.
"""

from __future__ import annotations

from array import array

from scoring_core.align.choices import MOST_NETWORK_TOKENS
from scoring_core.align.lexicon import BAR, CLOSE, OPEN
from scoring_core.errors import LimitError
from scoring_core.transcripts import Transcripts, end_to_end

# What -c does to a word. A LATE one is split again after the words that start where it does.
WHOLE, SPLIT, LATE = range(3)


class _Alternation:
    """Tokens are given by their positions. A branch holds those of words, and alternations."""

    def __init__(self, opening: int) -> None:
        self.opening = self.bar = self.closing = opening
        self.branches: list[list[int | _Alternation]] = [[]]


def reordered(
    positions: Transcripts, tokens: array[int], kinds: bytearray, fates: bytes
) -> Transcripts:
    """The transcripts hold positions in `tokens`. `kinds` and `fates` are by token."""
    result, offsets = array("i"), array("q", [0])
    for index in range(len(positions)):
        transcript = positions[index]
        items = _parsed(transcript, [kinds[tokens[at]] for at in transcript])
        if len(items) == len(transcript):
            result += transcript
        else:
            turns = _turns(items, {at: fates[tokens[at]] for at in transcript})
            result.extend(_written(items, turns))
        offsets.append(len(result))
    return end_to_end(result, offsets)


def _parsed(transcript: array[int], kinds: list[int]) -> list[int | _Alternation]:
    stack = [_Alternation(0)]
    for position, kind in zip(transcript, kinds, strict=True):
        if kind == OPEN:
            stack.append(_Alternation(position))
            stack[-2].branches[-1].append(stack[-1])
        elif kind == BAR:
            stack[-1].bar = position
            stack[-1].branches.append([])
        elif kind == CLOSE:
            stack.pop().closing = position
        else:
            stack[-1].branches[-1].append(position)
    return stack[0].branches[0]


def _turns(items: list[int | _Alternation], fates: dict[int, int]) -> dict[int, int]:
    """When each word that is split has its turn, counted from 1."""
    leaving: list[list[tuple[int, int]]] = [[], []]  # By node: each word, and where it leads.

    def link(branch: list[int | _Alternation], node: int, end: int) -> None:
        for count, item in enumerate(branch, 1):
            target = end if count == len(branch) else len(leaving)
            leaving.append([])
            if isinstance(item, int):
                leaving[node].append((item, target))
            else:
                for inner in item.branches:
                    link(inner, node, target)
            node = target
        if not branch:
            leaving[node].append((-1, end))

    link(items, 0, 1)
    turns: dict[int, int] = {}
    waiting, seen = [0], {0}
    while waiting:
        words = leaving[waiting.pop()]
        for _, target in words:
            if target not in seen:
                seen.add(target)
                waiting.append(target)
        for fate in (SPLIT, LATE):
            for word, _ in words:
                if fates.get(word) == fate:
                    turns[word] = len(turns) + 1
    return turns


def _written(items: list[int | _Alternation], turns: dict[int, int]) -> list[int]:
    positions = []
    for item in items:
        if isinstance(item, int):
            positions.append(item)
            continue
        endings, bar = _endings(item, turns)
        for count, (_, ending) in enumerate(sorted(endings, key=lambda pair: pair[0])):
            positions += [bar if count else item.opening, *ending]
        positions.append(item.closing)
    return positions


def _endings(
    alternation: _Alternation, turns: dict[int, int]
) -> tuple[list[tuple[int, list[int]]], int]:
    """A branch of its own for each word that can come last, with its turn; and some BAR."""
    found = []
    bar = alternation.bar
    for branch in alternation.branches:
        start = _written(branch[:-1], turns)
        for last in branch[-1:]:
            if isinstance(last, int):
                found.append((turns.get(last, 0), [*start, last]))
            else:
                inner, inner_bar = _endings(last, turns)
                if len(start) * len(inner) > MOST_NETWORK_TOKENS:
                    raise LimitError("an utterance's alternations nest too much to be split by -c")
                found += [(turn, start + ending) for turn, ending in inner]
                bar = inner_bar if len(inner) > 1 else bar
        if not branch:
            found.append((0, []))
    return found, bar
