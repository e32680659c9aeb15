"""Arrays that are not cleared. A page then costs nothing until it is used, by whichever thread."""

from __future__ import annotations

from array import array

import cython

if cython.compiled:
    from cython.cimports.cpython.array import clone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_EMPTY = {typecode: array(typecode) for typecode in "BHiqd"}


def unset_array(typecode: str, length: int) -> Any:  # noqa: ANN401
    """Its items may be anything. Not clearing them saves a tenth of sentences-longform."""
    if cython.compiled:
        return clone(_EMPTY[typecode], length, False)
    else:
        return array(typecode, [1]) * length  # Not zeros, so that tests see if one is relied on.


def array_with_room(typecode: str, room: int) -> Any:  # noqa: ANN401
    """An empty array that takes `room` items before it must move, and so touch new pages."""
    if cython.compiled:
        empty = clone(_EMPTY[typecode], room, False)
        empty.ob_size = 0
        return empty
    else:
        return array(typecode)


def unset_bytes(length: int) -> Any:  # noqa: ANN401
    """As `unset_array`, for a buffer that bytes can be copied into."""
    return memoryview(unset_array("B", length))
