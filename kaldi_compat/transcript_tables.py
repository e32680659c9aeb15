"""The one reader of Kaldi transcripts: `key token ...` a line."""

from __future__ import annotations

from array import array

from kaldi_compat.specifiers import ReadSpecifier
from kaldi_compat.streams import read_file
from kaldi_compat.tables import Archive, load_archive
from scoring_core.errors import InputError
from scoring_core.transcripts import split_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import PathLike

    from scoring_core.vocabulary import Vocabulary

# Kaldi allows any other byte in a key or in a token that it writes.
UNPRINTABLE = bytes([*range(32), 0x7F, 0xFF])


class TranscriptTable:
    """Entry n is transcripts[n], with the key id keys[n], from line lines[n] of `source`.

    The entries are in the order of the source, and keys may repeat. Tables that are to be
    compared share their two vocabularies.
    """

    def __init__(self, archive: Archive, words: Vocabulary, keys: Vocabulary) -> None:
        lines = split_lines(archive.data, words, keys)
        self.transcripts = lines.transcripts
        self.keys = lines.keys
        self.lines = array("q", archive.script_lines) if archive.script_lines else lines.numbers
        self.source = archive.source
        self.warnings = archive.warnings
        self.word_vocabulary = words
        self.key_vocabulary = keys
        self.first_key = self.key(0) if self.keys else archive.first_script_key

    def __len__(self) -> int:
        return len(self.keys)

    def key(self, entry: int) -> bytes:
        return self.key_vocabulary.word(self.keys[entry])

    def all_keys(self) -> list[bytes]:
        return list(map(self.key_vocabulary.words().__getitem__, self.keys))

    def error(self, entry: int, problem: str) -> InputError:
        return InputError(problem, self.source, self.lines[entry])


def parse_transcripts(
    data: bytes, source: str, words: Vocabulary, keys: Vocabulary
) -> TranscriptTable:
    """`source` names the bytes in messages."""
    return TranscriptTable(Archive(data, source), words, keys)


def read_transcripts(
    path: str | PathLike[str], words: Vocabulary, keys: Vocabulary
) -> TranscriptTable:
    """Read a plain file. Nothing in its name has a special meaning."""
    return parse_transcripts(read_file(path), str(path), words, keys)


def read_transcript_table(rspecifier: str, words: Vocabulary, keys: Vocabulary) -> TranscriptTable:
    return TranscriptTable(load_archive(ReadSpecifier(rspecifier)), words, keys)


def unprintable_words(vocabulary: Vocabulary) -> set[int]:
    text = vocabulary.spellings()[0]
    if len(text.translate(None, UNPRINTABLE)) == len(text):
        return set()
    words = enumerate(vocabulary.words())
    return {word_id for word_id, word in words if word.translate(None, UNPRINTABLE) != word}
