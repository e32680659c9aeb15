"""icefall's recogs files: a line `id:<tab>ref=['a', 'b']`, then its `hyp=` line."""

import re
from typing import Any

from samescore.formats.python_lists import printed_list_words
from samescore.formats.reading import Input, decoded
from samescore.formats.tables import Table, table_of_records
from scoring_core.errors import InputError

_LINE = r"(.+?):\s+(\w+)=(.*)"


def is_recogs(file: Input) -> bool:
    return re.match(rb"\s*[^\t\n]+:\s+ref=", file.text) is not None


def parse_recogs(file: Input) -> Table:
    rows: list[dict[str, Any]] = []
    numbers = []
    split = re.compile(_LINE).fullmatch
    for number, line in enumerate(map(str.strip, decoded(file.text).split("\n")), 1):
        if not line:
            continue
        found = split(line)
        if found and found[2] == "ref":
            rows.append({"id": found[1]})
            numbers.append(number)
        if not (found and rows and rows[-1]["id"] == found[1] and found[2] not in rows[-1]):
            problem = "expected `id: ref=...`, or the `hyp=...` of the id above"
            raise InputError(problem, file.name, number)
        if found[2] in ("ref", "hyp"):  # Other lines have timestamps.
            rows[-1][found[2]] = _sentence(found[3], file.name, number)
    return table_of_records(rows, file.name, numbers.__getitem__)


def _sentence(text: str, source: str, line: int) -> str:
    """Some recipes write a plain sentence in place of the list."""
    words = printed_list_words(text)
    if words == text and re.match(r"""\[($|['"])""", text):
        raise InputError("this list of words is broken or cut short", source, line)
    return words
