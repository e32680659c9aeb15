"""Comparing two folder trees: which files they hold, and what kind of file each is."""

import errno
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatch

from samescore.diff.contents import compare_contents
from samescore.diff.findings import Comparison, Difference, DiffOptions, merged
from samescore.diff.outputs import USUAL_OPTIONS
from scoring_core.errors import InputError, SamescoreError

_FILE = "a file"


def compare_trees(
    old: str | os.PathLike[str],
    new: str | os.PathLike[str],
    options: DiffOptions = USUAL_OPTIONS,
    include: Sequence[str] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
    exclude: Sequence[str] = (),
) -> Comparison:
    """Compare two folders. Any file that changed, appeared or went is a difference.

    `include` and `exclude` have wildcard patterns for the name or the path of a file, or of a
    folder above it. A file that cannot be read becomes a trouble. `progress` is called with the
    files done and their total.
    """
    include, exclude = map(_patterns, (include, exclude))
    old_files, new_files = (dict(_files(os.fspath(root), "", (), exclude)) for root in (old, new))
    if os.path.samefile(old, new):
        return Comparison(troubles=(f"{old} and {new} are one folder, so this proves nothing",))
    names = sorted(old_files.keys() | new_files.keys())
    unused = [pattern for pattern in include if not any(_within(n, [pattern]) for n in names)]
    names = [name for name in names if not include or _within(name, include)]
    parts = [Comparison(notes=tuple(f"no file matches {pattern}" for pattern in unused))]
    for done, name in enumerate(names):
        progress(done, len(names))
        try:
            parts.append(_compare(name, old_files.get(name), new_files.get(name), options).at(name))
        except SamescoreError as error:
            parts.append(Comparison(troubles=(str(error),)))
        except OSError as error:
            parts.append(Comparison(troubles=(f"{error.filename or name}: {error.strerror}",)))
    if not any(part.reports or part.differences for part in parts):
        parts.append(Comparison(troubles=(f"no report found under {old} or under {new}",)))
    return merged(parts)


def _patterns(given: Sequence[str]) -> list[str]:
    patterns = [given] if isinstance(given, str) else given
    return [pattern.replace(os.sep, "/").removeprefix("./").rstrip("/") for pattern in patterns]


def _matches(name: str, patterns: Sequence[str]) -> bool:
    """A pattern with a slash is for the end of the path, and any other for its last part."""
    return any(
        fnmatch(f"/{name}", f"*/{pattern}")
        if "/" in pattern
        else fnmatch(name.rpartition("/")[2], pattern)
        for pattern in patterns
    )


def _within(name: str, patterns: Sequence[str]) -> bool:
    """Whether a pattern takes in the file, or a folder above it."""
    return any(
        fnmatch(f"/{name}", f"*/{pattern}{inside}") for pattern in patterns for inside in ("", "/*")
    )


def _files(
    folder: str, prefix: str, above: tuple[str, ...], exclude: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """Each file's name in the tree, and its path. Recipes link folders, sometimes in a circle."""
    real = os.path.realpath(folder)
    if real in above:
        return
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        raise InputError(error.strerror or str(error), folder) from None
    for entry in entries:
        name = prefix + entry.name
        if _matches(name, exclude):
            continue
        if os.path.isdir(entry):
            yield from _files(entry.path, f"{name}/", (*above, real), exclude)
        else:
            yield name, entry.path


def _compare(name: str, old: str | None, new: str | None, options: DiffOptions) -> Comparison:
    if not (old and new):
        return Comparison((Difference("file", "" if old else None, "" if new else None),))
    old_kind, new_kind = _kind(old), _kind(new)
    if old_kind != new_kind:
        return Comparison((Difference("kind of file:", old_kind, new_kind),))
    if old_kind != _FILE:
        return Comparison(notes=(f"{old_kind} on both sides",))
    comparison = compare_contents(name, old, new, options)
    if comparison.reports and os.path.samefile(old, new):
        problem = f"{old} and {new} are links to one file, so a change could not show"
        return Comparison(troubles=(f"{problem}; copy it with cp -rL, or exclude it",))
    return comparison


def _kind(path: str) -> str:
    try:
        mode = os.stat(path).st_mode
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ELOOP, errno.ENOTDIR):
            raise
        return f"a broken link to {os.readlink(path)}"
    return _FILE if stat.S_ISREG(mode) else "a pipe" if stat.S_ISFIFO(mode) else "a special file"
