"""A drop-in's messages."""

import os
import sys


def write_stderr(text: str) -> None:
    """Words and arguments go out as the bytes that came in."""
    try:
        data = text.encode(sys.getfilesystemencoding(), "surrogateescape")
    except UnicodeEncodeError:  # A word from a file, which this locale cannot spell.
        data = text.encode(errors="surrogateescape")
    try:
        while data:
            data = data[os.write(2, data) :]
    except BrokenPipeError:
        raise
    except OSError:
        pass  # A closed or full stderr leaves nowhere to complain, and the score is still good.
