"""RTTM references: `type file channel start duration word subtype speaker confidence` a line."""

from __future__ import annotations

import re
from operator import itemgetter
from typing import NamedTuple

import cython

from scoring_core.errors import InputError, shown
from scoring_core.line_splitter import split_lines
from scoring_core.runtime.text import clean_text, line_number
from scoring_core.runtime.vocabulary import Vocabulary

if cython.compiled:
    from cython.cimports.nist_compat.formats.decimals import finite_float
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from nist_compat.formats.decimals import finite_float
    from scoring_core.runtime.primitives import Index, Int32s, Int64s

LAYOUT = "type file channel start duration word subtype speaker confidence"
FIELD_COUNT = len(LAYOUT.split())  # A tenth, the look-ahead time, is optional.
TIME_DECIMALS = 4

Word = tuple[float, float, str, str]  # Its start, duration, spelling and subtype.


class Channel(NamedTuple):
    file: str
    number: str

    def __str__(self) -> str:
        return f"file '{shown(self.file.encode())}', channel {shown(self.number.encode())}"


def end_time(start: float, duration: float) -> float:
    """Of a word or an excerpt. KWSEval rounds these, but not the end of a hit."""
    return round(start + duration, TIME_DECIMALS)


def parse_rttm(data: bytes, source: str) -> dict[Channel, dict[str, list[Word]]]:
    """Each speaker's words in order of time, for every channel that has a record of any type."""
    vocabulary = Vocabulary()
    lines = split_lines(_records(data, source), vocabulary)
    texts: list[str] = vocabulary.texts()
    fields: Int32s = lines.tokens
    starts: Int64s = lines.starts
    ends: Int64s = lines.ends
    speakers: dict[tuple[str, str, str], list[Word]] = {}
    line: Index
    for line in range(len(starts)):
        at: Index = starts[line]
        count: Index = ends[line] - at
        if not count:
            continue
        # A tenth field must not be the second half of a word.
        if count != FIELD_COUNT and not (
            count == FIELD_COUNT + 1 and _is_confidence(texts[fields[at + 8]])
        ):
            problem = f"an RTTM line is '{LAYOUT}', but this has {count} fields"
            raise InputError(problem, source, line + 1)
        file, channel, speaker = texts[fields[at + 1]], texts[fields[at + 2]], texts[fields[at + 7]]
        words = speakers.setdefault((file, channel, speaker), [])
        if texts[fields[at]].upper() == "LEXEME":
            start, duration = texts[fields[at + 3]], texts[fields[at + 4]]
            try:  # A star marks a time as approximate.
                times = finite_float(start.rstrip("*")), finite_float(duration.rstrip("*"))
            except ValueError:
                given = shown(f"{start} {duration}".encode())
                problem = f"a start and a duration are numbers, not '{given}'"
                raise InputError(problem, source, line + 1) from None
            words.append((times[0], times[1], texts[fields[at + 5]], texts[fields[at + 6]]))
    channels: dict[Channel, dict[str, list[Word]]] = {}
    for (file, channel, speaker), words in speakers.items():
        channels.setdefault(Channel(file, channel), {})[speaker] = sorted(words, key=itemgetter(0))
    return channels


def _records(data: bytes, source: str) -> bytes:
    """The lines without their comments, and with only ASCII's white space between fields."""
    data = clean_text(data, source)
    if not data.isascii():
        try:
            data = re.sub(r"[^\S\0-\x7f]", " ", data.decode()).encode()
        except UnicodeDecodeError as error:
            line = line_number(data, error.start)
            raise InputError("this is not UTF-8 text; save it as UTF-8", source, line) from None
    return re.sub(b";;.*", b"", data)


def _is_confidence(field: str) -> bool:
    return field.upper() == "<NA>" or not field.strip("0123456789.+-eE")
