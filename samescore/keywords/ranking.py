"""Whether one keyword search is really better than another."""

from collections.abc import Iterable
from dataclasses import dataclass

from samescore.keywords.results import KwsResult
from samescore.statistics import difference_interval, mean_of, p_values
from samescore.words.ranking import PairedTest
from samescore.words.settings import check_resampling
from scoring_core.errors import SamescoreError

TIE_DECIMALS = 6  # Single precision and the order of a sum can move the digits after these.


@dataclass(frozen=True)
class RankedSearch:
    """Systems with equal ATWV share a rank. The first in a ranking has no `against_best`."""

    rank: int
    result: KwsResult
    against_best: PairedTest | None


def rank_kws(
    results: Iterable[KwsResult], *, replications: int = 1000, seed: int = 1
) -> tuple[RankedSearch, ...]:
    """From the highest ATWV to the lowest, each tested against the best, keyword by keyword.

    The chance that any system is wrongly called significantly worse is 5% in all.

    Args:
        results: Results with the same settings, on the same references.
        replications: How many random exchanges of the systems' values the test tries.
        seed: Of those exchanges.
    """
    check_resampling(replications, seed, least_replications=1)
    ordered = sorted(results, key=_loss)
    if not ordered:
        return ()
    best = ordered[0]
    for other in ordered[1:]:
        _check_alike(best, other)
    ratios = [mean_of(result.keyword_values()) for result in ordered]
    tests: list[PairedTest | None] = [None]
    if len(ordered) > 1:
        testable = len(ratios[0].numerators) > 1
        chances = p_values(ratios, replications, seed) if testable else [None] * len(ratios)
        tests += [
            PairedTest(result.atwv - best.atwv, difference_interval(ratios[0], ratio), chance)
            for result, ratio, chance in zip(ordered[1:], ratios[1:], chances[1:], strict=True)
        ]
    losses = list(map(_loss, ordered))
    return tuple(
        RankedSearch(losses.index(loss) + 1, result, test)
        for loss, result, test in zip(losses, ordered, tests, strict=True)
    )


def _loss(result: KwsResult) -> float:
    return round(1 - result.atwv, TIE_DECIMALS)


def _check_alike(first: KwsResult, second: KwsResult) -> None:
    if first.signature != second.signature:
        raise SamescoreError(
            f"these results have different settings: {first.signature} and {second.signature}"
        )
    ours, theirs = (
        {(row.keyword, row.references) for row in result.keywords if row.references}
        for result in (first, second)
    )
    if ours != theirs:
        raise SamescoreError(
            f"a ranking needs the same references, but {first.name} and {second.name}"
            f" differ in those of keyword {min(ours ^ theirs)[0]}"
        )
