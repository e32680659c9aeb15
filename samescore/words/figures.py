"""The tables that the terminal and the page both show, as text."""

import math
from collections.abc import Sequence

from samescore.words.ranking import RankedSystem
from samescore.words.results import WerResult
from scoring_core.counts import Counts

UNDEFINED = "n/a"
IDS_SHOWN = 3


def percent(rate: float, sign: str = "") -> str:
    return f"{100 * rate:{sign}.2f}%" if math.isfinite(rate) else UNDEFINED


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def interval_text(interval: tuple[float, float] | None, sign: str = "") -> str:
    return " to ".join(percent(end, sign) for end in interval) if interval else UNDEFINED


def rate_name(result: WerResult) -> str:
    return "CER" if result.unit == "character" else "WER"


def count_header(result: WerResult) -> list[str]:
    return ["Utterances", f"{result.unit.title()}s", "Sub", "Del", "Ins", rate_name(result)]


def count_cells(counts: Counts) -> list[int]:
    """The columns of `count_header` before the rate."""
    errors = (counts.substitutions, counts.deletions, counts.insertions)
    return [counts.utterances, counts.words, *errors]


def ranking_table(ranking: Sequence[RankedSystem]) -> tuple[list[str], list[list[str]]]:
    header = ["Rank", "System", rate_name(ranking[0].result), "95% interval", "Sub", "Del", "Ins"]
    rows = []
    for system in ranking:
        result, test = system.result, system.against_best
        versus = ["", "", ""]
        if test:
            versus = [percent(test.difference, "+"), UNDEFINED, UNDEFINED]
            if test.p_value is not None:
                p_value = f"{test.p_value:.4f}" if test.p_value >= 0.0001 else "<0.0001"
                versus[1:] = p_value, "yes" if test.significant else "no"
        rate = [percent(result.error_rate), interval_text(result.interval)]
        errors = map(str, count_cells(result.counts)[2:])
        rows.append([str(system.rank), result.name, *rate, *errors, *versus])
    return [*header, "Behind best", "p", "Significant"], rows


def missing_notes(result: WerResult) -> list[str]:
    notes = []
    for what, ids in (("Absent", result.absent), ("Empty", result.empty)):
        if ids:
            some = ", ".join(ids[:IDS_SHOWN]) + ", ..." * (len(ids) > IDS_SHOWN)
            notes.append(f"{what} hypotheses, counted as deletions: {len(ids)} ({some})")
    return notes
