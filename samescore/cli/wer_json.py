"""What `samescore wer --json` prints."""

import json
import math
import sys
from collections.abc import Sequence
from functools import lru_cache

from samescore.wording import TEST_FIELDS, printable
from samescore.words.ranking import RankedSystem
from samescore.words.results import Confusion, Step, Utterance
from scoring_core.counts import Counts

SCHEMA_VERSION = 1
ALIGNMENTS_GO_HERE = "\0"  # No printable text has it.
WORD_COUNTS = ("errors", "words", "hits", "substitutions", "deletions", "insertions")
ALL_COUNTS = (*WORD_COUNTS, "utterances", "wrong_utterances")


def print_document(
    reference: str, ranking: Sequence[RankedSystem], top: int, alignments: bool = False
) -> None:
    best = ranking[0].result
    document = json.dumps(
        {
            "schema_version": SCHEMA_VERSION,
            "signature": printable(best.signature),
            "reference": printable(reference),
            "reference_format": printable(best.reference_format),
            "unit": best.unit,
            "resampled": best.resampled,
            "left_out": list(map(printable, best.left_out)),
            "systems": [_json_system(system, top, alignments) for system in ranking],
        },
        indent=2,
        allow_nan=False,
    )
    # A large test set's alignments would take gigabytes as one object, so they go out one by one.
    start, *rests = document.split(json.dumps(ALIGNMENTS_GO_HERE))
    sys.stdout.write(start)
    for system, rest in zip(ranking, rests, strict=False):
        for at, utterance in enumerate(system.result.utterances):
            sys.stdout.write(f"{',' if at else '['}\n        {_json_utterance(utterance)}")
        sys.stdout.write("\n      ]" + rest)
    print()


def _json_system(system: RankedSystem, top: int, alignments: bool) -> dict[str, object]:
    result, test = system.result, system.against_best
    rates = {name: getattr(result, name) for name in ("error_rate", "mer", "wil")}
    document: dict[str, object] = {
        "name": printable(result.name),
        "format": printable(result.format),
        "rank": system.rank,
        **_json_counts(result.counts),
        **{name: rate if math.isfinite(rate) else None for name, rate in rates.items()},
        "interval": result.interval,
        "against_best": test and {name: getattr(test, name) for name in TEST_FIELDS},
        "absent": list(map(printable, result.absent)),
        "empty": list(map(printable, result.empty)),
        "advice": list(map(printable, result.advice)),
        "speakers": [
            {"name": printable(name), **_json_counts(counts)}
            for name, counts in result.speakers.items()
        ],
        "commonest_errors": [
            {**_json_step(error), "times": error.times}
            for error in (result.commonest_errors(top) if top else ())
        ],
    }
    if alignments:
        document["alignments"] = ALIGNMENTS_GO_HERE if result.utterances else []
    return document


def _json_utterance(utterance: Utterance) -> str:
    fields = {
        "id": printable(utterance.id),
        "speaker": utterance.speaker and printable(utterance.speaker),
        **_json_counts(utterance.counts, WORD_COUNTS),
    }
    steps = ", ".join(map(_dumped_step, utterance.alignment))
    return f'{json.dumps(fields).removesuffix("}")}, "steps": [{steps}]}}'


@lru_cache(1 << 16, typed=True)
def _dumped_step(step: Step) -> str:
    return json.dumps(_json_step(step))


def _json_step(step: Step | Confusion) -> dict[str, str | None]:
    return {
        "kind": step.kind,
        "reference": step.reference and printable(step.reference),
        "hypothesis": step.hypothesis and printable(step.hypothesis),
    }


def _json_counts(counts: Counts, names: Sequence[str] = ALL_COUNTS) -> dict[str, float | None]:
    rate = counts.error_rate if counts.words else None
    return {"error_rate": rate, **{name: getattr(counts, name) for name in names}}
