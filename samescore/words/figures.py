"""The tables and notes that the terminal and the page both show, as text."""

import math
from collections.abc import Sequence

from samescore.wording import counted, verdict_cells
from samescore.words.ranking import RankedSystem
from samescore.words.results import ENOUGH_SPEAKERS, WerResult
from scoring_core.counts import Counts

UNDEFINED = "n/a"
IDS_SHOWN = 3
COUNT_COLUMNS = ("utterances", "words", "substitutions", "deletions", "insertions")
RATE_NAMES = {"word": "WER", "character": "CER"}


def percent(rate: float, sign: str = "") -> str:
    return f"{100 * rate:{sign}.2f}%" if math.isfinite(rate) else UNDEFINED


def visible(word: str) -> str:
    """A word that can be seen on its own, though it be a space or a combining mark."""
    if word.isascii():
        return "\N{OPEN BOX}" if word == " " else word
    from unicodedata import category

    return "\N{DOTTED CIRCLE}" * category(word[0]).startswith("M") + word


def interval_text(interval: tuple[float, float] | None, sign: str = "") -> str:
    return " to ".join(percent(end, sign) for end in interval) if interval else UNDEFINED


def rate_name(result: WerResult) -> str:
    return RATE_NAMES.get(result.unit, "Mixed error rate")


def share(count: int, total: int) -> str:
    return percent(count / total) if total else UNDEFINED


def count_header(result: WerResult) -> list[str]:
    return ["Utterances", f"{result.unit.title()}s", "Sub", "Del", "Ins", rate_name(result)]


def count_cells(counts: Counts) -> list[int]:
    """The columns of `count_header` before the rate."""
    return [getattr(counts, name) for name in COUNT_COLUMNS]


def ranking_table(ranking: Sequence[RankedSystem]) -> tuple[list[str], list[list[str]]]:
    header = ["Rank", "System", rate_name(ranking[0].result), "95% interval", "Sub", "Del", "Ins"]
    rows = []
    for system in ranking:
        result, test = system.result, system.against_best
        versus = ["", "", ""]
        if test:
            versus = [percent(test.difference, "+"), UNDEFINED, UNDEFINED]
            if test.p_value is not None:
                versus[1:] = verdict_cells(test.p_value, test.significant)
        rate = [percent(result.error_rate), interval_text(result.interval)]
        errors = map(str, count_cells(result.counts)[2:])
        rows.append([str(system.rank), result.name, *rate, *errors, *versus])
    return [*header, "Behind best", "p", "Significant"], rows


def system_notes(result: WerResult) -> list[str]:
    """What a reader must know before trusting one system's score."""
    errors, absent = (
        result._alignments.errors,
        list(zip(result.absent, result._absent, strict=True)),
    )
    lists = {
        "Absent hypotheses, counted as deletions": [name for name, at in absent if errors[at]],
        "Absent hypotheses, taken as correct silence": [
            name for name, at in absent if not errors[at]
        ],
        "Empty hypotheses, counted as deletions": list(result.empty),
    }
    notes = [f"{title}: {_some(ids)}" for title, ids in lists.items() if ids]
    return notes + [f"Advice: {advice}" for advice in result.advice]


def job_notes(result: WerResult) -> list[str]:
    """The same, for what all the systems share."""
    notes = []
    if result.left_out:
        notes.append(f"References left out, for want of a hypothesis: {_some(result.left_out)}")
    if not result.counts.words:
        notes.append(f"There are no reference {result.unit}s, so each insertion counts as 100%")
    return notes


def method_notes(ranking: Sequence[RankedSystem]) -> list[str]:
    """How the intervals and the tests were made, and how the inputs were read."""
    results = [system.result for system in ranking]
    model = next((result for result in results if result._references.speakers), results[0])
    notes = []
    if model.resampled and (model.interval or len(results) > 1):
        notes.append(f"Resampled: {_resampled(model)}")
    if model.resampled and len(results) > 2:
        pairs = math.comb(len(results), 2)
        notes.append(f"Adjusted: p allows for all {pairs:,} pairs of systems")
    inputs = {model.reference_format: ["reference"]}
    for result in results:
        inputs.setdefault(result.format, []).append(result.name if results[1:] else "hypothesis")
    formats = [f"{form} ({', '.join(names)})" for form, names in inputs.items()]
    if any(inputs):  # Sentences in memory have no format.
        notes.append(f"Read as: {'; '.join(formats if len(inputs) > 1 else inputs)}")
    return notes


def _resampled(result: WerResult) -> str:
    speakers = sum(counts.words > 0 for counts in result._speaker_counts)
    if result.resampled == "speakers":
        return counted(speakers, "speaker")
    utterances = counted(result.counts.utterances, "utterance")
    if not speakers:
        return f"{utterances}, as the speakers are not known"
    scope = "this speaker" if speakers == 1 else f"these {speakers} speakers"
    return f"{utterances} (under {ENOUGH_SPEAKERS} speakers), so this holds for {scope} only"


def _some(ids: Sequence[str]) -> str:
    return f"{len(ids)} ({', '.join(ids[:IDS_SHOWN])}{', ...' * (len(ids) > IDS_SHOWN)})"
