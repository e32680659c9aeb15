"""NIST's marks in transcripts: alternations, the empty word, optional words and fragments.

A reader turns `{ a / @ }` into the words OPEN, `a`, BAR, EMPTY and CLOSE. No text can spell these,
so a `/` outside braces stays an ordinary word. Whoever relabels words must leave MARKS as they are.
"""

from __future__ import annotations

from array import array

import cython

from scoring_core.align import lexicon as kinds
from scoring_core.align.lexicon import Lexicon
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Byte, Index, Int32s, Int64s, MutableBytes

OPEN, BAR, CLOSE, EMPTY = b"\0{", b"\0/", b"\0}", b"\0@"
MARKS = {OPEN: kinds.OPEN, BAR: kinds.BAR, CLOSE: kinds.CLOSE, EMPTY: kinds.EMPTY}
MOST_NESTING = 30

# The readings of an alternation: all its branches, only the first, or its marks as words.
BEST, FIRST, LITERAL = "best", "first", "literal"


def read_marks(
    words: list[bytes], optional: cython.bint = False, fragments: cython.bint = False
) -> Lexicon:
    """The lexicon that `align` needs where token n is words[n], and may be a mark.

    With `optional`, `(word)` may go unpaired, and is then a hit. With `fragments`, `wor-` and
    `-ord` are hits against `word`.
    """
    spellings = words[:]
    kind_array = bytearray(len(spellings))
    word_kinds: MutableBytes = kind_array
    at: Index
    for at in range(len(words)):
        word: bytes = words[at]
        if not word:
            continue
        first: Byte = word[0]
        last: Byte = word[len(word) - 1]
        if not first:
            word_kinds[at] = MARKS.get(word, kinds.WORD)
        elif optional and first == ord("(") and last == ord(")"):
            spellings[at] = word[1 : len(word) - 1]
            word_kinds[at] = kinds.OPTIONAL
            last = word[len(word) - 2]
        if fragments and (first == ord("-") or last == ord("-")):
            word_kinds[at] |= kinds.FRAGMENT
    lexicon = Lexicon()
    lexicon.extend(spellings, kind_array)
    return lexicon


def split_tags(word: bytes) -> tuple[bytes, list[bytes]]:
    """A word as sclite compares it, which may be EMPTY, and the two tags of `word;tag;tag` if any.

    A backslash protects a `;`, and is dropped. A mark, or a plain `@`, comes back as it is.
    """
    if word.startswith(b"{") or word == b"@":
        return without_star(word), []
    fields = (word.replace(b"\\;", b"\n").replace(b"\\", b"") + b";").split(b";")
    fields = [field.replace(b"\n", b";") for field in fields]
    text = without_star(fields[0])
    return EMPTY if text == b"@" else text, fields[1:3] if len(fields) > 2 else []


def without_star(word: bytes) -> bytes:
    return word.removesuffix(b"*") or word


def first_choices(transcripts: Transcripts, words: Vocabulary) -> Transcripts:
    """The transcripts without marks: each alternation gives way to its first branch."""
    opening: Index = words.find(OPEN)
    bar: Index = words.find(BAR)
    closing: Index = words.find(CLOSE)
    empty: Index = words.find(EMPTY)
    tokens: Int32s = transcripts.tokens
    token_starts: Int64s = transcripts.starts
    token_ends: Int64s = transcripts.ends
    result = Transcripts(transcripts.tokens[:], transcripts.starts, transcripts.starts[:])
    kept: Int32s = result.tokens
    ends: Int64s = result.ends
    index: Index
    at: Index
    for index in range(len(ends)):
        skipping: Index = 0  # How many alternations must close before words count again.
        for at in range(token_starts[index], token_ends[index]):
            token: Index = tokens[at]
            if skipping:
                skipping += (token == opening) - (token == closing)
            elif token == bar:
                skipping = 1
            elif token not in (opening, closing, empty):
                kept[ends[index]] = token
                ends[index] += 1
    return result.relabel(array("i", range(len(words))))
