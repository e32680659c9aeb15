"""What `samescore wer --json` prints."""

import json
import math
import sys
from collections.abc import Iterator, Sequence

from samescore.wording import TEST_FIELDS, printable
from samescore.words.ranking import RankedSystem
from samescore.words.results import KINDS, WerResult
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
        for at, utterance in enumerate(_dumped_utterances(system.result)):
            sys.stdout.write(f"{',' if at else '['}\n        {utterance}")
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
            {
                "kind": error.kind,
                "reference": error.reference and printable(error.reference),
                "hypothesis": error.hypothesis and printable(error.hypothesis),
                "times": error.times,
            }
            for error in (result.commonest_errors(top) if top else ())
        ],
    }
    if alignments:
        document["alignments"] = ALIGNMENTS_GO_HERE if result.utterances else []
    return document


def _dumped_utterances(result: WerResult) -> Iterator[str]:
    """Each word, step and set of counts is written once, however often it recurs."""
    references, alignments = result._references, result._alignments
    words = list(map(_dumped, references.words.with_gap))
    tally_of, distinct = alignments.counts_by_pair()
    tallies = [json.dumps(_json_counts(counts, WORD_COUNTS))[1:-1] for counts in distinct]

    def step(kind: int, said: int, heard: int) -> str:
        sides = f'"reference": {words[said]}, "hypothesis": {words[heard]}'
        return f'{{"kind": "{KINDS[kind]}", {sides}}}'

    for at, steps in enumerate(alignments.rendered(step)):
        speaker = _dumped(references.speakers[at] if references.speakers else None)
        whose = f'"id": {_dumped(references.ids.all[at])}, "speaker": {speaker}'
        yield f'{{{whose}, {tallies[tally_of[at]]}, "steps": [{", ".join(steps)}]}}'


def _dumped(text: str | None) -> str:
    return "null" if text is None else json.dumps(printable(text))


def _json_counts(counts: Counts, names: Sequence[str] = ALL_COUNTS) -> dict[str, float | None]:
    rate = counts.error_rate if counts.words else None
    return {"error_rate": rate, **{name: getattr(counts, name) for name in names}}
