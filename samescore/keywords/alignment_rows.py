"""The text of the alignment CSV's rows. Compiling it saves a fifth of `kws --csv` on nist-dev."""

from __future__ import annotations

from array import array
from collections.abc import Callable

import cython

from kaldi_compat.formats.csv_writer import HIT_ENDINGS, MISS_ENDING
from scoring_core.keywords.detections import NO_PARTNER, Spans

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Float64s, Index, Int32s, MutableBytes

MILLION = cython.declare(cython.int, 1_000_000)
LONGEST_ROW = 160  # From ref_bt on.


@cython.final
@cython.cclass
class RowWriter:
    """`scores`, `accepted` and `partners` have an item for each hit."""

    _row: bytearray
    _bytes: MutableBytes
    _length: Index
    _channels: Int32s
    _starts: Float64s
    _ends: Float64s
    _hit_channels: Int32s
    _hit_starts: Float64s
    _hit_ends: Float64s
    _scores: Float64s
    _accepted: MutableBytes
    _partners: Int32s

    def __init__(
        self,
        references: Spans,
        hits: Spans,
        scores: array[float],
        accepted: bytearray,
        partners: array[int],
    ) -> None:
        self._bytes = self._row = bytearray(LONGEST_ROW)
        self._channels, self._hit_channels = references.channels, hits.channels
        self._starts, self._hit_starts = references.starts, hits.starts
        self._ends, self._hit_ends = references.ends, hits.ends
        self._scores, self._accepted, self._partners = scores, accepted, partners

    def rows(
        self, hits: list[int], misses: list[int], names: bytes, place: Callable[[int], bytes]
    ) -> bytes:
        """One keyword's, by channel and time. `place` gives the cells before its `names`."""
        row: Index
        order = [(self._hit_channels[row], self._hit_starts[row], False, row) for row in hits]
        order += [(self._channels[row], self._starts[row], True, row) for row in misses]
        order.sort()
        pieces: list[bytes | bytearray] = []
        for channel, _, is_miss, row in order:
            self._length = 0
            if is_miss:
                self._put_reference(row)
                self._put(MISS_ENDING)
            else:
                self._put_hit(row)
            pieces += [place(channel), names, self._row[: self._length]]
        return b"".join(pieces)

    @cython.cfunc
    def _put_hit(self, hit: Index) -> None:
        is_true: cython.bint = self._partners[hit] != NO_PARTNER
        if is_true:
            self._put_reference(self._partners[hit])
        else:
            self._put(b",,")
        self._put_time(self._hit_starts[hit])
        self._put_time(self._hit_ends[hit])
        self._put_score(self._scores[hit])
        self._put(HIT_ENDINGS[2 * is_true + self._accepted[hit]])

    @cython.cfunc
    def _put_reference(self, reference: Index) -> None:
        self._put_time(self._starts[reference])
        self._put_time(self._ends[reference])

    @cython.cfunc
    def _put_time(self, time: float) -> None:
        """Twelve digits keep any time that was typed, and hide the error in a sum."""
        if not self._put_short(time, 1e-13 * time, 0):
            self._put(b"%.12g," % time)

    @cython.cfunc
    def _put_score(self, score: float) -> None:
        if not self._put_short(score, 0, 1):
            self._put(f"{score!r},".encode())

    @cython.cfunc
    def _put_short(self, value: float, error: float, least_decimals: Index) -> cython.bint:
        """A number of millionths, give or take `error`, and a comma. False if it is not one."""
        if value != 0 and not 1e-4 <= value < MILLION:  # A smaller one has an exponent.
            return False
        digits: cython.longlong = cython.cast(cython.longlong, value * MILLION + 0.5)
        if abs(digits / 1e6 - value) > error:
            return False
        decimals: Index = 6
        while decimals > least_decimals and digits % 10 == 0:
            digits, decimals = digits // 10, decimals - 1
        count: Index = 1
        bound: cython.longlong = 10
        while digits >= bound or count <= decimals:
            count, bound = count + 1, 10 * bound
        at: Index = self._length + count + (decimals > 0)
        self._bytes[at], self._length = ord(","), at + 1
        place: Index
        for place in range(count):
            if 0 < decimals == place:
                at -= 1
                self._bytes[at] = ord(".")
            at -= 1
            self._bytes[at] = ord("0") + digits % 10
            digits //= 10
        return True

    @cython.cfunc
    def _put(self, text: bytes) -> None:
        byte: cython.uchar
        for byte in text:
            self._bytes[self._length] = byte
            self._length += 1


def by_keyword(spans: Spans, keyword_count: int) -> list[list[int]]:
    keywords: Int32s = spans.keywords
    rows: list[list[int]] = [[] for _ in range(keyword_count)]
    row: Index
    for row in range(len(keywords)):
        rows[keywords[row]].append(row)
    return rows
