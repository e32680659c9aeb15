"""Whether one system is really better than another."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from samescore.statistics import SIGNIFICANCE_LEVEL, Interval, difference_interval, p_values
from samescore.words.results import Resampled, WerResult
from scoring_core.counts import Counts
from scoring_core.errors import SamescoreError


@dataclass(frozen=True)
class PairedTest:
    """`difference` is the second system's error rate less the first's; `interval` is its 95%.

    In a ranking, `p_value` allows for every pair of systems, and `interval` does not.
    `resampled` says whether speakers or utterances were taken to be independent.
    """

    difference: float
    interval: Interval | None
    p_value: float | None
    resampled: Resampled | None = None

    @property
    def significant(self) -> bool:
        return self.p_value is not None and self.p_value < SIGNIFICANCE_LEVEL


@dataclass(frozen=True)
class RankedSystem:
    """Systems with equal error rates share a rank. The first in a ranking has no `against_best`."""

    rank: int
    result: WerResult
    against_best: PairedTest | None


def paired_test(first: WerResult, second: WerResult) -> PairedTest:
    """A two-sided test of two systems. To choose among more, use `rank_systems`.

    Args:
        first: The result that the difference is measured from.
        second: A result with the same settings, on the same references in the same order.
    """
    return _against_first([first, second])[0]


def rank_systems(results: Iterable[WerResult]) -> tuple[RankedSystem, ...]:
    """From the lowest error rate to the highest, each tested against the best.

    The chance that any system is wrongly called significantly worse is 5% in all.

    Args:
        results: Results with the same settings, on the same references in the same order.
    """
    ordered = sorted(results, key=_rate)
    rates = list(map(_rate, ordered))
    tests = [None, *_against_first(ordered)]
    return tuple(
        RankedSystem(rates.index(rates[at]) + 1, result, tests[at])
        for at, result in enumerate(ordered)
    )


def _rate(result: WerResult) -> float:
    return result.error_rate if result.counts.errors else 0  # NaN would equal no other rate.


def _difference(first: Counts, second: Counts) -> float:
    """Of the error rates, rounded only once."""
    first_words, second_words = first.words or 1, second.words or 1
    return (second.errors * first_words - first.errors * second_words) / (
        first_words * second_words
    )


def _against_first(results: Sequence[WerResult]) -> list[PairedTest]:
    if len(results) < 2:
        return []
    first, *others = results
    # Speakers that were given for one system are every system's.
    model = next((result for result in results if result._references.speakers), first)
    for result in results:
        _check_alike(model, result)
    differences = [_difference(first.counts, other.counts) for other in others]
    if not model.resampled:
        return [PairedTest(difference, None, None) for difference in differences]
    ratios = [result._ratio(model) for result in results]
    values = p_values(ratios, first._settings.replications, first._settings.seed)
    return [
        PairedTest(difference, difference_interval(ratios[0], ratio), value, model.resampled)
        for difference, ratio, value in zip(differences, ratios[1:], values[1:], strict=True)
    ]


def _check_alike(first: WerResult, second: WerResult) -> None:
    if first.signature != second.signature:
        raise SamescoreError(
            f"these results have different settings: {first.signature} and {second.signature}"
        )
    if first._references is second._references:
        return
    if _reference_words(first) != _reference_words(second):
        raise SamescoreError("a paired test needs the same references, in the same order")
    speakers = list(second._references.speakers)
    if speakers and speakers != list(first._references.speakers):
        raise SamescoreError("a paired test needs each utterance to have the same speaker in both")


def _reference_words(result: WerResult) -> tuple[list[str], list[list[str]]]:
    spell = result._references.words.all.__getitem__
    references = result._references.transcripts
    sentences = [list(map(spell, references[at])) for at in range(len(references))]
    return result._references.ids.all, sentences
