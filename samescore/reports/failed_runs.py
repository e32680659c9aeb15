"""The lines that show that something went wrong."""

import re

from samescore.reports.steadying import JOB_START, KALDI_TOOL, without_folders

# Each starts with a literal, to be found quickly.
_FAILURES = tuple(
    re.compile(rf"\n{start}.*")
    for start in (
        " FATAL ERROR - Terminating program HResults",
        rf"ERROR \({KALDI_TOOL}\) ",
        r"hmmscore\.tcl: ",
        "sclite: (?:Error|Alignment failed)",
        "Error: Not enough Reference files",
        # How run.pl, and queue.pl or slurm.pl, end the log of a job that failed.
        r"# Ended \(code (?!0\))",
        "# Finished with status [^0]",
    )
)
# Logs hold transcripts too, so a bare word such as ERROR is not enough.
_ERROR = re.compile(
    r"ERROR(?::| \(| \[\+)|Error:|error:|ASSERTION_FAILED|Traceback \(|: (?:command )?not found"
    r"|: (?:No such file|Permission denied|No space left)|\d (?:Segmentation fault|Killed|Aborted)"
)


def failure_in(text: str) -> str | None:
    """The line of a steadied text that shows that a scorer or a job failed, if there is one."""
    for pattern in _FAILURES:
        if match := pattern.search(text):
            return match[0].strip()
    ended = "\n# Ended (" in text or "\n# Finished with" in text
    return "the job never ended" if JOB_START in text and not ended else None


def errors_among(lines: list[str]) -> dict[str, str]:
    """Any program's complaints, each under its wording less folders, clocks and process numbers."""
    complaints = filter(_ERROR.search, lines)
    return {re.sub(r"[\d ]+", " ", without_folders(line)): line for line in complaints}
