import importlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
HOT_MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for package in ("scoring_core", "htk_compat", "kaldi_compat", "nist_compat", "samescore")
    for path in sorted((ROOT / package).rglob("*.py"))
    if "import cython" in path.read_text(encoding="utf-8").splitlines()
]


@pytest.mark.every_build
@pytest.mark.parametrize("name", HOT_MODULES)
def test_the_intended_build_is_under_test(name, build):
    """An optional extension that fails to build does so silently."""
    path = Path(importlib.import_module(name).__file__)
    assert (path.suffix == ".py") == (build == "uncompiled")
    assert (build in path.parts) == (build != "compiled")
