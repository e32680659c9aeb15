"""Explaining error +6510, a name without labels."""

import os
from array import array
from itertools import accumulate

from htk_compat.errors import HtkError
from htk_compat.formats.mlf import HEADER
from htk_compat.formats.passages import IN_MLF, Passages
from htk_compat.hresults.lookup import MOST_COUNTED, base_name, cannot_open
from scoring_core.align.aligner import align
from scoring_core.align.rules import COMPUTE_WER
from scoring_core.errors import shown
from scoring_core.transcripts import Transcripts, end_to_end

NAME_BYTES = 300  # How much of a name is shown, or compared.


def _why_no_file(name: bytes) -> str:
    return "its file cannot be read" if os.path.exists(name) else "there is no such file"


def missing_hypothesis(name: bytes) -> HtkError:
    problem = f"{shown(name, NAME_BYTES)}: no hypothesis in an MLF, and {_why_no_file(name)}"
    return HtkError(problem, cannot_open(name))


def _letters(names: list[bytes]) -> Transcripts:
    offsets = array("q", accumulate(map(len, names), initial=0))
    return end_to_end(array("i", iter(b"".join(names))), offsets)


def _nearest(patterns: list[bytes], name: bytes) -> int:
    """The pattern that is the fewest edits from the name, over the folders that both have.

    Extensions and case are left out, since a pattern that differs in no more is the one meant.
    """

    def parts(path: bytes) -> list[bytes]:
        path = os.path.splitext(path.replace(b"\\", b"/").removeprefix(b"*/"))[0]
        return path[-NAME_BYTES:].lower().split(b"/")

    wanted = parts(name)
    tails = [b"/".join(parts(pattern)[-len(wanted) :]) for pattern in patterns]
    own_tails = _letters([b"/".join(wanted[-1 - depth :]) for depth in range(len(wanted))])
    depths = array("i", [tail.count(b"/") for tail in tails])
    edits = align(own_tails.select(depths), _letters(tails), COMPUTE_WER).errors
    return min(range(len(tails)), key=lambda at: (edits[at], -depths[at]))


def advice(
    name: bytes, passages: Passages, hypothesis: int, patterns: list[bytes], mlf: bytes | None
) -> str:
    """On the missing reference `name`. `patterns` are those of -I, and `mlf` is the last -I."""
    if not passages.flags[hypothesis] & IN_MLF:
        start = passages.text(hypothesis).lstrip()
        if not start:
            return "this recognition file is empty, or a folder"
        if start.startswith(b"\x1f\x8b"):
            return "this recognition file is compressed, so unpack it first"
        if start.startswith((b'"', HEADER)):
            return "if this file is an MLF, make its first line exactly #!MLF!#"
    if mlf is None:
        return f"{_why_no_file(name)}, so name an MLF with -I or a folder with -L"
    if not patterns:
        return f"{shown(mlf, NAME_BYTES)} has no patterns, which need double quotes"
    for source in dict.fromkeys(passages.sources[: len(patterns)]):
        position = source.data.find(b'/%b"' % base_name(name))
        entries = (at for at, owner in enumerate(passages.sources) if owner is source)
        if position >= 0 and any(
            passages.starts[at] <= position < passages.ends[at] for at in entries
        ):
            return f"the entry before {source.place(position)} lacks the line . that closes it"
    nearest = _nearest(patterns, name)
    return (
        f"the nearest pattern is {shown(patterns[nearest], NAME_BYTES)} at "
        f"{passages.place(nearest)}; add the entry, or set the folder with -L "
        "or the extension with -X"
    )


def missing_references(missing: list[bytes], needed: int, place: str, cure: str) -> HtkError:
    so_far = "the first " if len(missing) == MOST_COUNTED else ""
    count = f"{len(missing)} of {so_far}{needed} references are missing"
    problem = f"{place}: no reference {shown(missing[0], NAME_BYTES)}; {count}; {cure}"
    return HtkError(problem, cannot_open(missing[0]))
