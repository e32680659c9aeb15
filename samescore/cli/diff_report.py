"""What `samescore diff` prints: text, with the verdict last, or JSON."""

import shlex
from collections.abc import Sequence
from itertools import groupby

from samescore.cli.terminal import print_json, print_table
from samescore.diff.findings import Call, Comparison, Difference
from samescore.wording import counted, printable

SCHEMA_VERSION = 1


def print_findings(comparison: Comparison, show: int) -> None:
    """`show` is the most changes to list for one place, or 0 for all."""
    calls = comparison.calls
    if calls:
        _print_calls(calls)
    _print_changes(comparison.differences, "", show)
    _print_changes(comparison.tolerated, "within tolerance: ", show)
    mismatches = [call for call in calls if call.verdict != "same"]
    for call in mismatches:
        print(printable(f"{call.name} was: {shlex.join([call.tool, *call.arguments])}"))
        if call.repeat:
            print(printable(f"  to repeat it: {shlex.quote(call.repeat)}"))
    for note in comparison.notes[: show or None]:
        print(f"note: {printable(note)}")
    if show and len(comparison.notes) > show:
        print(f"... and {counted(len(comparison.notes) - show, 'more note')}")
    compared = (
        counted(len(calls), "call", "") if calls else counted(comparison.reports, "report", "")
    )
    if comparison.differences:
        changes = counted(len(comparison.differences), "change", "")
        differing = f"{sum(call.verdict == 'different' for call in calls)} of " * bool(calls)
        print(f"different: {changes} in {differing}{compared}")
    elif comparison.same:
        print(f"same{' within tolerance' * bool(comparison.tolerated)}: {compared}")


def _print_calls(calls: Sequence[Call]) -> None:
    rows = []
    for tool in dict.fromkeys(call.tool for call in calls):
        own = [call for call in calls if call.tool == tool]
        counts = len(own), sum(call.verdict == "same" for call in own)
        seconds = sum(call.legacy_seconds for call in own), sum(call.our_seconds for call in own)
        rows.append([tool, *map(str, counts), *(f"{total:.2f}" for total in seconds)])
    print()
    print_table(["Tool", "Calls", "Same", "Legacy seconds", "Our seconds"], rows)


def _print_changes(changes: Sequence[Difference], prefix: str, show: int) -> None:
    for _, group in groupby(changes, lambda change: change.place):
        listed = list(group)
        for change in listed[: show or None]:
            print(prefix + printable(str(change)))
        if show and len(listed) > show:
            print(f"{prefix}... and {len(listed) - show} more; --show 0 lists all")


def print_document(comparison: Comparison) -> None:
    keys = ["verdict", "reports", "differences", "tolerated", "troubles", "notes"]
    keys += ["calls"] * bool(comparison.calls)
    findings = {key: _for_json(getattr(comparison, key)) for key in keys}
    print_json({"schema_version": SCHEMA_VERSION, **findings})


def _for_json(value: object) -> object:
    if isinstance(value, str):
        # Many JSON readers refuse the lone surrogates that stand for bytes outside UTF-8.
        return value.encode(errors="surrogateescape").decode(errors="backslashreplace")
    if isinstance(value, tuple):
        return list(map(_for_json, value))
    if isinstance(value, Difference | Call):
        return {name: _for_json(field) for name, field in vars(value).items()}
    return value
