"""What scoring transcripts returns. Anything beyond the totals is worked out when asked for."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, overload

from samescore.words.settings import Settings
from samescore.words.statistics import bootstrap_interval
from scoring_core.align.alignments import GAP, Alignments
from scoring_core.counts import Counts
from scoring_core.errors import SamescoreError

Kind = Literal["hit", "substitution", "deletion", "insertion"]
ERROR_KINDS: tuple[Kind, ...] = ("substitution", "deletion", "insertion")


def _kind(reference: object, hypothesis: object, gap: object) -> Kind:
    if reference == gap:
        return "insertion"
    return "deletion" if hypothesis == gap else "hit" if reference == hypothesis else "substitution"


class Names:
    """Words or ids, decoded on first use."""

    def __init__(self, decode: Callable[[], list[str]]) -> None:
        self._decode = decode

    @cached_property
    def all(self) -> list[str]:
        return self._decode()

    def __getstate__(self) -> dict[str, list[str]]:
        return {"all": self.all}

    def word(self, word_id: int) -> str | None:
        return None if word_id == GAP else self.all[word_id]


@dataclass(frozen=True)
class References:
    """What the systems of one job share. `speakers` has an item per utterance, or none.

    `left_out` has the ids of the references that are not scored, for want of a hypothesis.
    """

    source: str
    format: str
    words: Names
    ids: Names
    speakers: Sequence[str]
    left_out: Sequence[str]


class Step(NamedTuple):
    """A deletion has no hypothesis, and an insertion no reference."""

    reference: str | None
    hypothesis: str | None

    @property
    def kind(self) -> Kind:
        return _kind(self.reference, self.hypothesis, None)


class Confusion(NamedTuple):
    """One error, written as a Step is, and how often it was made."""

    reference: str | None
    hypothesis: str | None
    times: int

    @property
    def kind(self) -> Kind:
        return _kind(self.reference, self.hypothesis, None)


@dataclass(frozen=True)
class Utterance:
    id: str
    speaker: str | None
    counts: Counts
    alignment: tuple[Step, ...]


class Utterances(Sequence[Utterance]):
    def __init__(self, references: References, alignments: Alignments) -> None:
        self._references = references
        self._alignments = alignments

    def __len__(self) -> int:
        return len(self._alignments)

    @overload
    def __getitem__(self, index: int) -> Utterance: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Utterance, ...]: ...
    def __getitem__(self, index: int | slice) -> Utterance | tuple[Utterance, ...]:
        if isinstance(index, slice):
            return tuple(self[at] for at in range(len(self))[index])
        at, references = range(len(self))[index], self._references
        sides = (
            map(references.words.word, side) for side in self._alignments.side_by_side(at, at + 1)
        )
        return Utterance(
            references.ids.all[at],
            references.speakers[at] if references.speakers else None,
            self._alignments.counts(at),
            tuple(map(Step, *sides)),
        )


@dataclass(frozen=True, eq=False)
class WerResult:
    """One system's score. Rates are fractions, and "words" are characters if those were scored.

    The fields with an underscore are for this package's ranking and page.
    """

    name: str
    counts: Counts
    format: str = field(repr=False)  # How the hypotheses were read.
    advice: tuple[str, ...] = field(repr=False)  # Hints that other settings may be wanted.
    _settings: Settings = field(repr=False)
    _references: References = field(repr=False)
    _alignments: Alignments = field(repr=False)
    _absent: Sequence[int] = field(repr=False)

    @property
    def error_rate(self) -> float:
        """NaN or infinite if there are no reference words."""
        return self.counts.error_rate

    @property
    def unit(self) -> str:
        return self._settings.unit

    @property
    def signature(self) -> str:
        """The settings that another run needs to get the same figures."""
        return self._settings.signature

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """The error rate's 95% bootstrap interval. It takes two utterances or more."""
        return self._interval(self._alignments.errors)

    @cached_property
    def absent(self) -> tuple[str, ...]:
        """The ids of the references that had no hypothesis. Their words count as deletions."""
        return tuple(self._references.ids.all[at] for at in self._absent)

    @cached_property
    def empty(self) -> tuple[str, ...]:
        """The ids of the hypotheses that were there, but had no words to score."""
        absent = set(self._absent)
        lengths = enumerate(self._alignments.hypothesis.lengths())
        ids = self._references.ids
        return tuple(ids.all[at] for at, length in lengths if not length and at not in absent)

    @property
    def speakers(self) -> dict[str, Counts]:
        """A new dict, in order of name. It is empty unless speakers were given."""
        names = {name: at for at, name in enumerate(sorted(set(self._references.speakers)))}
        groups = array("i", map(names.__getitem__, self._references.speakers))
        return dict(zip(names, self._alignments.totals(groups, len(names)), strict=True))

    @property
    def utterances(self) -> Sequence[Utterance]:
        """In the order of the references."""
        return Utterances(self._references, self._alignments)

    def commonest_errors(
        self, count: int | None = None, kind: Kind | None = None
    ) -> tuple[Confusion, ...]:
        """By default, all of every kind."""
        if kind not in (None, *ERROR_KINDS):
            raise SamescoreError(f"the kinds of error are {', '.join(ERROR_KINDS)}, not {kind!r}")
        cells = [cell for cell in self._errors if kind is None or kind == _kind(*cell, GAP)]
        cells.sort(key=self._errors.__getitem__, reverse=True)
        word = self._references.words.word
        return tuple(
            Confusion(word(cell[0]), word(cell[1]), self._errors[cell]) for cell in cells[:count]
        )

    @cached_property
    def _errors(self) -> dict[tuple[int, int], int]:
        return self._alignments.confusions(with_hits=False)

    def _interval(self, errors: array[int]) -> tuple[float, float] | None:
        settings = self._settings
        return bootstrap_interval(
            errors, self._alignments.reference.lengths(), settings.replications, settings.seed
        )
