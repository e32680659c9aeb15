"""A hit list in memory."""

from array import array


class Hits:
    """Columns with an item per hit. References and hypotheses share the keywords' vocabulary."""

    def __init__(self, in_seconds: bool = False) -> None:
        self.in_seconds = in_seconds  # As they were given. The columns have frames.
        self.keywords = array("i")
        self.utterances = array("i")
        self.starts = array("i")
        self.ends = array("i")
        self.scores = array("d")  # Rounded to single precision, as Kaldi holds them.
        self.odd_key_at = -1  # Where the first key starts that a CR or a form feed follows.
        self.fraction_at = -1  # Where the first entry starts whose times were cut to whole frames.

    def __len__(self) -> int:
        return len(self.keywords)
