"""Putting the drop-ins in a folder, in place of the legacy programs if asked, and undoing that.

There is no record to go stale: each step is one rename, link or removal, and every state between
two steps can be told from the folder itself. So either job may be interrupted and run again.
"""

import filecmp
import os
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from samescore.drop_ins import EXECUTABLE_SUFFIX, DropIn, drop_ins
from scoring_core.errors import SamescoreError

# A legacy program stays in its folder, since it may find its libraries or its target from there.
ASIDE_SUFFIX = ".before-samescore"


class Place(NamedTuple):
    """Where one drop-in goes."""

    folder: str
    tool: DropIn

    @property
    def path(self) -> str:
        return os.path.join(self.folder, self.tool.name + EXECUTABLE_SUFFIX)

    @property
    def aside(self) -> str:
        return os.path.join(self.folder, self.tool.name + ASIDE_SUFFIX + EXECUTABLE_SUFFIX)

    @property
    def installed(self) -> str:
        """The installer put it beside `samescore`."""
        folders = os.path.dirname(os.path.realpath(sys.argv[0])), sysconfig.get_path("scripts")
        for folder in folders:
            path = Place(folder, self.tool).path
            if os.path.isfile(path) and self.tool.is_started_by(path):
                return path
        raise SamescoreError(f"samescore's {self.tool.name} is not in {folders[0]}; install again")

    @property
    def target(self) -> str:
        """The needless `./` tells our links from the user's, even once the install is gone."""
        folder, name = os.path.split(self.installed)
        return os.path.join(folder, os.curdir, name)

    def holds_our_link(self) -> bool:
        if sys.platform == "win32":
            there = os.path.isfile(self.path) and not self.leads_to_installed()
            return there and filecmp.cmp(self.path, self.installed, shallow=False)
        mark = f"/./{os.path.basename(self.path)}"
        return os.path.islink(self.path) and os.readlink(self.path).endswith(mark)

    def leads_to_installed(self) -> bool:
        return os.path.realpath(self.path) == os.path.realpath(self.installed)

    def is_taken(self) -> bool:
        """By something that `link` did not put there."""
        return os.path.lexists(self.path) and not self.holds_our_link()


def link_drop_ins(folder: str, replace: bool) -> list[Place]:
    """Returns the places whose program was moved aside. A refusal changes nothing."""
    os.makedirs(folder, exist_ok=True)
    with _locked(folder):
        places = [place for place in _places(folder) if not place.leads_to_installed()]
        taken = [place for place in places if place.is_taken()]
        if taken and not replace:
            names = ", ".join(os.path.basename(place.path) for place in taken)
            raise SamescoreError(
                f"{folder} already has {names}; give another folder, or move the legacy programs"
                " aside with --replace"
            )
        _refuse_two_programs(taken)
        for place in taken:
            if os.path.isdir(place.path):
                raise SamescoreError(f"{place.path} is a folder, not a legacy program")
        for place in places:
            if place in taken:
                os.rename(place.path, place.aside)
            elif place.holds_our_link():
                os.remove(place.path)  # It leads to another install.
            if sys.platform == "win32":  # There, a link needs a privilege.
                shutil.copy(place.installed, place.path)
            else:
                os.symlink(place.target, place.path)
    return taken


def unlink_drop_ins(folder: str) -> tuple[int, int]:
    """Returns how many links were removed, and how many programs were put back."""
    places = _places(folder)
    with _locked(folder):
        _refuse_two_programs([place for place in places if place.is_taken()])
        linked = [place for place in places if place.holds_our_link()]
        moved = [place for place in places if os.path.lexists(place.aside)]
        for place in places:
            if place in moved:
                os.replace(place.aside, place.path)
            elif place in linked:
                os.remove(place.path)
    return len(linked), len(moved)


def _places(folder: str) -> list[Place]:
    return [Place(folder, tool) for tool in drop_ins().values()]


def _refuse_two_programs(taken: list[Place]) -> None:
    for place in taken:
        if os.path.lexists(place.aside):
            raise SamescoreError(
                f"{place.path} was installed after {place.aside} was moved aside;"
                " remove the one that you do not want"
            )


@contextmanager
def _locked(folder: str) -> Iterator[None]:
    """Of two runs at once, one could move the other's link over the program that it had saved."""
    if sys.platform == "win32":  # Its rename never overwrites.
        yield
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            with suppress(OSError):  # Some cluster file systems have no locks.
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
