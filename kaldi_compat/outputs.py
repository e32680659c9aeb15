"""Which files a Kaldi command line writes, for callers that must send them elsewhere."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from kaldi_compat.options import positional_indices
from kaldi_compat.specifiers import COMMAND, FILE, WriteSpecifier, target_kind
from scoring_core.errors import SamescoreError


def redirect_outputs(argv: Sequence[str], rename: Callable[[str], str]) -> list[str]:
    """A copy of a whole argv, with `rename` applied to the name of each output file.

    It raises SamescoreError where a command or a script decides what is written, since no change
    of arguments can redirect that. With `ark,scp:`, the script will hold the archive's new name.
    """
    result = list(argv)
    program = os.path.basename(argv[0]).removesuffix(".exe")
    positions = positional_indices(argv)
    if program == "compute-atwv" and len(positions) == 4 and argv[positions[3]]:
        result[positions[3]] = rename(argv[positions[3]])
    elif program == "align-text" and len(positions) == 3:
        result[positions[2]] = _redirected(argv[positions[2]], rename)
    return result


def output_files(argv: Sequence[str]) -> list[str]:
    """The names that `redirect_outputs` would rename."""
    names = []

    def note(name: str) -> str:
        names.append(name)
        return name

    redirect_outputs(argv, note)
    return names


def _redirected(wspecifier: str, rename: Callable[[str], str]) -> str:
    try:
        specifier = WriteSpecifier(wspecifier)
        targets = [name for name in (specifier.archive, specifier.script) if name is not None]
        kinds = [target_kind(target) for target in targets]
    except SamescoreError:
        return wspecifier  # The tool will refuse it.
    if specifier.archive is None or COMMAND in kinds:
        raise SamescoreError(
            f"cannot tell which files '{wspecifier}' would write; use ark:FILE or ark:- instead"
        )
    renamed = [
        rename(target) if kind == FILE else target
        for target, kind in zip(targets, kinds, strict=True)
    ]
    return wspecifier.partition(":")[0] + ":" + ",".join(renamed)
