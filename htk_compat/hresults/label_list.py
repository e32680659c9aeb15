"""The label list, which only -p and -w use."""

from __future__ import annotations

import os

from htk_compat.errors import HtkError
from htk_compat.hresults.options import Options
from htk_compat.sources import require_source
from scoring_core.errors import InputError
from scoring_core.files import plain_text


def read_label_list(path: bytes, options: Options) -> list[bytes]:
    """The first word of each line, taken literally."""
    name = os.fsdecode(path)
    refusal = (
        (5010, f"InitSource: Cannot open source file {name}"),
        (3310, f"ReadHMMList: Can't open file {name}"),
    )
    command = os.environ.get("HMMLISTFILTER") or os.fsdecode(
        options.config.get("HSHELL", "HMMLISTFILTER", b"")
    )
    try:
        data = _filtered(command, name) if command else require_source(path, *refusal).data[:]
    except InputError as error:
        raise HtkError(str(error), *refusal) from None
    if not (options.confusion or options.spotting):
        return []
    return [fields[0] for line in data.splitlines() if (fields := line.split(None, 1))]


def _filtered(command: str, name: str) -> bytes:
    import shlex
    import subprocess

    # The shell expands wildcards in the name, as under HTK, but must not run any part of it.
    if any(character in name for character in "\n;&|<>()$`\\\"' \t#"):
        name = subprocess.list2cmdline([name]) if os.name == "nt" else shlex.quote(name)
    done = subprocess.run(command.replace("$", name), shell=True, stdout=subprocess.PIPE)
    return plain_text(done.stdout, name)
