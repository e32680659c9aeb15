"""sclite's trn: `word ... (utterance-id)` a line."""

import re

from samescore.formats.inputs import Input
from scoring_core.corpus import Corpus
from scoring_core.errors import InputError, shown
from scoring_core.transcripts import split_lines

MOST_NESTING = 8
# Sphinx's decoders put a score after the id.
_ID = re.compile(rb"\s*([^\s()]+)(?:\s+-?[0-9.]+)?\s*\)")
_ALTERNATION = re.compile(rb"\{([^{}/]*)/[^{}]*\}")


class TrnLines:
    """The text as trn would have it. `ids` holds b"" for a line that does not end with one."""

    def __init__(self, data: bytes) -> None:
        self.numbers: list[int] = []
        self.texts: list[bytes] = []
        self.ids: list[bytes] = []
        for number, line in enumerate(data.splitlines(), 1):
            line = line.strip()
            if line and not line.startswith(b";;"):
                text, bracket, rest = line.rpartition(b"(")
                found = _ID.fullmatch(rest) if bracket else None
                self.numbers.append(number)
                self.texts.append(text if found else line)
                self.ids.append(found[1] if found else b"")


def read_trn(file: Input) -> Corpus:
    lines, source, alternations = (
        TrnLines(file.reading.spaced(file.text)),
        file.name,
        file.file.alternations,
    )
    if b"" in lines.ids:
        at = lines.ids.index(b"")
        problem = f"a trn line must end with (utterance-id), not '{shown(lines.texts[at][-40:])}'"
        raise InputError(problem, source, lines.numbers[at])
    texts = list(lines.texts)
    if alternations != "literal":
        for at, text in enumerate(texts):
            if b"{" in text and (found := _ALTERNATION.search(text)):
                if alternations in (None, "best"):
                    raise InputError(
                        f"'{shown(found[0])}' is an alternation, which is not scored as sclite"
                        " scores it; --alternations first takes each first choice, and"
                        " --alternations literal takes the marks for words",
                        source,
                        lines.numbers[at],
                    )
                texts[at] = _first_choices(text, source, lines.numbers[at])
    keys = file.vocabularies.ids.intern_all(lines.ids)
    transcripts = split_lines(b"\n".join(texts), file.vocabularies.words).transcripts
    if not texts:
        transcripts = transcripts.select(keys)
    return Corpus(transcripts, keys, file.vocabularies, source, lines.numbers)


def _first_choices(text: bytes, source: str, line: int) -> bytes:
    def first(found: re.Match[bytes]) -> bytes:
        return b" %b " % b" ".join(word for word in found[1].split() if word != b"@")

    for _ in range(MOST_NESTING + 1):
        text, replaced = _ALTERNATION.subn(first, text)
        if not replaced:
            return text
    raise InputError(f"alternations may nest up to {MOST_NESTING} deep", source, line)
