"""Comparing two files of a tree: a log by its reports and failures, and any other in full."""

import io
import os
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, zip_longest

from samescore.diff.findings import Comparison, Difference, DiffOptions
from samescore.diff.lines import compare_lines
from samescore.diff.outputs import compare_runs
from samescore.inputs import BLOCK_BYTES, GZIP_START, read_input, unpacked_blocks
from samescore.reports.saved import (
    SavedOutput,
    has_score,
    is_log,
    may_hold_report,
    parse_output,
)
from scoring_core.runtime.text import refuse_utf16

# Experiments hold lattices and language models. Past this size, only reports are taken apart.
LARGE_BYTES = 1 << 24
_SAMPLE_BYTES = 1 << 12
_NOT_IN_LOGS = ("setting", "command line", "log", "other")
_PROGRESS = re.compile(rb"\nLOG \(.*")
# Every score, failure and report has one of these in a line. Here each becomes a colon.
_PUNCTUATION = bytes.maketrans(b":%|=#;,(.", b":" * 9)


def compare_contents(name: str, old: str, new: str, options: DiffOptions) -> Comparison:
    """`name` is that of both files within their trees."""
    if is_log(name):
        skipped = () if options.whole else _NOT_IN_LOGS
        return compare_runs(_log(old, options.whole), _log(new, options.whole), options, skipped)
    unchanged = _hold_the_same(old, new)
    starts = [next(_blocks(path), b"") for path in ([old] if unchanged else [old, new])]
    if any(b"\0" in start for start in starts):
        if starts[0].startswith((BOM_UTF16_LE, BOM_UTF16_BE)) and _is_wide_report(starts[0]):
            refuse_utf16(starts[0][:4], old)
        return Comparison() if unchanged else _sizes(old, new)
    if unchanged:
        if not (len(starts[0]) <= _SAMPLE_BYTES or _may_be_report(old, starts[0])):
            return Comparison()
        output = _parsed(old)
        return compare_runs(output, replace(output, source=new), options)
    small = not any(map(_is_large, (old, new)))
    if small or any(map(_may_be_report, (old, new), starts)):
        outputs = _parsed(old), _parsed(new)
        if any(it.reports or it.failure or it.is_job or it.kaldi_stderr for it in outputs):
            return compare_runs(*outputs, replace(options, whole=True))
    if not (small and all(starts)):
        return _sizes(old, new)
    return compare_lines(_lines(old), _lines(new), options, subject="line {}:")


def _blocks(path: str) -> Iterator[bytes]:
    """Of the file, or of the data in it if it is gzip's."""
    with open(path, "rb") as file:
        is_packed = file.peek().startswith(GZIP_START)
        yield from unpacked_blocks(file, path) if is_packed else _stored_blocks(path)


def _stored_blocks(path: str) -> Iterator[bytes]:
    with open(path, "rb") as file:
        while block := file.read(BLOCK_BYTES):
            yield block


def _hold_the_same(old: str, new: str) -> bool:
    """gzip records the time, so files that differ as stored are also compared unpacked."""
    return any(
        all(one == other for one, other in zip_longest(blocks(old), blocks(new)))
        for blocks in (_stored_blocks, _blocks)
    )


def _may_be_report(path: str, start: bytes) -> bool:
    """By the file's two ends, where headings and totals stand."""
    with open(path, "rb") as file:
        file.seek(max(os.path.getsize(path) - _SAMPLE_BYTES, 0))
        return may_hold_report(start[:_SAMPLE_BYTES] + b"\n" + file.read())


def _is_wide_report(start: bytes) -> bool:
    """PowerShell saves results as UTF-16, and binary files can begin as that does."""
    return may_hold_report(start[2:].replace(b"\0", b""))


def _is_large(path: str) -> bool:
    return any(islice(_blocks(path), LARGE_BYTES // BLOCK_BYTES, None))


def _parsed(path: str) -> SavedOutput:
    return parse_output(read_input(path), path, time_stamps=False)


def _log(path: str, whole: bool) -> SavedOutput:
    """Passing over transcripts and progress makes the benchmark's experiment 10 times faster."""
    data = read_input(path)
    refuse_utf16(data[:4], path)
    # Some programs, such as lattice-oracle, log their score.
    logs_score = b"%WER" in data or has_score(data.decode("latin-1"))
    quiet = data if logs_score else _PROGRESS.sub(b"", data)
    punctuated = b"".join(_punctuated_lines(quiet))
    is_needed = whole or b"align-text" in punctuated or may_hold_report(punctuated)
    return parse_output(data if is_needed else punctuated, path)


def _punctuated_lines(data: bytes) -> Iterator[bytes]:
    marks, end = data.translate(_PUNCTUATION), 0
    while (mark := marks.find(b":", end)) >= 0:
        start, end = data.rfind(b"\n", 0, mark) + 1, data.find(b"\n", mark) + 1 or len(data)
        yield data[start:end]


def _lines(path: str) -> Iterator[str]:
    """With their ends, so that every byte counts."""
    return io.StringIO(b"".join(_blocks(path)).decode(errors="surrogateescape"), newline="\n")


def _sizes(old: str, new: str) -> Comparison:
    old_size, new_size = (f"{os.path.getsize(path)} bytes" for path in (old, new))
    return Comparison((Difference("contents differ:", old_size, new_size),))
