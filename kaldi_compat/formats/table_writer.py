"""Writing `key token ...` lines where a wspecifier says."""

from __future__ import annotations

import os

from kaldi_compat.formats.specifiers import FILE, ReadSpecifier, WriteSpecifier, target_kind
from kaldi_compat.formats.streams import open_target
from kaldi_compat.formats.tables import check_script_keys, load_archive, parse_script
from scoring_core.errors import InputError, shown
from scoring_core.runtime.files import os_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable


def write_table(wspecifier: str, blocks: Iterable[bytes], warn: Callable[[str], None]) -> None:
    """Each block holds whole lines. If `blocks` raises, no archive or script file is left."""
    specifier = WriteSpecifier(wspecifier)
    if specifier.archive is None:
        _scatter(blocks, specifier.script or "", specifier.permissive)
    elif specifier.script is None:
        with open_target(specifier.archive) as archive:
            for block in blocks:
                archive.write(block)
    else:
        if target_kind(specifier.archive) != FILE:
            warn(
                "When writing to both archive and script, the script file will generally not be "
                "interpreted correctly unless the archive is an actual file: "
                f"wspecifier = {wspecifier}"
            )
        _write_indexed(blocks, specifier.archive, specifier.script)


def _write_indexed(blocks: Iterable[bytes], archive_target: str, script_target: str) -> None:
    name = os.fsencode(archive_target)
    seekable = target_kind(archive_target) == FILE
    offset = 0
    with open_target(script_target) as script, open_target(archive_target) as archive:
        for block in blocks:
            archive.write(block)
            index = []
            for line in block.split(b"\n")[:-1]:
                key = line.partition(b" ")[0]
                index.append(b"%b %b:%d\n" % (key, name, offset + len(key) + 1 if seekable else -1))
                offset += len(line) + 1
            script.write(b"".join(index))


def _scatter(blocks: Iterable[bytes], script_source: str, permissive: bool) -> None:
    """Write each entry to the target that a script gives for its key."""
    listing = load_archive(ReadSpecifier(f"ark:{script_source}"))
    script = parse_script(listing)
    check_script_keys(script, listing.source, must_be_sorted=False)
    targets = {key: os_string(target) for _, key, target in script}
    for line in b"".join(blocks).split(b"\n")[:-1]:
        key, _, tokens = line.partition(b" ")
        if key in targets:
            with open_target(targets[key]) as output:
                output.write(tokens + b"\n")
        elif not permissive:
            raise InputError(f"there is no target for key {shown(key)}", listing.source)
