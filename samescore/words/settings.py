"""What decides a score besides the transcripts, and its signature."""

import codecs
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from operator import index
from typing import Any

from scoring_core import __version__
from scoring_core.align.rules import RULES
from scoring_core.errors import SamescoreError

Words = str | Iterable[str]

MODES = ("all", "present", "strict")
MOST_REPLICATIONS = 1_000_000
LONGEST_SIGNED_LIST = 60  # Characters. A longer list appears as its digest.


@dataclass(frozen=True)
class Settings:
    """`wer` explains these. `normalizers` has only names, so that a result can be pickled."""

    rule: str = "compute-wer"
    mode: str = "all"
    canonical: bool = True  # Split at Unicode's white space, and compare in `canonical_form`.
    normalizers: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    equal: tuple[tuple[str, ...], ...] = ()
    ignore_case: bool = False
    characters: bool = False
    keep_spaces: bool = False
    mixed: bool = False
    optional_words: bool = False
    alternations: str = ""  # How the files' alternations are read, if not by the best choice.
    encoding: str = "utf-8"
    replications: int = 1000
    seed: int = 1

    def __post_init__(self) -> None:
        for name, value, choices in (("rule", self.rule, RULES), ("mode", self.mode, MODES)):
            if value not in choices:
                raise SamescoreError(
                    f"there is no {name} {value!r}; choose from {', '.join(choices)}"
                )
        for group in self.equal:
            if len(group) < 2 or not all(group):
                raise SamescoreError(
                    f"equal words come in groups such as 'color colour', not {' '.join(group)!r}"
                )
        if self.characters and self.mixed:
            raise SamescoreError("score --characters or --mixed units, not both")
        if self.keep_spaces and not self.characters:
            raise SamescoreError("--keep-spaces needs --characters")
        check_resampling(self.replications, self.seed, least_replications=0)

    @property
    def unit(self) -> str:
        return "character" if self.characters else "token" if self.mixed else "word"

    @property
    def signature(self) -> str:
        fields = {
            "samescore": __version__,
            "rule": self.rule,
            "mode": self.mode * (self.mode == "present"),
            "unit": "mixed" if self.mixed else self.unit,
            "spaces": "kept" * self.keep_spaces,
            "case": "ignored" if self.ignore_case else "kept",
            "normalize": ",".join(("nfc" if self.canonical else "none", *self.normalizers)),
            "optional": "free" * self.optional_words,
            "alternations": self.alternations,
            "ignore": _signed(",".join(sorted(set(self.ignore)))),
            "equal": _signed(",".join(sorted(map(_signed_group, self.equal)))),
            "encoding": self.encoding * (self.encoding != "utf-8"),
            "replications": str(self.replications),
            "seed": str(self.seed),
        }
        return "|".join(f"{name}:{value}" for name, value in fields.items() if value)


def make_settings(
    ignore: Words | None = None,
    equal: Iterable[Words] | None = None,
    encoding: str = "utf-8",
    **others: Any,  # noqa: ANN401
) -> Settings:
    """From the options as a caller may give them."""
    if isinstance(equal, Mapping):  # Its values would be dropped.
        raise SamescoreError("equal takes a list of groups, such as [('color', 'colour')]")
    groups = [equal] if isinstance(equal, str) else () if equal is None else equal
    try:
        "".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise SamescoreError(f"there is no text encoding {encoding!r}") from None
    return Settings(
        ignore=_phrases(() if ignore is None else ignore),
        equal=tuple(map(_phrases, groups)),
        encoding=codecs.lookup(encoding).name,
        **others,
    )


def check_resampling(replications: int, seed: int, least_replications: int) -> None:
    if not (
        hasattr(replications, "__index__")
        and least_replications <= index(replications) <= MOST_REPLICATIONS
    ):
        bounds = f"{least_replications} to {MOST_REPLICATIONS:,}"
        raise SamescoreError(f"the replications must be an integer from {bounds}")
    if not hasattr(seed, "__index__"):
        raise SamescoreError("the seed must be an integer")


def _phrases(words: Words) -> tuple[str, ...]:
    """A string is split into words. Each item of a list is a word or a phrase."""
    return tuple(words.split() if isinstance(words, str) else map(str, words))


def _signed_group(group: tuple[str, ...]) -> str:
    """The first member is the one that is counted, which matters if their lengths may differ."""
    return "=".join([group[0], *sorted(group[1:])])


def _signed(text: str) -> str:
    if len(text) <= LONGEST_SIGNED_LIST:
        return text
    from hashlib import sha256

    return "sha256-" + sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]
