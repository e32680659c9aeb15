"""Whether one system is really better than another."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from operator import sub

from samescore.words.results import WerResult
from samescore.words.statistics import sign_flip_p_value
from scoring_core.errors import SamescoreError
from scoring_core.runtime.c_numbers import divide

SIGNIFICANCE_LEVEL = 0.05


@dataclass(frozen=True)
class PairedTest:
    """`difference` is the second system's error rate less the first's; `interval` is its 95%."""

    difference: float
    interval: tuple[float, float] | None
    p_value: float | None

    @property
    def significant(self) -> bool:
        return self.p_value is not None and self.p_value < SIGNIFICANCE_LEVEL


@dataclass(frozen=True)
class RankedSystem:
    """Systems with equal errors share a rank. The first in a ranking has no `against_best`."""

    rank: int
    result: WerResult
    against_best: PairedTest | None


def paired_test(first: WerResult, second: WerResult) -> PairedTest:
    """A two-sided test of two systems that were scored alike, on the same references."""
    if first.signature != second.signature:
        raise SamescoreError(
            f"these results have different settings: {first.signature} and {second.signature}"
        )
    if first._references is not second._references and _reference_words(first) != _reference_words(
        second
    ):
        raise SamescoreError("a paired test needs the same references, in the same order")
    differences = array("i", map(sub, second._alignments.errors, first._alignments.errors))
    return PairedTest(
        divide(sum(differences), first.counts.words),
        first._interval(differences),
        sign_flip_p_value(differences, first._settings.replications, first._settings.seed),
    )


def rank_systems(results: Iterable[WerResult]) -> tuple[RankedSystem, ...]:
    """From the fewest errors to the most, each tested against the best."""
    ordered = sorted(results, key=lambda result: result.counts.errors)
    errors = [result.counts.errors for result in ordered]
    return tuple(
        RankedSystem(
            errors.index(errors[at]) + 1, result, paired_test(ordered[0], result) if at else None
        )
        for at, result in enumerate(ordered)
    )


def _reference_words(result: WerResult) -> tuple[list[str], list[list[str]]]:
    spell = result._references.words.all.__getitem__
    references = result._alignments.reference
    sentences = [list(map(spell, references[at])) for at in range(len(references))]
    return result._references.ids.all, sentences
