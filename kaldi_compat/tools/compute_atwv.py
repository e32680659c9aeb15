"""compute-atwv: the term-weighted values of a keyword search."""

from __future__ import annotations

from kaldi_compat.formats.hits import read_hit_table
from kaldi_compat.formats.specifiers import FILE
from kaldi_compat.formats.streams import Output
from kaldi_compat.kws.greedy_matching import Matches
from kaldi_compat.kws.values import KaldiValues, single_beta, sweep_thresholds
from kaldi_compat.options import parse_float
from kaldi_compat.tools.frame import print_report, run_job
from scoring_core.errors import SamescoreError, shown
from scoring_core.runtime.c_numbers import f32, fixed
from scoring_core.runtime.vocabulary import Vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from kaldi_compat.log import Log

DEFAULTS = {
    "max-distance": 50,
    "cost-fa": f32(0.1),
    "value-corr": 1.0,
    "prior-kw-probability": f32(0.0001),
    "score-threshold": 0.5,
    "sweep-step": f32(0.05),
    "frames-per-sec": 100,
}
USAGE = """\
Match keyword hits with references, and print the term-weighted values.

Usage: compute-atwv [options] TRIALS REF-RSPECIFIER HYP-RSPECIFIER [ALIGNMENT.CSV]
 e.g.: compute-atwv 36000 ark:ref ark:hits alignment.csv

TRIALS is usually the audio's duration in seconds. An entry of either table is
KEYWORD UTTERANCE-NUMBER START-FRAME END-FRAME SCORE.

  --max-distance=50           Most frames between the centres of a hit and its reference
  --cost-fa=0.1               The cost of a false alarm
  --value-corr=1              The value of a correct hit
  --prior-kw-probability=1e-4 The prior probability of a keyword
  --score-threshold=0.5       The least score that counts towards the actual value
  --sweep-step=0.05           The step between the thresholds tried for the best values
  --frames-per-sec=100        The frame rate, for the times in the CSV
"""


def _trials(text: str) -> float:
    trials = parse_float(text)
    if trials is None:
        raise SamescoreError(f"The duration parameter is not a number: '{text}'")
    if trials <= 0:
        raise SamescoreError(f"The duration is either negative or zero: '{text}'")
    return trials


def _report(values: dict[str, float], nan_given: bool) -> str:
    report = "".join(
        f"aproximate {name} = {fixed(value, 0, 4)}\n" for name, value in values.items()
    )
    # A NaN that was typed keeps its sign, unlike one that arithmetic made.
    return report.replace("-nan", "nan") if nan_given else report


def _score(arguments: list[str], options: dict[str, Any], log: Log) -> int:
    trials = _trials(arguments[0])
    thresholds = sweep_thresholds(options["sweep-step"])
    costs = options["cost-fa"], options["value-corr"], options["prior-kw-probability"]
    keywords = Vocabulary()
    references, reference_warnings = read_hit_table(arguments[1], keywords)
    hypotheses, hypothesis_warnings = read_hit_table(arguments[2], keywords)
    log.warn(*reference_warnings.reading, *hypothesis_warnings.reading)
    matches = Matches(references, hypotheses, keywords, options["max-distance"])
    rows = len(hypotheses) + len(matches.unmatched)
    log.note(
        f"Read {len(hypotheses)} hypotheses",
        f"Read {len(references)} references",
        f"Alignment size before adding unseen: {len(hypotheses)}",
        f"Alignment size after  adding unseen: {rows}",
    )
    if options["verbose"] >= 4:
        log.write("VLOG[4]", f"Processed {rows} alignment entries")

    keyword, most = matches.detections.commonest()
    if most >= trials:
        log.warn(
            f"Keyword {shown(keyword)} has {most} references in only {trials:g} trials, so the "
            "values mean nothing; the first argument should be the audio's duration in seconds"
        )
    twv = KaldiValues(matches.detections, trials, single_beta(*costs), matches.missed_keywords)
    maximum, best_threshold, optimum = twv.sweep(thresholds)
    values = {
        "ATWV": twv.actual(options["score-threshold"]),
        "STWV": twv.mean(twv.recalls()),
        "MTWV": maximum,
        "MTWV threshold": best_threshold,
        "OTWV": optimum,
    }
    for path in filter(None, arguments[3:]):
        from kaldi_compat.formats.csv_writer import write_csv

        with Output(path, FILE) as csv_file:
            write_csv(matches, options["frames-per-sec"], csv_file.write)
    print_report(_report(values, any(map(_is_unsigned_nan, (trials, *costs)))))
    log.warn(*hypothesis_warnings.closing, *reference_warnings.closing)
    return 0


def _is_unsigned_nan(value: float) -> bool:
    if value == value:
        return False
    from math import copysign

    return copysign(1, value) > 0


def main(argv: list[str]) -> int:
    return run_job(
        _score, argv, program="compute-atwv", usage=USAGE, defaults=DEFAULTS, argument_counts=(3, 4)
    )
