import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import samescore
from samescore.cli.terminal import print_table, printable
from tests.recorded import FIXTURES

needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


@pytest.mark.every_build
def test_version_says_whether_the_core_is_compiled(build):
    shown = subprocess.run(["samescore", "--version"], capture_output=True, text=True, check=True)
    core = "uncompiled" if build == "uncompiled" else "compiled"
    assert shown.stdout.startswith(f"samescore {samescore.__version__} ({core} core")


@needs_full_device
@pytest.mark.parametrize("option", ["--version", "--help"])
def test_a_full_disk_is_trouble(option):
    with open("/dev/full", "w") as full:
        done = subprocess.run(["samescore", option], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "samescore: No space left on device\n")


def test_importing_the_package_loads_no_feature():
    code = "import samescore, sys; print([m for m in sys.modules if 'samescore.' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_type_checkers_see_the_names_that_exist():
    tree = ast.parse(Path(samescore.__file__).read_text())
    typed = next(node for node in tree.body if isinstance(node, ast.If)).body
    homes = {alias.asname: node.module for node in typed for alias in node.names}
    assert homes == samescore._HOMES
    for name in samescore.__all__:
        assert getattr(samescore, name) is getattr(sys.modules[homes[name]], name)
    with pytest.raises(AttributeError):
        _ = samescore.no_such_name


def test_escapes_and_stray_bytes_are_spelled_out():
    assert printable("\x1b[31m é\udce9\n") == r"\x1b[31m é\xe9\n"


def test_a_table_aligns_wide_characters_and_keeps_markup_as_text(capsys):
    print_table(["word", "n"], [["一二三", "10"], ["[b]", "2"]])
    assert capsys.readouterr().out == "word     n\n------  --\n一二三  10\n[b]      2\n"


def test_a_start_loads_only_what_its_subcommand_needs():
    command = [sys.executable, "-X", "importtime", shutil.which("samescore"), "wer"]
    done = subprocess.run(
        [*command, "ref.txt", "old.txt", "--seed=2"],
        cwd=FIXTURES / "analysis",
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"pydantic", "rich", "samescore.diff", "samescore.keywords"}


@pytest.mark.parametrize("option", ["--show=-1", "--show=x", "--tolerance=x"])
def test_bad_values_are_still_refused(option):
    done = subprocess.run(["samescore", "diff", "a", "b", option], capture_output=True, text=True)
    assert done.returncode == 2 and "Invalid value" in done.stderr
