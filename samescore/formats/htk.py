"""The formats of HTK and the CSLU Toolkit: an MLF, a label file, or a folder of label files."""

import os
import re

from htk_compat.formats.cslu_corpora import (
    LABEL_EXTENSIONS,
    header_end,
    read_cslu_file,
    read_cslu_folder,
)
from htk_compat.formats.label_corpora import read_label_files, read_mlf_corpus
from htk_compat.formats.mlf import is_mlf
from samescore.formats.reading import Input, decoded, encoded
from scoring_core.corpus import Corpus
from scoring_core.errors import InputError
from scoring_core.runtime.text import line_number

# Other tools keep a sentence in a .lab file. HTK would take its first word alone.
_SENTENCE = re.compile(
    rb"^[ \t]*(?![\d.]+[ \t]+[\d.]+\s)[^\s\"']\S*[ \t]+(?!-\d|\d+\.\d)\S", re.MULTILINE
)


def has_mlf_header(file: Input) -> bool:
    return is_mlf(file.text)


def read_mlf(file: Input) -> Corpus:
    return read_mlf_corpus(_label_text(file, file.file.path), file.name, file.vocabularies)


def is_cslu(file: Input) -> bool:
    return file.is_folder or header_end(file.text, file.name) > 0


def has_cslu_labels(folder: Input) -> bool:
    """TIMIT has files of these names too, but without the header."""
    paths = [path for path in folder.paths if path.lower().endswith(LABEL_EXTENSIONS)]
    return any(header_end(folder.reading.text_of(path), path) for path in paths[:1])


def read_cslu(file: Input) -> Corpus:
    if file.is_folder:
        return read_cslu_folder(file.name, file.vocabularies, file.reading.text_of)
    return read_cslu_file(file.text, file.name, file.vocabularies)


def are_labels(file: Input) -> bool:
    """The extensions are no proof: MLFs, CSLU's label files and Kaldi's text get them too."""
    if file.is_folder:
        paths = _label_paths(file)
        first = next(filter(bytes.strip, map(file.reading.text_of, paths)), b"")
        return bool(paths) and not header_end(first, file.name)
    return (
        file.name.lower().endswith((".lab", ".rec"))
        and file.file.symbols is None
        and not (is_mlf(file.text) or is_cslu(file) or _SENTENCE.search(file.text))
    )


def read_labels(file: Input) -> Corpus:
    paths = _label_paths(file) if file.is_folder else [file.name]
    texts = {}
    for path in paths:
        text = _label_text(file, path)
        if sentence := _SENTENCE.search(text):
            problem = "an HTK label file has one word a line, with or without its times"
            problem += f"; if each file is a sentence, say {file.option} document"
            raise InputError(problem, path, line_number(text, sentence.start()))
        texts[path] = text
    return read_label_files(texts, file.name, file.vocabularies)


def _label_paths(file: Input) -> list[str]:
    """HVite may put its .rec beside the .lab."""
    said, heard = ([p for p in file.paths if p[-4:].lower() == end] for end in (".lab", ".rec"))
    return (said or heard) if file.is_reference else (heard or said)


def _label_text(file: Input, path: str | os.PathLike[str]) -> bytes:
    """HTK escapes bytes and not characters, so what it wrote cannot be decoded as it stands."""
    encoding = file.reading.encoding
    if encoding == "utf-8":
        return file.reading.text_of(path)
    data, source = file.reading.content(path), os.fspath(path)
    data = re.sub(rb"\\([23][0-7][0-7])", lambda octal: bytes([int(octal[1], 8)]), data)

    def undoubled(pair: re.Match[str]) -> str:
        """A character of Shift JIS, GBK or Big5 may end with a backslash's byte."""
        return pair[1] if pair[1].encode(encoding, "ignore").endswith(b"\\") else pair[0]

    return encoded(re.sub(r"([^\0-\x7f])\\", undoubled, decoded(file.reading.text(data, source))))
