"""Removing what differs between two runs that gave the same results.

The text has a newline before every line. A line that is removed leaves an empty one, so that the
others keep their numbers.
"""

import re

from scoring_core.runtime.text import with_line_feeds

KALDI_TOOL = r"(?:compute-wer-bootci|compute-wer|compute-atwv|align-text)"
JOB_START = "\n# Started at DATE"
_FOLDER = r"(?:[A-Za-z]:[\\/].*[\\/]|\S*[\\/])"
# Slashes among figures, as in 12.3%/14.5% or sub=2/del=5, are no folder's. Nor is that of Sum/Avg.
_FOLDERS_OF_A_PATH = re.compile(
    r"(?<!\S)(?!Sum/)(?:(?![=:]-?[\d.]+[/\\])[^\s|\[(%])*[/\\](?![-\d.%/]*(?:[\s,\])]|$))"
)
_TIME = r"\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?"
_DAY = r"\d{4}-\d\d-\d\d[T ]"
_TIME_STAMP = re.compile(rf"\n(?:{_DAY}{_TIME}|\[(?:{_DAY})?{_TIME}\])(?: |(?=\n))")
_OUR_KALDI_WARNINGS = (
    r"No key is in both tables: |Keyword .* references in only |.* is empty: it has no "
    r"|.*:\d+: Kaldi misreads "
)
_OUR_NOTE = (
    r"\n(?:(?:HResults|hmmscore\.tcl|samescore): note: |sclite: Warning, "
    rf"|WARNING \({KALDI_TOOL}\S*\) (?={_OUR_KALDI_WARNINGS}))(.*)"
)

# Each rule is a marker, which is quick to look for, a pattern and its replacement.
_RULES = (
    ("HTK Results", r"(= HTK Results Analysis =+[ \t]*\n+ *Date:).*", r"\1"),
    ("HTK Results", r"(\| HTK Results Analysis at) [^|\n]*", r"\1 "),
    ("HResults", rf"\n{_FOLDER}?HResults(?:\.exe)? ", r"\nHResults "),
    (
        "HResults",
        rf"(\n WARNING \[.* in |\n FATAL ERROR - Terminating program ){_FOLDER}?HResults(?:\.exe)?",
        r"\1HResults",
    ),
    ("Creation date: ", r'(\nCreation date: ")[^"\n]*', r"\1"),
    ("<SYSTEM ", r'(\n<SYSTEM .* creation_date=")[^"\n]*', r"\1"),
    # Older builds of sclite, Kaldi's and Debian's among them, misspell two words.
    ("substitions", r"\n   with substitions  ", r"\n   with substitutions"),
    ("occurances", r"(\n {30,}With >= *\d+) occurances ", r"\1 occurrences "),
    # The clock lines of run.pl, queue.pl and slurm.pl.
    ("# Started at", r"\n# Started at .*", JOB_START),
    (JOB_START, r"\n# (?:Accounting:|Running on) .*", r"\n"),
    ("# Ended (", r"\n(# Ended \(code [^)\n]*\)) at .*", r"\n\1"),
    ("# Finished at", r"\n# Finished at .* (with status \d+)", r"\n# Finished \1"),
    (": note: ", _OUR_NOTE, r"\n"),
    ("sclite: Warning, ", _OUR_NOTE, r"\n"),
    ("WARNING (", _OUR_NOTE, r"\n"),
    *(
        rule
        for marker in ("compute-", "align-text")
        for rule in (
            (marker, rf"\n{_FOLDER}?({KALDI_TOOL})(?:\.exe)? ", r"\n\1 "),
            (marker, rf"\n(LOG|WARNING|ERROR) \(({KALDI_TOOL})\b\S*\) ", r"\n\1 (\2) "),
        )
    ),
)


def steady_text(data: bytes, time_stamps: bool = True) -> str:
    """The text of a saved output, less the clock, the program's folder and our own notes.

    Without `time_stamps`, a time that starts a line is data, such as an utterance's id.
    """
    text = "\n" + with_line_feeds(data).decode(errors="surrogateescape")
    if time_stamps:
        text = _TIME_STAMP.sub("\n", text)
    for marker, pattern, replacement in _RULES:
        if marker in text:
            text = re.sub(pattern, replacement, text)
    return text


def without_folders(line: str) -> str:
    """Each path in the line cut down to its file's name."""
    return _FOLDERS_OF_A_PATH.sub("", line)


def our_notes(stderr: bytes) -> list[str]:
    """What our tools add to stderr on success, where a score would mislead or differs."""
    notes = re.findall(_OUR_NOTE, "\n" + stderr.decode(errors="surrogateescape"))
    return [note.rstrip() for note in notes]
