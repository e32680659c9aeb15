"""The one aligner: a batch of pairs in, paths and counts out."""

from __future__ import annotations

import sys

from scoring_core.align.alignments import Alignments, Paths
from scoring_core.align.kernel import BUILD_SUFFIX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from scoring_core.align.choices import Choices
    from scoring_core.align.lexicon import Lexicon
    from scoring_core.align.rules import Rule
    from scoring_core.transcripts import Transcripts

THREADED_WORDS = 1 << 15


def align(
    reference: Transcripts, hypothesis: Transcripts, rule: Rule, lexicon: Lexicon | None = None
) -> Alignments:
    """Align each reference with the hypothesis at the same index. Raises TooLongError.

    With a lexicon the transcripts may be networks, and the result's sides are the paths chosen.
    """
    if lexicon is None:
        paths = Paths(reference, hypothesis)
        _find_paths(paths, rule, None)
        return Alignments(reference, hypothesis, paths)
    from scoring_core.align.choices import Choices

    choices = Choices(reference, hypothesis, lexicon)
    _find_paths(choices.paths, rule, choices if choices.longest else None)
    return choices.alignments()


def _kernel_module(name: str) -> ModuleType:
    name = f"scoring_core.align.{name}{BUILD_SUFFIX}"
    __import__(name)
    return sys.modules[name]


def _find_paths(paths: Paths, rule: Rule, choices: Choices | None) -> None:
    waiting = iter(paths.tasks)

    def stop_if_abandoned() -> None:
        """Long pairs call this now and then. Running any Python also delivers Ctrl-C."""
        if not paths.tasks:
            raise KeyboardInterrupt

    def work() -> None:
        short = long = network = None
        if choices:
            from scoring_core.align.network import Network

            network = Network(rule, choices, stop_if_abandoned)
        if rule.substitution == rule.gap:
            short = _kernel_module("bit_parallel").BitParallel(rule, paths)
        for first, last in waiting:
            if network:
                network.align(first, last)
            if not (short and short.align(first, last)):
                if long is None:
                    long = _kernel_module("banded").Banded(rule, paths, stop_if_abandoned)
                long.align(first, last)

    try:
        if len(paths.steps) < THREADED_WORDS:
            work()
        else:
            from scoring_core.runtime.threads import run_together, thread_count

            paths.put_longest_first()
            run_together([work] * min(thread_count(), len(paths.tasks)))
    finally:
        paths.tasks.clear()  # After Ctrl-C or a failure, the other threads stop too.
