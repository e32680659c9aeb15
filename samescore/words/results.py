"""What scoring transcripts returns. Anything beyond the totals is worked out when asked for."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress
from operator import not_
from typing import Literal, NamedTuple, overload

from samescore.statistics import Interval, Ratio, error_rate_interval
from samescore.words.advice import advice
from samescore.words.settings import Settings
from scoring_core.align.alignments import GAP, Alignments
from scoring_core.align.rules import HIT
from scoring_core.counts import Counts
from scoring_core.errors import SamescoreError
from scoring_core.transcripts import Transcripts

Kind = Literal["hit", "substitution", "deletion", "insertion"]
ERROR_KINDS: tuple[Kind, ...] = ("substitution", "deletion", "insertion")
KINDS: tuple[Kind, ...] = ("hit", *ERROR_KINDS)  # By the aligner's number for each.
Resampled = Literal["speakers", "utterances"]
# With fewer, a system could lose on every speaker by chance more than 5% of the time.
ENOUGH_SPEAKERS = 6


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

    @cached_property
    def with_gap(self) -> list[str | None]:
        """GAP, which is -1, finds the None at the end."""
        return [*self.all, None]

    def word(self, word_id: int) -> str | None:
        return self.with_gap[word_id]


@dataclass(eq=False)
class References:
    """What the systems of one job share. `speakers` has an item per utterance, or none.

    `left_out` has the ids of the references that are not scored, for want of a hypothesis.
    `transcripts` still has any alternatives, of which each system's alignments have one path.
    """

    source: str
    format: str
    words: Names
    ids: Names
    speakers: Sequence[str]
    left_out: Sequence[str]
    transcripts: Transcripts

    @cached_property
    def speaker_numbers(self) -> tuple[list[str], array[int]]:
        """The speakers' names in order, and each utterance's place among them."""
        names = sorted(set(self.speakers))
        numbers = dict(zip(names, range(len(names)), strict=True))
        return names, array("i", map(numbers.__getitem__, self.speakers))


class Step(NamedTuple):
    """A deletion has no hypothesis, and an insertion no reference."""

    reference: str | None
    hypothesis: str | None

    @property
    def kind(self) -> Kind:
        return _kind(self.reference, self.hypothesis, None)


class AcceptedStep(Step):
    """A hit whose sides differ: an optional word that was left out, or a fragment."""

    __slots__ = ()

    @property
    def kind(self) -> Kind:
        return "hit"


@lru_cache(1 << 16)  # Most steps recur, and making one costs more than finding it.
def _step(kind: int, reference: str | None, hypothesis: str | None) -> Step:
    accepted = kind == HIT and reference != hypothesis
    return (AcceptedStep if accepted else Step)(reference, hypothesis)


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
    """One utterance's score. `speaker` is None unless speakers were given."""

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
        word = references.words.with_gap.__getitem__
        sides = (map(word, side) for side in self._alignments.side_by_side(at, at + 1))
        return Utterance(
            references.ids.all[at],
            references.speakers[at] if references.speakers else None,
            self._alignments.counts(at),
            tuple(map(_step, self._alignments.path(at), *sides)),
        )


@dataclass(frozen=True, eq=False, repr=False)
class WerResult:
    """One system's score. Rates are fractions, and "words" are characters if those were scored.

    The fields with an underscore are for this package's ranking and page.
    """

    name: str
    counts: Counts
    format: str  # How the hypotheses were read.
    _notes: tuple[str, ...]  # The reader's advice.
    _settings: Settings
    _references: References
    _alignments: Alignments
    _absent: Sequence[int]

    def __repr__(self) -> str:
        rate = round(self.error_rate, 6)
        return f"WerResult(name={self.name!r}, error_rate={rate}, counts={self.counts})"

    @property
    def error_rate(self) -> float:
        """Errors per reference word. With no such words it is the number of insertions."""
        return self.counts.error_rate

    @property
    def mer(self) -> float:
        """The match error rate: errors per step of the alignment, from 0 to 1."""
        return self.counts.mer

    @property
    def wil(self) -> float:
        """Word information lost, from 0 to 1: one less the product of precision and recall."""
        return self.counts.wil

    @property
    def reference_format(self) -> str:
        """How the references were read."""
        return self._references.format

    @cached_property
    def advice(self) -> tuple[str, ...]:
        """Hints that other settings may be wanted."""
        return self._notes + advice(self._alignments, self._references.words.word, self._settings)

    @property
    def left_out(self) -> tuple[str, ...]:
        """The ids of the references that the mode `present` did not score."""
        return tuple(self._references.left_out)

    @property
    def unit(self) -> str:
        """What was counted, such as "word" or "character"."""
        return self._settings.unit

    @property
    def signature(self) -> str:
        """The settings that another run needs to get the same figures."""
        return self._settings.signature

    @cached_property
    def interval(self) -> Interval | None:
        """The error rate's 95% interval. It takes two utterances with words, or more."""
        return error_rate_interval(self._ratio(self)) if self.resampled else None

    @cached_property
    def resampled(self) -> Resampled | None:
        """What the interval and the tests take to be independent. None with 0 replications.

        It is "speakers" if six or more have words. Otherwise it is "utterances", and the figures
        hold only for more speech from the same speakers.
        """
        if not self._settings.replications:
            return None
        speaking = sum(counts.words > 0 for counts in self._speaker_counts)
        return "speakers" if speaking >= ENOUGH_SPEAKERS else "utterances"

    @cached_property
    def absent(self) -> tuple[str, ...]:
        """The ids of the references that had no hypothesis. Their words count as deletions."""
        return tuple(self._references.ids.all[at] for at in self._absent)

    @cached_property
    def empty(self) -> tuple[str, ...]:
        """The ids of the hypotheses that had no words, where silence is an error."""
        absent, errors, ids = set(self._absent), self._alignments.errors, self._references.ids
        silent = compress(range(len(errors)), map(not_, self._alignments.hypothesis.lengths()))
        return tuple(ids.all[at] for at in silent if errors[at] and at not in absent)

    @property
    def speakers(self) -> dict[str, Counts]:
        """A new dict, in order of name. It is empty unless speakers were given."""
        return dict(zip(self._references.speaker_numbers[0], self._speaker_counts, strict=True))

    @property
    def utterances(self) -> Sequence[Utterance]:
        """In the order of the references."""
        return Utterances(self._references, self._alignments)

    def commonest_errors(
        self, count: int | None = None, kind: Kind | None = None
    ) -> tuple[Confusion, ...]:
        """The errors that were made, the commonest first.

        Args:
            count: How many to give. By default, all.
            kind: "substitution", "deletion" or "insertion". By default, every kind.
        """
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
        return self._alignments.confusions()

    @cached_property
    def _speaker_counts(self) -> list[Counts]:
        names, numbers = self._references.speaker_numbers
        return self._alignments.totals(numbers, len(names)) if names else []

    def _ratio(self, model: WerResult) -> Ratio:
        """The errors and the words of each unit, where the units are those of `model`."""
        if model.resampled != "speakers":
            return Ratio(self._alignments.errors, self._alignments.reference.lengths())
        totals = self._speaker_counts
        if not totals:
            names, numbers = model._references.speaker_numbers
            totals = self._alignments.totals(numbers, len(names))
        return Ratio([counts.errors for counts in totals], [counts.words for counts in totals])
