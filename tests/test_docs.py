"""Runs every example in the README and docs/.

A `console` block has `$ command` lines, each followed by its output, in which a line `...` stands
for any lines. A `pycon` block is a doctest. A page's blocks share one scratch copy of fixtures/.
"""

import doctest
import os
import re
import shutil
import subprocess

import pytest

from tests.legacy import LEGACY_VARIABLE
from tests.recorded import FIXTURES, steady

ROOT = FIXTURES.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SEPARATOR = "\x1e"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def pages_with(language):
    chosen = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


def tidy(text):
    text = re.sub(r"(whisper-\w+)-[\d.]+", r"\1", text)  # The library's version.
    return "".join(line.rstrip() + "\n" for line in steady(text.encode()).decode().splitlines())


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES, tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COLUMNS", raising=False)


@pages_with("console")
def test_shell_examples(page, scratch):
    legacy = os.environ.get(LEGACY_VARIABLE, "")
    examples = [
        (command, output)
        for block in blocks(page, "console")
        for command, output in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
        if legacy or "$LEGACY" not in command
    ]
    # The separator must not disturb the status that the next command may show.
    script = f'separate() {{ local status=$?; printf "{SEPARATOR}"; return $status; }}\n'
    script += "".join(f"{command}\nseparate\n" for command, _ in examples)
    done = subprocess.run(
        ["bash", "-c", script],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"LEGACY": legacy},
    )
    outputs = done.stdout.decode().split(SEPARATOR)[:-1]
    for (command, expected), output in zip(examples, outputs, strict=True):
        pattern = "".join(
            r"(?:.*\n)*?" if line == "...\n" else re.escape(line)
            for line in tidy(expected).splitlines(keepends=True)
        )
        assert re.fullmatch(pattern, tidy(output)), f"$ {command}\n{output}"


@pages_with("pycon")
def test_python_examples(page, scratch):
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
