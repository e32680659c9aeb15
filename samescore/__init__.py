"""Speech-recognition scoring: the Python API.

Each name is imported when it is first used, so `import samescore` costs almost nothing.
To add one, list it both under `TYPE_CHECKING` and in `_EXPORTS`.
"""

from scoring_core import __version__ as __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scoring_core.counts import Counts as Counts
    from scoring_core.errors import InputError as InputError
    from scoring_core.errors import LimitError as LimitError
    from scoring_core.errors import SamescoreError as SamescoreError

_EXPORTS = {
    "scoring_core.counts": ["Counts"],
    "scoring_core.errors": ["InputError", "LimitError", "SamescoreError"],
}

if not TYPE_CHECKING:  # A type checker that saw __getattr__ would accept any misspelt name.
    _HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(__import__(_HOMES[name], fromlist=[name]), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
