import shutil

import pytest

from tests.recorded import FIXTURES


@pytest.fixture
def in_examples(tmp_path, monkeypatch):
    """Work in a copy of the manual's examples."""
    monkeypatch.chdir(shutil.copytree(FIXTURES / "analysis", tmp_path / "examples"))
