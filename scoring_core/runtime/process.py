"""How a drop-in's process starts and ends."""

from __future__ import annotations

import os
import sys

from scoring_core.runtime import files
from scoring_core.runtime.compiled import COMPILED, SLOW_INSTALL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

TROUBLE = 2  # The status of `samescore` when it can give no answer.
# What a shell reports for a program killed by SIGINT or SIGPIPE, as the legacy tools are.
INTERRUPTED = 130
PIPE_CLOSED = 141
# `samescore diff` names the folder for a recipe's calls in this variable, and at the end of PATH.
CALLS_VARIABLE = "SAMESCORE_CALLS"
CALLS_SUFFIX = ".samescore-calls"
REUSED_BYTES = 4 << 20


def run_tool(program: str, main: Callable[[list[str]], int]) -> NoReturn:
    """Call a tool's `main` with the whole of argv, and leave with its status.

    `main` reports its own errors, a failure to flush stdout among them, but lets
    BrokenPipeError and KeyboardInterrupt through: they end the process quietly.
    """
    files.may_map = COMPILED and sys.platform == "linux"
    # Once glibc has freed a block this large it keeps freed memory for reuse, which saves page
    # faults worth 5% of hresults-words. The block is never touched, so it costs nothing.
    bytes(REUSED_BYTES)
    try:
        if SLOW_INSTALL and os.isatty(2):  # Recipes often merge stderr into their results.
            print(f"note: {SLOW_INSTALL}", file=sys.stderr)
        if calls_folder := _calls_folder():
            # The one import against the layers, and made only under `samescore diff`.
            watcher = __import__("samescore.diff.witness", fromlist=["witness"])
            status = watcher.witness(program, main, sys.argv, calls_folder)
        else:
            status = main(sys.argv)
    except BrokenPipeError:
        status = PIPE_CLOSED
    except KeyboardInterrupt:
        status = INTERRUPTED
    os._exit(status)  # Tearing the interpreter down would cost more than a small job does.


def _calls_folder() -> str | None:
    last_on_path = os.environ.get("PATH", "").rpartition(CALLS_SUFFIX)[0].split(os.pathsep)[-1]
    return os.environ.get(CALLS_VARIABLE) or (last_on_path and last_on_path + CALLS_SUFFIX)
