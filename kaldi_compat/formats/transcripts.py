"""The one reader of Kaldi transcripts: `key token ...` a line."""

from __future__ import annotations

from kaldi_compat.formats.specifiers import ReadSpecifier
from kaldi_compat.formats.tables import Archive, load_archive
from scoring_core.keyed import KeyedTranscripts
from scoring_core.transcripts import split_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scoring_core.runtime.vocabulary import Vocabulary

# Kaldi allows any other byte in a key or in a token that it writes.
UNPRINTABLE = bytes([*range(32), 0x7F, 0xFF])


class TranscriptTable(KeyedTranscripts):
    """The entries are in the order of the source, and keys may repeat."""

    def __init__(self, archive: Archive, words: Vocabulary, keys: Vocabulary) -> None:
        lines = split_lines(archive.data, words, keys)
        source = archive.source
        numbers = self.lines = archive.script_lines or lines.numbers
        super().__init__(
            lines.transcripts, lines.keys, words, keys, source, lambda at: (source, numbers[at])
        )
        self.warnings = archive.warnings
        self.first_key = self.key(0) if self.keys else archive.first_script_key


def parse_transcripts(
    data: bytes, source: str, words: Vocabulary, keys: Vocabulary
) -> TranscriptTable:
    """`source` names the bytes in messages."""
    return TranscriptTable(Archive(data, source), words, keys)


def read_transcript_table(rspecifier: str, words: Vocabulary, keys: Vocabulary) -> TranscriptTable:
    return TranscriptTable(load_archive(ReadSpecifier(rspecifier)), words, keys)


def unprintable_words(vocabulary: Vocabulary) -> set[int]:
    text = vocabulary.spellings()[0]
    if len(text.translate(None, UNPRINTABLE)) == len(text):
        return set()
    words = enumerate(vocabulary.words())
    return {word_id for word_id, word in words if word.translate(None, UNPRINTABLE) != word}
