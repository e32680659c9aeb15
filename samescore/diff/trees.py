"""Comparing two folder trees, file by file."""

import filecmp
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch

from samescore.diff.findings import Comparison, Difference, DiffOptions, merged
from samescore.diff.lines import compare_lines
from samescore.diff.outputs import USUAL_OPTIONS, compare_outputs
from samescore.inputs import read_input
from samescore.reports.saved import GZIP_START, SavedOutput, parse_output
from scoring_core.errors import InputError, SamescoreError

# Experiments hold models and lattices, which are not worth reading through.
_LARGE = 1 << 24
_SAMPLE = 1 << 16


def compare_trees(
    old: str | os.PathLike[str],
    new: str | os.PathLike[str],
    options: DiffOptions = USUAL_OPTIONS,
    include: Sequence[str] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Comparison:
    """Compare the files that have the same path under two folders.

    `include` has wildcard patterns, one of which must match a file's name or path. A file that
    cannot be read becomes a trouble. `progress` is called with the files done and their total.
    """
    include = [include] if isinstance(include, str) else include
    old_files, new_files = (dict(_files(os.fspath(root), "", ())) for root in (old, new))
    names = sorted(
        name
        for name in old_files.keys() | new_files.keys()
        if not include
        or any(fnmatch(part, pattern) for pattern in include for part in (name, _base_name(name)))
    )
    parts = []
    for done, name in enumerate(names):
        progress(done, len(names))
        try:
            parts.append(_compare(old_files.get(name), new_files.get(name), options).at(name))
        except SamescoreError as error:
            parts.append(Comparison(troubles=(str(error),)))
        except OSError as error:
            parts.append(Comparison(troubles=(f"{error.filename or name}: {error.strerror}",)))
    if not any(part.reports for part in parts):
        parts.append(Comparison(troubles=(f"no report found under {old} or under {new}",)))
    return merged(parts)


def _base_name(name: str) -> str:
    return name.rpartition("/")[2]


def _files(folder: str, prefix: str, above: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Each file's name in the tree, and its path. Recipes link folders, sometimes in a circle."""
    real = os.path.realpath(folder)
    if real not in above:
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            raise InputError(error.strerror or str(error), folder) from None
        for entry in entries:
            if os.path.isdir(entry):
                yield from _files(entry.path, f"{prefix}{entry.name}/", (*above, real))
            elif os.path.isfile(entry):
                yield prefix + entry.name, entry.path


def _compare(old_path: str | None, new_path: str | None, options: DiffOptions) -> Comparison:
    old, new = (_output(path) if path else None for path in (old_path, new_path))
    reports = sum(len(output.reports) for output in (old, new) if output)
    failed = any(output and output.failure for output in (old, new))
    if not (old and new):
        alone = Difference("file", "" if old_path else None, "" if new_path else None)
        scored = any(output and output.loose_scores for output in (old, new))
        if reports or failed or scored or options.whole:
            return Comparison((alone,), reports=reports)
        return Comparison(notes=(f"{alone}, with no report in it",))
    if reports or (old.failure and new.failure):
        return compare_outputs(old, new, options)
    if failed:
        return Comparison((Difference("failed run", old.failure, new.failure),))
    if filecmp.cmp(old.source, new.source, shallow=False):
        return Comparison()
    if not (scores := compare_lines(old.loose_scores, new.loose_scores, options)).same:
        return scores
    if options.whole:
        old_size, new_size = (f"{os.path.getsize(side.source)} bytes" for side in (old, new))
        return Comparison((Difference("contents differ:", old_size, new_size),))
    return Comparison(notes=("differs, but holds no report",))


def _output(path: str) -> SavedOutput:
    if os.path.getsize(path) > _LARGE:
        with open(path, "rb") as file:
            data = file.read(_SAMPLE)
        if data.startswith(GZIP_START):
            with suppress(zlib.error):
                data = zlib.decompressobj(31).decompress(data, _SAMPLE)
        data = data if b"\0" in data else read_input(path)
    else:
        data = read_input(path)
    try:
        return parse_output(data, path)
    except InputError:
        # Binary files, such as HTK's features, can start as UTF-16 text does.
        if data.startswith(GZIP_START):
            raise
        if parse_output(data.replace(b"\0", b"").lstrip(b"\xff\xfe"), path).reports:
            raise
        return parse_output(b"", path)
