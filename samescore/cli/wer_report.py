"""What `samescore wer` prints: text, with the totals last, or JSON."""

import math
from collections.abc import Sequence

from samescore.cli.terminal import print_json, print_table, printable
from samescore.words import figures
from samescore.words.figures import counted
from samescore.words.ranking import RankedSystem
from samescore.words.results import WerResult
from scoring_core.counts import Counts

SCHEMA_VERSION = 1


def print_report(reference: str, ranking: Sequence[RankedSystem], top: int) -> None:
    results = [system.result for system in ranking]
    best = results[0]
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
    for result in results:
        for note in figures.missing_notes(result):
            print(printable(f"{result.name}: " * (len(results) > 1) + note))
    print(f"Signature: {printable(best.signature)}")


def _print_section(header: list[str], rows: list[list[str]], names: int = 1) -> None:
    if rows:
        print_table(header, rows, names)
        print()


def _print_speakers(result: WerResult) -> None:
    rows = [
        [name, *map(str, figures.count_cells(counts)), figures.percent(counts.error_rate)]
        for name, counts in result.speakers.items()
    ]
    _print_section(["Speaker", *figures.count_header(result)], rows)


def _print_speaker_rates(results: list[WerResult]) -> None:
    tables = [result.speakers for result in results]
    rows = [
        [name, str(counts.words), *(figures.percent(table[name].error_rate) for table in tables)]
        for name, counts in tables[0].items()
    ]
    header = ["Speaker", f"{results[0].unit.title()}s", *(result.name for result in results)]
    _print_section(header, rows)


def _print_errors(result: WerResult, top: int, title: str) -> None:
    rows = [
        [error.kind, error.reference or "", error.hypothesis or "", str(error.times)]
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
            f"{name} {count:,} ({percent(count / counts.words)})"
            for name, count in (
                ("Substitutions", counts.substitutions),
                ("deletions", counts.deletions),
                ("insertions", counts.insertions),
            )
        )
    )
    wrong, total = counts.wrong_utterances, counts.utterances
    print(f"Utterances with errors: {wrong:,} of {total:,} ({percent(wrong / total)})")


def print_document(reference: str, ranking: Sequence[RankedSystem], top: int) -> None:
    best = ranking[0].result
    print_json(
        {
            "schema_version": SCHEMA_VERSION,
            "signature": printable(best.signature),
            "reference": printable(reference),
            "unit": best.unit,
            "systems": [_json_system(system, top) for system in ranking],
        }
    )


def _json_system(system: RankedSystem, top: int) -> dict[str, object]:
    result, test = system.result, system.against_best
    return {
        "name": printable(result.name),
        "rank": system.rank,
        **_json_counts(result.counts),
        "interval": result.interval,
        "against_best": test and vars(test) | {"significant": test.significant},
        "absent": list(map(printable, result.absent)),
        "empty": list(map(printable, result.empty)),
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


def _json_counts(counts: Counts) -> dict[str, float | None]:
    rate = counts.error_rate if math.isfinite(counts.error_rate) else None
    names = ("errors", "words", *Counts.__slots__)
    return {"error_rate": rate, **{name: getattr(counts, name) for name in names}}
