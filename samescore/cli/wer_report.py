"""What `samescore wer` prints: text, with the totals last, or JSON."""

import math
from collections.abc import Sequence
from operator import attrgetter

from samescore.cli.terminal import print_json, print_table, printable
from samescore.words import figures
from samescore.words.figures import counted, share, visible
from samescore.words.ranking import RankedSystem
from samescore.words.results import Confusion, Step, Utterance, WerResult
from scoring_core.counts import Counts

SCHEMA_VERSION = 1
WORD_COUNTS = ("errors", "words", "hits", "substitutions", "deletions", "insertions")
ALL_COUNTS = (*WORD_COUNTS, "utterances", "wrong_utterances")
TEST_FIELDS = ("difference", "interval", "p_value", "significant")


def print_report(
    reference: str, ranking: Sequence[RankedSystem], top: int, alignments: bool = False
) -> None:
    results = [system.result for system in ranking]
    best = results[0]
    if alignments:
        from samescore.cli.wer_alignments import print_alignments

        print_alignments(results)
    if len(results) == 1:
        _print_speakers(best)
        _print_errors(best, top, "Commonest errors")
        _print_totals(best)
    else:
        _print_speaker_rates(results)
        for result in results:
            _print_errors(result, top, f"Commonest errors of {result.name}")
        print_table(*figures.ranking_table(ranking), names=2)
        sizes = counted(best.counts.utterances, "utterance"), counted(best.counts.words, best.unit)
        print(f"\n{printable(reference)}: {', '.join(sizes)}")
    notes = [
        f"{result.name}: " * (len(results) > 1) + note
        for result in results
        for note in figures.system_notes(result)
    ]
    notes += [*figures.job_notes(best), *figures.method_notes(ranking)]
    for note in (*notes, f"Signature: {best.signature}"):
        print(printable(note))


def _print_section(header: list[str], rows: Sequence[Sequence[str]], names: int = 1) -> None:
    if rows:
        print_table(header, rows, names)
        print()


def _speaker_rate(counts: Counts) -> str:
    return figures.share(counts.errors, counts.words)


def _print_speakers(result: WerResult) -> None:
    speakers = result.speakers
    # By columns, which takes half the time with 100,000 speakers.
    columns = [map(str, map(attrgetter(name), speakers.values())) for name in figures.COUNT_COLUMNS]
    rows = list(zip(speakers, *columns, map(_speaker_rate, speakers.values()), strict=True))
    _print_section(["Speaker", *figures.count_header(result)], rows)


def _print_speaker_rates(results: list[WerResult]) -> None:
    tables = [result.speakers for result in results]
    rows = [
        [name, str(counts.words), *(_speaker_rate(table[name]) for table in tables)]
        for name, counts in tables[0].items()
    ]
    header = ["Speaker", f"{results[0].unit.title()}s", *(result.name for result in results)]
    _print_section(header, rows)


def _print_errors(result: WerResult, top: int, title: str) -> None:
    rows = [
        [error.kind, *(visible(word or "") for word in error[:2]), str(error.times)]
        for error in (result.commonest_errors(top) if top else ())
    ]
    _print_section([title, "Reference", "Hypothesis", "Times"], rows, names=3)


def _print_totals(result: WerResult) -> None:
    counts, percent = result.counts, figures.percent
    rate = f"{figures.rate_name(result)} {percent(counts.error_rate)}"
    interval = f" (95% interval {figures.interval_text(result.interval)})" * bool(result.interval)
    errors, words = counted(counts.errors, "error"), counted(counts.words, result.unit)
    print(f"{rate}{interval}: {errors} in {words}")
    print(
        ", ".join(
            f"{name} {count:,} ({share(count, counts.words)})"
            for name, count in (
                ("Substitutions", counts.substitutions),
                ("deletions", counts.deletions),
                ("insertions", counts.insertions),
            )
        )
    )
    wrong, total = counts.wrong_utterances, counts.utterances
    print(f"Utterances with errors: {wrong:,} of {total:,} ({share(wrong, total)})")


def print_document(
    reference: str, ranking: Sequence[RankedSystem], top: int, alignments: bool = False
) -> None:
    best = ranking[0].result
    print_json(
        {
            "schema_version": SCHEMA_VERSION,
            "signature": printable(best.signature),
            "reference": printable(reference),
            "reference_format": best.reference_format,
            "unit": best.unit,
            "resampled": best.resampled,
            "left_out": list(map(printable, best.left_out)),
            "systems": [_json_system(system, top, alignments) for system in ranking],
        }
    )


def _json_system(system: RankedSystem, top: int, alignments: bool) -> dict[str, object]:
    result, test = system.result, system.against_best
    rates = {name: getattr(result, name) for name in ("error_rate", "mer", "wil")}
    document: dict[str, object] = {
        "name": printable(result.name),
        "format": result.format,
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
        document["alignments"] = list(map(_json_utterance, result.utterances))
    return document


def _json_utterance(utterance: Utterance) -> dict[str, object]:
    return {
        "id": printable(utterance.id),
        "speaker": utterance.speaker and printable(utterance.speaker),
        **_json_counts(utterance.counts, WORD_COUNTS),
        "steps": list(map(_json_step, utterance.alignment)),
    }


def _json_step(step: Step | Confusion) -> dict[str, str | None]:
    return {
        "kind": step.kind,
        "reference": step.reference and printable(step.reference),
        "hypothesis": step.hypothesis and printable(step.hypothesis),
    }


def _json_counts(counts: Counts, names: Sequence[str] = ALL_COUNTS) -> dict[str, float | None]:
    rate = counts.error_rate if counts.words else None
    return {"error_rate": rate, **{name: getattr(counts, name) for name in names}}
