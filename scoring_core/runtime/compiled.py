"""Whether the hot loops are compiled. An install compiles all of them or none."""

import os

try:
    __import__("scoring_core._support")
except ModuleNotFoundError:
    COMPILED = False
else:
    COMPILED = True

# pip hides what a build prints, so a user learns only here that there was no compiler.
SLOW_INSTALL = (
    ""
    if COMPILED or os.environ.get("SAMESCORE_UNCOMPILED") == "1"
    else "this install of samescore is not compiled, so large jobs take a hundred times as long. "
    "Install a C compiler and reinstall it, or set SAMESCORE_UNCOMPILED=1 to hide this note"
)
