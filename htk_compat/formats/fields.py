"""HTK's strings and numbers: the fields of a label line, and the values of a configuration."""

from __future__ import annotations

import cython

from scoring_core.runtime.c_numbers import leading_float

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Byte, Bytes, Index, MutableBytes, is_digit, is_space

_NO_QUOTE = cython.declare(Index, -1)
_INCOMPLETE = cython.declare(Index, -1)


class FieldReader:
    """Reads data[at:end]. A subclass sets these, and says what becomes of a malformed field.

    The latest field began at `field_start`, and is decoded in text[text_start:text_end].
    The next one overwrites it, unless `free` is moved past it.
    """

    def __init__(self) -> None:
        self.data: Bytes = b""
        self.text: MutableBytes = bytearray()
        self.at = self.end = self.free = self.field_start = self.text_start = self.text_end = 0
        self.fields = 0  # How many have been read.
        self.has_field = self.is_number = self.is_quoted = False

    def unclosed_quote(self, start: int) -> None:
        raise NotImplementedError

    def incomplete_escape(self, start: int, end: int) -> None:
        raise NotImplementedError

    def next_field(self) -> cython.bint:
        """Returns `has_field`, which is false once `at` is at the end of the line."""
        while self.at < self.end and self.data[self.at] in b" \t\v\f":
            self.at += 1
        self.has_field = self.at < self.end and not is_space(self.data[self.at])
        self.is_number = False
        if self.has_field:
            self.fields += 1
            self.field_start, self.text_start = self.at, self.free
            self.is_quoted = self.data[self.at] in b"\"'" and _quoted_field(self)
            if not self.is_quoted:
                _bare_field(self)
            if self.text_end == _INCOMPLETE:
                with cython.gil:
                    self.incomplete_escape(self.field_start, self.at)
        return self.has_field

    def number(self) -> cython.double:
        """The field as C's atof reads it."""
        # Up to 15 digits are exact in a double, so one division rounds as atof does.
        negative: cython.bint = self.text[self.text_start] == ord("-")
        digits: cython.longlong = 0
        divisor: cython.longlong = 0
        at: Index
        for at in range(self.text_start + negative, self.text_end):
            if self.text[at] == ord(".") and not divisor:
                divisor = 1
            elif is_digit(self.text[at]) and at - self.text_start < 15:
                digits = 10 * digits + (self.text[at] - ord("0"))
                divisor *= 10
            else:
                with cython.gil:
                    return self.unusual_number()
        return (-1.0 if negative else 1.0) * digits / max(divisor, 1)

    def unusual_number(self) -> float:
        """Apart from `number`, where a slice would slow every call."""
        return leading_float(bytes(self.text[self.text_start : self.text_end]))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def _quoted_field(reader: FieldReader) -> cython.bint:
    """False if the quote is not closed on this line."""
    quote: Byte = reader.data[reader.at]
    closing: Index = _string_end(reader.data, reader.at + 1, reader.end, quote)
    if closing == reader.end or reader.data[closing] != quote:
        with cython.gil:
            reader.unclosed_quote(reader.at)
        return False
    reader.text_end = _unescape(reader.data, reader.at + 1, closing, reader.text, reader.free)
    reader.at = closing + 1
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _bare_field(reader: FieldReader) -> cython.bint:
    """Returns `is_number`."""
    at: Index = reader.at
    size: Index = reader.free
    while at < reader.end and reader.data[at] > ord(" ") and reader.data[at] != ord("\\"):
        reader.text[size] = reader.data[at]
        size += 1
        at += 1
    if at < reader.end and not is_space(reader.data[at]):  # An escape or a control character.
        at = _string_end(reader.data, at, reader.end, _NO_QUOTE)
        size = _unescape(reader.data, reader.at, at, reader.text, reader.free)
    reader.at, reader.text_end = at, size
    reader.is_number = _spells_number(reader.text, reader.free, reader.text_end)
    return reader.is_number


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _string_end(data: Bytes, at: Index, end: Index, quote: Index) -> Index:
    """The first unescaped `quote` or line end or, without a quote, white space."""
    while at < end:
        byte: Byte = data[at]
        if is_space(byte) if quote == _NO_QUOTE else (byte == quote or byte in b"\r\n"):
            return at
        at += 2 if byte == ord("\\") else 1
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _unescape(data: Bytes, at: Index, end: Index, text: MutableBytes, size: Index) -> Index:
    """Decode onto the end of `text`. Returns its new size, or _INCOMPLETE."""
    first_null: Index = -1
    while at < end:
        byte: Byte = data[at]
        at += 1
        if byte == ord("\\"):
            if at == end:
                return _INCOMPLETE
            byte = data[at]
            at += 1
            if byte in b"01234567":
                if at + 2 > end or data[at] not in b"01234567" or data[at + 1] not in b"01234567":
                    return _INCOMPLETE
                byte = ((byte & 3) << 6) | ((data[at] & 7) << 3) | (data[at + 1] & 7)
                at += 2
        if byte == 0 and first_null < 0:
            first_null = size  # HTK's strings are C's, so they end here.
        text[size] = byte
        size += 1
    return size if first_null < 0 else first_null


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _spells_number(text: Bytes, start: Index, end: Index) -> cython.bint:
    """HTK's loose test, which passes `1-2` and fails `.5`."""
    if start >= end or text[start] not in b"0123456789+-" or not is_digit(text[end - 1]):
        return False
    while start < end and text[start] in b"0123456789+-.eE":
        start += 1
    return start == end


def is_number(token: bytes) -> bool:
    return token.isdigit() or _spells_number(token, 0, len(token))


def read_string(data: bytes, at: int) -> tuple[bytes | None, int]:
    """One string, quoted or not, and the position after it. None if an escape is incomplete.

    Raises EOFError if a quote is never closed. Unlike a label, it may span lines.
    """
    quoted = data[at] in b"\"'"
    quote = data[at] if quoted else _NO_QUOTE
    end = _string_end(data, at + quoted, len(data), quote)
    while quoted and end < len(data) and data[end] != quote:
        end = _string_end(data, end + 1, len(data), quote)
    if quoted and end == len(data):
        raise EOFError
    text = bytearray(end - at)
    size = _unescape(data, at + quoted, end, text, 0)
    return (None if size == _INCOMPLETE else bytes(text[:size])), end + quoted
