"""Reading utterances with ids from an MLF, a CSLU label file, a folder, or lines of text."""

from __future__ import annotations

import os
from array import array

from htk_compat.missing_ids import MOST_DOUBTED_LINES, refuse_lost_header, word_in_place_of_id
from scoring_core.errors import InputError, shown
from scoring_core.keyed import KeyedTranscripts, Pairing, keys_of_files
from scoring_core.runtime.files import read_input
from scoring_core.runtime.text import clean_text, line_number
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import split_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

MLF, LABEL_FILE, FOLDER, LINES = "mlf", "label file", "folder", "lines"
HEADER_BYTES = 4096  # How far into a file a header is looked for.
LABEL_EXTENSIONS = (".wrd", ".phn", ".lab", ".rec")
BACKUP_ENDINGS = ("~", ".bak", ".orig")
_NEEDS_IDS = "start each line with an id such as utt1"


class Transcriptions(KeyedTranscripts):
    """`form` is MLF, LABEL_FILE, FOLDER or LINES."""

    form = LINES


def read_transcriptions(
    path: str | os.PathLike[str], words: Vocabulary, keys: Vocabulary
) -> Transcriptions:
    """Read any of the four forms, told apart by content. Raises a SamescoreError for any fault.

    Ids are not checked until `pair_transcriptions`, which has both sides to judge by.
    """
    source = os.fspath(path)
    try:
        if os.path.isdir(source):
            return _read_files(_folder_files(source), source, FOLDER, words, keys)
        return parse_transcriptions(_read(source), source, words, keys)
    except OSError as error:
        raise InputError(error.strerror or str(error), error.filename or source) from None


def parse_transcriptions(
    data: bytes, source: str, words: Vocabulary, keys: Vocabulary
) -> Transcriptions:
    """As `read_transcriptions`, for the bytes of the file that `source` names."""
    data = clean_text(data, source)
    if data[:HEADER_BYTES].lstrip().startswith(b"#!MLF!#"):
        return _read_mlf(data, source, words, keys)
    if rows_start := _header_end(data, source):
        return _read_files([(data, rows_start, source)], source, LABEL_FILE, words, keys)
    first_lines = data[:HEADER_BYTES].split(b"\n")
    refuse_lost_header(first_lines[:-1] if len(data) > HEADER_BYTES else first_lines, source)
    lines = split_lines(data, words, keys)
    numbers = lines.numbers
    return Transcriptions(
        lines.transcripts, lines.keys, words, keys, source, lambda entry: (source, numbers[entry])
    )


def pair_transcriptions(
    references: Transcriptions, hypotheses: Transcriptions, allow_unexpected: bool = False
) -> Pairing:
    """Pair by id; two single label files pair with each other.

    Raises InputError for lines without ids, a duplicate id or a hypothesis without a reference.
    `allow_unexpected` lets the last pass, provided that some ids match.
    """
    if references.form == hypotheses.form == LABEL_FILE:
        hypotheses.keys = references.keys
    for side in (references, hypotheses):
        try:
            side.refuse_duplicates()
        except InputError:
            if side.form == LINES and word_in_place_of_id(side) is not None:
                side.refuse_duplicates(f"; the file seems to have no utterance ids: {_NEEDS_IDS}")
            raise
    pairing = Pairing(references, hypotheses)
    if pairing.unexpected:
        _require_ids(references)
        _require_ids(hypotheses)
    elif hypotheses.form == LINES:  # Names of files and entries vouch for the ids that they match.
        _require_ids(references)
    if pairing.unexpected and not (allow_unexpected and pairing.found):
        raise _mismatch(pairing)
    return pairing


def _require_ids(side: Transcriptions) -> None:
    if side.form == LINES and len(side) <= MOST_DOUBTED_LINES:
        entry = word_in_place_of_id(side)
        if entry is not None:
            raise side.error(
                entry,
                f"the file seems to have no utterance ids ('{shown(side.key(entry))}' looks "
                f"like a word); {_NEEDS_IDS}",
            )


def _mismatch(pairing: Pairing) -> InputError:
    references, hypotheses = pairing.references, pairing.hypotheses
    entry = pairing.unexpected[0]
    problem = f"utterance id '{shown(hypotheses.key(entry))}' has no reference"
    if pairing.missing:
        problem += f", and '{shown(references.key(pairing.missing[0]))}' has no hypothesis"
    return hypotheses.error(
        entry,
        f"{problem}; ids that do not match any in {references.source}: "
        f"{len(pairing.unexpected)} of {len(hypotheses)}",
    )


def _read(path: str, size: int = -1) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return read_input(path)[:] if size < 0 else file.read(size)


def _header_end(data: bytes, source: str) -> int:
    """Where the rows of a CSLU label file start, or 0 for any other file."""
    end = 0
    while (at := data.find(b"HEADER", end, HEADER_BYTES)) >= 0:
        end = data.find(b"\n", at) + 1 or len(data)
        if data[data.rfind(b"\n", 0, at) + 1 : end].split() == [b"END", b"OF", b"HEADER"]:
            return end
    if data[:HEADER_BYTES].lstrip().startswith(b"MillisecondsPerFrame"):
        raise InputError(f"no line END OF HEADER in the first {HEADER_BYTES:,} bytes", source, 1)
    return 0


def _read_mlf(data: bytes, source: str, words: Vocabulary, keys: Vocabulary) -> Transcriptions:
    from htk_compat.formats.labels import read_labels
    from htk_compat.formats.mlf import WILDCARD, read_mlf
    from htk_compat.formats.passages import HtkFile

    mlf = read_mlf(HtkFile(source, data))
    for position in mlf.unclosed_patterns:
        raise InputError("this pattern has no closing quote", source, line_number(data, position))
    starts = mlf.passages.starts
    labels = read_labels(mlf.passages, array("i", range(len(starts))), words)
    result = Transcriptions(
        labels.first_alternatives(),
        keys_of_files(mlf.names, keys),
        words,
        keys,
        source,
        lambda entry: (source, line_number(data, starts[entry] - 1)),
    )
    result.form = MLF
    if mlf.redirections:
        raise result.error(
            min(mlf.redirections), "this entry points to a folder; name that folder instead"
        )
    if WILDCARD in mlf.kinds:
        for entry, key in enumerate(result.all_keys()):
            if b"*" in key or b"?" in key:
                raise result.error(
                    entry, f"'{shown(key)}' is a pattern, not an utterance id; name one file"
                )
    return result


def _read_files(
    files: Iterable[tuple[bytes, int, str]],
    source: str,
    form: str,
    words: Vocabulary,
    keys: Vocabulary,
) -> Transcriptions:
    from htk_compat.formats.cslu import Utterances

    utterances = Utterances(words)
    paths: list[str] = []
    for data, rows_start, path in files:
        utterances.add(data, rows_start, path)
        paths.append(path)
    if not paths:
        raise InputError("this folder has no CSLU label files and no .txt files", source)
    ids = keys_of_files(list(map(os.fsencode, paths)), keys)
    result = Transcriptions(
        utterances.transcripts(), ids, words, keys, source, lambda entry: (paths[entry], None)
    )
    result.form = form
    return result


def _folder_files(folder: str) -> Iterator[tuple[bytes, int, str]]:
    """The text, header end and path of each transcription, among whatever else is there."""
    for path in _paths_under(folder):
        name = path.lower()
        if not name.endswith((".txt", *LABEL_EXTENSIONS)) and not (
            os.path.isfile(path) and b"END OF HEADER" in _read(path, HEADER_BYTES)
        ):
            continue
        data = clean_text(_read(path), path)
        rows_start = _header_end(data, path)
        if not rows_start and not name.endswith(".txt") and data.strip():
            raise InputError("a label file needs a line END OF HEADER above its rows", path, 1)
        yield data, rows_start, path


def _paths_under(folder: str) -> list[str]:
    paths: list[str] = []
    folders = [folder]
    seen = set()
    while folders:
        current = folders.pop()
        if (real := os.path.realpath(current)) in seen:
            continue
        seen.add(real)
        with os.scandir(current) as entries:
            for entry in entries:
                if not (entry.name.startswith(".") or entry.name.endswith(BACKUP_ENDINGS)):
                    (folders if entry.is_dir() else paths).append(entry.path)
    return sorted(paths)
