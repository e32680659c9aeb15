"""What decides a score besides the transcripts, and its signature."""

import codecs
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from string import printable

from scoring_core import __version__
from scoring_core.align.rules import RULES
from scoring_core.errors import SamescoreError

Words = str | Iterable[str]

MOST_REPLICATIONS = 1_000_000
MOST_SEED = 2**31 - 2
LONGEST_SIGNED_LIST = 60  # Characters. A longer list appears as its digest.


@dataclass(frozen=True)
class Settings:
    rule: str
    ignore: tuple[str, ...]
    equal: tuple[tuple[str, ...], ...]
    ignore_case: bool
    characters: bool
    encoding: str
    replications: int
    seed: int

    def __post_init__(self) -> None:
        if self.rule not in RULES:
            raise SamescoreError(f"there is no rule {self.rule!r}; choose from {', '.join(RULES)}")
        for group in self.equal:
            if len(group) < 2:
                raise SamescoreError(
                    f"equal words come in groups such as 'color colour', not {' '.join(group)!r}"
                )
        if not is_whole_number(self.replications, 0, MOST_REPLICATIONS):
            raise SamescoreError(
                f"the replications must be an integer from 0 to {MOST_REPLICATIONS:,}"
            )
        if not is_whole_number(self.seed, 1, MOST_SEED):
            raise SamescoreError(f"the seed must be an integer from 1 to {MOST_SEED:,}")
        try:
            keeps_ascii = printable.encode(self.encoding) == printable.encode()
        except (LookupError, TypeError, ValueError):
            raise SamescoreError(f"there is no text encoding {self.encoding!r}") from None
        if not keeps_ascii or codecs.lookup(self.encoding).name.startswith("iso2022"):
            raise SamescoreError(f"{self.encoding} is not read; save the files as UTF-8")

    @property
    def unit(self) -> str:
        return "character" if self.characters else "word"

    @property
    def signature(self) -> str:
        encoding = codecs.lookup(self.encoding).name
        fields = {
            "samescore": __version__,
            "rule": self.rule,
            "unit": self.unit,
            "case": "ignored" if self.ignore_case else "kept",
            "ignore": _signed(",".join(sorted(set(self.ignore)))),
            "equal": _signed(",".join(sorted("=".join(sorted(group)) for group in self.equal))),
            "encoding": encoding * (encoding != "utf-8"),
            "replications": str(self.replications),
            "seed": str(self.seed),
        }
        return "|".join(f"{name}:{value}" for name, value in fields.items() if value)


def is_whole_number(value: object, least: int, most: int) -> bool:
    return isinstance(value, int | Integral) and least <= int(value) <= most


def word_tuple(words: Words) -> tuple[str, ...]:
    return tuple(words.split() if isinstance(words, str) else map(str, words))


def _signed(text: str) -> str:
    if len(text) <= LONGEST_SIGNED_LIST:
        return text
    from hashlib import sha256

    return "sha256-" + sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]
