"""The loops that rewriting runs over every letter or token."""

from __future__ import annotations

from array import array
from collections.abc import Sequence

import cython

from scoring_core.transcripts import Transcripts, end_to_end

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Index, Int32s, Int64s


def characters_of(words: list[str], keep_spaces: cython.bint) -> tuple[Transcripts, list[str]]:
    """Each word as ids of characters, and the characters by id.

    White space is dropped. With `keep_spaces`, a space ends each run of other characters.
    """
    text: str = " ".join(words) + " "
    highest: Index = 0
    for letter in text:
        highest = max(highest, ord(letter))
    ids: Int32s = array("i", [-1]) * (highest + 1)
    ids[ord(" ")] = 0
    letters = [" "]
    unit_array = array("i", [0]) * len(text)
    offset_array = array("q", [0]) * (len(words) + 1)
    units: Int32s = unit_array
    offsets: Int64s = offset_array
    size: Index = 0
    end: Index = 0
    index: Index
    at: Index
    for index in range(len(words)):
        start: Index = end
        end += len(words[index]) + 1
        for at in range(start, end):
            letter = text[at]
            if letter.isspace():
                size += keep_spaces and size > offsets[index] and units[size - 1] != 0
            else:
                if ids[ord(letter)] < 0:
                    ids[ord(letter)] = len(letters)
                    letters.append(letter)
                units[size] = ids[ord(letter)]
                size += 1
        offsets[index + 1] = size
    return end_to_end(unit_array, offset_array), letters


def numbered(phrases: list[Sequence[str]], ids: dict[str, int]) -> Transcripts:
    """The phrases as ids. A word that `ids` lacks is added, with the next id."""
    token_array = array("i", [0]) * sum(map(len, phrases))
    offset_array = array("q", [0]) * (len(phrases) + 1)
    tokens: Int32s = token_array
    offsets: Int64s = offset_array
    size: Index = 0
    index: Index
    for index in range(len(phrases)):
        for word in phrases[index]:
            tokens[size] = ids.setdefault(word, len(ids))
            size += 1
        offsets[index + 1] = size
    return end_to_end(token_array, offset_array)


def sentences_of(transcripts: Transcripts, words: list[str]) -> list[str]:
    """Each transcript's words, with a space between them."""
    tokens: Int32s = transcripts.tokens
    starts: Int64s = transcripts.starts
    ends: Int64s = transcripts.ends
    return [
        " ".join([words[tokens[at]] for at in range(starts[index], ends[index])])
        for index in range(len(starts))
    ]


def merge_phrases(transcripts: Transcripts, phrases: Transcripts, word_count: Index) -> Transcripts:
    """A copy in which each use of phrases[n] is the one token `word_count + n`.

    It goes from left to right. Where several phrases start, the first of `phrases` is taken.
    """
    tokens: Int32s = transcripts.tokens
    starts: Int64s = transcripts.starts
    ends: Int64s = transcripts.ends
    phrase_words: Int32s = phrases.tokens
    phrase_starts: Int64s = phrases.starts
    phrase_lengths: Int32s = phrases.lengths()
    # The phrases that start with a word form a chain, which ends with -1.
    first_phrases: Int32s = array("i", [-1]) * word_count
    next_phrases: Int32s = array("i", [-1]) * len(phrases)
    phrase: Index
    for phrase in range(len(phrases) - 1, -1, -1):
        next_phrases[phrase] = first_phrases[phrase_words[phrase_starts[phrase]]]
        first_phrases[phrase_words[phrase_starts[phrase]]] = phrase
    result = array("i", [0]) * transcripts.word_count()
    offset_array = array("q", [0]) * (len(starts) + 1)
    merged: Int32s = result
    offsets: Int64s = offset_array
    size: Index = 0
    index: Index
    for index in range(len(starts)):
        at: Index = starts[index]
        while at < ends[index]:
            phrase = first_phrases[tokens[at]]
            while phrase >= 0 and not (
                at + phrase_lengths[phrase] <= ends[index]
                and _same(tokens, at, phrase_words, phrase_starts[phrase], phrase_lengths[phrase])
            ):
                phrase = next_phrases[phrase]
            merged[size] = tokens[at] if phrase < 0 else word_count + phrase
            at += 1 if phrase < 0 else phrase_lengths[phrase]
            size += 1
        offsets[index + 1] = size
    return end_to_end(result, offset_array)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _same(first: Int32s, at: Index, second: Int32s, second_at: Index, count: Index) -> cython.bint:
    done: Index = 0
    while done < count and first[at + done] == second[second_at + done]:
        done += 1
    return done == count
