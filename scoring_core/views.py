"""Types of the hot loops, for mypy and uncompiled runs. The compiler reads views.pxd instead."""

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
