"""What `samescore wer --alignments` prints: each reference over its hypothesis, in columns."""

import shutil
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from operator import add

from samescore.cli.terminal import cell_width
from samescore.wording import counted, printable
from samescore.words.figures import visible
from samescore.words.results import WerResult
from scoring_core.align.alignments import GAP, Alignments

LABELS = ("REF:", "HYP:", "    ")
MARKS = ("", "S", "D", "I")  # By the kind of step.
FILE_WIDTH = 100  # Where there is no terminal to measure.
PAIRS_AT_ONCE = 256


def print_alignments(results: Sequence[WerResult]) -> None:
    """In the order of the references, with the systems' versions of an utterance together."""
    width = shutil.get_terminal_size((FILE_WIDTH, 0)).columns
    cells = _Cells(results[0]._references.words.all)
    systems = [
        map(add, _headings(result, len(results) > 1), cells.texts(result._alignments, width))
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


class _Cells:
    """By word id: how it is shown, and the columns that it takes. GAP, which is -1, comes last."""

    def __init__(self, words: list[str]) -> None:
        self._texts = [*(printable(visible(word)) for word in words), ""]
        widths = list(map(cell_width, self._texts))
        self._widths = [max(width, 1) for width in widths]
        # `ljust` counts characters, which are fewer than the columns if they are wide.
        self._extras = [len(text) - width for text, width in zip(self._texts, widths, strict=True)]
        self._fills = [" "] * len(self._texts)
        self._fills[GAP] = "*"

    def texts(self, alignments: Alignments, most: int) -> Iterator[str]:
        """Each pair's three rows, cut between steps into parts of at most `most` columns."""
        for first in range(0, len(alignments), PAIRS_AT_ONCE):
            last = min(first + PAIRS_AT_ONCE, len(alignments))
            sides = [side.tolist() for side in alignments.side_by_side(first, last)]
            widths = list(map(max, *(map(self._widths.__getitem__, side) for side in sides)))
            marks = map(MARKS.__getitem__, alignments.paths(first, last))
            rows = [self._padded(side, widths) for side in sides]
            rows.append(list(map(str.ljust, marks, widths)))
            columns = list(accumulate((width + 1 for width in widths), initial=0))
            for start, end in pairwise(accumulate(alignments.lengths[first:last], initial=0)):
                yield _wrapped(rows, columns, start, end, most - len(LABELS[0]))

    def _padded(self, side: list[int], widths: list[int]) -> list[str]:
        lengths = map(add, widths, map(self._extras.__getitem__, side))
        texts, fills = map(self._texts.__getitem__, side), map(self._fills.__getitem__, side)
        return list(map(str.ljust, texts, lengths, fills))


def _wrapped(rows: list[list[str]], columns: list[int], start: int, end: int, room: int) -> str:
    """Steps `start` to `end - 1`. columns[n] is the width of all the steps before step n."""
    text = ""
    while start < end or not text:
        cut = bisect_right(columns, columns[start] + room, min(start + 2, end + 1), end + 1) - 1
        for label, row in zip(LABELS, rows, strict=True):
            if line := f"{label} {' '.join(row[start:cut])}".rstrip():
                text += line + "\n"
        start = cut
    return text
