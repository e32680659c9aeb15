"""`samescore kws`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from samescore.cli.operands import check_files
from samescore.cli.terminal import print_json, print_table, printable, progress_bar
from scoring_core.errors import SamescoreError

if TYPE_CHECKING:
    from samescore.keywords.results import KeywordResult, KwsResult

SCHEMA_VERSION = 1


def kws(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE",
            help="Two hit lists, REF and HYP, or one alignment CSV of compute-atwv or F4DE.",
        ),
    ],
    duration: Annotated[
        float, typer.Option(metavar="SECONDS", help="Of all the audio: the number of trials.")
    ],
    threshold: Annotated[
        float | None,
        typer.Option(help="The least score that ATWV accepts.  [default: 0.5, or a CSV's YES/NO]"),
    ] = None,
    max_distance: Annotated[
        int | None,
        typer.Option(
            metavar="FRAMES", help="Between the centres of a hit and its reference.  [default: 50]"
        ),
    ] = None,
    false_alarm_cost: Annotated[float, typer.Option(help="The cost of a false alarm.")] = 0.1,
    correct_value: Annotated[float, typer.Option(help="The value of a correct hit.")] = 1.0,
    prior: Annotated[float, typer.Option(help="The prior probability of a keyword.")] = 0.0001,
    plot: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Draw the DET curve and TWV against threshold: .png, .svg or .pdf."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score a keyword search: ATWV, MTWV, OTWV and STWV, and each keyword's share."""
    from samescore.keywords import scoring

    if len(files) > 2:
        raise SamescoreError(f"give two hit lists or one alignment CSV, not {len(files)} files")
    if len(files) == 1 and max_distance is not None:
        raise SamescoreError("--max-distance is for two hit lists; a CSV is matched already")
    check_files(files, plot, "--plot")
    costs = {"false_alarm_cost": false_alarm_cost, "correct_value": correct_value, "prior": prior}
    with progress_bar("Scoring"):
        if plot is not None:
            from samescore.keywords.plot import plot_format, plot_kws

            plot_format(plot)
        if len(files) == 1:
            result = scoring.kws_alignment(files[0], duration, threshold=threshold, **costs)
        else:
            result = scoring.kws(
                files[0],
                files[1],
                duration,
                threshold=0.5 if threshold is None else threshold,
                max_distance=50 if max_distance is None else max_distance,
                **costs,
            )
        if plot is not None:
            plot_kws(result, plot)
    if as_json:
        print_json(_document(result))
    else:
        _print_keywords(result.keywords)
        _print_summary(result)


def _document(result: KwsResult) -> dict[str, object]:
    keywords = [
        vars(row)
        | {"keyword": printable(row.keyword), "term": printable(row.term), "misses": row.misses}
        for row in result.keywords
    ]
    figures = {name: value for name, value in vars(result).items() if name != "curve"}
    return {"schema_version": SCHEMA_VERSION, **figures, "keywords": keywords}


def _print_keywords(keywords: tuple[KeywordResult, ...]) -> None:
    names = 1 + any(row.term != row.keyword for row in keywords)
    header = ["Refs", "Correct", "Misses", "False alarms", "ATWV", "OTWV", "Best threshold"]
    rows = [
        [
            *(row.keyword, row.term)[:names],
            *map(str, (row.references, row.correct, row.misses, row.false_alarms)),
            *("-" if value is None else f"{value:.4f}" for value in (row.atwv, row.otwv)),
            "-" if row.otwv_threshold is None else str(row.otwv_threshold),
        ]
        for row in keywords
    ]
    print_table([*("Keyword", "Term")[:names], *header], rows, names)


def _print_summary(result: KwsResult) -> None:
    def at(threshold: float | None, otherwise: str) -> str:
        return otherwise if threshold is None else f"at threshold {threshold}"

    print()
    for name, value, note in (
        ("ATWV", result.atwv, at(result.threshold, "by the file's own decisions")),
        ("MTWV", result.mtwv, at(result.mtwv_threshold, "by accepting nothing")),
        ("OTWV", result.otwv, "at each keyword's best threshold"),
        ("STWV", result.stwv, "if false alarms cost nothing"),
    ):
        print(f"{name} {value:7.4f}  {note}")
    scored = sum(row.references > 0 for row in result.keywords)
    print(f"Keywords: {scored} scored, {len(result.keywords) - scored} without references")
    print(f"Signature: {result.signature}")
