"""Mapping a large input in place of reading it: a quarter of hresults-corpus.

Touching a mapped page that its file has lost raises SIGBUS. Only a drop-in may map, since all that
can be done then is to say so and end the process.
"""

from __future__ import annotations

import ctypes
import mmap
import os
import sys
from _weakref import ref

from scoring_core.runtime.console import write_stderr

FAILED = 255

# Weak references, so that a file which has been parsed leaves memory.
_mapped: list[tuple[ref[mmap.mmap], str]] = []


def _report_lost_pages(_: int) -> None:
    try:
        shrunk = [name for link, name in _mapped if (pages := link()) and pages.size() < len(pages)]
        names = ", ".join(shrunk or [name for _, name in _mapped])
        program = os.path.basename(sys.argv[0])
        write_stderr(
            f"ERROR ({program}) {names}: cut short while it was being read; "
            "score it when nothing is writing it\n"
        )
    finally:
        os._exit(FAILED)


# A handler set through `signal` would never run, as the failed access is retried for ever.
_HANDLER = ctypes.CFUNCTYPE(None, ctypes.c_int)(_report_lost_pages)


def map_file(descriptor: int, name: str) -> mmap.mmap:
    """Raises OSError or ValueError if this is no file that can be mapped."""
    pages = mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
    os.lseek(descriptor, 0, os.SEEK_END)  # As reading would leave it.
    _mapped.append((ref(pages), name))
    # `signal` wraps this module, and would import `enum`.
    ctypes.CDLL(None).signal(__import__("_signal").SIGBUS, _HANDLER)
    return pages
