"""MLFs and label folders in which a file name recurs, as each speaker's `sa1.lab` does."""

import posixpath
from array import array

from scoring_core.corpus import Corpus
from scoring_core.ids import find_entries


def with_folders(corpora: list[Corpus]) -> list[Corpus]:
    """If base names do not tell an MLF's entries apart, the corpora with paths for ids.

    A hypothesis takes the reference whose path ends its own. Several may take the same one.
    """
    if not any(map(_repeats_a_name, corpora)) or any(corpus.ids is None for corpus in corpora):
        return corpora
    paths = [[path.rpartition(b"*/")[2] for path in full_names(corpus)] for corpus in corpora]
    if any(len(set(side)) < len(side) for side in paths):
        return list(map(_renamed, corpora, paths))
    entries = {path: entry for entry, path in enumerate(_shortened(paths[0]))}
    owners = [[_owner(path, entries) for path in side] for side in paths[1:]]
    taken = [[owner for owner in side if owner is not None] for side in owners]
    # If references are shared, each is scored once for each hypothesis, under the latter's path.
    shared = set().union(*taken) if any(len(set(side)) < len(side) for side in taken) else set()
    reference_ids = list(entries)
    wanted = {key: entry for key, entry in entries.items() if entry not in shared}
    result = []
    for corpus, side, side_owners in zip(corpora[1:], paths[1:], owners, strict=True):
        ids = []
        for path, owner in zip(_shortened(side), side_owners, strict=True):
            ids.append(path if owner is None or owner in shared else reference_ids[owner])
            if owner is not None and wanted.setdefault(ids[-1], owner) != owner:
                raise corpus.error(len(ids) - 1, "this name fits more than one reference")
        result.append(_renamed(corpus, ids))
    return [_renamed(corpora[0].select(array("i", wanted.values())), list(wanted)), *result]


def full_names(corpus: Corpus) -> list[bytes]:
    """The ids, with any folders that they have lost."""
    if corpus.file_names is None:
        return corpus.all_ids()
    return [posixpath.splitext(name.replace(b"\\", b"/"))[0] for name in corpus.file_names()]


def _repeats_a_name(corpus: Corpus) -> bool:
    if not (corpus.file_names and corpus.ids):
        return False
    return find_entries(array("i"), corpus.ids, len(corpus.vocabularies.ids))[1]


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


def _renamed(corpus: Corpus, ids: list[bytes]) -> Corpus:
    corpus.ids = corpus.vocabularies.ids.intern_all(ids)
    corpus.file_names = None
    corpus.ids_may_be_words = corpus.is_one_file = False
    return corpus
