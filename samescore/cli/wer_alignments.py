"""What `samescore wer --alignments` prints: each reference over its hypothesis, in columns."""

import shutil
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import add

from samescore.cli.terminal import cell_width
from samescore.wording import counted, printable
from samescore.words.figures import visible
from samescore.words.results import WerResult
from scoring_core.align.alignments import GAP, Alignments

LABELS = ("REF:", "HYP:", "    ")
MARKS = ("", "S", "D", "I")  # By the kind of step.
FILE_WIDTH = 100  # Where there is no terminal to measure.

Column = tuple[str, str, str, int]  # A step's cell in each row, and its width with a space.


def print_alignments(results: Sequence[WerResult]) -> None:
    """In the order of the references, with the systems' versions of an utterance together."""
    width = shutil.get_terminal_size((FILE_WIDTH, 0)).columns
    columns = _Columns(results[0]._references.words.all, width)
    systems = [
        map(add, _headings(result, len(results) > 1), columns.texts(result._alignments))
        for result in results
    ]
    for versions in zip(*systems, strict=True):
        print("\n".join(versions))


def _headings(result: WerResult, is_named: bool) -> Iterator[str]:
    references = result._references
    system = f", {result.name}" * is_named
    tally_of, distinct = result._alignments.counts_by_pair()
    tallies = [
        f"{counted(counts.errors, 'error')} in {counted(counts.words, result.unit)}"
        for counts in distinct
    ]
    for at, name in enumerate(references.ids.all):
        speaker = references.speakers and references.speakers[at]
        whose = f" ({speaker})" if speaker else ""
        yield printable(f"{name}{whose}{system}: {tallies[tally_of[at]]}") + "\n"


class _Columns:
    """By word id: how it is shown, and how wide that is. GAP, which is -1, comes last."""

    def __init__(self, words: list[str], most: int) -> None:
        self._texts = [*(printable(visible(word)) for word in words), ""]
        self._widths = list(map(cell_width, self._texts))
        self._room = most - len(LABELS[0])

    def texts(self, alignments: Alignments) -> Iterator[str]:
        return map(self._wrapped, alignments.rendered(self._column))

    def _column(self, kind: int, said: int, heard: int) -> Column:
        width = max(self._widths[said], self._widths[heard], 1)
        return (
            self._cell(said, width),
            self._cell(heard, width),
            MARKS[kind].ljust(width),
            width + 1,
        )

    def _cell(self, word: int, width: int) -> str:
        return self._texts[word] + ("*" if word == GAP else " ") * (width - self._widths[word])

    def _wrapped(self, columns: list[Column]) -> str:
        """A pair's three rows, cut between steps into parts that fit the room."""
        *rows, widths = zip(*columns, strict=True) if columns else [()] * 4
        edges = list(accumulate(widths, initial=0))
        text, start = "", 0
        while start < len(columns) or not text:
            cut = max(bisect_right(edges, edges[start] + self._room) - 1, start + 1)
            for label, row in zip(LABELS, rows, strict=True):
                if line := f"{label} {' '.join(row[start:cut])}".rstrip():
                    text += line + "\n"
            start = cut
        return text
