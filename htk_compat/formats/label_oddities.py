"""What the label parser does about a line that may be wrong: a note, an error or nothing.

Each function gets the result so far, the file, where the passage starts, and the text's bounds.
"""

from htk_compat.errors import HtkError
from htk_compat.formats.label_sets import LabelSets
from htk_compat.formats.passages import HtkFile
from scoring_core.errors import shown

NO_LABEL = (6550, "LoadHTKList: Label Name Expected")
JUNK = (6550, "LoadHTKLabels: Junk at end of HTK transcription")


def loose_dot(result: LabelSets, source: HtkFile, passage: int, start: int, end: int) -> None:
    result.note(source, start, "HTK counts a final . with spaces round it or no newline as a word")


def loose_slashes(result: LabelSets, source: HtkFile, passage: int, start: int, end: int) -> None:
    result.note(source, start, "HTK counts a /// with spaces round it or no newline as a word")


def open_quote(result: LabelSets, source: HtkFile, passage: int, start: int, end: int) -> None:
    result.note(source, start, "HTK reads an unclosed quote on into the next lines")


def incomplete_escape(
    result: LabelSets, source: HtkFile, passage: int, start: int, end: int
) -> None:
    raise HtkError(
        f"{source.place(start)}: {shown(source.data[start:end])} has an incomplete escape; "
        "write three octal digits after a backslash, or two backslashes for one",
        NO_LABEL,
    )


def missing_label(result: LabelSets, source: HtkFile, passage: int, start: int, end: int) -> None:
    """One number is a label, unless it is the start of a timed line that was cut short."""
    line = source.data[start:end]
    before = source.data[max(passage, start - 4096) : start].rstrip().rpartition(b"\n")[2].split()
    timed = len(before) > 2 and before[0].isdigit() and before[1].isdigit()
    if len(line.split()) > 1 or (timed and (end == len(source.data) or before[1] == line.strip())):
        raise HtkError(
            f"{source.place(start)}: `{shown(line)}` has no label after its times; "
            "a line is `[start [end]] label [score]`",
            NO_LABEL,
        )


def empty_first_alternative(
    result: LabelSets, source: HtkFile, passage: int, start: int, end: int
) -> None:
    raise HtkError(
        f"{source.place(start)}: the first alternative has no labels; remove this ///", JUNK
    )


def swallowed_entry(result: LabelSets, source: HtkFile, passage: int, start: int, end: int) -> None:
    """A quoted name with the entry's own extension is the next pattern."""
    data = source.data
    pattern = data[data.rfind(b"\n", 0, passage - 1) + 1 : passage].split(b'"')[1]
    _, dot, extension = pattern.rpartition(b".")
    name = data[start:end].strip()
    if dot and extension and name.endswith(b"." + extension + b'"'):
        raise HtkError(
            f"{source.place(start)}: {shown(name)} starts an entry, but the one before it is not "
            "closed; add a line that holds only a full stop",
            JUNK,
        )


def byte_order_mark(result: LabelSets, source: HtkFile, passage: int, start: int, end: int) -> None:
    result.note(source, start, "HTK takes a byte-order mark for part of the first label")


def stray_number(result: LabelSets, source: HtkFile, passage: int, start: int, end: int) -> None:
    raise HtkError(
        f"{source.place(start)}: `{shown(source.data[start:end])}` has a number where a label "
        "belongs; a line is `[start [end]] label [score]`, and such a label needs quotes",
        NO_LABEL,
    )


ODDITIES = (
    loose_dot,
    loose_slashes,
    open_quote,
    incomplete_escape,
    missing_label,
    empty_first_alternative,
    swallowed_entry,
    byte_order_mark,
    stray_number,
)
