"""The outcome of aligning any number of utterances."""

from __future__ import annotations

FIELDS = ("hits", "substitutions", "deletions", "insertions", "utterances", "wrong_utterances")


class Counts:
    """Frozen totals. They add with `+`, so the parts of a split job merge exactly."""

    # Written out because the drop-ins have no time to import dataclasses.
    __slots__ = ("_values",)

    def __init__(
        self,
        hits: int = 0,
        substitutions: int = 0,
        deletions: int = 0,
        insertions: int = 0,
        utterances: int = 0,
        wrong_utterances: int = 0,
    ) -> None:
        self._values = hits, substitutions, deletions, insertions, utterances, wrong_utterances

    @property
    def hits(self) -> int:
        return self._values[0]

    @property
    def substitutions(self) -> int:
        return self._values[1]

    @property
    def deletions(self) -> int:
        return self._values[2]

    @property
    def insertions(self) -> int:
        return self._values[3]

    @property
    def utterances(self) -> int:
        return self._values[4]

    @property
    def wrong_utterances(self) -> int:
        return self._values[5]

    @property
    def words(self) -> int:
        """The number of reference words."""
        hits, substitutions, deletions, _, _, _ = self._values
        return hits + substitutions + deletions

    @property
    def errors(self) -> int:
        _, substitutions, deletions, insertions, _, _ = self._values
        return substitutions + deletions + insertions

    @property
    def correct_utterances(self) -> int:
        return self.utterances - self.wrong_utterances

    @property
    def error_rate(self) -> float:
        """Errors per reference word. With no such words it is the number of insertions.

        Like the other rates, it is NaN if nothing was scored.
        """
        return self._rate(self.errors, self.words)

    @property
    def mer(self) -> float:
        """The match error rate: errors per step of the alignment, from 0 to 1."""
        return self._rate(self.errors, self.words + self.insertions)

    @property
    def wil(self) -> float:
        """Word information lost, from 0 to 1: one less the product of precision and recall."""
        both = self.words * (self.hits + self.substitutions + self.insertions)
        return self._rate(both - self.hits**2 if both else int(self.errors > 0), both)

    def _rate(self, part: int, whole: int) -> float:
        return part / (whole or 1) if part or whole or self.utterances else float("nan")

    def __add__(self, other: Counts) -> Counts:
        if not isinstance(other, Counts):
            return NotImplemented
        return Counts(*map(sum, zip(self._values, other._values, strict=True)))

    def __radd__(self, other: int) -> Counts:
        """Lets `sum` start from its default of 0."""
        return self if other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Counts) and self._values == other._values

    def __hash__(self) -> int:
        return hash(self._values)

    def __reduce__(self) -> tuple[type[Counts], tuple[int, ...]]:
        return Counts, self._values

    def __repr__(self) -> str:
        return f"Counts({', '.join(f'{name}={getattr(self, name)}' for name in FIELDS)})"
