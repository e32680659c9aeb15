"""An install is compiled, or it says that it is not."""

import importlib
import os
import pty
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from scoring_core.runtime.threads import thread_count
from tests.recorded import FIXTURES

ROOT = Path(__file__).parent.parent
HOT_MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for package in ("scoring_core", "htk_compat", "kaldi_compat", "nist_compat", "samescore")
    for path in sorted((ROOT / package).rglob("*.py"))
    if "import cython" in path.read_text(encoding="utf-8").splitlines()
]
COMPILED_SUFFIX = sysconfig.get_config_var("EXT_SUFFIX")
DROP_IN = ["HResults", "-I", "ref.mlf", "words", "rec.mlf"]


@pytest.mark.every_build
@pytest.mark.parametrize("name", HOT_MODULES)
def test_the_intended_build_is_under_test(name, build):
    path = Path(importlib.import_module(name).__file__)
    assert (path.suffix == ".py") == (build == "uncompiled")
    assert (build in path.parts) == (build != "compiled")


@pytest.mark.every_build
def test_only_compiled_code_under_the_gil_shares_work_among_threads(build, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(sys, "_is_gil_enabled", lambda: True, raising=False)
    assert thread_count() == (1 if build == "uncompiled" else 2)
    monkeypatch.setattr(sys, "_is_gil_enabled", lambda: False)
    assert thread_count() == 1


@pytest.mark.every_build
def test_a_drop_in_takes_its_modules_from_the_bundle_if_the_build_is_like_an_install(build):
    verbose = os.environ | {"PYTHONVERBOSE": "1"}
    done = subprocess.run(DROP_IN, cwd=FIXTURES / "example", env=verbose, capture_output=True)
    assert b"Acc=66.67" in done.stdout
    is_bundled = b"import 'htk_compat.hresults.job' # <scoring_core.launch.Bundle" in done.stderr
    assert is_bundled == (build == "checked")


def stderr_of(command, asked_for, stderr=subprocess.PIPE):
    environment = os.environ | {"SAMESCORE_UNCOMPILED": "1" * asked_for}
    done = subprocess.run(command, cwd=FIXTURES / "example", env=environment, stderr=stderr)
    assert done.returncode == 0
    return done.stderr


@pytest.mark.every_build
@pytest.mark.parametrize(
    "command",
    [
        ["samescore", "wer", "ref.mlf", "rec.mlf"],
        [sys.executable, "-c", "from samescore import cer, wer; wer('a', 'b')"],
    ],
    ids=["command", "API"],
)
def test_a_slow_install_says_so_once_unless_it_was_asked_for(command, build):
    assert stderr_of(command, asked_for=False).count(b"not compiled") == (build == "uncompiled")
    assert stderr_of(command, asked_for=True) == b""


@pytest.mark.every_build
def test_a_slow_drop_in_tells_only_a_terminal(build):
    assert stderr_of(DROP_IN, asked_for=False) == b""
    with open((ends := pty.openpty())[0], "rb") as screen, open(ends[1], "wb", 0) as terminal:
        stderr_of(DROP_IN, asked_for=False, stderr=terminal)
        terminal.write(b"\n")
        assert (b"not compiled" in screen.readline()) == (build == "uncompiled")


@pytest.fixture
def project(tmp_path):
    """setup.py, beside one hot module."""
    shutil.copy(ROOT / "setup.py", tmp_path)
    (tmp_path / "scoring_core").mkdir()
    (tmp_path / "scoring_core/__init__.py").touch()
    (tmp_path / "scoring_core/hot.py").write_text("import cython\n")
    return tmp_path


def compile_with(compiler, project, uncompiled=""):
    return subprocess.run(
        [sys.executable, "setup.py", "-q", "build_ext", "--inplace", "--build-lib", "built"],
        cwd=project,
        env=os.environ | {"CC": compiler, "SAMESCORE_UNCOMPILED": uncompiled},
        capture_output=True,
        text=True,
    )


def test_a_compiler_that_fails_stops_the_install_and_names_the_way_round(project):
    failed = compile_with("false", project)
    assert failed.returncode != 0 and "SAMESCORE_UNCOMPILED=1" in failed.stderr
    assert compile_with("false", project, uncompiled="1").returncode == 0


def test_without_a_compiler_the_install_warns_and_keeps_nothing_of_an_earlier_build(project):
    (project / "built/scoring_core").mkdir(parents=True)
    old_module = f"scoring_core/hot{COMPILED_SUFFIX}"
    leftovers = [old_module, f"built/{old_module}", "built/scoring_core/renamed.py"]
    kept = [
        "built/scoring_core/hot.py",
        "scoring_core/hot.py",
        "scoring_core/hot.another-python.so",
    ]
    for name in leftovers + kept:
        (project / name).touch()
    done = compile_with("no-such-compiler", project)
    assert done.returncode == 0 and "no C compiler" in done.stderr
    assert [name for name in leftovers + kept if (project / name).exists()] == kept
