"""HTK's command line: script files, and what counts as a switch, a number or a string."""

from htk_compat.errors import HtkError
from htk_compat.formats.passages import require_htk_file
from scoring_core.errors import shown
from scoring_core.runtime.c_numbers import f32
from scoring_core.runtime.files import os_string


def starts_like_number(text: bytes) -> bool:
    return text[1:2].isdigit() if text.startswith((b"+", b"-")) else text[:1].isdigit()


def c_number(text: bytes) -> float | None:
    """The value, if HTK takes the text for a number: all of it must suit C's strtod."""
    if not starts_like_number(text) or b"_" in text or text[-1:].isspace():
        return None
    try:
        return float.fromhex(text.decode()) if b"0x" in text[:3].lower() else float(text)
    except (ValueError, OverflowError):
        return None


def c_integer(text: bytes) -> int:
    """C's `(int) strtol(text, NULL, 0)`, which reads 010 as 8 and 1e3 as 1."""
    digits = text.lstrip(b"+-").lower()
    base = 16 if digits.startswith(b"0x") else 8 if digits.startswith(b"0") else 10
    digits = digits.removeprefix(b"0x").lstrip(b"0")
    length = len(digits) - len(digits.lstrip(b"0123456789abcdef"[:base]))
    value = int(b"0" + digits[: min(length, 30)], base)
    value = max(-value, -(2**63)) if text.startswith(b"-") else min(value, 2**63 - 1)
    return (value + 2**31) % 2**32 - 2**31


class Quoted(bytes):
    """A word of a -S file that was in quotes, and so is never a switch."""


def is_switch(text: bytes) -> bool:
    return text[:1] == b"-" and not isinstance(text, Quoted) and c_number(text) is None


def read_script(path: bytes) -> list[bytes]:
    """The words of a -S file. A quote counts at the start of a word, and there are no escapes."""
    report = (5010, f"SetScriptFile: Cannot open script file {os_string(path)}")
    source = require_htk_file(path, report)
    data = source.data[:]
    if b'"' not in data and b"'" not in data:
        return data.split()
    import re

    words = []
    for found in re.finditer(rb"""(?s)(["'])(.*?)\1|\S+""", data):
        if not found[1] and found[0][0] in b"\"'":
            report = (5051, "ScriptWord: Closing quote missing in script file")
            raise source.error(found.start(), "this quote is never closed", report)
        words.append(Quoted(found[2]) if found[1] else found[0])
    return words


class Arguments:
    """The arguments that are still to be read.

    HTK keeps a string from a -S file in a buffer that the next word overwrites. `will_be_lost`
    says whether the `latest` string is such a one.
    """

    def __init__(self, words: list[bytes], script: list[bytes], extended_names: bool) -> None:
        self._words = (words + script)[::-1]
        self._script_size = len(script)
        self._extended_names = extended_names
        self.latest, self.will_be_lost = b"", False

    def __bool__(self) -> bool:
        return bool(self._words)

    def switch(self) -> str | None:
        """The next argument's letter, if it is a switch."""
        if not self._words or not is_switch(self._words[-1]):
            return None
        letters = self._words.pop()[1:]
        if len(letters) != 1:
            raise HtkError(
                f"-{shown(letters)}: give each switch on its own, as a dash and one letter",
                (3319, f"HResults: Bad switch {shown(letters)}; must be single letter"),
            )
        return chr(letters[0])

    def string(self, report: str, need: str) -> bytes:
        if not self._words or is_switch(self._words[-1]):
            found = f", not the switch {shown(self._words[-1])}" if self._words else ""
            raise HtkError(need + found, (3319, f"HResults: {report}"))
        text = self.latest = bytes(self._words.pop())  # Compiled code refuses a Quoted.
        is_extended = self._extended_names and (ord("[") in text or ord("=") in text)
        self.will_be_lost = len(self._words) < self._script_size and not is_extended
        if not is_extended:
            return text
        _, bracket, indices = text.partition(b"[")
        if b"," in indices:
            if b"]" not in indices.partition(b",")[2]:
                raise HtkError(
                    f"{shown(text)} reads as name[first,last] without its ]; "
                    "set EXTENDFILENAMES = F to use it as it is",
                    (5024, "RegisterExtFileName: ] missing in index spec"),
                )
            text = text[: text.index(bracket)]
        return text.partition(b"=")[0]

    def integer(self, switch: str, least: int, most: int) -> int:
        text = self._words.pop() if self._words else b""
        problem = f"-{switch} needs a whole number from {least} to {most}"
        if c_number(text) is None or b"." in text:
            report = f"GetChkedInt: Integer Arg Required for {switch} option"
            raise HtkError(problem, (5021, report))
        if not least <= c_integer(text) <= most:
            report = f"GetChkedInt: Integer arg out of range in {switch} option"
            raise HtkError(problem, (5022, report))
        return c_integer(text)

    def real(self, switch: str, least: float, most: float) -> float:
        value = c_number(self._words.pop() if self._words else b"")
        problem = f"-{switch} needs a number from {least:g} to {most:g} that starts with a digit"
        if value is None:
            raise HtkError(problem, (5021, f"GetChkedFlt: Float Arg Required for {switch} option"))
        if not f32(least) <= f32(value) <= f32(most):
            report = f"GetChkedFlt: Float arg out of range in {switch} option"
            raise HtkError(problem, (5022, report))
        return f32(value)
