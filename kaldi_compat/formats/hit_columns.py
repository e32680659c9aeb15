"""A hit list in memory."""

from __future__ import annotations

from array import array

from scoring_core.runtime.memory import array_with_room


class Hits:
    """Columns with an item per hit. References and hypotheses share the keywords' vocabulary."""

    def __init__(self, in_seconds: bool = False, room: int = 0) -> None:
        self.in_seconds = in_seconds  # As they were given. The columns have frames.
        self.keywords: array[int] = array_with_room("i", room)
        self.utterances: array[int] = array_with_room("i", room)
        self.starts: array[int] = array_with_room("i", room)
        self.ends: array[int] = array_with_room("i", room)
        # Rounded to single precision, as Kaldi holds them.
        self.scores: array[float] = array_with_room("d", room)
        self.odd_key_at = -1  # Where the first key starts that a CR or a form feed follows.
        self.fraction_at = -1  # Where the first entry starts whose times were cut to whole frames.

    def __len__(self) -> int:
        return len(self.keywords)
