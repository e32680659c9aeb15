"""The one reader of Kaldi transcripts: `key token ...` a line."""

from __future__ import annotations

from kaldi_compat.formats.specifiers import ReadSpecifier
from kaldi_compat.formats.tables import Archive, load_archive
from scoring_core.corpus import Corpus
from scoring_core.line_splitter import split_keyed_lines
from scoring_core.runtime.vocabulary import Vocabularies, Vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array

# Kaldi allows any other byte in a key or in a token that it writes.
UNPRINTABLE = bytes([*range(32), 0x7F, 0xFF])


class TranscriptTable(Corpus):
    """The entries are in the order of the source. Kaldi calls an id a key, and lets keys repeat."""

    ids: array[int]

    def __init__(self, archive: Archive, vocabularies: Vocabularies) -> None:
        lines = split_keyed_lines(archive.data, vocabularies.words, vocabularies.ids)
        numbers = archive.script_lines or lines.numbers
        super().__init__(lines.transcripts, lines.keys, vocabularies, archive.source, numbers)
        self.warnings = archive.warnings
        self.marked_keys = archive.marked_keys
        if odd := lines.after_keys.translate(None, b" \t\n"):
            line = numbers[lines.after_keys.index(odd[0])]
            archive.misread(self.source, line, "a CR or a form feed straight after a key")
        elif self.ids and not self.transcripts[len(self) - 1] and _ends_with_key(archive):
            archive.misread(self.source, numbers[-1], "a last key with no words and no newline")
        self.first_key = self.id(0) if self.ids else archive.first_script_key


def _ends_with_key(archive: Archive) -> bool:
    return bool(archive.data[archive.data.rfind(b"\n") + 1 :].strip())


def read_transcript_table(rspecifier: str) -> TranscriptTable:
    return TranscriptTable(load_archive(ReadSpecifier(rspecifier)), Vocabularies())


def unprintable_words(vocabulary: Vocabulary) -> set[int]:
    text = vocabulary.text()
    if len(text.translate(None, UNPRINTABLE)) == len(text):
        return set()
    words = enumerate(vocabulary.words())
    return {word_id for word_id, word in words if word.translate(None, UNPRINTABLE) != word}
