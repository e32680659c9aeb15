"""What `samescore kws` prints."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from samescore.cli.terminal import print_json, print_table
from samescore.wording import TEST_FIELDS, printable, verdict_cells

if TYPE_CHECKING:
    from samescore.keywords.ranking import RankedSearch
    from samescore.keywords.results import KeywordGroup, KeywordResult, KwsResult
    from samescore.statistics import Interval

SCHEMA_VERSION = 1
VALUES = ("atwv", "mtwv", "otwv", "stwv")
GROUP_HEADER = ["Attribute", "Value", "Keywords", "Refs", *map(str.upper, VALUES), "Best threshold"]


def print_warnings(results: Sequence[KwsResult]) -> None:
    for warning in dict.fromkeys(warning for result in results for warning in result.warnings):
        print(f"samescore: {printable(warning)}", file=sys.stderr)


def print_result(result: KwsResult, as_json: bool) -> None:
    if as_json:
        print_json({"schema_version": SCHEMA_VERSION, **_document(result)})
        return
    _print_keywords(result.keywords)
    if result.groups:
        print()
        print_table(GROUP_HEADER, list(map(_group_row, result.groups)), 2)
    print()
    for name, value, note in (
        ("ATWV", result.atwv, _at(result.threshold, "by the file's own decisions")),
        ("MTWV", result.mtwv, _at(result.mtwv_threshold, "by accepting nothing")),
        ("OTWV", result.otwv, "at each keyword's best threshold"),
        ("STWV", result.stwv, "if false alarms cost nothing"),
    ):
        print(f"{name} {value:7.4f}  {note}")
    scored = len(result.keyword_values())
    print(f"Keywords: {scored} scored, {len(result.keywords) - scored} without references")
    if result.hits_outside:
        print(f"Hits outside the excerpts, not scored: {result.hits_outside}")
    print(f"Signature: {result.signature}")


def print_ranking(ranking: Sequence[RankedSearch], as_json: bool) -> None:
    best = ranking[0].result
    if as_json:
        systems = [
            {
                "name": printable(system.result.name),
                "rank": system.rank,
                "against_best": (test := system.against_best)
                and {name: getattr(test, name) for name in TEST_FIELDS},
                **_document(system.result),
            }
            for system in ranking
        ]
        print_json(
            {"schema_version": SCHEMA_VERSION, "signature": best.signature, "systems": systems}
        )
        return
    if best.groups:
        rows = [
            [system.result.name, *_group_row(system.result.groups[at])]
            for system in ranking
            for at in range(len(system.result.groups))
        ]
        print_table(["System", *GROUP_HEADER], rows, 3)
        print()
    header = ["Rank", "System", "ATWV", "95% interval", "MTWV", "OTWV", "STWV"]
    print_table([*header, "Behind best", "p", "Significant"], list(map(_system_row, ranking)), 2)
    print()
    print(f"Keywords: {len(best.keyword_values())} scored")
    for result in (system.result for system in ranking if system.result.hits_outside):
        name = printable(result.name)
        print(f"Hits of {name} outside the excerpts, not scored: {result.hits_outside}")
    print(f"Signature: {best.signature}")


def _document(result: KwsResult) -> dict[str, object]:
    """A system's name is left out, so that two systems' scores can be compared as files."""
    figures = {name: value for name, value in vars(result).items() if name not in ("curve", "name")}
    return figures | {
        "interval": result.interval,
        "warnings": list(map(printable, result.warnings)),
        "groups": list(map(vars, result.groups)),
        "keywords": [
            vars(row)
            | {"keyword": printable(row.keyword), "term": printable(row.term), "misses": row.misses}
            for row in result.keywords
        ],
    }


def _print_keywords(keywords: Sequence[KeywordResult]) -> None:
    names = 1 + any(row.term != row.keyword for row in keywords)
    header = ["Refs", "Correct", "Misses", "False alarms", "ATWV", "OTWV", "Best threshold"]
    rows = [
        [
            *(row.keyword, row.term)[:names],
            *map(str, (row.references, row.correct, row.misses, row.false_alarms)),
            *map(_fixed, (row.atwv, row.otwv)),
            _plain(row.otwv_threshold),
        ]
        for row in keywords
    ]
    print_table([*("Keyword", "Term")[:names], *header], rows, names)


def _group_row(group: KeywordGroup) -> list[str]:
    return [
        group.attribute,
        *map(_plain, (group.value, group.keywords, group.references)),
        *(_fixed(getattr(group, name)) for name in VALUES),
        _plain(group.mtwv_threshold),
    ]


def _system_row(system: RankedSearch) -> list[str]:
    result, test = system.result, system.against_best
    verdict = ["", "", ""]
    if test:
        verdict[0] = f"{abs(test.difference):.4f}"
        if test.p_value is not None:
            verdict[1:] = verdict_cells(test.p_value, test.significant)
    return [
        str(system.rank),
        result.name,
        _fixed(result.atwv),
        _range(result.interval),
        *map(_fixed, (result.mtwv, result.otwv, result.stwv)),
        *verdict,
    ]


def _at(threshold: float | None, otherwise: str) -> str:
    return otherwise if threshold is None else f"at threshold {threshold}"


def _fixed(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}"


def _plain(value: object) -> str:
    return "-" if value is None else str(value)


def _range(interval: Interval | None) -> str:
    return "-" if interval is None else "{:.4f} to {:.4f}".format(*interval)
