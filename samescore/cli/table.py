"""`samescore table`."""

from __future__ import annotations

import os
import re
import sys
from enum import Enum
from typing import TYPE_CHECKING, Annotated

import typer

from samescore.cli.operands import check_files
from samescore.cli.terminal import print_json, print_table
from samescore.wording import printable
from scoring_core.errors import SamescoreError

if TYPE_CHECKING:
    from samescore.table import Condition, EvaluationTable

SCHEMA_VERSION = 1


class TableStyle(str, Enum):
    text = "text"
    markdown = "markdown"
    csv = "csv"
    json = "json"


def table(
    results: Annotated[
        list[str],
        typer.Argument(
            metavar="RESULT...",
            help="Saved output of a scorer, or of samescore wer or kws: one per condition.",
        ),
    ],
    baseline: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE|censrec2",
            help="censrec2, or a result file. Repeat it for each condition, or quote a wildcard.",
        ),
    ] = None,
    name: Annotated[
        list[str] | None, typer.Option(help="A column's heading. Repeat it for each condition.")
    ] = None,
    output_format: Annotated[
        TableStyle, typer.Option("--format", help="How to print.")
    ] = TableStyle.text,
    as_json: Annotated[bool, typer.Option("--json", help="Short for --format json.")] = False,
) -> None:
    """Tabulate accuracy per condition, and the improvement over a baseline."""
    from samescore.table import evaluation_table

    check_files([*results, *(baseline or ())])
    if baseline and "censrec2" in baseline:
        if len(baseline) > 1:
            raise SamescoreError("--baseline censrec2 is all four conditions; give no other")
        sheet = evaluation_table(_expanded(results), "censrec2", name)
    else:
        sheet = evaluation_table(_expanded(results), _expanded(baseline or []) or None, name)
    if partial := [printable(column.name) for column in sheet.conditions if column.is_partial]:
        note = f"some hypotheses were absent, by compute-wer's [PARTIAL], in {', '.join(partial)}"
        print(f"samescore: note: {note}", file=sys.stderr)
    if as_json or output_format is TableStyle.json:
        conditions = [_json_column(condition) for condition in sheet.conditions]
        average = _json_column(sheet.average)
        document = {"schema_version": SCHEMA_VERSION, "conditions": conditions, "average": average}
        print_json(document | ({"measure": "ATWV"} if sheet.average.measure == "ATWV" else {}))
    elif output_format is TableStyle.csv:
        _print_csv(*_cells(sheet, undefined=""))
    elif output_format is TableStyle.markdown:
        _print_markdown(*_cells(sheet, undefined="n/a"))
    else:
        print_table(*_cells(sheet, undefined="n/a"))


def _expanded(patterns: list[str]) -> list[str]:
    """Expand the wildcards that were quoted, or that a Windows shell leaves as they are."""
    from glob import glob

    return [
        path
        for pattern in patterns
        for path in ([pattern] if os.path.exists(pattern) else sorted(glob(pattern)) or [pattern])
    ]


def _json_column(column: Condition) -> dict[str, object]:
    figures = {name: getattr(column, name) for name in ("baseline", "accuracy", "improvement")}
    rounded = {name: value and round(value, 10) for name, value in figures.items()}
    return {"name": printable(column.name), **rounded}


def _cells(sheet: EvaluationTable, undefined: str) -> tuple[list[str], list[list[str]]]:
    columns = (*sheet.conditions, sheet.average)
    measure = "ATWV (%)" if sheet.average.measure == "ATWV" else "Accuracy"
    rows: dict[str, list[float | None]] = {measure: [column.accuracy for column in columns]}
    if sheet.average.baseline is not None:
        rows = {
            "Baseline": [column.baseline for column in columns],
            **rows,
            "Relative improvement": [column.improvement for column in columns],
        }
    return ["", *(printable(column.name) for column in columns)], [
        [label, *(undefined if value is None else _two_decimals(value) for value in values)]
        for label, values in rows.items()
    ]


def _two_decimals(value: float) -> str:
    """Round halves away from zero, as the spreadsheet does: averages often end in one."""
    from decimal import ROUND_HALF_UP, Decimal, localcontext

    with localcontext() as context:
        context.rounding = ROUND_HALF_UP
        text = f"{Decimal(f'{value:.9f}'):.2f}"
    return "0.00" if text == "-0.00" else text


def _print_csv(header: list[str], rows: list[list[str]]) -> None:
    import csv

    from samescore.spreadsheets import as_text

    csv.writer(sys.stdout, lineterminator="\n").writerows([list(map(as_text, header)), *rows])


def _print_markdown(header: list[str], rows: list[list[str]]) -> None:
    names = [re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", name) for name in header]
    for cells in (names, ["---", *["---:"] * (len(header) - 1)], *rows):
        print(f"| {' | '.join(cells)} |")
