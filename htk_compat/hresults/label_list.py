"""The label list, which only -p and -w use."""

import os

from htk_compat.errors import HtkError
from htk_compat.formats.passages import require_htk_file
from htk_compat.hresults.options import Note, Options
from scoring_core.errors import InputError
from scoring_core.runtime.files import os_string
from scoring_core.runtime.text import BYTE_ORDER_MARK, refuse_utf16, without_marks


def read_label_list(path: bytes, options: Options, note: Note) -> list[bytes]:
    """The first word of each line, taken literally."""
    name = os_string(path)
    refusal = (
        (5010, f"InitSource: Cannot open source file {name}"),
        (3310, f"ReadHMMList: Can't open file {name}"),
    )
    command = os.environ.get("HMMLISTFILTER") or os_string(
        options.config.get("HSHELL", "HMMLISTFILTER", b"")
    )
    used = options.confusion or options.spotting
    if not (used or command) and os.access(name, os.R_OK):
        return []
    try:
        data = _filtered(command, name) if command else require_htk_file(path, *refusal).saved[:]
        refuse_utf16(data[:4], name)
        text = without_marks(data)[:]
    except InputError as error:
        raise HtkError(str(error), *refusal) from None
    if options.spotting and (BYTE_ORDER_MARK in data or text.rpartition(b"\n")[2].strip()):
        note(f"{name}: HTK loses a keyword to a byte-order mark or a missing final newline")
    return [fields[0] for line in text.splitlines() if (fields := line.split(None, 1))]


def _filtered(command: str, name: str) -> bytes:
    import shlex
    import subprocess

    # The shell expands wildcards in the name, as under HTK, but must not run any part of it.
    if any(character in name for character in "\n;&|<>()$`\\\"' \t#"):
        name = subprocess.list2cmdline([name]) if os.name == "nt" else shlex.quote(name)
    return subprocess.run(command.replace("$", name), shell=True, stdout=subprocess.PIPE).stdout
