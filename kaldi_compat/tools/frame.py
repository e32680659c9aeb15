"""The frame that the four tools share: options, usage, errors and the status."""

from __future__ import annotations

from kaldi_compat.formats.streams import open_target
from kaldi_compat.log import Log
from kaldi_compat.options import parse_options, positional_indices
from scoring_core.errors import SamescoreError
from scoring_core.runtime.console import write_stderr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

WRONG_ARGUMENT_COUNT = 1
FAILED = 255
STANDARD_USAGE = """\
  --config=FILE               Read options from FILE, one --name=value a line
  --help                      Show this text
  --print-args=true           Echo the command line to stderr
  --verbose=0                 The level of logging
"""


def run_job(
    job: Callable[[list[str], dict[str, Any], Log], int],
    argv: list[str],
    *,
    program: str,
    usage: str,
    defaults: Mapping[str, object],
    argument_counts: tuple[int, ...],
) -> int:
    """Call `job` with the positional arguments and the options, and return the exit status."""
    log = Log(program)
    try:
        options = parse_options(argv, defaults)
        if options["help"]:
            write_stderr(usage + STANDARD_USAGE)
            return 0
        if options["print-args"]:
            log.echo(argv[1:])
        arguments = [argv[index] for index in positional_indices(argv)]
        if len(arguments) not in argument_counts:
            write_stderr(usage + STANDARD_USAGE)
            return WRONG_ARGUMENT_COUNT
        return job(arguments, options, log)
    except SamescoreError as error:
        log.write("ERROR", str(error))
    except MemoryError:
        log.write("ERROR", "Out of memory; score the input in parts")
    return FAILED


def print_report(text: str) -> None:
    with open_target("-") as stdout:
        stdout.write(text.encode())
