"""What compute-wer and compute-wer-bootci share: choosing by --mode what to score."""

from __future__ import annotations

from array import array

from kaldi_compat.formats.transcripts import read_transcript_table
from kaldi_compat.tools.lookup import Lookup, too_long
from scoring_core.align.aligner import align
from scoring_core.align.rules import COMPUTE_WER
from scoring_core.errors import SamescoreError, TooLongError, shown
from scoring_core.runtime.vocabulary import Vocabulary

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
        references = read_transcript_table(reference, Vocabulary(), Vocabulary())
        self.warnings = list(references.warnings.reading)
        self.closing_warnings = references.warnings.closing
        self.missing = 0
        scored = None
        systems = []
        for rspecifier in hypotheses:
            lookup = Lookup(references, rspecifier, scored)
            table = lookup.table
            if lookup.fault:
                raise lookup.fault[1]
            if lookup.missing and mode == "strict":
                raise references.error(
                    lookup.missing[0],
                    f"No hypothesis for key {shown(references.key(lookup.missing[0]))} in "
                    f"{table.source}; --mode=all or --mode=present allows that",
                )
            if lookup.missing and mode == "present":
                kept = lookup.found if scored is None else sorted(set(scored) & set(lookup.found))
                scored = array("i", kept)
            self.missing += len(lookup.missing)
            self.warnings += table.warnings.reading
            self.closing_warnings = table.warnings.closing + self.closing_warnings
            if lookup.missing and table.first_key and not lookup.found:
                self.warnings.append(
                    f"No key is in both tables: {references.source} has keys such as "
                    f"{shown(references.first_key)}, and {table.source} such as "
                    f"{shown(table.first_key)}"
                )
            systems.append(table.transcripts.select(lookup.entries))

        sides = [references.transcripts, *systems]
        if scored is not None:
            sides = [side.select(scored) for side in sides]
        try:
            self.alignments = [align(sides[0], side, COMPUTE_WER) for side in sides[1:]]
        except TooLongError as error:
            entry = error.pair if scored is None else scored[error.pair]
            raise too_long(references, entry, error) from None
