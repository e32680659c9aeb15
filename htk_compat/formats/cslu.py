"""The CSLU Toolkit's files of one utterance each: label files and plain words."""

from __future__ import annotations

from array import array

import cython

from scoring_core.errors import InputError, shown
from scoring_core.runtime.text import line_number
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts, end_to_end

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Byte, Bytes, Index, Int64s, is_digit, is_space

BATCH_BYTES = 1 << 16


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_time(data: Bytes, start: Index, end: Index) -> cython.bint:
    """Digits, with signs, a decimal point or comma and an exponent. The value is never used."""
    digits: Index = 0
    at: Index
    for at in range(start, end):
        byte: Byte = data[at]
        if is_digit(byte):
            digits += 1
        elif not (byte in b"+-.," or (digits and byte in b"eE")):
            return False
    return digits > 0


class Utterances:
    """Collects files, whose lines end in line feeds, and parses them in batches."""

    def __init__(self, words: Vocabulary) -> None:
        self._words = words
        self._tokens = array("i")
        self._offsets = array("q", [0])
        self._batch: list[tuple[bytes, int, str]] = []
        self._batch_bytes = 0

    def add(self, data: bytes, rows_start: int, source: str) -> None:
        """`rows_start` is where a label file's header ends, or 0 for a file of plain words."""
        self._batch.append((data, rows_start, source))
        self._batch_bytes += len(data)
        if self._batch_bytes >= BATCH_BYTES:
            self._parse_batch()

    def transcripts(self) -> Transcripts:
        self._parse_batch()
        return end_to_end(self._tokens, self._offsets)

    def _parse_batch(self) -> None:
        data: Bytes = b"".join([file[0] for file in self._batch])
        span_array = array("q", [0]) * (len(data) + len(self._batch) + 2)
        spans: Int64s = span_array
        count: Index = 0
        end: Index = 0
        for text, rows_start, source in self._batch:
            start: Index = end
            end += len(text)
            at: Index = start + rows_start
            timed: cython.bint = at > start
            while at < end:
                line_start: Index = at
                fields: Index = 0
                times: Index = 0
                while at < end and data[at] != ord("\n"):
                    if is_space(data[at]):
                        at += 1
                        continue
                    spans[2 * count] = at
                    while at < end and not is_space(data[at]):
                        at += 1
                    spans[2 * count + 1] = at
                    fields += 1
                    if timed and fields <= 2:
                        times += _is_time(data, spans[2 * count], at)
                    else:
                        count += 1
                if timed and fields and (fields != 3 or times != 2):
                    raise InputError(
                        _row_fault(text[line_start - start : at - start], fields, times),
                        source,
                        line_number(text, line_start - start),
                    )
                at += 1
            self._offsets.append(len(self._tokens) + count)
        self._tokens += self._words.intern_spans(data, span_array, count)
        self._batch.clear()
        self._batch_bytes = 0


def _row_fault(row: bytes, fields: int, times: int) -> str:
    if fields == times:
        fault = "has no label"
    elif times < 2:
        fault = "does not start with two times"
    else:
        fault = "has more than one label"
    return f"`{shown(row.strip())}` {fault}; a row is `start end label`"
