"""Explaining error +6510, a name without labels."""

from __future__ import annotations

import os

from htk_compat.errors import HtkError
from htk_compat.hresults.lookup import base_name
from htk_compat.hresults.pairing import Pairs
from htk_compat.mlf import HEADER
from scoring_core.errors import shown


def _cannot_open(name: bytes, explanation: str) -> HtkError:
    return HtkError(explanation, (6510, f"LOpen: Unable to open label file {os.fsdecode(name)}"))


def _why_no_file(name: bytes) -> str:
    return "its file cannot be read" if os.path.exists(name) else "there is no such file"


def missing_hypothesis(name: bytes) -> HtkError:
    return _cannot_open(
        name, f"{shown(name, 300)}: no hypothesis in an MLF, and {_why_no_file(name)}"
    )


def _likeness(pattern: bytes, name: bytes) -> list[int]:
    """Agreement from the start of the base name, then from the end of the whole."""
    texts = ([base_name(pattern).lower(), base_name(name).lower()], [pattern[::-1], name[::-1]])
    return [len(os.path.commonprefix(pair)) for pair in texts]  # noqa: RUF071 (bytes are meant)


def missing_references(
    missing: list[bytes], needed: int, pairs: Pairs, patterns: list[bytes]
) -> HtkError:
    name = missing[0]
    passage = pairs.hypotheses[-1]
    parts = [
        f"{pairs.passages.place(passage)}: no reference {shown(name, 300)}",
        f"{len(missing)} of {needed} references are missing",
    ]
    first_line = pairs.passages.text(passage).lstrip()[:4096].partition(b"\n")[0].strip()
    if pairs.passages.starts[passage] == 0 and first_line.startswith((b'"', HEADER)):
        parts.append("if this file is an MLF, make its first line exactly #!MLF!#")
    elif patterns:
        nearest = max(range(len(patterns)), key=lambda entry: _likeness(patterns[entry], name))
        parts.append(
            f"the nearest pattern is {shown(patterns[nearest], 300)} at "
            + pairs.passages.place(nearest)
        )
        parts.append("add the entry, or set the folder with -L or the extension with -X")
    else:
        parts.append(f"{_why_no_file(name)}, so name an MLF with -I or a folder with -L")
    return _cannot_open(name, "; ".join(parts))
