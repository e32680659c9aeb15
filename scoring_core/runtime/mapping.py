"""Mapping a large input in place of reading it: a quarter of hresults-corpus.

Touching a mapped page that its file has lost raises SIGBUS. Only a drop-in may map, since all that
can be done then is to say so and end the process.
"""

from __future__ import annotations

import mmap
import os
import sys
from _weakref import ref

import cython

from scoring_core.runtime.console import write_stderr

if cython.compiled:
    from cython.cimports.libc.signal import signal
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Void

FAILED = 255

# Weak references, so that a file which has been parsed leaves memory.
_mapped: list[tuple[ref[mmap.mmap], str]] = []


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _on_bus_error(_: cython.int) -> Void:
    with cython.gil:
        _report_lost_pages()


def _report_lost_pages() -> None:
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


def map_file(descriptor: int, name: str) -> mmap.mmap:
    """Raises OSError or ValueError if this is no file that can be mapped."""
    pages = mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
    os.lseek(descriptor, 0, os.SEEK_END)  # As reading would leave it.
    _mapped.append((ref(pages), name))
    if cython.compiled:
        # A Python handler would never run, as the failed access is retried for ever. The module
        # `signal` wraps `_signal`, and would import `enum`.
        signal(__import__("_signal").SIGBUS, _on_bus_error)
    return pages
