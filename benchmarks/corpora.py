"""Seeded random corpora: transcripts with recognition errors, and keyword hits."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

Words = list[str]
Hit = tuple[str, int, int, int, float]


def zipf_sampler(rng: random.Random, names: Words) -> Callable[[int], Words]:
    cumulative = list(accumulate(1 / (rank + 1) for rank in range(len(names))))
    return lambda count: rng.choices(names, cum_weights=cumulative, k=count)


@dataclass(frozen=True)
class Speech:
    utterances: int
    mean_words: int
    vocabulary_size: int
    error_rate: float
    shuffled: bool = False
    cjk: bool = False

    @property
    def vocabulary(self) -> Words:
        if self.cjk:
            return [
                chr(0x4E00 + n % 3000) + chr(0x4E00 + n // 3000) * (n > 2999)
                for n in range(self.vocabulary_size)
            ]
        return [f"w{n}" for n in range(self.vocabulary_size)]

    def references(self, rng: random.Random, scale: float) -> dict[str, Words]:
        sample = zipf_sampler(rng, self.vocabulary)
        lengths = (self.mean_words // 2, self.mean_words * 3 // 2)
        return {
            f"spk{n // 50:04d}_{n:07d}": sample(rng.randint(*lengths))
            for n in range(max(1, round(self.utterances * scale)))
        }

    def hypotheses(self, rng: random.Random, references: dict[str, Words]) -> dict[str, Words]:
        """Three in five errors are substitutions, one is a deletion and one an insertion."""
        sample = zipf_sampler(rng, self.vocabulary)

        def hear(word: str) -> Words:
            if rng.random() >= self.error_rate:
                return [word]
            kind = rng.randrange(5)
            return [] if kind == 0 else [word, *sample(1)] if kind == 1 else sample(1)

        names = list(references)
        if self.shuffled:
            rng.shuffle(names)
        return {
            name: [heard for word in references[name] for heard in hear(word)] or sample(1)
            for name in names
        }


@dataclass(frozen=True)
class Search:
    keywords: int
    utterances: int
    occurrences: int
    false_hits: int

    def hits(self, rng: random.Random, scale: float) -> tuple[list[Hit], list[Hit]]:
        """References, and hypotheses that find four in five of them."""
        sample = zipf_sampler(rng, [f"KW204-{n:05d}" for n in range(self.keywords)])

        def anywhere(keyword: str, score: float) -> Hit:
            start = rng.randrange(1500)
            end = start + rng.randint(20, 120)
            return keyword, rng.randint(1, self.utterances), start, end, score

        references = sorted(anywhere(name, 1) for name in sample(round(self.occurrences * scale)))
        found = [
            anywhere(name, rng.random() ** 30) for name in sample(round(self.false_hits * scale))
        ]
        for keyword, utterance, start, end, _ in references:
            if rng.randrange(5):
                late = rng.randint(0, 15)
                found.append((keyword, utterance, start + late, end + late, rng.random() ** 0.5))
        return references, sorted(found, key=lambda hit: (hit[0], -hit[4]))


SPEECH = {
    "tiny": Speech(10, 5, 11, 0.19),
    "digits": Speech(2_964, 4, 11, 0.19),
    "phones": Speech(6_300, 38, 61, 0.28),
    "words": Speech(20_000, 20, 30_000, 0.12),
    "corpus": Speech(100_000, 20, 60_000, 0.12, shuffled=True),
    "longform": Speech(8, 9_000, 8_000, 0.18),
    "lectures": Speech(4, 5_000, 8_000, 0.18),
    "calls": Speech(4_480, 10, 4_000, 0.15),
    "talks": Speech(4, 2_000, 4_000, 0.15),
    "commands": Speech(10_000, 4, 11, 0.19),
    "prompts": Speech(2_000, 13, 30_000, 0.12),
    "noisy": Speech(20_000, 20, 30_000, 0.9),
    "cjk": Speech(20_000, 20, 30_000, 0.12, cjk=True),
}
# The corpora that are written as stm and ctm, and how many segments make one recording.
SEGMENTS_PER_RECORDING = {"calls": 56, "talks": 1}
SEARCHES = {
    "kws-tiny": Search(3, 10, 10, 10),
    "kws-dev": Search(2_000, 11_000, 15_000, 150_000),
    "kws-eval": Search(4_500, 60_000, 80_000, 1_500_000),
}
