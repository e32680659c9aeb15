"""HTK's configuration files, and the variables that they set."""

from __future__ import annotations

import os

from htk_compat.arguments import c_integer, c_number, starts_like_number
from htk_compat.errors import HtkError
from htk_compat.formats.fields import read_string
from htk_compat.formats.passages import require_htk_file
from scoring_core.runtime.files import os_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Value = TypeVar("Value", bytes, int, float, bool)

BOOLEANS = {b"T": True, b"TRUE": True, b"F": False, b"FALSE": False}
DEEPEST_INCLUDE = 16
MALFORMED = 5050
# For each type: HTK's name for it and ours.
KINDS = {
    bytes: ("StrCKind", "text"),
    int: ("IntCKind", "a whole number"),
    float: ("FltCKind", "a number"),
    bool: ("BoolCKind", "T or F"),
}


class Setting:
    def __init__(self, value: bytes | float, shown: bytes, place: str) -> None:
        self.value, self.shown, self.place = value, shown, place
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


def _setting(text: bytes, place: str) -> Setting:
    if text in BOOLEANS:
        return Setting(BOOLEANS[text], b"TRUE" if BOOLEANS[text] else b"FALSE", place)
    number = c_number(text)
    if number is None:
        # HTK loses a text that starts like a number.
        return Setting(text, b"(null)" if starts_like_number(text) else text, place)
    if b"." in text:
        return Setting(number, b"%f" % number, place)
    return Setting(c_integer(text), b"%d" % c_integer(text), place)


class ConfigReader:
    """Line ends matter only to comments: a setting may span lines or share one."""

    def __init__(self, path: bytes, config: Config, depth: int = 0) -> None:
        name = self.file_name = os_string(path)
        self.source = require_htk_file(
            path,
            (5010, f"InitSource: Cannot open source file {name}"),
            (5010, f"ReadConfigFile: Can't open file {name}"),
        )
        self.data = self.source.data[:]
        self.folder = os.path.dirname(path)
        self.config, self.depth = config, depth
        self.at = 0

    def read(self) -> None:
        while byte := self._peek():
            if byte == b"#":
                self._comment()
            else:
                self._assignment()

    def _peek(self) -> bytes:
        """The next byte that is not white space, or nothing at the end."""
        while self.data[self.at : self.at + 1].isspace():
            self.at += 1
        return self.data[self.at : self.at + 1]

    def _take(self, sign: bytes) -> bool:
        found = self._peek() == sign
        self.at += found
        return found

    def _name(self) -> str:
        self._peek()
        start = self.at
        while self.data[self.at : self.at + 1].isalnum():
            self.at += 1
        return self.data[start : self.at].decode().upper()

    def _string(self) -> bytes | None:
        if not self._peek():
            return None
        try:
            text, self.at = read_string(self.data, self.at)
        except EOFError:
            report = (5013, "ReadString: File end within quoted string")
            raise self.source.error(self.at, "this quote is never closed", report) from None
        return text

    def _comment(self) -> None:
        start = self.at
        end = self.data.find(b"\n", start) % (len(self.data) + 1)
        if self.data[start + 1 : end].split()[:1] != [b"include"]:
            self.at = end
            return
        self.at = self.data.index(b"include", start) + len(b"include")
        path = self._string()
        if path is None:
            return
        if self.depth == DEEPEST_INCLUDE:
            report = f"ReadConfigFile: max #include depth reached ({self.file_name})"
            raise self.source.error(
                start, "files include each other without end", (MALFORMED, report)
            )
        try:
            ConfigReader(os.path.join(self.folder, path), self.config, self.depth + 1).read()
        except HtkError as error:
            if error.reports[0][0] != 5010 or "(included at" in str(error):
                raise
            explanation = f"{error} (included at {self.source.place(start)})"
            raise HtkError(explanation, *error.reports) from None

    def _assignment(self) -> None:
        start = self.at
        module, name = "", self._name()
        if self._take(b":"):
            module, name = name, self._name()
        # HTK 3.5 adds `NAME ~` and `NAME += value`, and recipes give HResults the same files.
        if name and self._take(b"~"):
            self.config.settings.pop((module, name), None)
            return
        earlier = self.config.settings.get((module, name)) if self._take(b"+") else None
        if not self._take(b"="):
            problem = "a setting is `[MODULE:] NAME = value`, with letters and digits in names"
            report = f"ReadConfigFile: = expected in {self.file_name}"
            raise self.source.error(start, problem, (MALFORMED, report))
        text = self._string()
        if text is None:
            problem = f"{name} has no value, or an incomplete escape"
            report = f"ReadConfig: parameter value expected in {self.file_name}"
            raise self.source.error(start, problem, (MALFORMED, report))
        setting = _setting(text, self.source.place(start))
        if earlier:
            setting = Setting(earlier.shown + text, earlier.shown + text, setting.place)
        self.config.settings[module, name] = setting
