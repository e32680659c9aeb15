"""Keeping a call whose two runs disagreed, to be repeated after the recipe has gone on."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from shlex import quote

from kaldi_compat.formats.specifiers import FILE
from samescore.diff.isolation import IsolatedCommand
from samescore.diff.programs import Run
from scoring_core.errors import SamescoreError

REPEAT_SCRIPT = "repeat.sh"
_SCRIPT = """\
#!/bin/sh
# Compares one call of the recipe again. It writes none of the recipe's files.
# A file is taken from where it was, since HResults goes by its path, unless it has changed.
input() {{ if cmp -s "$1" "$2"; then printf %s "$1"; else printf %s "$2"; fi; }}
cd {folder}
exec {samescore} diff {options} "$@" -- {command}
"""


def keep_evidence(
    command: IsolatedCommand, runs: Mapping[str, Run], samescore: str, legacy: Sequence[str]
) -> None:
    """Fill the command's scratch folder with its inputs, each side's output and a script."""
    for side, run in runs.items():
        (command.scratch / side).mkdir()
        for name, data in {**run.outputs, "stderr": run.stderr}.items():
            file_name = re.sub(r"[^\w.-]+", "_", name, flags=re.ASCII)[:200]
            (command.scratch / side / file_name).write_bytes(data)
    words = [quote(command.replayed.get(at, word)) for at, word in enumerate(command.typed)]
    with suppress(SamescoreError):  # A bad specifier may be the very trouble.
        for place, prefix, source, kind in command.operands():
            folder = command.scratch / f"input-{place}"
            if kind != FILE or place in command.replayed or source.startswith("/dev/std"):
                continue
            if folder.exists():  # A descriptor, such as that of <(...).
                words[place] = quote(prefix + str(folder / os.path.basename(source)))
            elif os.path.isfile(source):
                folder.mkdir()
                copy = shutil.copyfile(source, folder / os.path.basename(source))
                words[place] = f'{quote(prefix)}"$(input {quote(source)} {quote(str(copy))})"'
    stdin = quote(str(command.descriptors.get(0, os.devnull)))
    script = _SCRIPT.format(
        folder=quote(os.getcwd()),
        samescore=quote(samescore),
        options=" ".join(f"--legacy {quote(folder)}" for folder in legacy),
        command=f"{command.tool.name} {' '.join(words)} <{stdin}",
    )
    path = Path(command.scratch, REPEAT_SCRIPT)
    path.write_bytes(os.fsencode(script))
    path.chmod(0o755)
