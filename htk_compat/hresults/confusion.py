"""The confusion matrix of -p."""

from collections.abc import Iterator

from htk_compat.errors import HtkError
from htk_compat.formats.passages import Passages
from htk_compat.hresults.layout import bar
from scoring_core.align.alignments import GAP, Alignments
from scoring_core.errors import shown
from scoring_core.runtime.c_numbers import f32
from scoring_core.runtime.files import os_string
from scoring_core.runtime.vocabulary import Vocabulary

LARGEST_SHORT = 32767


def stray_error(label: bytes, listed: int, passages: Passages, passage: int) -> HtkError:
    place = passages.place(passage)  # Enough for a label that was quoted, escaped or renamed.
    position = passages.starts[passage]
    for line in passages.text(passage).splitlines(keepends=True):
        if label in line.split():
            place = passages.sources[passage].place(position)
            break
        position += len(line)
    return HtkError(
        f"{place}: -p needs every label in the label list; add {shown(label)} "
        "as it stands here, after -s, -e and -c and with no quotes",
        (3331, f"Index: Label {os_string(label)} not in list[0 of {listed}]"),
    )


class ConfusionMatrix:
    def __init__(self, alignments: Alignments, words: Vocabulary, labels: list[bytes]) -> None:
        self._alignments, self._words, self._labels = alignments, words, labels
        self._cells = alignments.confusions()
        hits = alignments.reference.occurrences(len(words))
        for (reference, _), count in self._cells.items():
            if reference != GAP:
                hits[reference] -= count
        self._cells |= {(word, word): count for word, count in enumerate(hits) if count}
        used = set().union(*self._cells) - {GAP}
        places = {label: place for place, label in enumerate(labels)}  # The last place counts.
        self._places = {word: places.get(words.word(word), -1) for word in used}

    def wraps_in_htk(self) -> bool:
        return max(self._cells.values(), default=0) > LARGEST_SHORT

    def first_stray(self) -> tuple[int, bytes, bool] | None:
        """The first pair with an unlisted label, the label, and whether it is a reference's."""
        strays = {word for word, place in self._places.items() if place < 0}
        for pair in range(len(self._alignments) if strays else 0):
            references, hypotheses = self._alignments.side_by_side(pair, pair + 1)
            # HTK goes through a pair from its end.
            for reference, hypothesis in zip(references[::-1], hypotheses[::-1], strict=True):
                for word in (reference, hypothesis):
                    if word in strays:
                        return pair, self._words.word(word), word == reference
        return None

    def lines(self, heading_rows: int, width: int) -> Iterator[bytes]:
        """A line at a time, since the matrix of a large vocabulary is huge."""
        rows: dict[int, dict[int, int]] = {}
        for (reference, hypothesis), count in self._cells.items():
            rows.setdefault(reference, {})[hypothesis] = count
        insertions = rows.pop(GAP, {})
        recognised = {hypothesis for _, hypothesis in self._cells} - {GAP}
        in_order = sorted(recognised, key=self._places.__getitem__)
        columns = {word: at for at, word in enumerate(in_order)}
        all_words = sum(sum(row.values()) for row in rows.values())

        def cells(row: dict[int, int]) -> bytes:
            pieces = [b"  0 "] * len(columns)
            for word, count in row.items():
                pieces[columns[word]] = b" %2d " % count if count < 100 else b"%4d" % count
            return b"".join(pieces)

        yield bar(b"Confusion Matrix", width)
        heads = list(map(self._words.word, columns))
        height = min(heading_rows, max(map(len, self._labels), default=0))
        for line in range(height):
            letters = b"".join(b"  %1b " % head[line : line + 1] for head in heads)
            yield b"     " + letters + (b"\n" if line < height - 1 else b" Del [ %c / %e]\n")
        for word in sorted(rows, key=self._places.__getitem__):
            row = rows[word]
            deletions = row.pop(GAP, 0)
            hits = row.get(word, 0)
            substitutions = sum(row.values()) - hits
            rates = b""
            if substitutions:
                right = f32(100.0 * hits / (hits + substitutions))
                rates = b" [%4.1f/%3.1f]" % (right, f32(100.0 * substitutions / all_words))
            yield b"%4.4b %b%4d%b\n" % (self._words.word(word), cells(row), deletions, rates)
        yield b"Ins %b\n" % b"".join(b"%4d" % insertions.get(word, 0) for word in columns)
