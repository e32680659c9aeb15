"""Reading an input by the name that the user gave."""

import io
import os
from collections.abc import Iterator
from typing import BinaryIO

from scoring_core.errors import InputError, LimitError
from scoring_core.runtime import files

STDIN = "-"
GZIP_START = b"\x1f\x8b\x08"
BLOCK_BYTES = 1 << 16


def read_input(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes, or stdin's for the string `-`, unpacked if they are gzip's.

    A name is never run as a command.
    """
    if path == STDIN:
        return _unpacked(files.read_input(0, "standard input")[:], STDIN)
    name = os.fspath(path)
    if name.startswith(("ark:", "ark,")) and not os.path.exists(name):
        raise InputError("give the file's name alone, without Kaldi's ark:", name)
    return _unpacked(files.read_input(name)[:], name)


def _unpacked(data: bytes, source: str) -> bytes:
    """What gzip's data holds. Other data is returned as it is."""
    if not data.startswith(GZIP_START):
        return data
    blocks: list[bytes] = []
    size = 0
    for block in unpacked_blocks(io.BytesIO(data), source):
        if (size := size + len(block)) > files.MOST_BYTES:
            limit = f"the limit for one input is {files.MOST_BYTES:,} bytes, unpacked"
            raise LimitError(f"{source}: {limit}")
        blocks.append(block)
    return b"".join(blocks)


def unpacked_blocks(packed: BinaryIO, source: str) -> Iterator[bytes]:
    import gzip
    import zlib

    try:
        with gzip.open(packed) as file:
            while block := file.read(BLOCK_BYTES):
                yield block
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"cannot be unpacked: {error}", source) from None
