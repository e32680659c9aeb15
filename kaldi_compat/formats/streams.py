"""Reading a source and writing a target: a file, a standard stream or a shell command."""

from __future__ import annotations

from kaldi_compat.formats.specifiers import (
    COMMAND,
    STANDARD,
    source_kind,
    split_offset,
    target_kind,
)
from scoring_core.errors import InputError, SamescoreError
from scoring_core.runtime.files import read_input
from scoring_core.runtime.output import WholeFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen
    from typing import IO

    from scoring_core.runtime.files import Text


def source_name(source: str) -> str:
    return "standard input" if source in ("", "-") else source


def read_source(source: str) -> tuple[Text, int]:
    """All the bytes, and the wait status if the source is a command (else 0)."""
    kind = source_kind(source)
    if kind == STANDARD:
        return read_input(0, source_name(source)), 0
    if kind != COMMAND:
        path, offset = split_offset(source)
        return read_input(path, offset=offset or 0), 0
    try:
        with _start(source[:-1], reading=True) as command:
            assert command.stdout
            data = read_input(command.stdout.fileno(), source)
    except OSError as error:
        raise InputError(f"cannot be run: {error.strerror}", source) from None
    return data, _wait_status(command)


def _wait_status(command: Popen[bytes]) -> int:
    """As C's `wait` gives it."""
    status = command.wait()
    return status << 8 if status >= 0 else -status


def command_failure(wait_status: int) -> str:
    if wait_status & 0xFF:
        return f"the command was killed by signal {wait_status}"
    return f"the command failed with status {wait_status >> 8}"


def _start(command: str, reading: bool) -> Popen[bytes]:
    from subprocess import PIPE, Popen

    # The command may name a descriptor that we inherited, as the shell's <(...) does.
    stdin, stdout = (None, PIPE) if reading else (PIPE, None)
    return Popen(command, shell=True, stdin=stdin, stdout=stdout, close_fds=False)


class Output:
    """A context manager whose failures name the target. A file appears whole or not at all."""

    def __init__(self, name: str, kind: str) -> None:
        self._name = name
        self._kind = kind

    def __enter__(self) -> Output:
        self._stream: IO[bytes]
        try:
            if self._kind == STANDARD:
                self._stream = open(1, "wb", closefd=False)
            elif self._kind == COMMAND:
                self._command = _start(self._name[1:], reading=False)
                assert self._command.stdin
                self._stream = self._command.stdin
            else:
                self._file = WholeFile(self._name)
                self._stream = self._file.__enter__()
        except OSError as error:
            raise self._explained(error) from None
        return self

    def write(self, data: bytes | memoryview) -> None:
        """Flushes, so that log lines keep their place when both go to one file."""
        try:
            self._stream.write(data)
            self._stream.flush()
        except OSError as error:
            raise self._explained(error) from None

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if self._kind in (STANDARD, COMMAND):
                self._stream.close()
            else:
                self._file.__exit__(failure)
        except OSError as error:
            if failure is None:
                raise self._explained(error) from None
        finally:
            status = _wait_status(self._command) if self._kind == COMMAND else 0
        if status and failure is None:
            raise SamescoreError(f"{self._name}: {command_failure(status)}")

    def _explained(self, error: OSError) -> Exception:
        if isinstance(error, BrokenPipeError) and self._kind != COMMAND:
            return error
        name = "standard output" if self._kind == STANDARD else self._name
        return SamescoreError(f"{name}: cannot be written: {error.strerror}")


def open_target(target: str) -> Output:
    return Output(target, target_kind(target))
