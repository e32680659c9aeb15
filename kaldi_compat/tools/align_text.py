"""align-text: each pair of transcripts, word against word."""

from __future__ import annotations

import os
from array import array

from kaldi_compat.formats.table_writer import write_table
from kaldi_compat.formats.transcripts import read_transcript_table, unprintable_words
from kaldi_compat.tools.aligned_text import AlignedText
from kaldi_compat.tools.frame import run_job
from kaldi_compat.tools.lookup import Lookup
from scoring_core.align.rules import ALIGN_TEXT
from scoring_core.errors import shown
from scoring_core.pairing import align_utterances
from scoring_core.runtime.files import os_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from kaldi_compat.formats.transcripts import TranscriptTable
    from kaldi_compat.log import Log
    from kaldi_compat.tools.lookup import Fault

NOTHING_ALIGNED = 1
DEFAULTS = {"special-symbol": "<eps>", "separator": ";"}
USAGE = """\
Align the transcripts that have the same key, and write them as pairs of words.

Usage: align-text [options] TEXT1-RSPECIFIER TEXT2-RSPECIFIER WSPECIFIER
 e.g.: align-text ark:ref.txt ark:hyp.txt ark,t:-

  --special-symbol=<eps>      What stands opposite an inserted or deleted word
  --separator=;               What stands between two pairs
"""


def _forbidden_word(references: TranscriptTable, lookup: Lookup, gap: bytes) -> Fault | None:
    words = references.vocabularies.words
    gap_id = words.find(gap)
    forbidden = (unprintable_words(words) | {gap_id}) - {-1}
    for at in lookup.found if forbidden else ():
        for table, entry in ((references, at), (lookup.table, lookup.entries[at])):
            for word in forbidden.intersection(table.transcripts[entry]):
                problem = f"unprintable characters in '{shown(words.word(word))}'"
                if word == gap_id:
                    problem = f"the special symbol '{shown(gap)}'; choose another --special-symbol"
                return at, table.error(entry, f"{shown(table.id(entry))} contains {problem}")
    return None


def _aligned_text(
    references: TranscriptTable, lookup: Lookup, gap: bytes, separator: bytes
) -> AlignedText:
    # A reference that will be skipped is aligned as empty, which costs nothing.
    chosen = array("i", [-1]) * len(references) if lookup.missing else lookup.found
    for at in lookup.found if lookup.missing else ():
        chosen[at] = at
    alignments = align_utterances(references, lookup.table, ALIGN_TEXT, chosen, lookup.entries)
    return AlignedText(alignments, references.ids, references.vocabularies, gap, separator)


def _align(arguments: list[str], options: dict[str, Any], log: Log) -> int:
    first_table, second_table, wspecifier = arguments
    gap = os.fsencode(options["special-symbol"])
    references = read_transcript_table(first_table)
    lookup = Lookup(references, second_table)
    log.warn(*references.warnings.reading, *lookup.table.warnings.reading)
    text = _aligned_text(references, lookup, gap, os.fsencode(options["separator"]))
    faults = filter(None, (lookup.fault, _forbidden_word(references, lookup, gap)))
    end, error = min(faults, key=lambda fault: fault[0], default=(len(references), None))

    def blocks() -> Iterator[bytes]:
        """Lines, warnings and any error come in Kaldi's order, since logs often hold them all."""
        start = 0
        for skipped in lookup.missing:
            if skipped < end:
                yield from text.blocks(start, skipped)
                key = os_string(references.id(skipped))
                log.warn(f"Key {key} is in {first_table}, but not in {second_table}")
                start = skipped + 1
        yield from text.blocks(start, end)
        if error:
            raise error

    write_table(wspecifier, blocks(), log.warn)
    log.note(f"Done {len(lookup.found)} sentences, failed for {len(lookup.missing)}")
    log.warn(*lookup.table.warnings.closing, *references.warnings.closing)
    return 0 if lookup.found else NOTHING_ALIGNED


def main(argv: list[str]) -> int:
    return run_job(
        _align, argv, program="align-text", usage=USAGE, defaults=DEFAULTS, argument_counts=(3,)
    )
