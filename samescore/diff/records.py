"""The files by which `samescore diff` and the drop-ins that its recipe calls tell each other.

Every call has a folder of its own, so any number may run at once, on any host that sees them.
"""

import json
import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from samescore.diff.findings import Call, Comparison, Difference

_ORDERS = "orders.json"
_RECORD = "call.json"


@dataclass(frozen=True)
class Orders:
    """What every call is to do. `tools` has each drop-in's entry point by its name.

    `replaceable` are the names that the `legacy` folders have a program for.
    """

    legacy: list[str]
    replaceable: list[str]
    tolerance: float
    tools: dict[str, str]
    samescore: str

    def write(self, folder: Path) -> None:
        (folder / _ORDERS).write_text(json.dumps(asdict(self)))

    @classmethod
    def read(cls, folder: Path) -> "Orders":
        return cls(**json.loads((folder / _ORDERS).read_text()))


def write_record(folder: Path, call: Call, comparison: Comparison) -> None:
    """Whole or not at all, in place of the one before."""
    draft = folder / f"{_RECORD}.part"
    draft.write_text(json.dumps([asdict(call), asdict(comparison)]))
    os.replace(draft, folder / _RECORD)


def read_record(folder: Path) -> Comparison:
    """The findings of one call, with the call itself."""
    call, found = json.loads((folder / _RECORD).read_text())
    for key in ("differences", "tolerated"):
        found[key] = [Difference(**difference) for difference in found[key]]
    comparison = Comparison(**{key: _frozen(value) for key, value in found.items()})
    return replace(comparison, calls=(Call(**{key: _frozen(v) for key, v in call.items()}),))


def _frozen(value: Any) -> Any:  # noqa: ANN401
    return tuple(value) if isinstance(value, list) else value
