"""sclite's trn: `word ... (utterance-id)` a line."""

import re

from htk_compat.transcriptions import Transcriptions
from samescore.words.batches import Interner
from scoring_core.errors import InputError, shown
from scoring_core.transcripts import split_lines

SAMPLE_LINES = 1000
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

    def first_words(self) -> list[bytes]:
        """The ids, if this is Kaldi text."""
        return [(text.split(None, 1) or [b""])[0] for text in self.texts]


def may_be_trn(data: bytes) -> bool:
    """Whether half of the first lines, or more, end with something in brackets."""
    end = 0
    for _ in range(SAMPLE_LINES):
        end = data.find(b"\n", end) + 1 or len(data)
    if data.find(b")", 0, end) < 0:
        return False
    ids = TrnLines(data[:end]).ids
    return any(ids) and 2 * ids.count(b"") <= len(ids)


def read_trn(
    lines: TrnLines, source: str, alternations: str | None, interner: Interner
) -> Transcriptions:
    if b"" in lines.ids:
        at = lines.ids.index(b"")
        problem = f"a trn line must end with (utterance-id), not '{shown(lines.texts[at][-40:])}'"
        raise InputError(problem, source, lines.numbers[at])
    texts = list(lines.texts)
    if alternations != "literal":
        for at, text in enumerate(texts):
            if b"{" in text and (found := _ALTERNATION.search(text)):
                if alternations is None:
                    raise InputError(
                        f"'{shown(found[0])}' is an alternation, which is not scored as sclite"
                        " scores it; --alternations first takes each first choice, and"
                        " --alternations literal takes the marks for words",
                        source,
                        lines.numbers[at],
                    )
                texts[at] = _first_choices(text, source, lines.numbers[at])
    keys = interner.key_ids(lines.ids)
    transcripts = split_lines(b"\n".join(texts), interner.words).transcripts
    if not texts:
        transcripts = transcripts.select(keys)
    return interner.batch(transcripts, keys, source, lines.numbers.__getitem__)


def _first_choices(text: bytes, source: str, line: int) -> bytes:
    def first(found: re.Match[bytes]) -> bytes:
        return b" %b " % b" ".join(word for word in found[1].split() if word != b"@")

    for _ in range(MOST_NESTING + 1):
        text, replaced = _ALTERNATION.subn(first, text)
        if not replaced:
            return text
    raise InputError(f"alternations may nest up to {MOST_NESTING} deep", source, line)
