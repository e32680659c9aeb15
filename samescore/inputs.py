"""Reading an input by the name that the user gave."""

import os

from scoring_core.errors import InputError
from scoring_core.runtime import files

STDIN = "-"


def read_input(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes, or stdin's for the string `-`. A name is never run as a command."""
    if path == STDIN:
        return files.read_input(0, "standard input")[:]
    name = os.fspath(path)
    if name.startswith(("ark:", "ark,")) and not os.path.exists(name):
        raise InputError("give the file's name alone, without Kaldi's ark:", name)
    return files.read_input(name)[:]
