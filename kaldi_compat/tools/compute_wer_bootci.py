"""compute-wer-bootci: a bootstrap confidence interval, and a comparison of two systems."""

from __future__ import annotations

from kaldi_compat.tools.confidence import confidence_interval, improvement_percent
from kaldi_compat.tools.frame import print_report, run_job
from kaldi_compat.tools.scored_tables import MODE_USAGE, ScoredTables
from scoring_core.bootstrap import Resampler
from scoring_core.errors import LimitError
from scoring_core.runtime.c_numbers import fixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from kaldi_compat.log import Log
    from scoring_core.align.alignments import Alignments

MOST_REPLICATIONS = 10_000_000  # Near where a single-precision sum stops growing.
DEFAULTS = {"mode": "strict", "replications": 10000}
USAGE = f"""\
Print a 95% bootstrap confidence interval for the word error rate. Given a second table of
hypotheses, also print its interval and the probability that it is the better one.

Usage: compute-wer-bootci [options] REF-RSPECIFIER HYP-RSPECIFIER [HYP2-RSPECIFIER]
 e.g.: compute-wer-bootci --mode=present ark:data/test/text ark:old.txt ark:new.txt

{MODE_USAGE}  --replications=10000        How many times to resample the utterances
"""


def _report(systems: list[Alignments], replications: int) -> str:
    resampler = Resampler()
    drawn = max(replications, 0)
    words = systems[0].reference.lengths()
    errors = [system.errors for system in systems]
    report = ""
    for number, system_errors in enumerate(errors, 1):
        sums = resampler.sums(system_errors, words, drawn)
        mean, low, high = map(fixed, confidence_interval(*sums, replications))
        report += f"Set{number}: %WER {mean} 95% Conf Interval [ {low}, {high} ]\n"
    if len(errors) == 2:
        percent = improvement_percent(*resampler.sums(errors[0], errors[1], drawn), replications)
        report += f"Probability of Set2 improving Set1: {fixed(percent)}\n"
    return report


def _score(arguments: list[str], options: dict[str, Any], log: Log) -> int:
    if options["replications"] > MOST_REPLICATIONS:
        raise LimitError(f"--replications may be up to {MOST_REPLICATIONS:,}")
    hypotheses = [arguments[1], *filter(None, arguments[2:])]  # An empty third one is no table.
    tables = ScoredTables(arguments[0], hypotheses, options["mode"])
    log.warn(*tables.warnings, *tables.closing_warnings)
    print_report(_report(tables.alignments, options["replications"]))
    return 0


def main(argv: list[str]) -> int:
    return run_job(
        _score,
        argv,
        program="compute-wer-bootci",
        usage=USAGE,
        defaults=DEFAULTS,
        argument_counts=(2, 3),
    )
