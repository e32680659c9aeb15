"""Reading and writing whole files, the same way in every tool."""

from __future__ import annotations

import os
import sys

from scoring_core.errors import InputError, LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mmap import mmap
    from typing import BinaryIO

    Text = bytes | mmap

BYTE_ORDER_MARK = b"\xef\xbb\xbf"
MOST_BYTES = 2_000_000_000  # In one input. It also keeps every count within 32 bits.
READ_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)
PIPE_BYTES = 1 << 16
FIRST_READ_BYTES = 1 << 12  # Enough for most label files, which come by the thousand.
MAPPED_BYTES = 1 << 16


def read_to_end(file: BinaryIO, source: str, skipped: int = 0) -> bytes:
    """What follows the first `skipped` bytes. A pipe or a device is refused once past the limit."""
    expected = os.fstat(file.fileno()).st_size - skipped
    blocks: list[bytes] = []
    size = 0
    while max(size, expected) <= MOST_BYTES:
        block = file.read(max(expected - size, PIPE_BYTES))
        if not block:
            return b"".join(blocks)
        blocks.append(block)
        size += len(block)
    raise LimitError(f"{source}: the limit for one input is {MOST_BYTES:,} bytes; split it")


def read_text(path: str | os.PathLike[str]) -> bytes:
    """The bytes of a text file, in whatever ASCII-compatible encoding it has."""
    with open(path, "rb", buffering=0) as file:
        return plain_text(read_to_end(file, os.fspath(path)), os.fspath(path))


def map_bytes(path: str | bytes) -> Text:
    """Quick for many small files and for large ones, which are mapped instead of read."""
    descriptor = os.open(path, READ_FLAGS)
    try:
        start = os.read(descriptor, FIRST_READ_BYTES)
        more = os.read(descriptor, 1)
        if not more:
            return start
        if MAPPED_BYTES < os.fstat(descriptor).st_size <= MOST_BYTES:
            import mmap

            try:
                return mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
            except OSError:
                pass  # Each mapping holds a descriptor, and some file systems allow none.
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return start + more + read_to_end(file, os.fsdecode(path))
    finally:
        os.close(descriptor)


def release_pages(data: Text) -> None:
    """Stop a mapped file from counting as our memory. It is still there when next read."""
    if sys.platform != "win32" and not isinstance(data, bytes):
        import mmap

        data.madvise(mmap.MADV_DONTNEED)


def refuse_utf16(start: bytes, source: str | bytes) -> None:
    """Given a text's first four bytes. UTF-16 words would silently never match."""
    if start[:2] in (b"\xff\xfe", b"\xfe\xff") or (
        0 in start and b"\0\0" in (start[0::2], start[1::2])
    ):
        raise InputError("this is UTF-16 or UTF-32 text; save it as UTF-8", os.fsdecode(source), 1)


def plain_text(data: bytes, source: str) -> bytes:
    """The text without its byte-order mark."""
    refuse_utf16(data[:4], source)
    return data.removeprefix(BYTE_ORDER_MARK)


def line_number(data: bytes, position: int) -> int:
    return data.count(b"\n", 0, position) + 1


class WholeFile:
    """A context manager for an output file, which appears complete or not at all."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = os.fspath(path)
        self._target = os.path.realpath(path)
        # Devices, pipes and redirected descriptors cannot be replaced by a rename.
        streamed = self._path.startswith(("/dev/std", "/dev/fd/", "/proc/")) or (
            os.path.exists(path) and not os.path.isfile(path)
        )
        folder = os.path.dirname(self._target)
        self._draft = None if streamed else os.path.join(folder, f".{os.urandom(8).hex()}.part")

    def __enter__(self) -> BinaryIO:
        if self._draft is None:
            self._file = open(self._path, "wb")
            return self._file
        try:
            if os.path.exists(self._target):
                # A rename would get past the write protection of the old file.
                os.close(os.open(self._target, os.O_WRONLY))
            self._file = open(self._draft, "xb")
        except OSError as error:
            raise OSError(error.errno, error.strerror, self._path) from None
        return self._file

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            self._file.close()
            if self._draft and failure is None:
                if os.path.exists(self._target):
                    os.chmod(self._draft, os.stat(self._target).st_mode)
                os.replace(self._draft, self._target)
        finally:
            if self._draft and os.path.exists(self._draft):
                os.remove(self._draft)
