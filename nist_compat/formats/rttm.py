"""RTTM references: `type file channel start duration word subtype speaker confidence` a line."""

from operator import itemgetter
from typing import NamedTuple

from nist_compat.formats.decimals import finite_float
from scoring_core.errors import InputError, shown
from scoring_core.runtime.text import clean_text, line_number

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
    data = clean_text(data, source)
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = line_number(data, error.start)
        raise InputError("this is not UTF-8 text; save it as UTF-8", source, line) from None
    speakers: dict[tuple[str, str, str], list[Word]] = {}
    for number, record in enumerate(text.split("\n"), 1):
        fields = record.partition(";;")[0].split()
        if len(fields) != FIELD_COUNT:
            if not fields:
                continue
            # A tenth field must not be the second half of a word.
            if len(fields) != FIELD_COUNT + 1 or not _is_confidence(fields[FIELD_COUNT - 1]):
                problem = f"an RTTM line is '{LAYOUT}', but this has {len(fields)} fields"
                raise InputError(problem, source, number)
            fields.pop()
        kind, file, channel, start, duration, spelling, subtype, speaker, _ = fields
        words = speakers.setdefault((file, channel, speaker), [])
        if kind.upper() == "LEXEME":
            try:  # A star marks a time as approximate.
                times = finite_float(start.rstrip("*")), finite_float(duration.rstrip("*"))
            except ValueError:
                given = shown(f"{start} {duration}".encode())
                problem = f"a start and a duration are numbers, not '{given}'"
                raise InputError(problem, source, number) from None
            words.append((times[0], times[1], spelling, subtype))
    channels: dict[Channel, dict[str, list[Word]]] = {}
    for (file, channel, speaker), words in speakers.items():
        channels.setdefault(Channel(file, channel), {})[speaker] = sorted(words, key=itemgetter(0))
    return channels


def _is_confidence(field: str) -> bool:
    return field.upper() == "<NA>" or not field.strip("0123456789.+-eE")
