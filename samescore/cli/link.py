"""`samescore link`."""

import os
import shlex
import stat
import sys
from typing import Annotated

import typer

from samescore.wording import counted, printable
from scoring_core.errors import SamescoreError


def link(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="It is made if it is not there.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Move the legacy programs in DIR aside.")
    ] = False,
    undo: Annotated[
        bool, typer.Option("--undo", help="Remove the links, and put the legacy programs back.")
    ] = False,
) -> None:
    """Put the drop-ins in a folder, and print the line that puts it first on PATH."""
    from samescore.links import link_drop_ins, unlink_drop_ins

    if replace and undo:
        raise SamescoreError("give only one of --replace and --undo")
    if undo:
        links, programs = unlink_drop_ins(folder)
        _say(f"Removed {counted(links, 'link')}, and put back {counted(programs, 'program')}.")
        return
    # A link among the folder's parents makes `..` lead elsewhere than its spelling suggests.
    whole_path = (os.path.realpath if os.pardir in folder else os.path.abspath)(folder)
    if os.pathsep in whole_path and not replace:
        raise SamescoreError(f"PATH cannot hold a folder with '{os.pathsep}' in it: {whole_path}")
    for place in link_drop_ins(folder, replace):
        _say(f"Moved {place.path} to {place.aside}")
    if replace:
        quoted = f'"{folder}"' if os.name == "nt" else shlex.quote(folder)
        _say(f"To go back: samescore link {quoted} --undo")
    if _is_appended():
        print(flush=True)  # The file's last line may lack its end.
    if os.name == "nt":
        _say("To put the drop-ins first on PATH, start your batch file with this line:")
        print(f'set "PATH={whole_path};%PATH%"')
    else:
        _say("To put the drop-ins first on PATH, end path.sh or your profile with this line:")
        # As bytes, since the shell must find the folder whatever its name's encoding.
        sys.stdout.buffer.write(os.fsencode(f'export PATH={shlex.quote(whole_path)}:"$PATH"\n'))


def _is_appended() -> bool:
    """Whether stdout is a file that already holds something, as in `>> path.sh`."""
    target = os.fstat(sys.stdout.fileno())
    return stat.S_ISREG(target.st_mode) and target.st_size > 0


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)
