"""The messages for a malformed label line. `start` and `end` bound the text at fault."""

from htk_compat.errors import HtkError
from htk_compat.formats.passages import HtkFile
from scoring_core.errors import shown

NO_LABEL = (6550, "LoadHTKList: Label Name Expected")
JUNK = (6550, "LoadHTKLabels: Junk at end of HTK transcription")
LOOSE_MARK = "HTK counts a %s with spaces round it or no newline as a word"
GRAMMAR = "a line is `[start [end]] label [score]`"


def incomplete_escape(source: HtkFile, start: int, end: int) -> HtkError:
    cure = "write three octal digits after a backslash, or two backslashes for one"
    problem = f"{shown(source.data[start:end])} has an incomplete escape; {cure}"
    return source.error(start, problem, NO_LABEL)


def stray_number(source: HtkFile, start: int, end: int) -> HtkError:
    problem = f"`{shown(source.data[start:end])}` has a number where a label belongs"
    return source.error(start, f"{problem}; {GRAMMAR}, and such a label needs quotes", NO_LABEL)


def empty_first_alternative(source: HtkFile, start: int) -> HtkError:
    return source.error(start, "the first alternative has no labels; remove this ///", JUNK)


def refuse_bare_times(source: HtkFile, passage: int, start: int, end: int) -> None:
    """Two numbers, or one after a timed line if it is that line's end time or ends the file."""
    line = source.data[start:end]
    before = source.data[max(passage, start - 4096) : start].rstrip().rpartition(b"\n")[2].split()
    timed = len(before) > 2 and before[0].isdigit() and before[1].isdigit()
    if len(line.split()) > 1 or (timed and (end == len(source.data) or before[1] == line.strip())):
        problem = f"`{shown(line)}` has no label after its times; {GRAMMAR}"
        raise source.error(start, problem, NO_LABEL)


def refuse_pattern(source: HtkFile, passage: int, start: int, end: int) -> None:
    """A quoted name with the entry's own extension is the next entry's pattern."""
    data = source.data
    pattern = data[data.rfind(b"\n", 0, passage - 1) + 1 : passage].split(b'"')[1]
    _, dot, extension = pattern.rpartition(b".")
    name = data[start:end].strip()
    if dot and extension and name.endswith(b"." + extension + b'"'):
        problem = f"{shown(name)} starts an entry, but the one before it is not closed"
        raise source.error(start, f"{problem}; add a line that holds only a full stop", JUNK)
