"""Matching a name against a wildcard pattern or a speaker mask."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Index


def match(pattern: bytes, name: bytes, is_mask: cython.bint) -> bytes | None:
    """None unless the name fits. In a mask, `%` is a `?` whose byte goes into the result.

    Earlier stars take as much as they can, so this works from the right and lets each take as
    little as it can. Only the latest star is ever retried, which bounds the time by the product
    of the lengths.
    """
    left: Index = pattern.count(b"%") if is_mask else 0  # Bytes still to be captured.
    captured: bytearray = bytearray(left)
    in_pattern: Index = len(pattern)
    in_name: Index = len(name)
    star: Index = -1
    star_in_name: Index = 0
    star_left: Index = 0
    while in_name:
        wanted: Index = pattern[in_pattern - 1] if in_pattern else -1
        if wanted == ord("*"):
            in_pattern -= 1
            star, star_in_name, star_left = in_pattern, in_name, left
        elif wanted == name[in_name - 1] or wanted == ord("?") or (wanted == ord("%") and is_mask):
            in_pattern -= 1
            in_name -= 1
            if wanted == ord("%") and is_mask:
                left -= 1
                captured[left] = name[in_name]
        elif star >= 0:
            star_in_name -= 1
            in_pattern, in_name, left = star, star_in_name, star_left
        else:
            return None
    while in_pattern and pattern[in_pattern - 1] == ord("*"):
        in_pattern -= 1
    return None if in_pattern else bytes(captured)
