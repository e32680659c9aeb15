"""The CSLU Toolkit's transcriptions as corpora: a label file, a folder, or lines with ids."""

from __future__ import annotations

import os

from scoring_core.corpus import Corpus, files_corpus, keyed_lines
from scoring_core.errors import InputError
from scoring_core.runtime.files import files_under, read_input, unreadable
from scoring_core.runtime.text import HEAD_BYTES, clean_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from scoring_core.runtime.vocabulary import Vocabularies

LABEL_EXTENSIONS = (".wrd", ".phn", ".lab", ".rec")
EXTENSIONS = (".txt", *LABEL_EXTENSIONS)
BACKUP_ENDINGS = ("~", ".bak", ".orig")


def read_text(path: str) -> bytes:
    return clean_text(read_input(path), path)


def header_end(text: bytes, source: str) -> int:
    """Where the rows of a CSLU label file start, or 0 for any other file."""
    end = 0
    while (at := text.find(b"HEADER", end, HEAD_BYTES)) >= 0:
        end = text.find(b"\n", at) + 1 or len(text)
        if text[text.rfind(b"\n", 0, at) + 1 : end].split() == [b"END", b"OF", b"HEADER"]:
            return end
    if text[:HEAD_BYTES].lstrip().startswith(b"MillisecondsPerFrame"):
        raise InputError(f"no line END OF HEADER in the first {HEAD_BYTES:,} bytes", source, 1)
    return 0


def read_cslu_file(text: bytes, source: str, vocabularies: Vocabularies) -> Corpus:
    return _read_files([(text, header_end(text, source), source)], source, vocabularies)


def read_cslu_folder(
    folder: str, vocabularies: Vocabularies, read: Callable[[str], bytes] = read_text
) -> Corpus:
    """Label files and `.txt` files of plain words, among whatever else is there."""

    def files() -> Iterator[tuple[bytes, int, str]]:
        for path in files_under(folder, once=True):
            name = path.lower()
            if name.endswith(EXTENSIONS) or (not name.endswith(BACKUP_ENDINGS) and _headed(path)):
                text = read(path)
                rows_start = header_end(text, path)
                if not rows_start and not name.endswith(".txt") and text.strip():
                    problem = "a label file needs a line END OF HEADER above its rows"
                    raise InputError(problem, path, 1)
                yield text, rows_start, path

    return _read_files(files(), folder, vocabularies)


def read_lines(text: bytes, source: str, vocabularies: Vocabularies) -> Corpus:
    """Lines that should have ids. Labels or times that have lost their header would pass as ids."""
    lines = text[:HEAD_BYTES].split(b"\n")[: -1 if len(text) > HEAD_BYTES else None]
    rows = [row for line in lines if (row := line.split())]
    if rows and len(rows[0]) == 1 and rows[0][0].startswith(b'"') and [b"."] in rows:
        raise InputError("a master label file must start with the line #!MLF!#", source, 1)
    if rows and all(map(_is_label_row, rows)):
        problem = "these are `start end label` rows, with no utterance ids and no header"
        raise InputError(f"{problem}; put a line END OF HEADER above them", source, 1)
    corpus = keyed_lines(text, source, vocabularies)
    corpus.ids_may_be_words = True
    return corpus


def _is_label_row(row: list[bytes]) -> bool:
    numeric = [field.replace(b".", b"", 1).isdigit() for field in row[:3]]
    return numeric == [True, True, False] and float(row[0]) <= float(row[1])


def _headed(path: str) -> bool:
    """Audio files are not read beyond their start."""
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            return b"END OF HEADER" in file.read(HEAD_BYTES)
    except OSError as error:
        raise unreadable(error, path) from None


def _read_files(
    files: Iterable[tuple[bytes, int, str]], source: str, vocabularies: Vocabularies
) -> Corpus:
    from htk_compat.formats.cslu import Utterances

    utterances = Utterances(vocabularies.words)
    paths = []
    for text, rows_start, path in files:
        utterances.add(text, rows_start, path)
        paths.append(path)
    if not paths:
        raise InputError("this folder has no CSLU label files and no .txt files", source)
    return files_corpus(utterances.transcripts(), paths, source, vocabularies)
