"""What a drop-in does when `samescore diff --legacy` is running the recipe that calls it.

It gives the call to both programs, apart from the recipe, and records how they compare. Then it
runs as usual, so that the recipe's pipes, files and logs get just what they always get.
"""

import os
import shutil
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from kaldi_compat.log import Log
from samescore.diff.commands import compare_legacy_runs
from samescore.diff.evidence import REPEAT_SCRIPT, keep_evidence
from samescore.diff.findings import Call, Comparison, DiffOptions, merged
from samescore.diff.isolation import IsolatedCommand
from samescore.diff.programs import LEGACY_RUN, Run, legacy_program, run_legacy, run_ours
from samescore.diff.records import Orders, write_record
from samescore.drop_ins import DropIn
from scoring_core.errors import SamescoreError
from scoring_core.runtime.process import PIPE_CLOSED, TROUBLE

Main = Callable[[list[str]], int]


def witness(program: str, main: Main, argv: list[str], calls_folder: str) -> int:
    """Stands in for `main(argv)`. A call that cannot be recorded fails, so that it is noticed."""
    if calls_folder == LEGACY_RUN:
        if os.path.islink(argv[0]):  # The legacy program is a wrapper, and its target was replaced.
            return _refuse(f"{argv[0]} is a link to samescore's own program, not the legacy one")
        return main(argv)
    if not argv[1:] or "--help" in argv:
        return main(argv)  # A recipe's test that the program is there. Usage prose may differ.
    try:
        return _witnessed(program, main, argv, Path(calls_folder))
    except BrokenPipeError:
        raise
    except (OSError, KeyError) as error:
        return _refuse(
            f"{argv[0]} cannot record this call in {calls_folder}: {error}."
            " On a cluster, give --keep a folder that every node shares"
        )


def _refuse(problem: str) -> int:
    print(f"samescore diff: {problem}", file=sys.stderr, flush=True)
    return TROUBLE


def _witnessed(program: str, main: Main, argv: list[str], calls_folder: Path) -> int:
    orders = Orders.read(calls_folder)
    tool = DropIn(program, orders.tools[program])
    # The clock in its name puts the calls in order.
    folder = Path(mkdtemp(prefix=f"{time.time_ns()}-", dir=calls_folder))
    call = Call(tool.name, tuple(argv[1:]), os.getcwd(), rivals=_rivals(tool, orders))
    write_record(folder, call, Comparison(troubles=("it was killed, or is still running",)))

    command = IsolatedCommand(tool, argv[1:], folder / tool.name)
    command.scratch.mkdir()
    runs: dict[str, Run] = {}
    found = _compared(command, orders, runs)
    if runs.keys() == {"legacy", "ours"}:
        call = replace(
            call, legacy_seconds=runs["legacy"].seconds, our_seconds=runs["ours"].seconds
        )
    if not found.same:
        keep_evidence(command, runs, orders.samescore, orders.legacy)
        call = replace(call, repeat=str(command.scratch / REPEAT_SCRIPT))

    status = _run_as_usual(main, argv[0], command)
    if "ours" in runs and status not in (runs["ours"].status, PIPE_CLOSED):
        problem = f"it ended with status {status} in the recipe: could it write its output?"
        found = merged([found, Comparison(troubles=(problem,))])
    write_record(folder, replace(call, verdict=found.verdict), found)
    if not call.repeat:
        shutil.rmtree(command.scratch, ignore_errors=True)
    return status


def _rivals(called: DropIn, orders: Orders) -> tuple[str, ...]:
    """A recipe that finds this tool by PATH finds the others so, and their calls go unseen."""
    if called.rival_on_path() or not shutil.which(called.name):
        return ()
    tools = map(DropIn._make, orders.tools.items())
    rivals = (tool.rival_on_path() for tool in tools if tool.name in orders.replaceable)
    return tuple(filter(None, rivals))


def _compared(command: IsolatedCommand, orders: Orders, runs: dict[str, Run]) -> Comparison:
    """Each run that is made is put in `runs`."""
    try:
        command.save_inputs()
        command.redirect_outputs()
        runs["legacy"] = run_legacy(legacy_program(orders.legacy, command.tool), command)
        runs["ours"] = run_ours(command)
        options = DiffOptions(orders.tolerance)
        return compare_legacy_runs(command.tool, runs["legacy"], runs["ours"], options)
    except (SamescoreError, OSError) as error:
        return Comparison(troubles=(str(error),))


def _run_as_usual(main: Main, program: str, command: IsolatedCommand) -> int:
    for descriptor, copy in command.descriptors.items():
        os.dup2(os.open(copy, os.O_RDONLY), descriptor)
    arguments = [command.replayed.get(place, word) for place, word in enumerate(command.typed)]
    try:
        if command.is_kaldi and command.replayed and not any("--print" in w for w in arguments):
            # Kaldi echoes its arguments, and recipes save that with the result.
            Log(command.tool.name).echo(command.typed)
            arguments.insert(0, "--print-args=false")
        return main([program, *arguments])
    except BrokenPipeError:
        return PIPE_CLOSED
