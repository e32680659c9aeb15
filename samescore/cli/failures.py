"""The one place where an exception becomes a message and an exit status."""

import functools
import os
import sys
from collections.abc import Callable
from typing import NoReturn, ParamSpec

from samescore.wording import printable
from scoring_core.errors import SamescoreError
from scoring_core.runtime.process import INTERRUPTED, PIPE_CLOSED, TROUBLE

Arguments = ParamSpec("Arguments")


def guarded(command: Callable[Arguments, object]) -> Callable[Arguments, None]:
    """Wrap a command. Typer alone would give status 1, which to `diff` means "different"."""

    @functools.wraps(command, updated=())
    def guarded_command(*arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        try:
            try:
                command(*arguments, **options)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            _leave(PIPE_CLOSED)
        except KeyboardInterrupt:
            _leave(INTERRUPTED)
        except SamescoreError as error:
            _leave(TROUBLE, str(error))
        except OSError as error:
            place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
            _leave(TROUBLE, f"{place}{error.strerror or error}")
        except MemoryError:
            _leave(TROUBLE, "out of memory")

    return guarded_command


def _leave(status: int, message: str = "") -> NoReturn:
    # What stdout still holds may be unwritable, and Python would try again on its way out.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if message:
        lines = "\n".join(map(printable, message.split("\n")))
        try:
            print(f"samescore: {lines}", file=sys.stderr, flush=True)
        except OSError:
            os._exit(status)
    raise SystemExit(status)
