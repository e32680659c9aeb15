"""compute-atwv's alignment CSV: a row per hypothesis, then one per unmatched reference."""

from __future__ import annotations

from array import array

import cython

from scoring_core.runtime.threads import Background
from scoring_core.runtime.vocabulary import Vocabulary

if cython.compiled:
    from cython.cimports.libc.math import copysign, log2
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from math import copysign, log2

    from scoring_core.runtime.c_numbers import divide, f32
    from scoring_core.runtime.primitives import (
        Bytes,
        Float32s,
        Float64s,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        UInt64,
    )

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from kaldi_compat.kws.detections import Matches

HEADER = (
    b"language,file,channel,termid,term,ref_bt,ref_et,sys_bt,sys_et,sys_score,sys_decision,"
    b"alignment\n"
)
# Indexed by 2 * (is true) + (is accepted), then the end of a row that has no hypothesis.
ENDINGS = (b"NO,CORR!DET\n", b"YES,FA\n", b"NO,MISS\n", b"YES,CORR\n", b",,,,MISS\n")
BLOCK_BYTES = 1 << 19
MOST_REMEMBERED_FRAMES = 1 << 16
POWERS_OF_TEN = array("d", [float(f"1e{exponent}") for exponent in range(-64, 64)])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _put(rows: MutableBytes, at: Index, text: Bytes, start: Index, size: Index) -> Index:
    """Copy in whole blocks of sixteen, which spares the processor a guess at the length."""
    block: Index
    offset: Index
    for block in range(0, size, 16):
        for offset in range(16):
            rows[at + block + offset] = text[start + block + offset]
    return at + size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _put_digits(rows: MutableBytes, at: Index, number: UInt64, count: Index) -> Index:
    offset: Index
    for offset in range(count):
        rows[at + count - 1 - offset] = 48 + number % 10
        number //= 10
    return at + count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _put_integer(rows: MutableBytes, at: Index, number: cython.longlong) -> Index:
    rows[at] = 45
    at += number < 0
    number = max(number, -number)
    count: Index = 1
    bound: cython.longlong = 10
    while number >= bound:
        count, bound = count + 1, 10 * bound
    return _put_digits(rows, at, number, count)


@cython.cfunc
@cython.with_gil
@cython.exceptval(-1)
def _put_rare_number(rows: MutableBytes, at: Index, value: float) -> Index:
    text: bytes = b"-nan," if value != value and copysign(1.0, value) < 0 else b"%g," % value
    for byte in text:
        rows[at] = byte
        at += 1
    return at


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def _put_number(rows: MutableBytes, at: Index, value: float, powers: Float64s) -> Index:
    """C's `%g` of a single-precision value, then a comma."""
    if value == 0:
        rows[at] = 45
        at += copysign(1.0, value) < 0
        rows[at], rows[at + 1] = 48, 44
        return at + 2
    magnitude: float = abs(value)
    if not 0 < magnitude < 1e39:
        return _put_rare_number(rows, at, value)
    exponent: Index = cython.cast(Index, log2(magnitude) * 0.3010299956639812 + 64) - 64
    scaled: float = magnitude * powers[64 + 5 - exponent]
    digits: UInt64 = cython.cast(UInt64, cython.cast(Index, scaled + 0.5))
    if abs(scaled - digits) > 0.499999:
        return _put_rare_number(rows, at, value)
    if digits == 1_000_000:
        digits, exponent = 100_000, exponent + 1

    rows[at] = 45
    at += value < 0
    scientific: cython.bint = not -4 <= exponent < 6
    step: Index
    whole: Index = 1 if scientific else exponent + 1
    if whole > 0:
        _put_digits(rows, at + 1, digits, 6)
        rows[at] = rows[at + 1]
        for step in range(1, whole):
            rows[at + step] = rows[at + step + 1]
        rows[at + whole] = 46
        at += 7
    else:
        _put_digits(rows, at, 0, 5)
        rows[at + 1] = 46
        at = _put_digits(rows, at + 2 - whole, digits, 6)
    while rows[at - 1] == 48:
        at -= 1
    at -= rows[at - 1] == 46
    if scientific:
        rows[at], rows[at + 1] = 101, 45 if exponent < 0 else 43
        at = _put_digits(rows, at + 2, max(exponent, -exponent), 2)
    rows[at] = 44
    return at + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def _put_time(
    rows: MutableBytes, at: Index, frame: Index, rate: float, times: MutableBytes, powers: Float64s
) -> Index:
    """`times` remembers each early frame's text in sixteen bytes, the last being its length."""
    remembered: cython.bint = 0 <= frame < len(times) >> 4
    if remembered and times[16 * frame + 15]:
        return _put(rows, at, times, 16 * frame, times[16 * frame + 15])
    end: Index = _put_number(rows, at, f32(divide(f32(frame), rate)), powers)
    if remembered:
        _put(times, 16 * frame, rows, at, end - at)
        times[16 * frame + 15] = end - at
    return end


def write_csv(
    matches: Matches, frames_per_second: int, write: Callable[[bytes | memoryview], None]
) -> None:
    """One block is written while the next is filled."""
    write(HEADER)
    pieces = Vocabulary()
    for piece in (*ENDINGS, *(b",1,%b,%b," % (name, name) for name in matches.keywords)):
        pieces.intern(piece)
    text, offsets = pieces.spellings()
    text += bytes(16)
    count = len(matches.hypotheses) + len(matches.unmatched)
    longest_row = 2 * max(map(len, matches.keywords), default=0) + 160
    full = min(BLOCK_BYTES, 64 * count)
    buffers = [bytearray(full + longest_row), bytearray(full + longest_row)]
    times = bytearray(16 * min(MOST_REMEMBERED_FRAMES, 16 * count))
    rate = f32(frames_per_second)
    row = 0
    with Background(write) as writer:
        while row < count:
            row, size = _fill(buffers[0], full, matches, row, rate, text, offsets, times)
            writer.hand_over(memoryview(buffers[0])[:size])
            buffers.reverse()


def _fill(
    rows: MutableBytes,
    full: Index,
    matches: Matches,
    row: Index,
    rate: float,
    text: Bytes,
    offsets: Int64s,
    times: MutableBytes,
) -> tuple[int, int]:
    """Write from `row` on, until past `full` bytes. Returns the next row and the size."""
    keywords: Int32s = matches.hypotheses.keywords
    utterances: Int32s = matches.hypotheses.utterances
    starts: Int32s = matches.hypotheses.starts
    ends: Int32s = matches.hypotheses.ends
    scores: Float32s = matches.hypotheses.scores
    reference_keywords: Int32s = matches.references.keywords
    reference_utterances: Int32s = matches.references.utterances
    reference_starts: Int32s = matches.references.starts
    reference_ends: Int32s = matches.references.ends
    partners: Int32s = matches.partners
    unmatched: Int32s = matches.unmatched
    powers: Float64s = POWERS_OF_TEN
    first_keyword: Index = len(ENDINGS)
    at: Index = 0
    with cython.nogil:
        while at <= full and row < len(partners) + len(unmatched):
            is_hit: cython.bint = row < len(partners)
            reference: Index = partners[row] if is_hit else unmatched[row - len(partners)]
            piece: Index = first_keyword + (
                keywords[row] if is_hit else reference_keywords[reference]
            )
            rows[at] = 44
            at = _put_integer(
                rows, at + 1, utterances[row] if is_hit else reference_utterances[reference]
            )
            at = _put(rows, at, text, offsets[piece], offsets[piece + 1] - offsets[piece])
            if reference >= 0:
                at = _put_time(rows, at, reference_starts[reference], rate, times, powers)
                at = _put_time(rows, at, reference_ends[reference], rate, times, powers)
            else:
                rows[at] = rows[at + 1] = 44
                at += 2
            piece = first_keyword - 1
            if is_hit:
                at = _put_time(rows, at, starts[row], rate, times, powers)
                at = _put_time(rows, at, ends[row], rate, times, powers)
                at = _put_number(rows, at, scores[row], powers)
                # Kaldi decides at 0.5 here, whatever --score-threshold says.
                piece = 2 * (reference >= 0) + (scores[row] >= 0.5)
            at = _put(rows, at, text, offsets[piece], offsets[piece + 1] - offsets[piece])
            row += 1
    return row, at
