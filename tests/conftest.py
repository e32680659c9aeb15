import os
import sysconfig
from pathlib import Path

import pytest
from hypothesis import settings

from tests.legacy import LEGACY_VARIABLE

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Recorded commands must find this environment's tools, activated or not.
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
os.environ.pop("HCONFIG", None)
# Some tests limit the size of files, and Python would keep a .pyc that was cut short.
os.environ["PYTHONDONTWRITEBYTECODE"] = "1"


def pytest_addoption(parser):
    parser.addoption(
        "--build",
        choices=["compiled", "checked", "uncompiled"],
        default="compiled",
        help="the build that PYTHONPATH selects; see the Makefile",
    )


@pytest.fixture
def build(request):
    return request.config.getoption("--build")


@pytest.fixture
def legacy_folder():
    if LEGACY_VARIABLE not in os.environ:
        pytest.skip(f"{LEGACY_VARIABLE} does not name a folder with the legacy programs")
    return Path(os.environ[LEGACY_VARIABLE]).resolve()
