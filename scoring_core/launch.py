"""Starting a drop-in, whose modules come from one file where the install has it.

Finding, checking and opening fifty modules one by one would be a tenth of hresults-digits.
setup.py writes the bundle. A checkout has none, so that an edit there takes effect.
"""

import gc
import marshal
import os
import sys

# `importlib.machinery` has the same names, and would cost half of the gain.
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import ExtensionFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

BUNDLE_NAME = f"drop_ins.{sys.implementation.cache_tag}.bundle"
INDEX_SIZE_BYTES = 4


class Bundle:
    """An importer. The file holds the size of an index, the index, and each module's byte code.

    By module, the index has a path, and the start and size of its code. A compiled module has no
    code, and its path is that of a library, which may hold others too.
    """

    def __init__(self, path: str, stamp: tuple[int, int]) -> None:
        self._path = path
        self._stamp = stamp
        self._root = os.path.dirname(os.path.dirname(path))
        size = int.from_bytes(self._read(0, INDEX_SIZE_BYTES), "little")
        self._index: dict[str, tuple[str, int, int]]
        self._index = marshal.loads(self._read(INDEX_SIZE_BYTES, size))
        self._code_start = INDEX_SIZE_BYTES + size

    def _read(self, start: int, size: int) -> bytes:
        """Kept open, the file would pass for a closed stdin or a mistyped /dev/fd/3."""
        descriptor = os.open(self._path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        os.lseek(descriptor, start, os.SEEK_SET)
        data = os.read(descriptor, size)
        os.close(descriptor)
        return data

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        # After an upgrade during the run, the index would be that of another file.
        if name not in self._index or _stamp(self._path) != self._stamp:
            return None
        relative, _, size = self._index[name]
        origin = self._root + os.sep + relative
        loader = self if size else ExtensionFileLoader(name, origin)
        spec = ModuleSpec(name, loader, origin=origin)  # type: ignore[arg-type]
        if relative.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(origin)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """None asks for an ordinary module."""

    def exec_module(self, module: "ModuleType") -> None:
        _, start, size = self._index[module.__name__]
        exec(marshal.loads(self._read(self._code_start + start, size)), vars(module))


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def launch(program: str, module: str) -> None:
    """Run the `main` of a tool's module, and end the process."""
    gc.disable()
    path = os.path.join(os.path.dirname(__file__), BUNDLE_NAME)
    if stamp := _stamp(path):
        sys.meta_path.insert(0, Bundle(path, stamp))
    from scoring_core.runtime.process import run_tool

    # The import is within `run_tool`, which handles Ctrl-C.
    run_tool(program, lambda argv: __import__(module, fromlist=["main"]).main(argv))
