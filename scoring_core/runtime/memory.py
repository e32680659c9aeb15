"""Memory in huge pages, where Linux has them. Page faults are a quarter of a large job."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mmap import mmap

HUGE_PAGE_BYTES = 1 << 21
HEAP_BYTES = 256 << 20  # Address space, which costs nothing until it is used.
LARGEST_HEAP_BLOCK = 4 << 20
USUAL_TOP_PAD = 128 << 10
M_TRIM_THRESHOLD, M_TOP_PAD, M_MMAP_THRESHOLD = -1, -2, -3  # From glibc's malloc.h.

_owns_process = False


def own_process() -> None:
    """Let the allocator be tuned. A program that calls the API keeps its own as it is."""
    global _owns_process
    _owns_process = True
    # Once glibc has freed a block this large it reuses freed memory: 5% of sclite-calls.
    bytes(LARGEST_HEAP_BLOCK)


def is_limited() -> bool:
    """Whether `ulimit -v` or `-d` counts address space that is reserved and never used."""
    if sys.platform == "win32":
        return False
    import resource

    limits = map(resource.getrlimit, (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return any(limit[0] != resource.RLIM_INFINITY for limit in limits)


def huge_pages(size: int) -> mmap | None:
    """Room for a large input, or None: 25% of hresults-corpus.

    Mapping the file itself is hardly quicker, and crashes if the file is emptied meanwhile.
    """
    if sys.platform != "linux" or size <= HUGE_PAGE_BYTES:
        return None
    import mmap

    try:
        pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
        pages.madvise(mmap.MADV_HUGEPAGE)
    except (AttributeError, OSError):
        return None
    if _owns_process and not is_limited():
        _tune_heap(mmap.MADV_HUGEPAGE)
    return pages


def _tune_heap(advice: int) -> None:
    """Have glibc grow its heap once, in huge pages: 15% of wer-corpus."""
    global _owns_process
    _owns_process = False  # Once is enough.
    try:
        import ctypes

        libc = ctypes.CDLL(None)
        _ = libc.gnu_get_libc_version
    except (ImportError, OSError, AttributeError):
        return
    libc.sbrk.restype = libc.malloc.restype = ctypes.c_void_p
    libc.sbrk.argtypes = [ctypes.c_ssize_t]
    libc.madvise.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]
    start = -(-libc.sbrk(0) // HUGE_PAGE_BYTES) * HUGE_PAGE_BYTES
    libc.mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK)
    libc.mallopt(M_TRIM_THRESHOLD, 2 * HEAP_BYTES)
    libc.mallopt(M_TOP_PAD, HEAP_BYTES)
    libc.free(ctypes.c_void_p(libc.malloc(ctypes.c_size_t(LARGEST_HEAP_BLOCK // 2))))
    libc.mallopt(M_TOP_PAD, USUAL_TOP_PAD)
    libc.madvise(start, max(libc.sbrk(0) - start, 0), advice)
