"""Running a whole recipe, with every call of a drop-in also given to the legacy program."""

import os
import select
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from samescore.diff.commands import Command, words_of
from samescore.diff.findings import Comparison, DiffOptions, merged
from samescore.diff.outputs import USUAL_OPTIONS
from samescore.diff.programs import Folders, legacy_folders, legacy_program
from samescore.diff.records import Orders, read_record
from samescore.drop_ins import drop_ins
from scoring_core.errors import SamescoreError
from scoring_core.runtime.process import CALLS_SUFFIX, CALLS_VARIABLE

_PATIENCE_SECONDS = 2


def compare_recipe(
    legacy: Folders,
    command: Command,
    options: DiffOptions = USUAL_OPTIONS,
    keep: str | os.PathLike[str] | None = None,
    stdout: int | None = None,
) -> Comparison:
    """Run any command, and compare each call that it makes of a drop-in with the legacy program.

    The calls are recorded in a new folder under `keep`, or else under the temporary folder. Only
    those that did not match are left there. `stdout` is a descriptor for the command's output.
    """
    words, folders = words_of(command), legacy_folders(legacy)
    replaceable = list(_legacy_tools(folders))
    if not replaceable:
        raise SamescoreError(f"there is no legacy program in {os.pathsep.join(folders)}")
    if keep is not None:
        os.makedirs(keep, exist_ok=True)
    calls_folder = Path(mkdtemp(CALLS_SUFFIX, "", keep)).absolute()
    found = Comparison()
    try:
        tools = dict(drop_ins().values())
        samescore = shutil.which("samescore", path=sysconfig.get_path("scripts")) or "samescore"
        Orders(folders, replaceable, options.tolerance, tools, samescore).write(calls_folder)
        status = _run(words, calls_folder, stdout)
        found = merged(_recorded_calls(calls_folder))
    finally:
        _remove_all_but_evidence(calls_folder, found)
    troubles = []
    if status:
        ending = f"failed with status {status}" if status > 0 else f"was killed by signal {-status}"
        troubles.append(f"{shlex.quote(words[0])} {ending}")
    if not found.calls:
        cause = "" if status else f". {_cause(replaceable)}"
        troubles.append(f"no drop-in was called, so nothing was compared{cause}")
    elif found.same and not found.reports:
        troubles.append("no call printed a report")
    troubles += [
        f"the recipe's PATH leads to {rival}, not to the drop-in, so no call of it was compared"
        for rival in dict.fromkeys(rival for call in found.calls for rival in call.rivals)
    ]
    notes = _blind_spots(folders, replaceable, found) if found.calls else ()
    return merged([Comparison(troubles=tuple(troubles), notes=tuple(notes)), found])


def _blind_spots(folders: list[str], replaceable: list[str], found: Comparison) -> Iterator[str]:
    """A call that never reaches a drop-in leaves no trace, so say where one could have gone."""
    if unused := [name for name in replaceable if all(call.tool != name for call in found.calls)]:
        yield f"never called as a drop-in: {', '.join(unused)}"
    for folder in dict.fromkeys(folders):
        if any(tool.rival_on_path(folder) for tool in drop_ins().values()):
            yield (
                "a call of a legacy program by its full path is not seen; if the recipe has one,"
                f" first run: samescore link {shlex.quote(folder)} --replace"
            )


def _legacy_tools(folders: list[str]) -> Iterator[str]:
    for tool in drop_ins().values():
        with suppress(SamescoreError):
            legacy_program(folders, tool)
            yield tool.name


def _run(words: list[str], calls_folder: Path, stdout: int | None) -> int:
    """Returns when the command has ended, and any job that it left running."""
    # A recipe may set PATH anew, and queue.pl passes on nothing else. So both name the folder.
    path = os.environ.get("PATH", os.defpath) + os.pathsep + str(calls_folder)
    environment = os.environ | {CALLS_VARIABLE: str(calls_folder), "PATH": path}
    # Each process of the recipe inherits this pipe, so it closes when the last of them ends.
    reader, writer = os.pipe()
    with open(reader, "rb", buffering=0) as running:
        try:
            os.set_inheritable(writer, os.name == "posix")
            status = subprocess.call(words, env=environment, stdout=stdout, close_fds=False)
        except OSError as error:
            hint = "; put its shell in front of it" if os.path.isfile(words[0]) else ""
            if not hint and " " in words[0]:
                hint = "; give the command without quotes, or after bash -c"
            raise SamescoreError(f"{words[0]} cannot be run: {error.strerror}{hint}") from None
        finally:
            os.close(writer)
        if os.name == "posix" and not select.select([running], [], [], _PATIENCE_SECONDS)[0]:
            print("samescore: waiting for the jobs that the recipe left running", file=sys.stderr)
        running.readall()
    return status


def _recorded_calls(calls_folder: Path) -> Iterator[Comparison]:
    if not calls_folder.is_dir():
        raise SamescoreError(f"the recipe removed {calls_folder}; give --keep another folder")
    numbers: Counter[str] = Counter()
    notes: set[str] = set()
    for folder in sorted(filter(Path.is_dir, calls_folder.iterdir())):
        try:
            found = read_record(folder)
        except (OSError, ValueError):
            yield Comparison(troubles=("a call was killed as it began, or could not be recorded",))
            continue
        (call,) = found.calls
        numbers[call.tool] += 1
        call = replace(call, number=numbers[call.tool])
        new_notes = tuple(note for note in found.notes if note not in notes)
        notes.update(new_notes)
        troubles = tuple(f"{call.name}: {trouble}" for trouble in found.troubles)
        yield replace(found, calls=(call,), notes=new_notes, troubles=troubles).at(call.name)


def _remove_all_but_evidence(calls_folder: Path, found: Comparison) -> None:
    kept = {Path(call.repeat).parent.parent for call in found.calls if call.repeat}
    if not kept:
        shutil.rmtree(calls_folder, ignore_errors=True)
        return
    for path in set(calls_folder.iterdir()) - kept:
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()


def _cause(tools: list[str]) -> str:
    """The likeliest reason why none of these tools was called as a drop-in."""
    if os.path.isfile("path.sh"):
        cause = "path.sh may put the legacy programs first on PATH: end it with"
    elif any(shutil.which(name) and not drop_ins()[name].rival_on_path() for name in tools):
        cause = "The recipe may have skipped its scoring, or may set PATH itself: follow that with"
    else:
        cause = "The drop-ins are not first on PATH: run"
    return (
        f"{cause} the line that `samescore link DIR` prints. If the recipe spells out the"
        " programs' folder, use `samescore link FOLDER --replace`"
    )
