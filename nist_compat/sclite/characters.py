"""-c: splitting words into characters."""

from __future__ import annotations

from array import array

import cython

from scoring_core.transcripts import Transcripts, end_to_end

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Byte,
        Bytes,
        Float64s,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nist_compat.sclite.options import Options

GUARANI_LETTERS = ("g\u0303".encode(), "G\u0303".encode())


def spaced(words: list[bytes], options: Options) -> bytes:
    """A line for each word, with a space between its pieces. A lone hyphen is never dropped."""
    text = b"\n".join(words) + b"\n"
    data: Bytes = text
    is_utf8: cython.bint = options.encoding.is_utf8
    is_two_byte: cython.bint = options.encoding.is_two_byte
    is_guarani: cython.bint = options.encoding.profile == "babel_guarani"
    whole_ascii: cython.bint = options.whole_ascii
    drop_hyphens: cython.bint = options.drop_hyphens
    result = bytearray(2 * len(data))
    lines: MutableBytes = result
    size: Index = 0
    in_ascii_run: cython.bint = False
    at: Index = 0
    while at < len(data):
        byte: Byte = data[at]
        length: Index = 1 + (is_two_byte and byte > 0x7F)
        while is_utf8 and data[at + length - 1] != ord("\n") and data[at + length] & 0xC0 == 0x80:
            length += 1
        if is_guarani and text.startswith(GUARANI_LETTERS, at):
            length = len(GUARANI_LETTERS[0])
        starts_word: cython.bint = not at or data[at - 1] == ord("\n")
        if drop_hyphens and byte == ord("-") and not (starts_word and data[at + 1] == ord("\n")):
            at += 1
            continue
        joins: cython.bint = whole_ascii and length == 1
        if size and ord("\n") not in (byte, lines[size - 1]) and not (joins and in_ascii_run):
            lines[size] = ord(" ")
            size += 1
        in_ascii_run = joins
        end: Index = at + length
        while at < end and (data[at] != ord("\n") or length == 1):
            lines[size] = data[at]
            size += 1
            at += 1
    return bytes(result[:size])


def split_words(side: Transcripts, pieces: Transcripts, first_tokens: Int32s) -> Transcripts:
    """Word w gives way to first_tokens[w] plus each of pieces[w]. If that is -1, it stays."""
    tokens: Int32s = side.tokens
    starts: Int64s = side.starts
    ends: Int64s = side.ends
    piece_tokens: Int32s = pieces.tokens
    piece_starts: Int64s = pieces.starts
    piece_ends: Int64s = pieces.ends
    word: Index
    index: Index
    at: Index
    piece: Index
    size: Index = 0
    for index in range(len(starts)):
        for at in range(starts[index], ends[index]):
            word = tokens[at]
            size += 1 if first_tokens[word] < 0 else piece_ends[word] - piece_starts[word]
    result = array("i", [0]) * size
    offset_array = array("q", [0]) * (len(starts) + 1)
    split: Int32s = result
    offsets: Int64s = offset_array
    size = 0
    for index in range(len(starts)):
        for at in range(starts[index], ends[index]):
            word = tokens[at]
            if first_tokens[word] < 0:
                split[size] = word
                size += 1
            else:
                for piece in range(piece_starts[word], piece_ends[word]):
                    split[size] = first_tokens[word] + piece_tokens[piece]
                    size += 1
        offsets[index + 1] = size
    return end_to_end(result, offset_array)


def split_times(
    starts: Float64s, ends: Float64s, piece_counts: Int32s
) -> tuple[array[float], array[float], array[int]]:
    """Each piece's start and end, in equal shares of its word's time, and that word's index.

    A count of -1 leaves the word whole.
    """
    piece_starts, piece_ends, words = array("d"), array("d"), array("i")
    word: Index
    for word in range(len(piece_counts)):
        count: Index = piece_counts[word]
        time: cython.double = starts[word]
        for _ in range(abs(count)):
            piece_starts.append(time)
            time = ends[word] if count < 0 else time + (ends[word] - starts[word]) / count
            piece_ends.append(time)
            words.append(word)
    return piece_starts, piece_ends, words
