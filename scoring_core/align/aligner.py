"""The one aligner: a batch of pairs in, paths and counts out."""

from __future__ import annotations

from scoring_core.align.alignments import Alignments, Paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scoring_core.align.rules import Rule
    from scoring_core.transcripts import Transcripts

THREADED_WORDS = 1 << 16


def align(reference: Transcripts, hypothesis: Transcripts, rule: Rule) -> Alignments:
    """Align each reference with the hypothesis at the same index. Raises TooLongError."""
    paths = Paths(reference, hypothesis)
    waiting = iter(paths.tasks)

    def stop_if_abandoned() -> None:
        """Long pairs call this now and then. Running any Python also delivers Ctrl-C."""
        if not paths.tasks:
            raise KeyboardInterrupt

    def work() -> None:
        short = long = None
        if rule.substitution == rule.gap:
            from scoring_core.align.bit_parallel import BitParallel

            short = BitParallel(rule, paths)
        for first, last in waiting:
            if not (short and short.align(first, last)):
                if long is None:
                    from scoring_core.align.banded import Banded

                    long = Banded(rule, paths, stop_if_abandoned)
                long.align(first, last)

    try:
        if len(paths.steps) < THREADED_WORDS:
            work()
        else:
            from scoring_core.runtime.threads import run_together, thread_count

            run_together([work] * min(thread_count(), len(paths.tasks)))
    finally:
        paths.tasks.clear()  # After Ctrl-C or a failure, the other threads stop too.
    return Alignments(reference, hypothesis, paths)
