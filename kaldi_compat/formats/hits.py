"""The one reader of hit lists: `keyword utterance start-frame end-frame score` an entry."""

from __future__ import annotations

from kaldi_compat.formats.hit_columns import Hits
from kaldi_compat.formats.hit_scanner import CUT_SHORT, UNREADABLE, scan_hits
from kaldi_compat.formats.specifiers import ReadSpecifier
from kaldi_compat.formats.tables import Archive, line_end, load_archive
from kaldi_compat.log import quoted
from scoring_core.errors import InputError, shown
from scoring_core.runtime.c_numbers import f32
from scoring_core.runtime.files import os_string
from scoring_core.runtime.text import line_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from kaldi_compat.formats.tables import Warnings
    from scoring_core.runtime.vocabulary import Vocabulary

FRAMES_PER_SECOND = 100
BYTES_PER_HIT = 32  # Few lists average less.
BINARY_MARK = b"\0B"
LAYOUT = "a hit is 'keyword utterance-number start-frame end-frame score'"
FRACTION = (
    "a time here is not a whole number of frames; give the time unit as seconds,"
    " or as frames to cut fractions off as compute-atwv does (--time-unit)"
)


def hits_from_rows(
    rows: Iterable[tuple[str | bytes, float, float, float, float]],
    source: str,
    keywords: Vocabulary,
    unit: str | None = None,
) -> Hits:
    """Hits from (keyword, utterance, start, end, score). `unit` is as for `parse_hits`."""
    hits = Hits()
    for number, row in enumerate(rows, 1):
        try:
            keyword, utterance, start, end, score = row
            if unit == "seconds":
                start, end = (time * FRAMES_PER_SECOND + 0.5 for time in (start, end))
            name = keyword.encode() if isinstance(keyword, str) else keyword
            hits.keywords.append(keywords.intern(name))
            hits.utterances.append(int(utterance))
            hits.starts.append(int(start))
            hits.ends.append(int(end))
            hits.scores.append(f32(score))
            if utterance != hits.utterances[-1]:
                raise ValueError
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{LAYOUT}, not {row!r}", source, number) from None
        if not unit and (start, end) != (hits.starts[-1], hits.ends[-1]):
            raise InputError(FRACTION, source, number)
        if score != score:
            raise InputError("the score is not a number", source, number)
    return hits


def parse_hits(data: bytes, source: str, keywords: Vocabulary, unit: str | None = None) -> Hits:
    """Times are in the `unit`, "frames" or "seconds". Without one they must be whole frames."""
    archive = Archive(data, source)
    hits = _scan(archive, keywords, unit == "seconds")
    if not unit and hits.fraction_at >= 0:
        raise InputError(FRACTION, source, line_number(archive.data, hits.fraction_at))
    return hits


def read_hit_table(rspecifier: str, keywords: Vocabulary) -> tuple[Hits, Warnings]:
    archive = load_archive(ReadSpecifier(rspecifier), _hit_end)
    return _scan(archive, keywords, in_seconds=False), archive.warnings


def _hit_end(data: bytes, start: int) -> int:
    if not data.startswith(BINARY_MARK, start):
        return line_end(data, start)
    end = start + 7  # Past the mark and the count. Each number is preceded by its size.
    for _ in range(int.from_bytes(data[start + 3 : end], "little")):
        if end >= len(data) or data[end] not in (4, 8):
            return start
        end += 1 + data[end]
    return end


def _scan(archive: Archive, keywords: Vocabulary, in_seconds: bool) -> Hits:
    data = archive.data
    hits = Hits(in_seconds, room=len(data) // BYTES_PER_HIT)
    start, count = scan_hits(data, 0, keywords, hits)
    entry = 0
    while start < len(data):
        offsets = archive.script_offsets
        if offsets:
            entry = offsets.index(start, entry)
        if archive.permissive and count == CUT_SHORT and data[start:].split() == [data[start:]]:
            break  # Kaldi takes a key at the very end for the end.
        if count >= 0 or not archive.permissive or not (offsets or len(hits)):
            line = archive.script_lines[entry] if offsets else line_number(data, start)
            raise _explained(archive, start, count, line, len(hits) + 1)
        if not offsets:
            archive.warnings.reading += _legacy_warnings(archive, start, count)
            break
        archive.warnings.reading.append(
            f"Failed to load object from line {archive.script_lines[entry]} of {archive.source}"
        )
        next_start = offsets[entry + 1] if entry + 1 < len(offsets) else len(data)
        start, count = scan_hits(data, next_start, keywords, hits)
    if hits.odd_key_at >= 0 and not archive.script_offsets:
        line = line_number(data, hits.odd_key_at)
        archive.misread(archive.source, line, "a CR or a form feed straight after a key")
    return hits


def _explained(archive: Archive, start: int, count: int, line: int, ordinal: int) -> InputError:
    text = archive.data[start : line_end(archive.data, start)].rstrip()
    key = text.split()[0]
    binary = text.startswith(b"\0", len(key) + 1)
    if count == CUT_SHORT:
        problem = "the archive ends in the middle of the entry"
    elif count == UNREADABLE:
        problem = "this is not a binary vector of numbers" if binary else "a field is not a number"
    else:
        problem = f"4 numbers expected, {count} given"
    if binary and not archive.script_offsets:
        return InputError(f"entry {ordinal} ({shown(key)}): {problem}", archive.source)
    return InputError(f"{problem} in '{shown(text)}'; {LAYOUT}", archive.source, line)


def _legacy_warnings(archive: Archive, start: int, count: int) -> list[str]:
    warnings = [f"Object read failed, reading archive {quoted(archive.source)}"]
    fields = archive.data[start : line_end(archive.data, start)].rstrip(b"\n").split(None, 1)
    if count == UNREADABLE and not fields[-1].startswith(b"\0"):
        text = os_string(fields[-1])
        warnings.insert(0, f"BasicVectorHolder::Read, could not interpret line: '{text}'")
    return warnings
