"""What `samescore wer --alignments` prints: each reference over its hypothesis, in columns."""

import shutil
from collections.abc import Iterator, Sequence

from samescore.cli.terminal import cell_width, printable
from samescore.words.figures import counted, visible
from samescore.words.results import Step, Utterance, WerResult

LABELS = ("REF:", "HYP:", "    ")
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


def _blocks(steps: Sequence[Step], most: int) -> Iterator[list[str]]:
    """The three rows, cut between steps into parts of at most `most` columns."""
    rows, used = list(LABELS), len(LABELS[0])
    for step in steps:
        words = [word and printable(visible(word)) for word in step]
        width = max(1, *(cell_width(word or "") for word in words))
        if used + 1 + width > most and used > len(LABELS[0]):
            yield rows
            rows, used = list(LABELS), len(LABELS[0])
        cells = [*("*" * width if word is None else word for word in words), MARKS[step.kind]]
        for row, cell in enumerate(cells):
            rows[row] += f" {cell}{' ' * (width - cell_width(cell))}"
        used += 1 + width
    yield rows
