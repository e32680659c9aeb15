"""compute-wer: word and sentence error rates."""

from __future__ import annotations

from kaldi_compat.tools.frame import print_report, run_job
from kaldi_compat.tools.scored_tables import MODE_USAGE, ScoredTables
from scoring_core.runtime.c_numbers import divide, f32, fixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from kaldi_compat.log import Log
    from scoring_core.counts import Counts

DEFAULTS = {"mode": "strict", "text": False}
USAGE = f"""\
Print the word and sentence error rates of hypotheses against references.

Usage: compute-wer [options] REF-RSPECIFIER HYP-RSPECIFIER
 e.g.: compute-wer --mode=present ark:data/test/text ark:hyp.txt

{MODE_USAGE}  --text                      Accepted for old recipes; it has no effect
"""


def _percent(part: int, whole: int) -> str:
    return fixed(f32(divide(100.0 * f32(part), f32(whole))))


def _report(counts: Counts, missing: int) -> str:
    return (
        f"%WER {_percent(counts.errors, counts.words)} [ {counts.errors} / {counts.words}, "
        f"{counts.insertions} ins, {counts.deletions} del, {counts.substitutions} sub ]"
        f"{' [PARTIAL]' if missing else ''}\n"
        f"%SER {_percent(counts.wrong_utterances, counts.utterances)} "
        f"[ {counts.wrong_utterances} / {counts.utterances} ]\n"
        f"Scored {counts.utterances} sentences, {missing} not present in hyp.\n"
    )


def _score(arguments: list[str], options: dict[str, Any], log: Log) -> int:
    tables = ScoredTables(arguments[0], arguments[1:], options["mode"])
    log.warn(*tables.warnings)
    print_report(_report(tables.alignments[0].total(), tables.missing))
    log.warn(*tables.closing_warnings)
    return 0


def main(argv: list[str]) -> int:
    return run_job(
        _score, argv, program="compute-wer", usage=USAGE, defaults=DEFAULTS, argument_counts=(2,)
    )
