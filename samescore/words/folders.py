"""MLFs and label folders in which a file name recurs, as each speaker's `sa1.lab` does."""

import posixpath
from array import array
from collections.abc import Callable

from htk_compat.transcriptions import Transcriptions
from samescore.words.batches import NUMBERED, Interner
from scoring_core.keyed import find_entries

# Lists each entry's name with its folders and extension. Few jobs need them.
FileNames = Callable[[], list[bytes]]


def with_folders(
    batches: list[Transcriptions], file_names: list[FileNames | None], interner: Interner
) -> list[Transcriptions]:
    """If base names do not tell an MLF's entries apart, the batches with paths for ids.

    A hypothesis takes the reference whose path ends its own. Several may take the same one.
    """
    repeats = (
        find_entries(array("i"), batch.keys, len(interner.keys))[1]
        for batch, names in zip(batches, file_names, strict=True)
        if names
    )
    if not any(repeats) or any(batch.form == NUMBERED for batch in batches):
        return batches
    paths = list(map(_paths, batches, file_names))
    if any(len(set(side)) < len(side) for side in paths):
        return [_renamed(*pair, interner) for pair in zip(batches, paths, strict=True)]
    entries = {path: entry for entry, path in enumerate(_shortened(paths[0]))}
    owners = [[_owner(path, entries) for path in side] for side in paths[1:]]
    taken = [[owner for owner in side if owner is not None] for side in owners]
    # If references are shared, each is scored once for each hypothesis, under the latter's path.
    shared = set().union(*taken) if any(len(set(side)) < len(side) for side in taken) else set()
    reference_ids = list(entries)
    wanted = {key: entry for key, entry in entries.items() if entry not in shared}
    result = []
    for batch, side, side_owners in zip(batches[1:], paths[1:], owners, strict=True):
        ids = []
        for path, owner in zip(_shortened(side), side_owners, strict=True):
            ids.append(path if owner is None or owner in shared else reference_ids[owner])
            if owner is not None and wanted.setdefault(ids[-1], owner) != owner:
                raise batch.error(len(ids) - 1, "this name fits more than one reference")
        result.append(_renamed(batch, ids, interner))
    chosen = array("i", wanted.values())
    references = interner.batch(
        batches[0].transcripts.select(chosen),
        interner.key_ids(wanted),
        batches[0].source,
        lambda entry: batches[0].locate(chosen[entry])[1],
    )
    return [references, *result]


def without_extensions(names: FileNames) -> list[bytes]:
    return [posixpath.splitext(name.replace(b"\\", b"/"))[0] for name in names()]


def _paths(batch: Transcriptions, names: FileNames | None) -> list[bytes]:
    if names is None:
        return batch.all_keys()
    return [path.rpartition(b"*/")[2] for path in without_extensions(names)]


def _shortened(paths: list[bytes]) -> list[bytes]:
    """Without the folders that all have in common."""
    first, last = min(paths, default=b""), max(paths, default=b"")
    end = first.rfind(b"/") + 1
    while not last.startswith(first[:end]):
        end = first.rfind(b"/", 0, end - 1) + 1
    return [path[end:] for path in paths]


def _owner(path: bytes, entries: dict[bytes, int]) -> int | None:
    while path and path not in entries:
        path = path.partition(b"/")[2]
    return entries.get(path)


def _renamed(batch: Transcriptions, ids: list[bytes], interner: Interner) -> Transcriptions:
    keys = interner.key_ids(ids)
    return interner.batch(batch.transcripts, keys, batch.source, lambda at: batch.locate(at)[1])
