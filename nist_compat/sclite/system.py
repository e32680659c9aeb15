"""One scored hypothesis, as the reports need it, whether it was aligned here or read as SGML."""

from __future__ import annotations

from array import array

from scoring_core.ids import grouped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from scoring_core.align.alignments import Alignments

    Definition = tuple[bytes, bytes, bytes]  # An id, a title and a description.
    Times = tuple[float, float] | None

# The figures that words may have, by SGML's names: r_ for the reference's, h_ for the hypothesis's.
WORD_FIGURES = ("r_t1+t2", "h_t1+t2", "r_conf", "h_conf", "r_weight", "h_weight")


class Details:
    """What utterances may share besides a speaker. `figures` are among WORD_FIGURES."""

    labels = file = channel = b""

    def __init__(
        self, characters: bool, case_sensitive: bool, figures: tuple[str, ...] = ()
    ) -> None:
        self.characters = characters
        self.case_sensitive = case_sensitive
        self.figures = figures


class System:
    """Utterance n is pair n of `alignments`, and was said by speakers[speaker_of[n]].

    What only some reports need is given as a function. `figure("h_t1")` has a value for each step
    of every path, end to end. `times` gives an utterance's start and end in the reference and in
    the hypothesis. `sequence` numbers the utterances in the order of their input.
    """

    alignments: Alignments
    speakers: list[bytes]
    speaker_of: array[int]
    details: list[Details]
    sequence: Sequence[int]
    ids: Callable[[], list[bytes]]
    spellings: Callable[[], list[bytes]]
    figure: Callable[[str], array[float]]
    times: Callable[[int], tuple[Times, Times]]
    reference_name: bytes | None = None
    hypothesis_name: bytes | None = None
    date: bytes | None = None
    weight_file: bytes | None = None
    fragments = optional = False
    _distinct_details: set[Details] | None = None

    def __init__(self, title: bytes) -> None:
        self.title = title
        self.tags: dict[int, list[bytes]] = {}
        self.times = lambda _: (None, None)
        self.entropies: list[float] = []  # Kept by the first report that needs them.
        self.labels: list[Definition] = []
        self.categories: list[Definition] = []

    def define(self, comments: Iterable[bytes]) -> None:
        """Take in lines such as `;; LABEL "F" "Female" "Women"`."""
        for line in comments:
            parts = line.split(b'"')
            for start, known in ((b";; LABEL ", self.labels), (b";; CATEGORY ", self.categories)):
                if line.startswith(start) and len(parts) > 6:
                    definition = (parts[1], parts[3], parts[5])
                    if definition not in known:
                        known.append(definition)

    def by_speaker(self) -> list[array[int]]:
        """Each speaker's utterances."""
        return grouped(self.speaker_of, len(self.speakers))

    def step_offsets(self) -> array[int]:
        """Where each path starts among all the steps, and then where the last one ends."""
        from itertools import accumulate

        return array("q", accumulate(self.alignments.lengths, initial=0))

    def distinct_details(self) -> set[Details]:
        if self._distinct_details is None:
            self._distinct_details = set(self.details)
        return self._distinct_details

    def has_confidences(self) -> bool:
        return all("h_conf" in details.figures for details in self.distinct_details())
