"""HTK's label files outside an MLF: one, or a folder of them."""

import os
import re
from array import array
from collections.abc import Iterable
from pathlib import Path

from htk_compat.formats.labels import read_labels
from htk_compat.formats.passages import DOT_CLOSES, HtkFile, Passages
from htk_compat.transcriptions import HEADER_BYTES, Transcriptions
from samescore.inputs import read_input
from samescore.words.batches import Interner
from scoring_core.errors import InputError
from scoring_core.keyed import keys_of_files
from scoring_core.runtime.text import clean_text, line_number

EXTENSIONS = (".lab", ".rec")
# Other tools keep a sentence in a .lab file. HTK would take its first word alone.
_SENTENCE = re.compile(
    rb"^[ \t]*(?![\d.]+[ \t]+[\d.]+\s)[^\s\"']\S*[ \t]+(?!-\d|\d+\.\d)\S", re.MULTILINE
)
_HIGH_THEN_ESCAPE = re.compile(rb"[\x80-\xff]\\")


def is_label_file(data: bytes, source: str) -> bool:
    return source.lower().endswith(EXTENSIONS) and not (is_headed(data) or _SENTENCE.search(data))


def is_headed(data: bytes) -> bool:
    """Whether this is an MLF or a CSLU label file."""
    return is_mlf(data) or b"END OF HEADER" in data[:HEADER_BYTES]


def is_mlf(data: bytes) -> bool:
    return b"#!MLF!#" in data[:HEADER_BYTES]


def with_characters_kept(data: bytes, encoding: str) -> bytes:
    """A character of Shift JIS, GBK or Big5 may end with the byte that is HTK's escape."""
    if b"\\" not in data or not _HIGH_THEN_ESCAPE.search(data):
        return data
    pairs = (bytes((lead, 92)) for lead in range(128, 256))
    if not any(pair.decode(encoding, "replace")[-1] not in "\\\ufffd" for pair in pairs):
        return data
    high = (bytes((byte,)) for byte in range(128, 256))
    leads = b"".join(byte for byte in high if not byte.decode(encoding, "ignore"))
    # HTK doubles the byte in what it writes itself.
    character = re.compile(rb"[%b](?:(\\)\\?|.)" % leads)
    return character.sub(lambda found: found[0][:2] + (found[1] or b""), data)


def label_paths(folder: str, is_reference: bool) -> list[str]:
    """Empty unless the folder has HTK's label files. HVite may put its .rec beside the .lab."""
    found: dict[str, list[str]] = {extension: [] for extension in EXTENSIONS}
    for place, folders, names in os.walk(folder, onerror=_refuse_folder, followlinks=True):
        above = {path.resolve() for path in (Path(place), *Path(place).parents)} if folders else ()
        folders[:] = [n for n in folders if n[0] != "." and Path(place, n).resolve() not in above]
        for name in names:
            if name[0] != "." and name[-4:].lower() in found:
                found[name[-4:].lower()].append(os.path.join(place, name))
    references, recognised = found.values()
    paths = sorted((references or recognised) if is_reference else (recognised or references))
    first = next(filter(bytes.strip, map(read_input, paths)), b"")
    return [] if is_headed(first) else paths


def _refuse_folder(error: OSError) -> None:
    raise InputError(f"cannot be read: {error.strerror}", error.filename)


def read_label_files(
    files: Iterable[tuple[str, bytes]], source: str, form: str, interner: Interner
) -> Transcriptions:
    passages = Passages()
    paths = []
    for path, raw in files:
        data = with_characters_kept(clean_text(raw, path), interner.encoding)
        if sentence := _SENTENCE.search(data):
            problem = "an HTK label file has one word a line, with or without its times"
            raise InputError(problem, path, line_number(data, sentence.start()))
        passages.add_file(HtkFile(path, data), DOT_CLOSES)
        paths.append(path)
    labels = read_labels(passages, array("i", range(len(paths))), interner.words)
    batch = Transcriptions(
        labels.first_alternatives(),
        keys_of_files(list(map(os.fsencode, paths)), interner.keys),
        interner.words,
        interner.keys,
        source,
        lambda entry: (paths[entry], None),
    )
    batch.form = form
    return batch
