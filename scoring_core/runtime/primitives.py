"""Types and byte access for the hot loops, as mypy and uncompiled runs see them.

The compiler reads primitives.pxd instead, and inlines its functions.
"""

import struct
from array import array
from mmap import mmap
from typing import TypeAlias

from scoring_core.runtime.c_numbers import divide as divide
from scoring_core.runtime.c_numbers import f32 as f32

Index: TypeAlias = int
Byte: TypeAlias = int
UInt64: TypeAlias = int
Bytes: TypeAlias = bytes | bytearray | memoryview | mmap
MutableBytes: TypeAlias = bytearray
UInt16s: TypeAlias = "array[int]"
Int32s: TypeAlias = "array[int]"
Int64s: TypeAlias = "array[int]"
UInt64s: TypeAlias = "array[int]"
Float32s: TypeAlias = "array[float]"
Float64s: TypeAlias = "array[float]"
Void: TypeAlias = None  # What a function returns that may run without the GIL.


def is_space(byte: Byte) -> bool:
    return byte in b" \t\n\v\f\r"


def is_digit(byte: Byte) -> bool:
    return byte in b"0123456789"


def eight_bytes(data: Bytes, at: Index) -> UInt64:
    """One machine word, which is little-endian wherever the loops are compiled."""
    word: int = struct.unpack_from("<Q", data, at)[0]
    return word


def put_eight_bytes(data: MutableBytes, at: Index, value: UInt64) -> None:
    struct.pack_into("<Q", data, at, value)


def prefetch(item: int) -> None:
    """Compiled, it asks for an array's item to be brought into the cache, and does not wait."""


def find_byte(data: Bytes, wanted: Byte, at: Index) -> Index:
    """Where it next stands, or else the length. `at` must be inside the data."""
    while at < len(data) and data[at] != wanted:
        at += 1
    return at


def same_bytes(data: Bytes, first: Index, second: Index, length: Index) -> bool:
    """Whether the text at two places is the same. `length` is 1 or more."""
    return data[first : first + length] == data[second : second + length]


def bytes_between(data: Bytes, start: Index, end: Index) -> bytes:
    """Compiled, it makes no other object on the way."""
    return bytes(data[start:end])


def put_text(target: MutableBytes, at: Index, text: bytes) -> Index:
    """Copy it to `at`, and return where the copy ends. `target` needs one byte more."""
    target[at : at + len(text)] = text
    return at + len(text)


def put_bytes(target: MutableBytes, at: Index, data: Bytes, start: Index, end: Index) -> Index:
    """Copy data[start:end] to `at`, and return where the copy ends.

    Compiled, it copies whole machine words: `target` needs seven more bytes, which it may spoil.
    """
    target[at : at + end - start] = data[start:end]
    return at + end - start
