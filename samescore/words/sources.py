"""Choosing the reader for each input. Where two would do, the user is asked."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from htk_compat.formats.mlf import read_mlf
from htk_compat.formats.passages import HtkFile
from htk_compat.transcriptions import (
    FOLDER,
    LABEL_FILE,
    LINES,
    MLF,
    Transcriptions,
    parse_transcriptions,
    read_transcriptions,
)
from kaldi_compat.formats.transcripts import parse_transcripts
from samescore.inputs import STDIN, read_input
from samescore.words.batches import Interner
from samescore.words.folders import FileNames, with_folders
from samescore.words.in_memory import Sentences, from_memory
from samescore.words.integers import IntegerArchive, Symbols, is_binary_archive
from samescore.words.label_files import (
    is_headed,
    is_label_file,
    is_mlf,
    label_paths,
    read_label_files,
    with_characters_kept,
)
from samescore.words.lookalikes import refuse_lookalikes
from samescore.words.trn import TrnLines, may_be_trn, read_trn
from scoring_core.errors import InputError, SamescoreError, shown
from scoring_core.runtime.text import clean_text
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import split_lines

Format = Literal["auto", "text", "trn", "integers", "sentences"]
Alternations = Literal["first", "literal"]

REFERENCE_OPTION, HYPOTHESIS_OPTION = "--ref-format", "--hyp-format"

# An id, then a space, then anything but digits and brackets.
_WORD_AFTER_ID = re.compile(rb"[ \t][0-9\[\]]*[^\s0-9\[\]]")
_INDENT = re.compile(rb"\n[ \t]+")


@dataclass(frozen=True)
class TranscriptFile:
    """A file or folder, with what a plain Path cannot say about it."""

    path: str | os.PathLike[str]
    format: Format = "auto"
    symbols: str | os.PathLike[str] | None = None
    alternations: Alternations | None = None

    def __post_init__(self) -> None:
        if self.format not in get_args(Format):
            choices = ", ".join(get_args(Format))
            raise SamescoreError(f"there is no format {self.format!r}; choose from {choices}")
        if self.alternations not in (None, *get_args(Alternations)):
            raise SamescoreError(f"alternations are first or literal, not {self.alternations!r}")


Source = Sentences | os.PathLike[str] | TranscriptFile


def read_sources(
    sources: Sequence[Source], interner: Interner
) -> tuple[list[Transcriptions], FileNames | None]:
    """The references, then each system's hypotheses; and the references' paths, if ids omit them.

    A file is read once, so it may be a pipe.
    """
    reader = _Reader(interner)
    found: list[Transcriptions | _Undecided] = []
    for place, source in enumerate(sources):
        option = HYPOTHESIS_OPTION if place else REFERENCE_OPTION
        if isinstance(source, os.PathLike):
            source = TranscriptFile(source)
        if isinstance(source, TranscriptFile):
            found.append(reader.read(source, option))
        else:
            name = "hypothesis" + f" {place}" * (len(sources) > 2) if place else "reference"
            found.append(from_memory(source, name, interner))
    batches = [reader.decide(item) if isinstance(item, _Undecided) else item for item in found]
    reader.refuse_unspelled(batches)
    batches = with_folders(batches, list(map(reader.file_names.get, batches)), interner)
    return batches, reader.file_names.get(batches[0])


@dataclass(frozen=True)
class _Undecided:
    """Text that is sound both as trn and as Kaldi text."""

    file: TranscriptFile
    option: str
    data: bytes
    lines: TrnLines


class _Reader:
    def __init__(self, interner: Interner) -> None:
        self._interner = interner
        self.file_names: dict[Transcriptions, FileNames] = {}
        self._symbols: dict[str, Symbols] = {}
        self._all_integers: list[tuple[Transcriptions, str]] = []

    def read(self, file: TranscriptFile, option: str) -> Transcriptions | _Undecided:
        interner, source = self._interner, os.fspath(file.path)
        if file.format == "auto" and source != STDIN and os.path.isdir(source):
            return self._folder(source, option)
        data = read_input(file.path)
        if data.startswith(b"\x1f\x8b"):
            raise InputError("this file is compressed; unpack it with gunzip", source)
        if file.format == "integers" or (file.format == "auto" and is_binary_archive(data)):
            return self._integers(file, data)
        data = clean_text(data, source)
        if file.format == "sentences":
            transcripts = split_lines(data.removesuffix(b"\n"), interner.words).transcripts
            return interner.batch(transcripts, None, source, lambda entry: entry + 1)
        if file.format == "text":
            return self._text(data, source)
        if file.format == "trn":
            return read_trn(TrnLines(data), source, file.alternations, interner)
        return self._detect(file, option, data)

    def _folder(self, source: str, option: str) -> Transcriptions:
        paths = label_paths(source, option == REFERENCE_OPTION)
        if not paths:
            return read_transcriptions(source, self._interner.words, self._interner.keys)
        files = ((path, read_input(path)) for path in paths)
        batch = read_label_files(files, source, FOLDER, self._interner)
        self.file_names[batch] = lambda: [os.fsencode(os.path.relpath(p, source)) for p in paths]
        return batch

    def _detect(
        self, file: TranscriptFile, option: str, data: bytes
    ) -> Transcriptions | _Undecided:
        interner, source = self._interner, os.fspath(file.path)
        if is_label_file(data, source) and file.symbols is None:
            return read_label_files([(source, data)], source, LABEL_FILE, interner)
        headed = is_headed(data)
        if not headed and may_be_trn(data):
            lines = TrnLines(data)
            first_words = lines.first_words()
            no_kaldi_ids = len({*first_words, b""}) <= len(first_words)
            if no_kaldi_ids or source.lower().endswith(".trn"):
                return read_trn(lines, source, file.alternations, interner)
            return _Undecided(file, option, data, lines)
        if not headed:
            refuse_lookalikes(data, source, option)
        integers = not headed and _only_integers(data)
        if integers and file.symbols is not None:
            self._refuse_numerals(file, option, data)
            return self._integers(file, data)
        if is_mlf(data):
            data = with_characters_kept(data, interner.encoding)
        batch = parse_transcriptions(data, source, interner.words, interner.keys)
        if batch.form == MLF:
            self.file_names[batch] = lambda: read_mlf(HtkFile(source, data)).names
        if integers and batch.form == LINES:
            self._all_integers.append((batch, option))
        return batch

    def decide(self, item: _Undecided) -> Transcriptions:
        """Take the reading whose ids the other inputs have."""
        source, lines = os.fspath(item.file.path), item.lines
        as_trn, as_text = (
            any(self._interner.keys.find(key) >= 0 for key in ids)
            for ids in (lines.ids, lines.first_words())
        )
        if as_trn and not as_text:
            return read_trn(lines, source, item.file.alternations, self._interner)
        if as_text and not as_trn:
            return self._text(item.data, source)
        at = next(at for at, key in enumerate(lines.ids) if key)
        raise InputError(
            f"the utterance id could be '{shown(lines.ids[at])}', as in sclite's trn, or"
            f" '{shown(lines.first_words()[at])}', as in Kaldi text; say which with"
            f" {item.option} trn or {item.option} text",
            source,
            lines.numbers[at],
        )

    def refuse_unspelled(self, batches: list[Transcriptions]) -> None:
        """Integers scored against words would give an error rate, and a meaningless one."""
        for batch, option in self._all_integers:
            for other in batches[:1] if batch is not batches[0] else batches[1:]:
                words = self._interner.words
                tokens = other.transcripts.tokens[:10_000]
                if 2 * sum(words.word(token).isdigit() for token in tokens) < len(tokens):
                    raise InputError(
                        f"this has only integers, and {other.source} has words; name their table"
                        f" with --symbols, or score them as they are with {option} text",
                        batch.source,
                    )

    def _refuse_numerals(self, file: TranscriptFile, option: str, data: bytes) -> None:
        numerals = Vocabulary()
        parse_transcripts(data, os.fspath(file.path), numerals, Vocabulary())
        symbols = self._symbol_table(file)
        if 2 * len(set(numerals.words()).intersection(symbols.words.values())) > len(numerals):
            raise InputError(
                f"these numbers could be the integers of {symbols.source} or its words; say which"
                f" with {option} integers or {option} text",
                os.fspath(file.path),
            )

    def _text(self, data: bytes, source: str) -> Transcriptions:
        table = parse_transcripts(data, source, self._interner.words, self._interner.keys)
        return self._interner.batch(table.transcripts, table.keys, source, table.lines.__getitem__)

    def _integers(self, file: TranscriptFile, data: bytes) -> Transcriptions:
        symbols = self._symbol_table(file)
        return IntegerArchive(data, os.fspath(file.path), self._interner).spelled(symbols)

    def _symbol_table(self, file: TranscriptFile) -> Symbols:
        if file.symbols is None:
            problem = "an archive of integers needs their words: name the table with --symbols"
            raise InputError(problem, os.fspath(file.path))
        path = os.fspath(file.symbols)
        if path not in self._symbols:
            self._symbols[path] = Symbols(path)
        return self._symbols[path]


def _only_integers(data: bytes) -> bool:
    """Whether the lines have integers after their ids, and nothing else."""
    for text in (data[:4096], data):  # The start settles nearly every file.
        text = _INDENT.sub(b"\n", b"\n" + text)
        if _WORD_AFTER_ID.search(text):
            return False
    return re.search(rb"[ \t][0-9]", text) is not None
