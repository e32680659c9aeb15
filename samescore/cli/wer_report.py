"""What `samescore wer` prints: text, with the totals last."""

from collections.abc import Sequence
from operator import attrgetter

from samescore.cli.terminal import print_table
from samescore.wording import counted, printable
from samescore.words import figures
from samescore.words.figures import share, visible
from samescore.words.ranking import RankedSystem
from samescore.words.results import WerResult
from scoring_core.counts import Counts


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
