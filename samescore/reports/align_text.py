"""The output of align-text, which has no heading to know it by."""

import re
from collections.abc import Iterator

from samescore.reports.report import Report
from samescore.reports.rows import Row

_PAIR = r" \S+ \S+"
# Strong enough to stand in a log: separators in their places, and the space that ends each line.
_CERTAIN_LINE = re.compile(
    rf"\n\S+{_PAIR}(?: ;{_PAIR}(?= ;| (?:\n|\Z))| ([!-/:-@^|~]+){_PAIR} \1{_PAIR} (?:\1 |\n|\Z))",
    re.ASCII,
)
_LINE = re.compile(r"\n([^\n]+)")


class AlignTextReport(Report):
    tool = "align-text"

    @classmethod
    def may_be_in(cls, text: str) -> bool:
        """Weaker signs will do if the text holds nothing else."""
        certain = (match.start() for match in _CERTAIN_LINE.finditer(text))
        return any(_is_alignment(_line_at(text, start)) for start in certain) or _is_bare(text)

    @classmethod
    def spans(cls, text: str) -> Iterator[tuple[int, int]]:
        """One span, from the first alignment to the last, so that no damaged line escapes."""
        bare = _is_bare(text)  # Then an editor may have trimmed the lines.
        lines = list(_LINE.finditer(text))

        def belongs(line: re.Match[str]) -> bool:
            return bare or (line[1].endswith(" ") and _is_alignment(line[1]))

        def edge(ordered: list[re.Match[str]]) -> re.Match[str]:
            """Its neighbours in no known form are the tool's too, if they end as its lines do."""
            at = next(at for at, line in enumerate(ordered) if belongs(line))
            while at and ordered[at - 1][1].endswith(" "):
                at -= 1
            return ordered[at]

        if any(map(belongs, lines)):
            yield edge(lines).start(), edge(lines[::-1]).end()

    def parse(self, line: str) -> Row | None:
        key, _, pairs = line.partition(" ")
        if not _is_alignment(line):
            return None
        return Row("alignment", key, f"utterance {key}", {"": pairs}, {})

    @property
    def alignments(self) -> tuple[tuple[str, tuple[tuple[str, str], ...]], ...]:
        """Each key with its (reference, hypothesis) pairs. A gap is the run's special symbol."""
        split = (line.split(" ") for line in self.lines() if _is_alignment(line))
        return tuple((key, tuple(zip(rest[::3], rest[1::3], strict=True))) for key, *rest in split)


def _line_at(text: str, newline: int) -> str:
    end = text.find("\n", newline + 1)
    return text[newline + 1 : end if end >= 0 else None]


def _is_alignment(line: str) -> bool:
    tokens = line.rstrip(" ").split(" ")
    return all(tokens) and (len(tokens) == 1 or len(tokens) % 3 == 0) and len({*tokens[3::3]}) < 2


def _is_bare(text: str) -> bool:
    """Whether the text is alignments alone, and not just transcripts of two or five words."""
    separators: set[str] = set()
    paired, spaced = False, True
    for match in _LINE.finditer(text):
        line = match[1]
        if not _is_alignment(line):
            return False
        tokens = line.split(" ", 4)
        separators.update(tokens[3:4])
        paired |= len(tokens) > 2
        spaced &= line.endswith(" ")
    separators.discard("")
    if len(separators) > 1:
        return False
    return paired and (spaced or any(not mark[0].isalnum() for mark in separators))
