"""From an rspecifier to the bytes of an archive, whatever kind of object its entries hold."""

from __future__ import annotations

from kaldi_compat.formats.specifiers import ReadSpecifier, split_offset
from kaldi_compat.formats.streams import command_failure, read_source, source_name
from kaldi_compat.log import quoted
from scoring_core.errors import InputError, SamescoreError, shown
from scoring_core.runtime.files import os_string
from scoring_core.runtime.text import BYTE_ORDER_MARK, refuse_utf16, with_line_feeds, without_marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container

    from scoring_core.runtime.files import Text

    ScriptLine = tuple[int, bytes, bytes]  # The line's number, its key and its source.

MARK = "a byte-order mark"


class Warnings:
    """What was let pass. Kaldi reports some of it only as it closes a table."""

    def __init__(self) -> None:
        self.reading: list[str] = []
        self.closing: list[str] = []


class Archive:
    """Entries end to end. If a script listed them, entry n is at script_offsets[n] of `data`."""

    def __init__(self, data: Text, source: str, permissive: bool = False) -> None:
        self.source = source
        self.permissive = permissive
        self.warnings = Warnings()
        self.marked_keys: set[bytes] = set()  # Those that follow a byte-order mark.
        self.data = self.as_saved(data, source)
        self.script_offsets: list[int] = []
        self.script_lines: list[int] = []
        self.first_script_key = b""  # Whether or not its entry was wanted.

    def as_saved(self, data: Text, source: str) -> Text:
        """Without an editor's marks. A CR within a line stays: Kaldi takes it for white space."""
        refuse_utf16(data[:4], source)
        if data.find(b"\n") < 0 <= data.find(b"\r") < len(data) - 1 and data.find(b"\0") < 0:
            self.misread(source, 1, "lines that end with CR alone")
            data = with_line_feeds(data[:])
        text = without_marks(data)
        if len(text) == len(data):
            return data
        if data.find(b"\0") >= 0:  # Binary entries may hold any bytes.
            text = data[:].removeprefix(BYTE_ORDER_MARK)
        before, *marked = (b"\n" + data[:]).split(b"\n" + BYTE_ORDER_MARK)
        if marked and len(text) < len(data):
            self.marked_keys.update(b"".join(part.split(None, 1)[:1]) for part in marked)
            self.misread(source, before.count(b"\n") + 1, MARK)
        return text

    def misread(self, source: str, line: int, cause: str) -> None:
        self.warnings.reading.append(
            f"{source}:{line}: Kaldi misreads {cause}, so its result may not be this one"
        )


def line_end(data: Text, start: int) -> int:
    """Where a text object ends."""
    return data.find(b"\n", start) + 1 or len(data)


def load_archive(
    specifier: ReadSpecifier,
    object_end: Callable[[bytes, int], int] = line_end,
    wanted: Callable[[], Container[bytes]] | None = None,
) -> Archive:
    """`wanted` marks a table that is read by key, and gives the keys to fetch from a script."""
    data, status = read_source(specifier.source)
    archive = Archive(data, source_name(specifier.source), specifier.permissive)
    _check_status(status, specifier.source, archive)
    if status and not wanted:
        archive.warnings.closing.append(
            f"Error detected closing TableReader for archive {quoted(specifier.source)} "
            "but ignoring it as permissive mode specified."
        )
    if specifier.is_script:
        script = parse_script(archive, specifier.permissive and not wanted)
        archive.first_script_key = script[0][1] if script else b""
        if wanted:
            check_script_keys(script, archive.source, specifier.sorted)
            keys = wanted()
            script = [line for line in script if line[1] in keys]
        failure = "Error opening stream" if wanted else "Failed to open file"
        _gather(script, object_end, archive, failure)
    return archive


def parse_script(listing: Archive, permissive: bool = False) -> list[ScriptLine]:
    script, blank_lines, source = [], [], listing.source
    for number, line in enumerate(listing.data[:].removesuffix(b"\n").split(b"\n"), 1):
        fields = line.split(None, 1)
        if len(fields) == 2 and 0 not in line:
            script.append((number, fields[0], fields[1].rstrip()))
        elif fields and permissive:
            break
        elif fields:
            raise InputError(f"an scp line is 'key source', not '{shown(line)}'", source, number)
        else:
            blank_lines.append(number)
    if script and blank_lines:
        listing.misread(source, blank_lines[0], "a blank line in an scp file")
    return script


def check_script_keys(script: list[ScriptLine], source: str, must_be_sorted: bool) -> None:
    seen = set()
    previous = b""
    for number, key, _ in script:
        if key in seen:
            raise InputError(f"duplicate key {shown(key)}", source, number)
        if must_be_sorted and key < previous:
            raise InputError(unsorted(key, previous, "s"), source, number)
        seen.add(key)
        previous = key


def unsorted(key: bytes, previous: bytes, flag: str) -> str:
    return (
        f"key {shown(key)} follows {shown(previous)}, but the {flag} flag promises sorted keys; "
        "drop the flag or use LC_ALL=C sort"
    )


def _check_status(status: int, source: str, archive: Archive) -> None:
    if status and not archive.permissive:
        raise InputError(command_failure(status), source)
    if status:
        archive.warnings.closing.append(f"Pipe {source} had nonzero return status {status}")


def _read_object(source: str, archive: Archive) -> bytes:
    data, status = read_source(source)
    _check_status(status, source, archive)
    return archive.as_saved(data, source)[:]


def _gather(
    script: list[ScriptLine],
    object_end: Callable[[bytes, int], int],
    archive: Archive,
    failure: str,
) -> None:
    """Replace a script's text by the entries that it points to."""
    files: dict[str, bytes] = {}
    entries = bytearray()
    for number, key, source in script:
        try:
            path, offset = split_offset(os_string(source))
            if path and offset is not None:
                if path not in files:
                    files[path] = read_source(f"{path}:0")[0][:]
                data = files[path]
            else:
                data, offset = _read_object(os_string(source), archive), 0
            end = object_end(data, offset)
            if not offset < end <= len(data):
                raise InputError("there is no whole entry here", os_string(source))
        except SamescoreError as error:
            if not archive.permissive:
                raise InputError(str(error), archive.source, number) from None
            archive.warnings.reading.append(f"{failure} {quoted(os_string(source))}")
            continue
        archive.script_offsets.append(len(entries))
        archive.script_lines.append(number)
        entries += b"%b %b\n" % (key, data[offset:end])
    archive.data = bytes(entries)
