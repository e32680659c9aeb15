"""What a comparison is asked, and what it finds."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from operator import ne
from typing import Literal

from scoring_core.errors import SamescoreError

Verdict = Literal["same", "different", "trouble"]
_SHOWN_WIDTH = 100


@dataclass(frozen=True)
class DiffOptions:
    """`tolerance` is how far a rate may move, in the units in which it is printed.

    `whole` also compares the text around the reports, as a tree does anyway outside its logs.
    `ignore_paths` leaves out echoed command lines, and the paths that reports hold.
    """

    tolerance: float = 0.0
    whole: bool = False
    ignore_paths: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.tolerance < math.inf:
            raise SamescoreError(f"the tolerance must be a number, 0 or more, not {self.tolerance}")


@dataclass(frozen=True)
class Difference:
    """One thing that moved, with its values as printed. None means that a side lacks it.

    `place` says which file of a tree, output of a command or report of a log it is in.
    """

    subject: str
    old: str | None
    new: str | None
    place: str = ""

    def __str__(self) -> str:
        place = f"{self.place}: " if self.place else ""
        if self.old is None or self.new is None:
            side, value = ("new", self.new) if self.old is None else ("old", self.old)
            return f"{place}{self.subject} only in {side}" + (
                f": {_excerpt(value, 0)}" if value else ""
            )
        changes = (at for at, pair in enumerate(zip(self.old, self.new, strict=False)) if ne(*pair))
        first_change = next(changes, min(len(self.old), len(self.new)))
        old, new = _excerpt(self.old, first_change), _excerpt(self.new, first_change)
        return f"{place}{self.subject} {old} -> {new}"


@dataclass(frozen=True)
class Call:
    """One call of a drop-in by a recipe, made in `folder`. `number` counts its tool's calls.

    If the two programs did not agree, `repeat` is a script that compares them again. `rivals`
    are the programs that its PATH had in place of other drop-ins.
    """

    tool: str
    arguments: tuple[str, ...]
    folder: str
    number: int = 1
    verdict: Verdict = "trouble"
    legacy_seconds: float = 0.0
    our_seconds: float = 0.0
    repeat: str | None = None
    rivals: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.tool} call {self.number}"


@dataclass(frozen=True)
class Comparison:
    """`troubles` are what could not be proved either way. `notes` never affect the verdict."""

    differences: tuple[Difference, ...] = ()
    tolerated: tuple[Difference, ...] = ()
    troubles: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    reports: int = 0
    calls: tuple[Call, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return "trouble" if self.troubles else "different" if self.differences else "same"

    @property
    def same(self) -> bool:
        return self.verdict == "same"

    def at(self, place: str) -> "Comparison":
        """The same findings, said to be in a place."""

        def placed(found: Difference) -> Difference:
            inner = f", {found.place}" if found.place else ""
            return Difference(found.subject, found.old, found.new, place + inner)

        return Comparison(
            tuple(map(placed, self.differences)),
            tuple(map(placed, self.tolerated)),
            self.troubles,
            tuple(f"{place}: {note}" for note in self.notes),
            self.reports,
            self.calls,
        )


def merged(comparisons: Iterable[Comparison]) -> Comparison:
    parts = list(comparisons)
    return Comparison(
        tuple(chain.from_iterable(part.differences for part in parts)),
        tuple(chain.from_iterable(part.tolerated for part in parts)),
        tuple(chain.from_iterable(part.troubles for part in parts)),
        tuple(chain.from_iterable(part.notes for part in parts)),
        sum(part.reports for part in parts),
        tuple(chain.from_iterable(part.calls for part in parts)),
    )


def _excerpt(value: str, first_change: int) -> str:
    """A long value is cut around its first change. Quotes show where text starts and ends."""
    if len(value) > _SHOWN_WIDTH:
        start = max(first_change - _SHOWN_WIDTH // 3, 0)
        end = start + _SHOWN_WIDTH
        value = "..." * (start > 0) + value[start:end] + "..." * (end < len(value))
    return f'"{value}"' if " " in value or not value else value
