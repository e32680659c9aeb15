"""stm: a line is a segment of a recording, with its speaker, its times and its words."""

from __future__ import annotations

from array import array

from nist_compat.formats.marks import BEST
from nist_compat.formats.rows import Rows, run_bounds
from scoring_core.corpus import Corpus
from scoring_core.runtime.vocabulary import Vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from scoring_core.runtime.vocabulary import Vocabularies

LAYOUT = "file channel speaker start end [<labels>] words"
NOT_SCORED = (b"IGNORE_TIME_SEGMENT_IN_SCORING", b"IGNORETIMESEGMENTINSCORING")
UNKNOWN_WORDS = (b"<unk>", b"<UNK>")


class Segments:
    """The fields before each segment's words, which are left in `rows`.

    Files, channels, speakers and labels are ids in `names`. Times are in single precision, as
    sclite has them. `runs` holds the ranges of segments that have one file and channel.
    """

    def __init__(self, rows: Rows, fold: Callable[[bytes], bytes] = bytes.lower) -> None:
        self.rows = rows
        self.names = Vocabulary()
        self.files, self.channels, self.speakers = (
            rows.take_required(self.names, LAYOUT) for _ in range(3)
        )
        self.starts, self.ends = (array("f", rows.take_times(LAYOUT)) for _ in range(2))
        self.labels = rows.take(self.names, ord("<"))
        bounds = run_bounds(self.files, self.channels)
        self.runs = list(map(range, bounds, bounds[1:]))
        self.ignored: set[int] = set()
        folded = fold(rows.text[:])
        for phrase in map(fold, NOT_SCORED):
            if phrase in folded:
                lines = folded.split(b"\n")
                doubted = [at for at, line in enumerate(rows.numbers) if phrase in lines[line - 1]]
                self.ignored.update(at for at in doubted if phrase in fold(rows.rest(at)))

    def channel(self, segment: int) -> tuple[bytes, bytes]:
        return self.names.word(self.files[segment]), self.names.word(self.channels[segment])

    def with_unknown_word_for_labels(self) -> list[int]:
        """The segments without labels whose first word, `<unk>`, was taken for some."""
        unknown = set(map(self.names.find, UNKNOWN_WORDS))
        return [at for at, labels in enumerate(self.labels) if labels in unknown]

    def ids(self, segments: Iterable[int]) -> list[bytes]:
        """Names such as `speaker-000`, which count each speaker's segments among these."""
        names = self.names.words()
        counts = [0] * len(names)
        ids = []
        for speaker in map(self.speakers.__getitem__, segments):
            ids.append(b"%b-%03d" % (names[speaker], counts[speaker]))
            counts[speaker] += 1
        return ids


class SegmentCorpus(Corpus):
    """Utterance n is segment scored[n] of `segments`."""

    segments: Segments
    scored: array[int]


def read_stm(
    text: bytes,
    source: str,
    vocabularies: Vocabularies,
    alternations: str = BEST,
    encoding: str = "utf-8",
) -> SegmentCorpus:
    """The segments that are to be scored. `encoding` is for the speakers' names."""
    rows = Rows(text, source)
    segments = Segments(rows)
    for at in segments.with_unknown_word_for_labels():
        rows.spans[2 * at] -= len(UNKNOWN_WORDS[0])
    scored = array("i", [at for at in range(len(rows)) if at not in segments.ignored])
    corpus = SegmentCorpus(
        rows.words(vocabularies.words, alternations).select(scored),
        vocabularies.ids.intern_all(segments.ids(scored)),
        vocabularies,
        source,
        [rows.numbers[at] for at in scored],
    )
    names = [name.decode(encoding, "backslashreplace") for name in segments.names.words()]
    corpus.speakers = [names[segments.speakers[at]] for at in scored]
    corpus.segments = segments
    corpus.scored = scored
    return corpus
