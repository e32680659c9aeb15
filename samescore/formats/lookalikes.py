"""Forms that are not read, but would pass for Kaldi text and get a meaningless score."""

import re

from scoring_core.errors import InputError
from scoring_core.runtime.text import line_number

SAMPLE_BYTES = 4096
_TIME = rb"[ \t]+\d+\.\d+"
_FORMS = (
    (
        re.compile(rb"[^\s,;|]+(?:[,;|]|\xe3\x80\x80|\xc2\xa0)\S"),
        "as in a CSV, something other than a space or a tab follows the utterance id",
    ),
    (re.compile(rb"\S+[ \t]+[AB012]%b%b\s" % (_TIME, _TIME)), "this looks like a CTM file"),
    (re.compile(rb"\S+[ \t]+[AB012][ \t]+\S+%b%b\s" % (_TIME, _TIME)), "this looks like STM"),
)
_HEADINGS = re.compile(
    rb"(?:(?:utt|utterance|audio|file)[-_ ]?)?(?:id|key|name|path|file|utt|utterance)"
    rb"\t(?:text|transcript(?:ion)?|sentence|ref(?:erence)?|hyp(?:othesis)?|prediction)",
    re.IGNORECASE,
)
# A spreadsheet quotes every cell that has a comma or a quote, even between tabs.
_QUOTED_CELL = re.compile(rb'\t"[^",\n]*(?:,|"").*"$', re.MULTILINE)
_BARE_CELL = re.compile(rb'\t[^",\t\n]+[,"]')


def refuse_lookalikes(data: bytes, source: str, option: str) -> None:
    lines = [line.strip() for line in data[:SAMPLE_BYTES].split(b"\n")]
    lines = [line for line in lines if line and not line.startswith(b";;")]
    if lines and _HEADINGS.fullmatch(lines[0]):
        raise InputError("the first line names the columns; remove it", source)
    if b"\t" in data and (cell := _QUOTED_CELL.search(data)) and not _BARE_CELL.search(data):
        raise InputError(
            f"a spreadsheet seems to have put quotes round this text; remove them, or keep them as"
            f" part of its words with {option} text",
            source,
            line_number(data, cell.start()),
        )
    for pattern, problem in _FORMS:
        if 2 * sum(bool(pattern.match(line)) for line in lines) > len(lines):
            raise InputError(
                f"{problem}; save it as lines of 'id word word ...', or have it read as it is with"
                f" {option} text or {option} sentences",
                source,
            )
