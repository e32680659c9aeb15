"""Explaining error +6510, a name without labels."""

from __future__ import annotations

import os
from bisect import bisect_left

from htk_compat.errors import HtkError
from htk_compat.formats.mlf import HEADER
from htk_compat.formats.passages import IN_MLF
from htk_compat.hresults.lookup import base_name
from htk_compat.hresults.rec_files import MOST_COUNTED, Pairs
from scoring_core.errors import shown


def _cannot_open(name: bytes, explanation: str) -> HtkError:
    return HtkError(explanation, (6510, f"LOpen: Unable to open label file {os.fsdecode(name)}"))


def _why_no_file(name: bytes) -> str:
    return "its file cannot be read" if os.path.exists(name) else "there is no such file"


def missing_hypothesis(name: bytes) -> HtkError:
    return _cannot_open(
        name, f"{shown(name, 300)}: no hypothesis in an MLF, and {_why_no_file(name)}"
    )


def _nearest(patterns: list[bytes], name: bytes) -> int:
    """The first pattern that holds the longest start of the name's last part."""
    text = b"\n".join(patterns).lower()
    wanted = base_name(name).lower()
    length = bisect_left(range(len(wanted) + 1), True, key=lambda end: wanted[:end] not in text)
    return text.count(b"\n", 0, text.find(wanted[: length - 1]))


def _advice(name: bytes, pairs: Pairs, patterns: list[bytes], mlf: bytes | None) -> str:
    passages, hypothesis = pairs.passages, pairs.hypotheses[-1]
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
        return f"{shown(mlf, 300)} has no patterns, which need double quotes"
    for source in dict.fromkeys(passages.sources[: len(patterns)]):
        position = source.data.find(b'/%b"' % base_name(name))
        entries = (at for at, owner in enumerate(passages.sources) if owner is source)
        if position >= 0 and any(
            passages.starts[at] <= position < passages.ends[at] for at in entries
        ):
            return f"the entry before {source.place(position)} lacks the line . that closes it"
    nearest = _nearest(patterns, name)
    return (
        f"the nearest pattern is {shown(patterns[nearest], 300)} at {passages.place(nearest)}; "
        "add the entry, or set the folder with -L or the extension with -X"
    )


def missing_references(
    missing: list[bytes], needed: int, pairs: Pairs, patterns: list[bytes], mlf: bytes | None
) -> HtkError:
    name = missing[0]
    so_far = "the first " if len(missing) == MOST_COUNTED else ""
    return _cannot_open(
        name,
        f"{pairs.passages.place(pairs.hypotheses[-1])}: no reference {shown(name, 300)}; "
        f"{len(missing)} of {so_far}{needed} references are missing; "
        + _advice(name, pairs, patterns, mlf),
    )
