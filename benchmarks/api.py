"""Times `samescore.wer` in one process beside other Python scorers."""

import argparse
import gc
import random
import statistics
import sys
import time
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple

import samescore
from benchmarks import peers
from benchmarks.corpora import SPEECH
from benchmarks.peers import Scorer

MOST_TURNS = 15


class Row(NamedTuple):
    """`form` makes one side from its sentences, before the clock starts."""

    name: str
    workload: str
    ours: Scorer
    peers: peers.Ways
    least_ratio: float | None = None
    form: Callable[[list[str]], Any] = list


def ours(**options: Any) -> Scorer:  # noqa: ANN401
    return lambda said, heard: samescore.wer(said, heard, **options).counts.errors


def ours_one_by_one(said: list[str], heard: list[str]) -> float:
    return sum(result.counts.errors for result in map(samescore.wer, said, heard))


def with_newlines(sentences: list[str]) -> list[str]:
    return [sentence + "\n" for sentence in sentences]


def as_tokens(sentences: list[str]) -> list[list[str]]:
    return list(map(str.split, sentences))


def as_integers(sentences: list[str]) -> list[list[int]]:
    return [[int(word[1:]) for word in sentence.split()] for sentence in sentences]


def as_dict(sentences: list[str]) -> dict[str, str]:
    return {f"utt{number}": sentence for number, sentence in enumerate(sentences)}


def in_cyrillic(sentences: list[str]) -> list[str]:
    letters = {ord(letter): 0x430 + at for at, letter in enumerate("w0123456789")}
    return [sentence.translate(letters) for sentence in sentences]


def one_word_each(sentences: list[str]) -> list[str]:
    return [sentence.partition(" ")[0] for sentence in sentences]


def first_thousand(sentences: list[str]) -> list[str]:
    return sentences[:1000]


WORDS, CHARACTERS = ours(), ours(characters=True)
SHORT = ("words", "corpus")
TARGETS = [
    *(Row(f"sentences-{name}", name, WORDS, peers.OF_SENTENCES, 2.5) for name in SHORT),
    *(
        Row(f"newlines-{name}", name, WORDS, peers.OF_SENTENCES, 2.5, with_newlines)
        for name in SHORT
    ),
    Row("sentences-longform", "longform", WORDS, peers.OF_SENTENCES, 4),
    *(Row(f"tokens-{name}", name, WORDS, peers.OF_SEQUENCES, 1, as_tokens) for name in SHORT),
    *(Row(f"characters-{name}", name, CHARACTERS, peers.OF_CHARACTERS, 1) for name in SHORT),
    Row("characters-longform", "longform", CHARACTERS, peers.OF_CHARACTERS, 3),
    Row("one-sentence", "prompts", ours_one_by_one, peers.THAT_SPLIT_ERRORS, 2),
]

# Other shapes of input, which have no target. Where no peer does the same job, ours is timed alone.
SHAPES = [
    Row("shape-spaces", "words", ours(characters=True, keep_spaces=True), peers.OF_SEQUENCES),
    Row("shape-cyrillic", "words", WORDS, peers.OF_SENTENCES, form=in_cyrillic),
    Row("shape-cjk", "cjk", WORDS, peers.OF_SENTENCES),
    Row("shape-cjk-tokens", "cjk", WORDS, peers.OF_SEQUENCES, form=as_tokens),
    Row("shape-cjk-characters", "cjk", CHARACTERS, peers.OF_CHARACTERS),
    Row("shape-noisy", "noisy", WORDS, peers.OF_SENTENCES),
    Row("shape-noisy-characters", "noisy", CHARACTERS, peers.OF_CHARACTERS),
    Row("shape-integers", "words", WORDS, peers.OF_SEQUENCES, form=as_integers),
    Row("shape-dicts", "words", WORDS, peers.OF_DICTS, form=as_dict),
    Row("shape-one-word", "corpus", WORDS, peers.OF_SENTENCES, form=one_word_each),
    Row("shape-mixed", "cjk", ours(mixed=True), peers.OF_CHARACTERS),
    Row("shape-ignore-case", "words", ours(ignore_case=True), []),
    Row("shape-ignore", "words", ours(ignore="w0 w7"), []),
    Row("shape-phrases", "words", ours(ignore=["w0 w1"], equal=[["w2", "w0 w3"]]), []),
    Row("shape-punctuation", "words", ours(normalize="punctuation"), []),
    Row("shape-nfkc", "cjk", ours(normalize="nfkc"), []),
    Row("shape-function", "words", ours(normalize=str.upper), []),
    *(
        Row(f"shape-{name}", "words", ours(normalize=name), [], form=first_thousand)
        for name in ("whisper-basic", "whisper-english")
    ),
]


@cache
def sentences(workload: str, seed: int, scale: float) -> tuple[list[str], list[str]]:
    rng = random.Random(f"{workload} {seed}")
    references = SPEECH[workload].references(rng, scale)
    hypotheses = SPEECH[workload].hypotheses(rng, references)
    return (
        [" ".join(words) for words in references.values()],
        [" ".join(hypotheses[key]) for key in references],
    )


def measure(ways: peers.Ways, sides: list[Any], seconds: float) -> tuple[dict[str, float], bool]:
    """Each package's median time in its fastest way, taking turns; and whether all agreed."""
    times: list[list[float]] = [[] for _ in ways]
    results = []
    for _ in range(MOST_TURNS):
        for (name, scorer), taken in zip(ways, times, strict=True):
            if sum(taken) < seconds:
                gc.disable()  # As timeit does. Collections would slow the peers that make lists.
                start = time.perf_counter()
                results.append((name, scorer(*sides)))
                taken.append(time.perf_counter() - start)
                gc.enable()
    fastest: dict[str, float] = {}
    for (name, _), taken in zip(ways, times, strict=True):
        fastest[name] = min(statistics.median(taken), fastest.get(name, max(taken)))
    return fastest, len({peers.errors(*result, sides[0]) for result in set(results)}) == 1


def report(row: Row, sides: list[Any], seconds: float) -> tuple[str, bool]:
    times, agreed = measure([("samescore", row.ours), *row.peers], sides, seconds)
    our_time = times.pop("samescore")
    line, met = f"{row.name:24}{1000 * our_time:9.1f}", True
    if times:
        peer = min(times, key=times.__getitem__)
        line += f"  {peer:11}{1000 * times[peer]:8.1f}{times[peer] / our_time:8.2f}x"
        if row.least_ratio:
            line += f"  {row.least_ratio:g}x"
            met = times[peer] / our_time >= row.least_ratio
    return (line, met) if agreed else (line + "  ERROR TOTALS DIFFER", False)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.api", description=__doc__)
    parser.add_argument("prefixes", nargs="*", help="run only the rows whose names start so")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--seconds", type=float, default=1, help="time to spend on each scorer")
    options = parser.parse_intermixed_args()
    prefixes = tuple(options.prefixes) or ""
    rows = [row for row in TARGETS + SHAPES if row.name.startswith(prefixes)]
    if not rows:
        parser.error(f"the rows are {', '.join(row.name for row in TARGETS + SHAPES)}")
    warm_up = [("samescore", WORDS), *peers.OF_SENTENCES]
    print(", ".join(f"{name} {version(name)}" for name in dict(warm_up)))
    print(f"{'row':24}{'our ms':>9}  {'fastest peer':13}{'ms':>6}{'ratio':>9}  target")
    for _, scorer in warm_up:
        scorer(["imports and threads"], ["come first"])
    all_met = True
    for row in rows:
        sides = list(map(row.form, sentences(row.workload, options.seed, options.scale)))
        line, met = report(row, sides, options.seconds)
        print(line + ("" if met else "  MISSED"), flush=True)
        all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
