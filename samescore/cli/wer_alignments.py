"""What `samescore wer --alignments` prints: each reference over its hypothesis, in columns."""

import shutil
from collections.abc import Iterator, Sequence
from functools import lru_cache

from samescore.cli.terminal import cell_width
from samescore.wording import counted, printable
from samescore.words.figures import visible
from samescore.words.results import Step, Utterance, WerResult

LABELS: tuple[str, ...] = ("REF:", "HYP:", "    ")
MARKS = {"hit": "", "substitution": "S", "deletion": "D", "insertion": "I"}
FILE_WIDTH = 100  # Where there is no terminal to measure.


def print_alignments(results: Sequence[WerResult]) -> None:
    """In the order of the references, with the systems' versions of an utterance together."""
    width = shutil.get_terminal_size((FILE_WIDTH, 0)).columns
    for versions in zip(*(result.utterances for result in results), strict=True):
        for result, utterance in zip(results, versions, strict=True):
            system = f", {result.name}" * (len(results) > 1)
            print(_heading(utterance, system, result.unit))
            for rows in _blocks(utterance.alignment, width):
                print("\n".join(filter(None, map(str.rstrip, rows))))
            print()


def _heading(utterance: Utterance, system: str, unit: str) -> str:
    counts = utterance.counts
    speaker = f" ({utterance.speaker})" if utterance.speaker else ""
    tally = f"{counted(counts.errors, 'error')} in {counted(counts.words, unit)}"
    return printable(f"{utterance.id}{speaker}{system}: {tally}")


def _blocks(steps: Sequence[Step], most: int) -> Iterator[Iterator[str]]:
    """The three rows, cut between steps into parts of at most `most` columns."""
    columns, used = [LABELS], len(LABELS[0])
    for width, cells in map(_column, steps):
        if used + 1 + width > most and len(columns) > 1:
            yield map(" ".join, zip(*columns, strict=True))
            columns, used = [LABELS], len(LABELS[0])
        columns.append(cells)
        used += 1 + width
    yield map(" ".join, zip(*columns, strict=True))


@lru_cache(1 << 16, typed=True)
def _column(step: Step) -> tuple[int, tuple[str, ...]]:
    """Its width and its three cells."""
    words = [word and printable(visible(word)) for word in step]
    width = max(1, *(cell_width(word or "") for word in words))
    cells = [*("*" * width if word is None else word for word in words), MARKS[step.kind]]
    return width, tuple(cell + " " * (width - cell_width(cell)) for cell in cells)
