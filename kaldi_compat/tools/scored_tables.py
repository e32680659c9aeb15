"""What compute-wer and compute-wer-bootci share: choosing by --mode what to score."""

from __future__ import annotations

from array import array

from kaldi_compat.formats.transcripts import read_transcript_table
from kaldi_compat.tools.lookup import Lookup
from scoring_core.align.rules import COMPUTE_WER
from scoring_core.errors import SamescoreError, shown
from scoring_core.pairing import align_utterances

MODES = ("strict", "present", "all")
MODE_USAGE = """\
  --mode=strict               A reference without a hypothesis is an error (strict),
                              left out (present) or scored as all deleted (all)
"""


class ScoredTables:
    """`alignments` has an item for each table of hypotheses, all over the same references."""

    def __init__(self, reference: str, hypotheses: list[str], mode: str) -> None:
        if mode not in MODES:
            raise SamescoreError(f"--mode must be strict, present or all, not '{mode}'")
        references = read_transcript_table(reference)
        self.warnings: list[str] = []
        self.closing_warnings = references.warnings.closing
        self.missing = 0
        scored = None
        lookups = []
        for rspecifier in hypotheses:
            lookup = Lookup(references, rspecifier, scored)
            table = lookup.table
            if lookup.fault:
                raise lookup.fault[1]
            if lookup.missing and mode == "strict":
                raise references.error(
                    lookup.missing[0],
                    f"No hypothesis for key {shown(references.id(lookup.missing[0]))} in "
                    f"{table.source}; --mode=all or --mode=present allows that",
                )
            if lookup.missing and mode == "present":
                kept = lookup.found if scored is None else sorted(set(scored) & set(lookup.found))
                scored = array("i", kept)
            self.missing += len(lookup.missing)
            self.warnings += table.warnings.reading
            self.closing_warnings = table.warnings.closing + self.closing_warnings
            if lookup.missing and not (table.first_key or lookup.found):
                self.warnings.append(f"{table.source} is empty: it has no hypotheses to score")
            elif lookup.missing and not lookup.found:
                self.warnings.append(
                    f"No key is in both tables: {references.source} has keys such as "
                    f"{shown(references.first_key)}, and {table.source} such as "
                    f"{shown(table.first_key)}"
                )
            lookups.append(lookup)

        self.warnings[:0] = references.warnings.reading
        if not len(references):
            self.warnings.append(f"{references.source} is empty: it has no references to score")
        self.alignments = []
        for lookup in lookups:
            entries = lookup.entries
            if scored is not None:
                entries = array("i", map(entries.__getitem__, scored))
            self.alignments.append(
                align_utterances(references, lookup.table, COMPUTE_WER, scored, entries)
            )
