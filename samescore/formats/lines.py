"""Plain lines of text, and the one rule for what they are when nothing else says."""

import os
import re
from collections import Counter

from htk_compat.formats.cslu_corpora import read_lines
from samescore.formats.delimited import has_heading_or_quotes
from samescore.formats.headings import ID_NAMES, KNOWN_NAMES, names_audio, role
from samescore.formats.htk import has_cslu_labels
from samescore.formats.integers import are_symbols
from samescore.formats.reading import AmbiguousError, Input, decoded
from scoring_core.corpus import Corpus, keyed_lines
from scoring_core.errors import InputError, shown
from scoring_core.line_splitter import split_lines

# Sphinx's decoders put a score after the id.
_TRN_ID = re.compile(rb"\(\s*([^\s()]+)(?:\s+-?[0-9.]+)?\s*\)\Z")
_DELIMITED_ID = re.compile(rb"[^\s,;|]*\d[^\s,;|]*[,;|]|\S+ +\| [^|]*\Z")
CHAPTER_ENDING = ".trans.txt"  # LibriSpeech has such a file of Kaldi's text for each chapter.


def is_librispeech(file: Input) -> bool:
    """A folder whose only texts are chapters, with ids that start as their file's name does."""
    texts = [path for path in file.paths if path.endswith(".txt")] if file.is_folder else []
    if not texts or texts != _chapters(file) or has_cslu_labels(file):
        return False
    chapter = os.fsencode(os.path.basename(texts[0]).removesuffix(CHAPTER_ENDING))
    return file.reading.text_of(texts[0]).lstrip().startswith(chapter + b"-")


def _chapters(folder: Input) -> list[str]:
    return [path for path in folder.paths if path.endswith(CHAPTER_ENDING)]


def _read_chapters(folder: Input) -> Corpus:
    """As one file of Kaldi's text."""
    if not (paths := _chapters(folder)):
        raise InputError(f"this folder has no file named *{CHAPTER_ENDING}", folder.name)
    texts = [folder.reading.spaced(folder.reading.text_of(path)) + b"\n" for path in paths]
    corpus = keyed_lines(b"".join(texts), folder.name, folder.vocabularies)
    places = [
        (path, number)
        for path, text in zip(paths, texts, strict=True)
        for number, line in enumerate(text.split(b"\n"), 1)
        if line.strip()
    ]
    corpus.places = places.__getitem__
    return corpus


def read_text(file: Input) -> Corpus:
    """Kaldi's text. Unless the user has said so, its first words may turn out not to be ids."""
    if file.is_folder:
        return _read_chapters(file)
    read = read_lines if file.file.format == "auto" else keyed_lines
    return read(file.reading.spaced(file.text), file.name, file.vocabularies)


def read_sentences(file: Input) -> Corpus:
    text = file.reading.spaced(file.text).removesuffix(b"\n")
    transcripts = split_lines(text, file.vocabularies.words)
    return Corpus(transcripts, None, file.vocabularies, file.name, range(1, len(transcripts) + 1))


def format_of(file: Input) -> str:
    """Kaldi's text, unless the lines are as sound in another format."""
    lines = list(file.sample.values())
    if file.reading.plain_format:
        return file.reading.plain_format
    if not lines:
        return "text"
    if file.file.column or file.reading.columns[not file.is_reference]:
        return "tsv" if b"\t" in lines[0] else "csv"
    if 2 * sum(bool(_last_id(line)) for line in lines) >= len(lines):
        return _trn_or_text(file)
    if are_symbols(file):
        return "integers"
    widths = Counter(len([cell for cell in line.split(b"\t") if cell.strip()]) for line in lines)
    heading = [role(decoded(word)) for word in lines[0].split()]
    if max(widths) > 2 and 2 * widths[max(widths)] > len(lines) > 1:
        raise _ambiguous(file, f"the tabs could part {max(widths)} columns, or just words", "tsv")
    if 2 * sum(bool(_DELIMITED_ID.match(line)) for line in lines) > len(lines):
        first = shown(lines[0].split()[0])
        raise _ambiguous(file, f"'{first}' could start a row of a table, or be an id", "csv")
    has_two_cells = max(widths) == 2 and 2 * widths[2] > len(lines)
    if has_two_cells and (has_heading_or_quotes(file) or _ids_have_spaces(file)):
        return "tsv"
    if len(heading) == 2 and heading[0] in ID_NAMES and heading[1] in KNOWN_NAMES:
        problem = f"if this line is a heading, remove it; if not, say {file.option} text"
        raise AmbiguousError(problem, file.name, min(file.sample))
    return "text"


def _ids_have_spaces(file: Input) -> bool:
    """Whether an id runs to the tab, as `my call.wav` does. The other inputs' ids may show it."""
    lines = file.sample.values()
    cells = [line.partition(b"\t")[0].strip() for line in lines if b"\t" in line]
    spaced = [cell for cell in cells if b" " in cell]
    known = file.vocabularies.ids.find
    if any(known(cell) >= 0 or names_audio(decoded(cell)) for cell in spaced):
        return True
    if 2 * len(spaced) <= len(lines) or len(lines) == 1 or known(spaced[0].split()[0]) >= 0:
        return False
    raise _ambiguous(file, f"the id could be '{shown(spaced[0])}', or just its first word", "tsv")


def _trn_or_text(file: Input) -> str:
    """Take the reading whose ids differ from line to line, and are those of the other inputs."""
    last_ids = {number: id[1] for number, line in file.sample.items() if (id := _last_id(line))}
    first_words = {number: line.split(None, 1)[0] for number, line in file.sample.items()}
    distinct = set(first_words.values())
    if len(distinct) < len(first_words) or any(map(_last_id, distinct)):
        return "trn"
    known = file.vocabularies.ids.find
    as_trn, as_text = (max(map(known, ids.values())) >= 0 for ids in (last_ids, first_words))
    if as_trn != as_text:
        return "trn" if as_trn else "text"
    number = min(last_ids)
    last, first = shown(last_ids[number]), shown(first_words[number])
    problem = f"the utterance id could be '{last}', as in sclite's trn, or '{first}'"
    raise _ambiguous(file, f"{problem}, as in Kaldi text", "trn", number)


def _last_id(line: bytes) -> re.Match[bytes] | None:
    return _TRN_ID.match(line, max(line.rfind(b"("), 0)) if line.endswith(b")") else None


def _ambiguous(file: Input, readings: str, other: str, line: int = 0) -> AmbiguousError:
    problem = f"{readings}; say which with {file.option} {other} or {file.option} text"
    return AmbiguousError(problem, file.name, line or min(file.sample))
