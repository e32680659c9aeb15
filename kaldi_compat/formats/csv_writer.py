"""compute-atwv's alignment CSV: a row per hypothesis, then one per unmatched reference."""

from __future__ import annotations

from array import array

import cython

from scoring_core.runtime.vocabulary import Vocabulary

if cython.compiled:
    from cython.cimports.libc.math import copysign
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from math import copysign

    from scoring_core.runtime.primitives import (
        Bytes,
        Float64s,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        UInt64,
        divide,
        f32,
        put_bytes,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from kaldi_compat.kws.greedy_matching import Matches

HEADER = (
    b"language,file,channel,termid,term,ref_bt,ref_et,sys_bt,sys_et,sys_score,sys_decision,"
    b"alignment\n"
)
# Indexed by 2 * (is true) + (is accepted).
HIT_ENDINGS = (b"NO,CORR!DET\n", b"YES,FA\n", b"NO,MISS\n", b"YES,CORR\n")
MISS_ENDING = b",,,,MISS\n"  # Of a row that has no hypothesis.
BLOCK_BYTES = 1 << 18
MOST_REMEMBERED_FRAMES = 1 << 16
TIME_BYTES = cython.declare(cython.int, 16)
LONGEST_ROW = 160  # Without its keyword, but with the room that put_bytes may spoil.
UNIT_POWER = cython.declare(cython.int, 64)  # Where 1 is among the powers.
POWERS_OF_TEN = array("d", [float(f"1e{n - UNIT_POWER}") for n in range(2 * UNIT_POWER)])


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _put_digits(rows: MutableBytes, at: Index, number: UInt64, count: Index) -> Index:
    offset: Index
    for offset in range(count):
        rows[at + count - 1 - offset] = ord("0") + number % 10
        number //= 10
    return at + count


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _put_integer(rows: MutableBytes, at: Index, number: cython.longlong) -> Index:
    rows[at] = ord("-")
    at += number < 0
    number = max(number, -number)
    count: Index = 1
    bound: cython.longlong = 10
    while number >= bound:
        count, bound = count + 1, 10 * bound
    return _put_digits(rows, at, number, count)


@cython.cfunc
@cython.exceptval(-1)
def _put_rare_number(rows: MutableBytes, at: Index, value: float) -> Index:
    text: bytes = b"-nan," if value != value and copysign(1.0, value) < 0 else b"%g," % value
    return put_bytes(rows, at, text, 0, len(text))


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _put_number(rows: MutableBytes, at: Index, value: float, powers: Float64s) -> Index:
    """C's `%g` of a single-precision value, which has six significant digits, then a comma."""
    magnitude: float = abs(value)
    if not magnitude < 1e39:  # NaN or infinity.
        return _put_rare_number(rows, at, value)
    exponent: Index = 0
    while 0 < magnitude < powers[UNIT_POWER + exponent]:
        exponent -= 1
    while magnitude >= powers[UNIT_POWER + exponent + 1]:
        exponent += 1
    scaled: float = magnitude * powers[UNIT_POWER + 5 - exponent]
    digits: Index = cython.cast(Index, scaled + 0.5)
    if abs(scaled - digits) > 0.499999:  # Too near a tie to round here.
        return _put_rare_number(rows, at, value)
    if digits == 1_000_000:
        digits, exponent = 100_000, exponent + 1

    rows[at] = ord("-")
    at += copysign(1.0, value) < 0
    scientific: cython.bint = not -4 <= exponent < 6
    whole: Index = 1 if scientific else exponent + 1  # The digits before the point.
    if whole > 0:
        _put_digits(rows, at + 1, digits, 6)
        step: Index
        for step in range(whole):
            rows[at + step] = rows[at + step + 1]
        rows[at + whole] = ord(".")
        at += 7
    else:
        _put_digits(rows, at, 0, 5)
        rows[at + 1] = ord(".")
        at = _put_digits(rows, at + 2 - whole, digits, 6)
    while rows[at - 1] == ord("0"):
        at -= 1
    at -= rows[at - 1] == ord(".")
    if scientific:
        rows[at], rows[at + 1] = ord("e"), ord("-") if exponent < 0 else ord("+")
        at = _put_digits(rows, at + 2, max(exponent, -exponent), 2)
    rows[at] = ord(",")
    return at + 1


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _put_time(
    rows: MutableBytes, at: Index, frame: Index, rate: float, times: MutableBytes, powers: Float64s
) -> Index:
    """`times` keeps each early frame's text, which saves a quarter of atwv-eval.

    The last byte of a frame's cell is the length of its text, or 0 if it has none yet.
    """
    cell: Index = TIME_BYTES * frame
    remembered: cython.bint = 0 <= cell < len(times)
    if remembered and times[cell + TIME_BYTES - 1]:
        return put_bytes(rows, at, times, cell, cell + times[cell + TIME_BYTES - 1])
    end: Index = _put_number(rows, at, f32(divide(f32(frame), rate)), powers)
    if remembered:
        put_bytes(times, cell, rows, at, end)
        times[cell + TIME_BYTES - 1] = end - at
    return end


def write_csv(
    matches: Matches, frames_per_second: int, write: Callable[[bytes | memoryview], None]
) -> None:
    keywords: Int32s = matches.hypotheses.keywords
    utterances: Int32s = matches.hypotheses.utterances
    starts: Int32s = matches.hypotheses.starts
    ends: Int32s = matches.hypotheses.ends
    scores: Float64s = matches.hypotheses.scores
    reference_keywords: Int32s = matches.references.keywords
    reference_utterances: Int32s = matches.references.utterances
    reference_starts: Int32s = matches.references.starts
    reference_ends: Int32s = matches.references.ends
    partners: Int32s = matches.detections.partners
    unmatched: Int32s = matches.unmatched
    count: Index = len(partners) + len(unmatched)

    names = matches.detections.keywords
    pieces = Vocabulary()
    pieces.intern_all([*HIT_ENDINGS, MISS_ENDING, *[b",1,%b,%b," % (name, name) for name in names]])
    text: Bytes
    offsets: Int64s
    text, offsets = pieces.spellings()
    first_keyword: Index = len(HIT_ENDINGS) + 1
    full: Index = min(BLOCK_BYTES, LONGEST_ROW * count)
    block = bytearray(full + LONGEST_ROW + 2 * max(map(len, names), default=0))
    rows: MutableBytes = block
    times: MutableBytes = bytearray(TIME_BYTES * min(MOST_REMEMBERED_FRAMES, count))
    powers: Float64s = POWERS_OF_TEN
    rate: float = f32(frames_per_second)

    write(HEADER)
    at: Index = 0
    row: Index
    for row in range(count):
        is_hit: cython.bint = row < len(partners)
        reference: Index = partners[row] if is_hit else unmatched[row - len(partners)]
        utterance: Index = utterances[row] if is_hit else reference_utterances[reference]
        piece: Index = first_keyword + (keywords[row] if is_hit else reference_keywords[reference])
        rows[at] = ord(",")
        at = _put_integer(rows, at + 1, utterance)
        at = put_bytes(rows, at, text, offsets[piece], offsets[piece + 1])
        if reference >= 0:
            at = _put_time(rows, at, reference_starts[reference], rate, times, powers)
            at = _put_time(rows, at, reference_ends[reference], rate, times, powers)
        else:
            rows[at] = rows[at + 1] = ord(",")
            at += 2
        piece = first_keyword - 1
        if is_hit:
            at = _put_time(rows, at, starts[row], rate, times, powers)
            at = _put_time(rows, at, ends[row], rate, times, powers)
            at = _put_number(rows, at, scores[row], powers)
            # Kaldi decides at 0.5 here, whatever --score-threshold says.
            piece = 2 * (reference >= 0) + (scores[row] >= 0.5)
        at = put_bytes(rows, at, text, offsets[piece], offsets[piece + 1])
        if at > full or row == count - 1:
            write(memoryview(block)[:at])
            at = 0
