"""hmmscore.tcl's command line."""

import os

from htk_compat.formats.tcl_lists import TclError, split_list, to_bytes, to_text
from htk_compat.formats.tcl_settings import TclValue, TclVariables
from scoring_core.errors import SamescoreError, shown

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
SUPPRESS = "config(config,suppress)"


class Options:
    """With `help`, nothing else is filled in."""

    def __init__(self, arguments: list[str]) -> None:
        self.help = False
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
        if len(parameters) != 2:
            advice = "; quote a -suppress list" if len(parameters) > 2 and options else ""
            raise SamescoreError(
                f"2 parameters are needed, not {len(parameters)}{advice}; usage: {SYNOPSIS}"
            )
        settings = TclVariables()
        for option, value in [("-suppress", ""), *options]:
            if option == "-config":
                settings.read(value)
            else:
                settings.set(SUPPRESS, TclValue(to_text(os.fsencode(value)), option))
        self.suppressed = _suppressed(settings.variables[SUPPRESS])
        self.reference = _parameter("reference", parameters[0], settings)
        self.hypothesis = _parameter("hypothesis", parameters[1], settings)


def _suppressed(setting: TclValue) -> list[bytes]:
    try:
        return list(map(to_bytes, split_list(setting.value)))
    except TclError as error:
        raise setting.error(f"the words to suppress are not a Tcl list: {error}") from None


def _parameter(name: str, value: str, settings: TclVariables) -> str:
    if not value:
        raise SamescoreError(f"the name of the {name} is empty")
    if value != "-":
        return value
    variable = f"param(train,{name})"
    setting = settings.variables.get(variable)
    if setting is None:
        raise SamescoreError(f"the {name} is given as -, but no -config script sets {variable}")
    if min(setting.value, default="") < " ":  # Empty, or with a control character.
        problem = f"the {name}, {setting.value!r}, is not a file name"
        raise setting.error(f"{problem}; put braces round one with backslashes")
    return setting.value
