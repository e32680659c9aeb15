"""Spreading GIL-free work over the cores, without the start-up cost of `threading`.

Threads only save time. Work that no thread can be started for is done by the caller.
"""

from __future__ import annotations

import _thread
import os
import sys

from scoring_core.runtime.compiled import COMPILED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

MOST_THREADS = 4  # Scoring usually shares its machine with other jobs.


def thread_count() -> int:
    """How many threads may work at once, the caller's included."""
    # Jobs share a Vocabulary, which is safe only while compiled code holds the GIL.
    if not (COMPILED and getattr(sys, "_is_gil_enabled", lambda: True)()):
        return 1
    if sys.platform != "win32":
        import resource

        # A thread's stack and heap count against `ulimit -v`, and the job may need that room.
        limits = map(resource.getrlimit, (resource.RLIMIT_AS, resource.RLIMIT_DATA))
        if any(limit[0] != resource.RLIM_INFINITY for limit in limits):
            return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


class _Job:
    """Done once: by a new thread, or by `finish` if no thread has taken it by then."""

    def __init__(self, work: Callable[[], object]) -> None:
        self._work = [work]
        self._failure: BaseException | None = None
        self._running = _thread.allocate_lock()
        try:
            if thread_count() > 1:
                _thread.start_new_thread(self._run, ())
        except (RuntimeError, MemoryError):
            pass

    def _run(self) -> None:
        with self._running:
            try:
                while self._work:
                    self._work.pop()()
            except BaseException as failure:
                self._failure = failure

    def finish(self) -> None:
        self._run()
        if self._failure:
            raise self._failure


def run_together(jobs: Sequence[Callable[[], object]]) -> None:
    """Run the first job on this thread, and each other one beside it."""
    others = [_Job(job) for job in jobs[1:]]
    jobs[0]()
    for job in others:
        job.finish()
