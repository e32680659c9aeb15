"""HTK's configuration variables. config_files.py reads them."""

from __future__ import annotations

from htk_compat.errors import HtkError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Value = TypeVar("Value", bytes, int, float, bool)

# For each type: HTK's name for it and ours.
KINDS = {
    bytes: ("StrCKind", "text"),
    int: ("IntCKind", "a whole number"),
    float: ("FltCKind", "a number"),
    bool: ("BoolCKind", "T or F"),
}


class Setting:
    def __init__(self, value: bytes | float, shown: bytes, place: str) -> None:
        self.value = value
        self.shown = shown
        self.place = place
        self.read = False


class Config:
    def __init__(self) -> None:
        # By module and name. The module of a global setting is empty.
        self.settings: dict[tuple[str, str], Setting] = {}

    def get(self, module: str, name: str, default: Value) -> Value:
        """The module's own value, else the global one. It must have the default's type."""
        setting = self.settings.get((module, name)) or self.settings.get(("", name))
        if setting is None:
            return default
        value = setting.value
        found, wanted = type(value), type(default)
        if found is not wanted and (found, wanted) != (int, float):
            report = f"FindConfParm: {name} is {KINDS[found][0]} but should be type "
            problem = f"{setting.place}: {name} must be {KINDS[wanted][1]}"
            raise HtkError(problem, (5072, report + KINDS[wanted][0]))
        setting.read = True
        return wanted(value)  # type: ignore[arg-type]

    def listing(self) -> bytes:
        """What -D prints."""
        if not self.settings:
            return b"\nNo HTK Configuration Parameters Set\n\n"
        row = b"%b %-14b  %-14b  %16b\n"
        rows = [
            row % (b" " if setting.read else b"#", module.encode(), name.encode(), setting.shown)
            for (module, name), setting in reversed(self.settings.items())
        ]
        heading = row % (b" ", b"Module/Tool", b"Parameter", b"Value")
        return b"\nHTK Configuration Parameters[%d]\n%b%b\n" % (len(rows), heading, b"".join(rows))
