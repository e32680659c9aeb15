"""Checks on the files that a command line names, made before any is read or written."""

import os
from collections.abc import Iterable

from samescore.inputs import STDIN
from scoring_core.errors import SamescoreError


def check_files(inputs: Iterable[str | None], output: str | None = None, option: str = "") -> None:
    """Refuse stdin named twice, whose second reading would be empty, and an input as the output."""
    names = [name for name in inputs if name is not None]
    if sum(name in (STDIN, "/dev/stdin") for name in names) > 1:
        raise SamescoreError("only one input can come from stdin")
    if output == STDIN:
        raise SamescoreError(f"{option} needs a file's name; stdout is for the scores")
    if output is not None and os.path.isfile(output):
        for name in names:
            if os.path.exists(name) and os.path.samefile(name, output):
                raise SamescoreError(f"{option} would overwrite {name}, which is an input")
