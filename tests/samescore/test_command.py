import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import samescore as api
from samescore import SamescoreError, evaluation_table, kws, parse_reports, wer
from samescore.cli.terminal import print_table
from samescore.wording import printable
from tests.recorded import FIXTURES
from tests.samescore.samples import CENSREC, samescore, saved

needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


@pytest.mark.every_build
def test_version_says_whether_the_core_is_compiled(build):
    shown = subprocess.run(["samescore", "--version"], capture_output=True, text=True, check=True)
    core = "uncompiled" if build == "uncompiled" else "compiled"
    assert shown.stdout.startswith(f"samescore {api.__version__} ({core} core")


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
    tree = ast.parse(Path(api.__file__).read_text())
    typed = next(node for node in tree.body if isinstance(node, ast.If)).body
    homes = {alias.asname: node.module for node in typed for alias in node.names}
    assert homes == api._HOMES
    for name in api.__all__:
        assert getattr(api, name) is getattr(sys.modules[homes[name]], name)
    with pytest.raises(AttributeError):
        _ = api.no_such_name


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
    # An old typer imports `rich` itself, which is light. Any use of it loads rich.cells.
    assert not loaded & {"pydantic", "rich.cells", "samescore.diff", "samescore.keywords"}


@pytest.mark.parametrize("option", ["--show=-1", "--show=x", "--tolerance=x"])
def test_bad_values_are_still_refused(option):
    done = subprocess.run(["samescore", "diff", "a", "b", option], capture_output=True, text=True)
    assert done.returncode == 2 and "Invalid value" in done.stderr


@pytest.mark.parametrize(
    "command",
    [
        "wer ref.txt old.txt",
        "kws --duration 3600 ref.hits hyp.hits",
        "kws --duration 3600 alignment.csv",
        "table --name clean result",
    ],
)
@pytest.mark.usefixtures("in_examples")
def test_a_dash_is_stdin(command):
    saved("result", CENSREC)
    *start, last = command.split()
    piped = samescore(*start, "-", input=Path(last).read_text())
    assert (piped.returncode, piped.stdout) == (0, samescore(*start, last).stdout)


HITS = [("a", 1, 0, 10, 1)]


@pytest.mark.parametrize(
    "call",
    [
        lambda: wer("ref.txt", "mistyped.txt"),
        lambda: wer("x y", "z w", equal={"x y": "z w"}),
        lambda: wer(["x", "y"], ["x", "z"], speakers={"al", "bo"}),
        lambda: wer("x", "y", replications=1e3),
        lambda: wer("x", "y", seed=None),
        lambda: wer("x", "y", encoding=None),
        lambda: kws(HITS, HITS, "100"),
        lambda: kws(HITS, HITS, 100, threshold=None),
        lambda: kws(HITS, HITS, 100, max_distance=0.5),
        lambda: evaluation_table([None]),
        lambda: evaluation_table([80], baseline=70),
        lambda: parse_reports(Path("ref.txt")),
    ],
)
@pytest.mark.usefixtures("in_examples")
def test_the_api_refuses_with_its_own_error(call):
    with pytest.raises(SamescoreError):
        call()
