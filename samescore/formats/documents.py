"""Files that are one utterance each, however their lines are wrapped: plain text or subtitles."""

import os
import re
from itertools import groupby

from samescore.formats.delimited import parse_tsv
from samescore.formats.headings import plain_name
from samescore.formats.htk import has_cslu_labels
from samescore.formats.reading import Input, decoded, encoded
from scoring_core.corpus import Corpus, files_corpus
from scoring_core.errors import InputError
from scoring_core.line_splitter import split_lines
from scoring_core.runtime.text import HEAD_BYTES

# Whisper writes one recording in several forms, so a folder gives only the first that it has.
EXTENSIONS = (".txt", ".lab", ".srt", ".vtt")
SAMPLE_FILES = 20
_CUE_TIMES = rb"[ \t]*\d+(?::\d+){1,2}(?:[.,]\d+)?[ \t]*-->[ \t]*\d"
_CUE_START = rb"(?:\d+[ \t]*\n)?" + _CUE_TIMES  # SubRip numbers its cues.
_WHISPER_COLUMNS = {"start", "end", "text"}
_MARKUP = rb"(?i)</?(?:[biucv]|font|lang|ruby)(?:[ .][^<>\n]*)?>|<[\d:.]+>|\{\\[^{}\n]*\}"
_TIMIT_LINE = rb"0[ \t]+\d{4,}[ \t](.*)"  # After the first and the last sample of the recording.


def are_documents(file: Input) -> bool:
    """Other plain text could have ids, and a folder of it is read as `cslu`."""
    if not file.is_folder:
        reading = file.reading
        wants_rows = file.file.column or any(reading.columns) or reading.plain_format == "sentences"
        return (_is_whispers_table(file) and not wants_rows) or _are_subtitles(file.text)
    paths = _paths(file)[:SAMPLE_FILES]
    if paths and paths[0].lower().endswith(".txt"):
        return _are_timits(list(map(file.reading.text_of, paths))) and not has_cslu_labels(file)
    return bool(paths) and not has_cslu_labels(file)


def read_documents(file: Input) -> Corpus:
    if not file.is_folder:
        text = _text_column(file) if _is_whispers_table(file) else file.text
        transcripts = split_lines(_spoken(text, file), file.vocabularies.words)
        return Corpus(transcripts, None, file.vocabularies, file.name)
    if not (paths := _paths(file)):
        raise InputError(f"this folder has no file named {', '.join(EXTENSIONS)}", file.name)
    texts = list(map(file.reading.text_of, paths))
    if _are_timits(texts[:SAMPLE_FILES]):
        texts = [re.sub(rb"\A" + _TIMIT_LINE, rb"\1", text.strip()) for text in texts]
    lines = b"\n".join(_spoken(text, file) for text in texts)
    transcripts = split_lines(lines, file.vocabularies.words)
    return files_corpus(transcripts, paths, file.name, file.vocabularies)


def _paths(folder: Input) -> list[str]:
    for wanted in EXTENSIONS:
        if paths := [path for path in folder.paths if os.path.splitext(path)[1].lower() == wanted]:
            return paths
    return []


def _is_whispers_table(file: Input) -> bool:
    """Its rows are segments, which no other transcript of the recording need share."""
    heading = decoded(file.text[:HEAD_BYTES].lstrip().partition(b"\n")[0])
    return {plain_name(cell.strip('"')) for cell in heading.split("\t")} == _WHISPER_COLUMNS


def _text_column(file: Input) -> bytes:
    table = parse_tsv(file)
    return encoded(" ".join(table.column(table.called(["text"])[0])))


def _are_timits(texts: list[bytes]) -> bool:
    lines = list(filter(None, map(bytes.strip, texts)))
    return bool(lines) and all(re.fullmatch(_TIMIT_LINE, line) for line in lines)


def _are_subtitles(text: bytes) -> bool:
    return _is_webvtt(text) or bool(re.search(rb"(?m)^" + _CUE_TIMES, text[:HEAD_BYTES]))


def _is_webvtt(text: bytes) -> bool:
    return text[:HEAD_BYTES].split()[:1] == [b"WEBVTT"]


def _spoken(text: bytes, file: Input) -> bytes:
    """The words alone, on one line."""
    if _are_subtitles(text):
        text = _captions(text)
    return file.reading.spaced(text).replace(b"\n", b" ")


def _captions(text: bytes) -> bytes:
    """What the cues show. WebVTT has notes and names between them, after an empty line."""
    from html import unescape

    cues = re.split(rb"(?m)^%b.*" % _CUE_START, text)[1:]
    if _is_webvtt(text):
        cues = [cue.partition(b"\n\n")[0] for cue in cues]
    shown = [re.sub(_MARKUP, b"", cue).strip() for cue in cues]
    # Captions that mark each word as it is said repeat their lines from cue to cue.
    underlined = text.count(b"<u>")
    if b"><c>" in text or (underlined > 1 and 2 * underlined >= len(cues)):
        lines = (line.strip() for cue, _ in groupby(shown) for line in cue.split(b"\n"))
        shown = [line for line, _ in groupby(filter(None, lines))]
    return re.sub(
        rb"&#?\w{1,30};", lambda name: encoded(unescape(decoded(name[0]))), b" ".join(shown)
    )
