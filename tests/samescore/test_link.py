"""`samescore link`."""

import os
import subprocess
from pathlib import Path

import pytest

from samescore import links
from samescore.drop_ins import drop_ins
from tests.recorded import FIXTURES
from tests.samescore.samples import WER, samescore

SCORE = ["ark:" + str(FIXTURES / "wer" / name) for name in ("ref", "hyp")]


@pytest.fixture(autouse=True)
def old(tmp_path, monkeypatch):
    """A folder with a program, a relative link, a broken link and a file that is no scorer."""
    monkeypatch.chdir(tmp_path)
    os.mkdir("old")
    Path("old/HResults").write_text("#!/bin/sh\necho legacy\n")
    Path("old/HResults").chmod(0o750)
    Path("old/scorer").write_bytes(b"#!/bin/sh\ncat <<END\n" + WER + b"END\n")
    Path("old/scorer").chmod(0o755)
    os.symlink("scorer", "old/compute-wer")
    os.symlink("absent", "old/align-text")


def state(folder="old"):
    stats = {path.name: path.lstat() for path in Path(folder).iterdir()}
    return {name: (it.st_ino, it.st_mode, it.st_mtime_ns) for name, it in stats.items()}


def test_the_printed_line_puts_the_drop_ins_and_nothing_else_first():
    done = samescore("link", "new/it's here")
    assert sorted(os.listdir("new/it's here")) == sorted(drop_ins())
    script = f'cd /; {done.stdout} command -v compute-wer; compute-wer "$@"'
    shown = subprocess.run(["sh", "-c", script, "sh", *SCORE], capture_output=True).stdout
    assert shown == os.fsencode(os.path.abspath("new/it's here/compute-wer\n")) + WER
    assert samescore("link", "new/it's here").returncode == 0


def test_a_checkout_has_a_launcher_for_each_drop_in():
    launchers = {path.name: path.read_text() for path in (FIXTURES.parent / "bin").iterdir()}
    assert launchers.keys() == drop_ins().keys()
    for name, entry_point in drop_ins().values():
        module, function = entry_point.split(":")
        assert f"from {module} import {function}\n\n{function}()" in launchers[name]


@pytest.mark.parametrize(
    "arguments", ["old", "old/scorer", "a:b", "old --replace --undo", "x --undo"]
)
def test_a_refusal_changes_nothing(arguments):
    before = state()
    done = samescore("link", *arguments.split())
    assert (done.returncode, done.stdout, state(), os.listdir()) == (2, "", before, ["old"])


def test_replace_twice_and_undo_twice():
    before = state()
    for _ in range(2):
        assert samescore("link", "old", "--replace").returncode == 0
    assert b"USAGE" in subprocess.run(["old/HResults"], capture_output=True).stdout
    assert samescore("diff", "--legacy", "old", "--", "compute-wer", *SCORE).returncode == 0
    for _ in range(2):
        assert samescore("link", "old", "--undo").returncode == 0
        assert state() == before


@pytest.mark.parametrize("interrupted", ["replace", "undo"])
@pytest.mark.parametrize("resumed", [False, True])
def test_an_interruption_at_any_step_loses_nothing(monkeypatch, interrupted, resumed):
    before = state()

    def stopping(step):
        def stopping_step(*arguments):
            if not next(allowed, False):
                raise KeyboardInterrupt
            step(*arguments)

        return stopping_step

    for steps in range(len(drop_ins())):
        if interrupted == "undo":
            links.link_drop_ins("old", replace=True)
        allowed = iter([True] * steps)
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            for name in ("rename", "replace", "remove", "symlink"):
                patch.setattr(os, name, stopping(getattr(os, name)))
            if interrupted == "replace":
                links.link_drop_ins("old", replace=True)
            links.unlink_drop_ins("old")
        if resumed:
            links.link_drop_ins("old", replace=True)
            assert all(os.path.islink(f"old/{name}") for name in drop_ins())
        links.unlink_drop_ins("old")
        assert state() == before


@pytest.mark.parametrize("option", ["--replace", "--undo"])
def test_a_program_installed_since_is_not_overwritten(option):
    links.link_drop_ins("old", replace=True)
    os.remove("old/HResults")
    Path("old/HResults").write_text("built again")
    before = state()
    done = samescore("link", "old", option)
    assert (done.returncode, state()) == (2, before) and "remove the one" in done.stderr


def test_links_to_an_install_that_is_gone_are_still_ours():
    before = state()
    for then in (lambda: None, lambda: links.link_drop_ins("old", replace=False)):
        links.link_drop_ins("old", replace=True)
        os.remove("old/HResults")
        os.symlink("/gone/bin/./HResults", "old/HResults")
        then()
        links.unlink_drop_ins("old")
        assert state() == before


def test_the_users_own_link_to_a_drop_in_stays():
    links.link_drop_ins("new", replace=False)
    os.symlink(os.path.realpath("new/compute-atwv"), "old/compute-atwv")
    before = state()
    links.link_drop_ins("old", replace=True)
    links.unlink_drop_ins("old")
    assert state() == before


def test_the_line_is_appended_to_a_path_sh_that_has_no_final_newline():
    Path("path.sh").write_text("export LC_ALL=C")
    script = 'samescore link tools >>path.sh; . ./path.sh; echo "$LC_ALL"; command -v sclite'
    shown = subprocess.run(["sh", "-c", script], capture_output=True, text=True).stdout
    assert shown == f"C\n{os.path.abspath('tools/sclite')}\n"
