"""Kaldi's command lines and --config files."""

from __future__ import annotations

from scoring_core.errors import InputError, SamescoreError
from scoring_core.runtime.c_numbers import INFINITY, f32
from scoring_core.runtime.files import os_string, read_file
from scoring_core.runtime.text import clean_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

BLANKS = " \t\n\r\f\v"
STANDARD_OPTIONS = {"config": "", "help": False, "print-args": True, "verbose": 0}
BOOLEANS = {"true": True, "t": True, "1": True, "": True, "false": False, "f": False, "0": False}
MICROSOFT_NUMBERS = {"1.#inf": "inf", "-1.#inf": "-inf", "1.#qnan": "nan", "-1.#qnan": "-nan"}


def positional_indices(argv: Sequence[str]) -> list[int]:
    """Where the positional arguments are in a whole argv."""
    indices = list(range(_options_end(argv), len(argv)))
    if "--" in argv[1:]:
        indices.remove(argv.index("--", 1))
    return indices


def parse_options(argv: Sequence[str], defaults: Mapping[str, object]) -> dict[str, Any]:
    """Each option's value, which has the type of its default. Floats are single precision."""
    options: dict[str, Any] = {**STANDARD_OPTIONS, **defaults}
    # Kaldi looks for these two first, and among the positional arguments too.
    for argument in argv[1:]:
        if argument == "--":
            break
        if argument.startswith("--"):
            name, value = _split(argument)
            if name == "config":
                _read_config(value or "", options)
            elif name == "help":
                return {**options, "help": True}
    for argument in argv[1 : _options_end(argv)]:
        _set(argument, options)
    return {**options, "help": False}


def parse_float(text: str) -> float | None:
    """The single-precision number that Kaldi reads in an argument, if any."""
    text = text.strip(BLANKS).lower()
    text = MICROSOFT_NUMBERS.get(text, text)
    if not text.isascii() or not text.isprintable() or "_" in text:
        return None
    try:
        value = f32(float(text))
    except ValueError:
        return None
    return None if abs(value) == INFINITY and "inf" not in text else value


def _parse_integer(text: str) -> int | None:
    digits = text[1:] if text.startswith(("+", "-")) else text
    if not (digits.isascii() and digits.isdigit()) or len(digits) > 100:
        return None
    return int(text) if -(2**31) <= int(text) < 2**31 else None


def _options_end(argv: Sequence[str]) -> int:
    for index in range(1, len(argv)):
        if argv[index] == "--" or not argv[index].startswith("--"):
            return index
    return len(argv)


def _split(argument: str) -> tuple[str, str | None]:
    name, equals, value = argument[2:].partition("=")
    return name.lower().replace("_", "-"), value.strip(BLANKS) if equals else None


def _set(argument: str, options: dict[str, Any]) -> None:
    name, text = _split(argument)
    if name not in options:
        known = ", ".join(f"--{name}" for name in options)
        raise SamescoreError(f"Invalid option {argument}; the options are {known}")
    value: object
    if isinstance(options[name], bool):
        value, wanted = None if text == "" else BOOLEANS.get((text or "").lower()), "true or false"
    elif isinstance(options[name], int):
        value, wanted = _parse_integer(text or ""), "a decimal integer of 32 bits"
    elif isinstance(options[name], float):
        value, wanted = parse_float(text or ""), "a number"
    else:
        value, wanted = text, "a value"
    if value is None:
        raise SamescoreError(f"Invalid option {argument}: --{name}= must be followed by {wanted}")
    options[name] = value


def _read_config(path: str, options: dict[str, Any]) -> None:
    try:
        data = read_file(path)
    except OSError as error:
        raise SamescoreError(f"Cannot open config file: {path}: {error.strerror}") from None
    for number, line in enumerate(clean_text(data, path).splitlines(), 1):
        setting = line.partition(b"#")[0].strip()
        if setting and not setting.startswith(b"--"):
            raise InputError("a config line must look like --name=value", path, number)
        if setting:
            try:
                _set(os_string(setting), options)
            except SamescoreError as error:
                raise InputError(str(error), path, number) from None
