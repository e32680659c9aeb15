"""Spreading GIL-free work over the cores, without the start-up cost of `threading`."""

from __future__ import annotations

import _thread
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

MOST_THREADS = 4  # Scoring usually shares its machine with other jobs.


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


def run_together(jobs: Sequence[Callable[[], None]]) -> None:
    """Run each job on a thread of its own. The caller only waits, so Ctrl-C reaches it at once."""
    failures: list[BaseException] = []

    def run(job: Callable[[], None], running: _thread.LockType) -> None:
        try:
            job()
        except BaseException as failure:
            failures.append(failure)
        finally:
            running.release()

    locks = [_thread.allocate_lock() for _ in jobs]
    for job, lock in zip(jobs, locks, strict=True):
        lock.acquire()
        _thread.start_new_thread(run, (job, lock))
    for lock in locks:
        lock.acquire()
    if failures:
        raise failures[0]
