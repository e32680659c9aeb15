"""What a label reader returns for a run of transcriptions."""

from array import array
from itertools import pairwise

from htk_compat.errors import HtkError
from htk_compat.formats.passages import HtkFile
from scoring_core.runtime.text import BYTE_ORDER_MARK, DOS_END_OF_FILE
from scoring_core.transcripts import Transcripts, end_to_end

NO_LINES = -1
NO_SCORE = float("nan")


class LabelSets:
    """Transcription n has the alternatives ("lists") first_lists[n] to first_lists[n + 1] - 1."""

    def __init__(self) -> None:
        self.first_lists = array("q", [0])
        # For each list: where its tokens are, and its deepest level or NO_LINES.
        self.offsets = array("q", [0])
        self.deepest = array("i")
        self.tokens = array("i")
        # If asked for, each token's start, end and score. A missing time is -1, and the score is
        # NO_SCORE where the line lacks the level.
        self.times = array("d")
        self.warnings: dict[int, bytes] = {}
        # Where HTK would read something else without complaint: the first place for each reason.
        self.notes: dict[str, str] = {}
        # Why the transcription after the last one here could not be read.
        self.failure: HtkError | None = None

    def __len__(self) -> int:
        return len(self.first_lists) - 1

    def note(self, source: HtkFile, position: int, reason: str) -> None:
        if reason not in self.notes:
            self.notes[reason] = source.place(position)

    def note_marks(self, source: HtkFile, start: int, end: int) -> None:
        """For a passage of a file whose marks were dropped."""
        if start == 0 and source.saved.find(BYTE_ORDER_MARK) >= 0:
            self.note(source, start, "HTK takes a byte-order mark for part of the first label")
        if end == len(source.data) and source.saved.find(DOS_END_OF_FILE) >= 0:
            self.note(source, end, "HTK takes a DOS end-of-file byte for a label or part of one")

    def lists(self) -> Transcripts:
        return end_to_end(self.tokens, self.offsets)

    def first_alternatives(self) -> Transcripts:
        """A transcript per transcription. Raises the failure, if there is one."""
        if self.failure:
            raise self.failure
        chosen = [first if first < end else -1 for first, end in pairwise(self.first_lists)]
        return self.lists().select(array("i", chosen))
