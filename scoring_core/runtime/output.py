"""Output files, which appear complete or not at all."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO

COPY_BYTES = 1 << 20


class WholeFile:
    """A context manager that has the effect of writing to `path`, if its block succeeds.

    The bytes wait in a file that has no name, so a killed process leaves nothing behind. An old
    file is then overwritten, not replaced: it keeps its links, its owner and its mode.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = os.fspath(path)
        self._is_stream = os.path.exists(path) and not os.path.isfile(path)

    def __enter__(self) -> IO[bytes]:
        if self._is_stream:
            self._file: IO[bytes] = open(self._path, "wb")
            return self._file
        # Refuse before the work is done, and before another output of the same job appears.
        target, created = _open_target(self._path)
        target.close()
        if created:
            os.remove(os.path.realpath(self._path))
        self._file = _nameless_file(os.path.dirname(self._path) or os.curdir)
        return self._file

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._file as draft:
            if failure is None and not self._is_stream:
                draft.flush()
                try:  # A new file needs no copy: Linux can give the draft its name.
                    os.link(f"/proc/self/fd/{draft.fileno()}", self._path, src_dir_fd=0)
                except (OSError, NotImplementedError):
                    with _SignalsHeld():
                        _overwrite(self._path, draft)


def _open_target(path: str) -> tuple[IO[bytes], bool]:
    """The file with its old contents, and whether it is new."""
    created = not os.path.exists(path)
    flags = os.O_WRONLY | os.O_CREAT * created | getattr(os, "O_BINARY", 0)
    return open(os.open(path, flags, 0o666), "wb"), created


def _nameless_file(folder: str) -> IO[bytes]:
    try:
        return open(os.open(folder, os.O_RDWR | getattr(os, "O_TMPFILE", 0), 0o666), "r+b")
    except OSError:  # The folder is read-only, or on a file system such as NFS.
        import tempfile

        return tempfile.TemporaryFile()


def _overwrite(path: str, draft: IO[bytes]) -> None:
    """Only the growth can fill the disk, so it goes first, while the old contents are whole."""
    size = draft.tell()
    target, created = _open_target(path)
    old_size = os.path.getsize(path)
    try:
        with target:
            for start, end in ((old_size, size), (0, min(old_size, size))):
                target.seek(draft.seek(start))
                for at in range(start, end, COPY_BYTES):
                    target.write(draft.read(min(COPY_BYTES, end - at)))
            target.truncate(size)
    except OSError:
        if created:
            os.remove(os.path.realpath(path))
        else:
            os.truncate(path, old_size)
        raise


class _SignalsHeld:
    """Puts off Ctrl-C and a scheduler's SIGTERM until the block ends."""

    def __enter__(self) -> None:
        if sys.platform != "win32":
            # `signal` wraps this module, and would import `enum`.
            self._signals = signals = __import__("_signal")
            self._mask = signals.pthread_sigmask(signals.SIG_BLOCK, signals.valid_signals())

    def __exit__(self, *_: object) -> None:
        if sys.platform != "win32":
            self._signals.pthread_sigmask(self._signals.SIG_SETMASK, self._mask)
