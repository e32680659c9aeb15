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


class _Job:
    def __init__(self, work: Callable[[], object]) -> None:
        self._failure: BaseException | None = None
        self._running = _thread.allocate_lock()
        self._running.acquire()
        _thread.start_new_thread(self._run, (work,))

    def _run(self, work: Callable[[], object]) -> None:
        try:
            work()
        except BaseException as failure:
            self._failure = failure
        finally:
            self._running.release()

    def finish(self) -> None:
        with self._running:
            if self._failure:
                raise self._failure


def run_together(
    jobs: Sequence[Callable[[], None]], own_job: Callable[[], None] | None = None
) -> None:
    """Run each job on a thread of its own. A caller that only waits gets Ctrl-C at once."""
    started = [_Job(job) for job in jobs]
    if own_job:
        own_job()
    for job in started:
        job.finish()


class Background:
    """A context manager that passes blocks to `consume` in order, while the caller goes on."""

    def __init__(self, consume: Callable[[memoryview], None]) -> None:
        self._consume = consume
        self._job: _Job | None = None

    def hand_over(self, block: memoryview) -> None:
        """Returns once the block before this one is free."""
        self._wait()
        self._job = _Job(lambda: self._consume(block))

    def __enter__(self) -> Background:
        return self

    def __exit__(self, *_: object) -> None:
        self._wait()

    def _wait(self) -> None:
        if self._job:
            self._job.finish()
