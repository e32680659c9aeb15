"""Copying a string's bytes, as mypy and uncompiled runs see it. The compiler reads utf8.pxd."""

from scoring_core.runtime.primitives import Index, MutableBytes


def put_utf8(target: MutableBytes, at: Index, texts: list[object], item: Index) -> Index:
    """Copy texts[item] to `at`, and return where the copy ends. Compiled, it makes no object.

    Returns -1 if that is no string, has a surrogate, or would fill `target`.
    """
    text = texts[item]
    try:
        data = text.encode() if isinstance(text, str) else None
    except UnicodeEncodeError:
        return -1
    if data is None or at + len(data) >= len(target):
        return -1
    target[at : at + len(data)] = data
    return at + len(data)
