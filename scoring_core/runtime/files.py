"""Reading whole files, the same way in every tool."""

from __future__ import annotations

import os
import sys

from scoring_core.errors import InputError, LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mmap import mmap

    Text = bytes | mmap  # Slicing either gives bytes.

MOST_BYTES = 2_000_000_000  # In one input. It also keeps every count within 32 bits.
READ_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)
NAME_ENCODING = sys.getfilesystemencoding()
PIPE_BYTES = 1 << 16
FIRST_READ_BYTES = 1 << 12  # Enough for most label files, which come by the thousand.
LEAST_MAPPED_BYTES = 1 << 20  # Less is read in the time that it takes to import mmap.

may_map = False  # A drop-in sets this, on Linux and if it is compiled.


def os_string(name: str | bytes) -> str:
    """As `os.fsdecode`, which on Windows raises for a word or a path that is not UTF-8."""
    if isinstance(name, str):
        return name
    return name.decode(NAME_ENCODING, "surrogateescape")


def read_input(file: str | os.PathLike[str] | int, name: str = "", offset: int = 0) -> Text:
    """The bytes of a path or an open descriptor. Any failure is an InputError at `name`."""
    name = name or str(file)
    try:
        if isinstance(file, int):
            return _read_rest(file, name, b"")
        return read_file(os.fspath(file), offset)
    except OSError as error:
        raise unreadable(error, name) from None


def unreadable(error: OSError, name: str) -> InputError:
    return InputError(f"cannot be read: {error.strerror}", name)


def files_under(folder: str, once: bool, seen: set[str] | None = None) -> list[str]:
    """In order, less hidden ones. No link is followed back up, nor with `once` to a folder seen."""
    seen = seen if once and seen else set(seen or ())
    if (real := os.path.realpath(folder)) in seen:
        return []
    seen.add(real)
    paths = []
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if not entry.name.startswith("."):
                    is_folder = entry.is_dir()
                    paths += files_under(entry.path, once, seen) if is_folder else [entry.path]
    except OSError as error:
        raise unreadable(error, folder) from None
    return sorted(paths)


def read_file(path: str | bytes, offset: int = 0) -> Text:
    """The bytes from `offset` on. Raises OSError, or LimitError."""
    name = os_string(path)
    descriptor = os.open(name, READ_FLAGS)
    try:
        if offset > 0:
            if offset > os.fstat(descriptor).st_size:
                raise InputError(f"offset {offset} is past the end of the file", name)
            os.lseek(descriptor, offset, os.SEEK_SET)
        start = os.read(descriptor, FIRST_READ_BYTES)
        more = os.read(descriptor, 1)
        return _read_rest(descriptor, name, start + more, offset) if more else start
    finally:
        os.close(descriptor)


def _read_rest(descriptor: int, source: str, start: bytes, skipped: int = 0) -> Text:
    """A file is refused by its size, and a pipe or a device once it is past the limit."""
    expected = os.fstat(descriptor).st_size - skipped
    is_large = LEAST_MAPPED_BYTES < expected <= MOST_BYTES
    if may_map and is_large and os.lseek(descriptor, 0, os.SEEK_CUR) == len(start) and not skipped:
        try:
            from scoring_core.runtime.mapping import map_file

            return map_file(descriptor, source)
        except (ImportError, OSError, ValueError):
            pass
    if expected > len(start) > 0:  # Joining the start to the rest would copy it all once more.
        os.lseek(descriptor, -len(start), os.SEEK_CUR)
        start = b""
    blocks = [start] if start else []
    size = len(start)
    with open(descriptor, "rb", buffering=0, closefd=False) as file:
        while max(size, expected) <= MOST_BYTES:
            block = file.read(max(expected - size, PIPE_BYTES))
            if not block:
                return blocks[0] if len(blocks) == 1 else b"".join(blocks)
            blocks.append(block)
            size += len(block)
    raise LimitError(f"{source}: the limit for one input is {MOST_BYTES:,} bytes; split it")
