"""Types and word access for the hot loops, as mypy and uncompiled runs see them.

The compiler reads views.pxd instead.
"""

import struct
from array import array
from mmap import mmap
from typing import TypeAlias

Index: TypeAlias = int
Byte: TypeAlias = int
UInt64: TypeAlias = int
Bytes: TypeAlias = bytes | bytearray | memoryview | mmap
MutableBytes: TypeAlias = bytearray
Int32s: TypeAlias = "array[int]"
Int64s: TypeAlias = "array[int]"
UInt64s: TypeAlias = "array[int]"
Float32s: TypeAlias = "array[float]"
Float64s: TypeAlias = "array[float]"
Void: TypeAlias = None  # What a function returns that may run without the GIL.


def eight_bytes(data: Bytes, at: Index) -> UInt64:
    """One machine word, which is little-endian wherever the loops are compiled."""
    word: int = struct.unpack_from("<Q", data, at)[0]
    return word


def put_eight_bytes(data: MutableBytes, at: Index, value: UInt64) -> None:
    struct.pack_into("<Q", data, at, value)
