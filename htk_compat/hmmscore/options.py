"""hmmscore.tcl's command line."""

from __future__ import annotations

import os

from scoring_core.errors import InputError, SamescoreError, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from htk_compat.formats.tcl_settings import TclVariables

SYNOPSIS = "hmmscore.tcl reference hypothesis [options]"
USAGE = f"""\
Usage: {SYNOPSIS}

Score recognised words against their references. Each side is a master label
file, a CSLU label file, a folder of label or .txt files, or a file with a line
`utterance-id word ...` for each utterance. A - in place of either takes it from
param(train,reference) or param(train,hypothesis) in the -config script.

Options, applied from left to right:
  -suppress LIST   Words to ignore on both sides, as one Tcl list
  -config FILE     A Tcl script of set commands; config(config,suppress) is the LIST
  -help            Show this text
"""
PARAMETERS = ("reference", "hypothesis")
SUPPRESS = "config(config,suppress)"


class Options:
    """With `help`, nothing else is filled in."""

    def __init__(self, arguments: list[str]) -> None:
        self.help = False
        self.reference = self.hypothesis = ""
        self.suppressed: list[bytes] = []
        parameters = []
        options = []
        waiting = iter(arguments)
        for argument in waiting:
            if argument in ("-help", "--help", "-h"):
                self.help = True
                return
            if argument in ("-suppress", "-config"):
                value = next(waiting, None)
                if value is None:
                    raise SamescoreError(f"{argument} needs a value; see -help")
                options.append((argument, value))
            elif argument.startswith("-") and argument != "-":
                raise SamescoreError(
                    f"unknown option {shown(os.fsencode(argument))}; "
                    "the options are -suppress, -config and -help"
                )
            else:
                parameters.append(argument)
        if len(parameters) != len(PARAMETERS):
            advice = "; quote a -suppress list" if len(parameters) > 2 and options else ""
            raise SamescoreError(
                f"2 parameters are needed, not {len(parameters)}{advice}; usage: {SYNOPSIS}"
            )
        settings = _settings(options) if options else None
        if settings:
            self.suppressed = _suppressed(settings)
        self.reference, self.hypothesis = (
            _parameter(name, value, settings)
            for name, value in zip(PARAMETERS, parameters, strict=True)
        )


def _settings(options: list[tuple[str, str]]) -> TclVariables:
    from htk_compat.formats.tcl_lists import to_text
    from htk_compat.formats.tcl_settings import TclValue, TclVariables

    settings = TclVariables()
    settings.set(SUPPRESS, TclValue("", "-suppress"))
    for option, value in options:
        if option == "-config":
            settings.read(value)
        else:
            settings.set(SUPPRESS, TclValue(to_text(os.fsencode(value)), option))
    return settings


def _suppressed(settings: TclVariables) -> list[bytes]:
    from htk_compat.formats.tcl_lists import TclError, split_list, to_bytes

    setting = settings.variables[SUPPRESS]
    try:
        return list(map(to_bytes, split_list(setting.value)))
    except TclError as error:
        raise InputError(
            f"the words to suppress are not a Tcl list: {error}", setting.source, setting.line
        ) from None


def _parameter(name: str, value: str, settings: TclVariables | None) -> str:
    if value == "-":
        setting = settings.variables.get(f"param(train,{name})") if settings else None
        if setting is None:
            raise SamescoreError(
                f"the {name} is given as -, but no -config script sets param(train,{name})"
            )
        if min(setting.value, default="") < " ":  # Empty, or with a control character.
            raise InputError(
                f"the {name}, {setting.value!r}, is not a file name; "
                "put braces round one with backslashes",
                setting.source,
                setting.line,
            )
        return setting.value
    if not value:
        raise SamescoreError(f"the name of the {name} is empty")
    return value
