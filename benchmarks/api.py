"""Times `samescore.wer` in one process beside other Python scorers, given lists of sentences."""

import argparse
import gc
import random
import statistics
import sys
import time
from collections.abc import Callable
from importlib.metadata import version

import jiwer
import kaldialign
import werx
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

import samescore
from benchmarks.corpora import SPEECH

WORKLOADS = ("words", "corpus", "longform")
LEAST_RATIO = 2

Sentences = list[str]
# From references and hypotheses to the number of errors, or to the error rate.
Scorer = Callable[[Sentences, Sentences], float]


def ours(references: Sentences, hypotheses: Sentences) -> float:
    return samescore.wer(references, hypotheses).counts.errors


def rapidfuzz_loop(references: Sentences, hypotheses: Sentences) -> float:
    sides = map(str.split, references), map(str.split, hypotheses)
    return int(sum(map(Levenshtein.distance, *sides)))


def rapidfuzz_banded(references: Sentences, hypotheses: Sentences) -> float:
    pairs = zip(map(str.split, references), map(str.split, hypotheses), strict=True)
    return sum(Levenshtein.distance(*pair, score_hint=len(pair[0]) // 4) for pair in pairs)


def rapidfuzz_threaded(references: Sentences, hypotheses: Sentences) -> float:
    sides = [list(map(str.split, side)) for side in (references, hypotheses)]
    hint = len(sides[0][0]) // 4
    return int(cpdist(*sides, scorer=Levenshtein.distance, score_hint=hint, workers=-1).sum())


def kaldialign_loop(references: Sentences, hypotheses: Sentences) -> float:
    pairs = zip(map(str.split, references), map(str.split, hypotheses), strict=True)
    return sum(kaldialign.edit_distance(*pair)["total"] for pair in pairs)


# Where a peer can be called in several ways, its fastest counts. The peers need only a distance,
# while ours also finds each alignment.
SCORERS: list[tuple[str, Scorer]] = [
    ("samescore", ours),
    ("werx", werx.wer),
    ("rapidfuzz", rapidfuzz_loop),
    ("rapidfuzz", rapidfuzz_banded),
    ("rapidfuzz", rapidfuzz_threaded),
    ("kaldialign", kaldialign_loop),
    ("jiwer", jiwer.wer),
]
GIVE_RATES = {"werx", "jiwer"}


def sentences(workload: str, seed: int, scale: float) -> tuple[Sentences, Sentences]:
    rng = random.Random(f"{workload} {seed}")
    references = SPEECH[workload].references(rng, scale)
    hypotheses = SPEECH[workload].hypotheses(rng, references)
    return (
        [" ".join(words) for words in references.values()],
        [" ".join(hypotheses[key]) for key in references],
    )


def measure(
    references: Sentences, hypotheses: Sentences, seconds: float
) -> tuple[dict[str, float], set[int]]:
    """Each package's median time, taking turns, and the error totals that were seen."""
    words = sum(len(sentence.split()) for sentence in references)
    times: list[list[float]] = [[] for _ in SCORERS]
    totals = set()
    for _ in range(15):
        for (name, scorer), taken in zip(SCORERS, times, strict=True):
            if sum(taken) < seconds:
                gc.collect()
                gc.disable()  # As timeit does. Collections would slow the peers that make lists.
                start = time.perf_counter()
                result = scorer(references, hypotheses)
                taken.append(time.perf_counter() - start)
                gc.enable()
                totals.add(round(result * words if name in GIVE_RATES else result))
    fastest: dict[str, float] = {}
    for (name, _), taken in zip(SCORERS, times, strict=True):
        fastest[name] = min(statistics.median(taken), fastest.get(name, max(taken)))
    return fastest, totals


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.api", description=__doc__)
    parser.add_argument("workloads", nargs="*", default=WORKLOADS, help=", ".join(SPEECH))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--seconds", type=float, default=1, help="time to spend on each scorer")
    options = parser.parse_intermixed_args()
    if unknown := set(options.workloads) - set(SPEECH):
        parser.error(f"unknown workloads: {', '.join(sorted(unknown))}")
    names = list(dict(SCORERS))
    print(", ".join(f"{name} {version(name)}" for name in names))
    print(f"{'ms':10}{''.join(f'{name:>12}' for name in names)}{'ratio':>9}  target")
    for _, scorer in SCORERS:
        scorer(["imports and threads"], ["come first"])
    all_met = True
    for workload in options.workloads:
        sides = sentences(workload, options.seed, options.scale)
        times, totals = measure(*sides, options.seconds)
        ratio = min(times[name] for name in names[1:]) / times["samescore"]
        row = f"{workload:10}{''.join(f'{1000 * times[name]:12.1f}' for name in names)}"
        row += f"{ratio:8.2f}x  {LEAST_RATIO}x"
        if len(totals) > 1:
            row += f"  ERROR TOTALS DIFFER: {sorted(totals)}"
        met = len(totals) == 1 and ratio >= LEAST_RATIO
        print(row + ("" if met else "  MISSED"), flush=True)
        all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
