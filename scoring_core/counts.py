"""The outcome of aligning any number of utterances."""

from __future__ import annotations

from scoring_core.runtime.c_numbers import divide


class Counts:
    """Frozen totals. They add with `+`, so the parts of a split job merge exactly."""

    # Written out because the drop-ins have no time to import dataclasses.
    __slots__ = (  # noqa: RUF023 (the constructor's order)
        "hits",
        "substitutions",
        "deletions",
        "insertions",
        "utterances",
        "wrong_utterances",
    )
    hits: int
    substitutions: int
    deletions: int
    insertions: int
    utterances: int
    wrong_utterances: int

    def __init__(
        self,
        hits: int = 0,
        substitutions: int = 0,
        deletions: int = 0,
        insertions: int = 0,
        utterances: int = 0,
        wrong_utterances: int = 0,
    ) -> None:
        values = (hits, substitutions, deletions, insertions, utterances, wrong_utterances)
        for name, value in zip(self.__slots__, values, strict=True):
            object.__setattr__(self, name, value)

    @property
    def words(self) -> int:
        """The number of reference words."""
        return self.hits + self.substitutions + self.deletions

    @property
    def errors(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def correct_utterances(self) -> int:
        return self.utterances - self.wrong_utterances

    @property
    def error_rate(self) -> float:
        """Errors per reference word: NaN or infinite when there are no reference words."""
        return divide(self.errors, self.words)

    def _values(self) -> tuple[int, ...]:
        return tuple(getattr(self, name) for name in self.__slots__)

    def __add__(self, other: Counts) -> Counts:
        if not isinstance(other, Counts):
            return NotImplemented
        return Counts(*map(sum, zip(self._values(), other._values(), strict=True)))

    def __radd__(self, other: int) -> Counts:
        """Lets `sum` start from its default of 0."""
        return self if other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Counts) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())

    def __reduce__(self) -> tuple[type[Counts], tuple[int, ...]]:
        return Counts, self._values()

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("Counts are frozen")

    def __delattr__(self, name: str) -> None:
        raise AttributeError("Counts are frozen")

    def __repr__(self) -> str:
        return f"Counts({', '.join(f'{name}={getattr(self, name)}' for name in self.__slots__)})"
