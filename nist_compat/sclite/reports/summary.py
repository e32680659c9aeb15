"""`sum` and `rsum`: a row for each speaker, in percentages or in counts."""

from __future__ import annotations

from nist_compat.sclite.console import note
from nist_compat.sclite.reports.numbers import formatted, percent, statistics
from nist_compat.sclite.reports.table import PAGE_WIDTH, Page, Table
from scoring_core.errors import SamescoreError, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nist_compat.sclite.system import System
    from scoring_core.counts import Counts

_HEADING = b"SYSTEM SUMMARY PERCENTAGES by SPEAKER"
_NO_REFERENCE = b"""
* No Reference words for this/these speaker(s).  Word counts supplied
  rather than percents.
# No Reference words for this/these speaker(s).  NCE not computable.
+ Speaker(s) with no reference data is ignored
"""
_WORD_COLUMNS = ("hits", "substitutions", "deletions", "insertions", "errors")


def summary(system: System, page: Page, as_counts: bool) -> list[bytes]:
    if not system.speakers:
        raise SamescoreError(f"{shown(system.title)}: there are no utterances to score")
    speakers = system.alignments.totals(system.speaker_of, len(system.speakers))
    columns = _columns([*speakers, system.alignments.total()], as_counts)
    silent = [] if as_counts else [at for at, words in enumerate(columns[1][:-1]) if not words]
    cells = [[b"%5d" % size for size in column] for column in columns[:2]]
    for column in columns[2:]:
        cells.append(formatted(*((b"%5.0f ", column, 0) if as_counts else (b"%5.1f ", column, 1))))
    spreads = [formatted(b"%5.1f ", statistics(column[:-1]), 1) for column in columns]
    for index, name in enumerate(_WORD_COLUMNS if silent else (), 2):
        for at in silent:
            columns[index][at] = getattr(speakers[at], name)
            cells[index][at] = b"%5d*" % columns[index][at]
        spreads[index] = formatted(b"%5.1f+", statistics(_without(columns[index][:-1], silent)), 1)
    if silent and not all(_without(columns[1][:-1], silent)):
        note("as in sclite, the figures marked + count a speaker who has no reference words")

    unit = (
        b"# Chr" if any(details.characters for details in system.distinct_details()) else b"# Wrd"
    )
    titles = [b" SPKR", b" # Snt", unit, b"Corr", b" Sub", b" Del", b" Ins", b" Err", b"S.Err"]
    layout = "|cc|cccccc"
    if system.details and system.has_confidences():
        from nist_compat.sclite.reports.confidences import cross_entropies

        entropies = system.entropies = system.entropies or cross_entropies(system, speakers)
        cells.append(formatted(b"%7.3f ", entropies, 3))
        for at, counts in enumerate(speakers):
            if not counts.words:
                cells[-1][at] = b"# "
        spreads.append(formatted(b"%7.3f#" if silent else b"%7.3f ", statistics(entropies[:-1]), 3))
        titles.append(b"NCE")
        layout += "|c"

    page.is_centred = True
    table = Table(page, padding=0)
    table.add("c", [system.title])
    table.add("l" + layout, titles, b"-")
    names = [b" %b " % name for name in system.speakers]
    *rows, total = zip([*names, b" Sum" if as_counts else b" Sum/Avg"], *cells, strict=True)
    table.add_rows("l" + layout, list(map(list, rows)), b"-")
    table.add("l" + layout, list(total), b"=")
    for row in zip((b" Mean ", b" S.D. ", b"Median"), *spreads, strict=True):
        table.add("c" + layout, list(row), b"=" * (row[0] == b" Mean "))
    heading = (b" " * ((PAGE_WIDTH - len(_HEADING)) // 2) + _HEADING).ljust(PAGE_WIDTH)
    return [b"\n\n\n%b\n\n" % heading, table.text(), _NO_REFERENCE if silent else b""]


def _columns(rows: list[Counts], as_counts: bool) -> list[list[float]]:
    sentences: list[float] = [counts.utterances for counts in rows]
    words: list[float] = [counts.words for counts in rows]
    columns = [[getattr(counts, name) for counts in rows] for name in _WORD_COLUMNS]
    wrong: list[float] = [counts.wrong_utterances for counts in rows]
    if not as_counts:
        columns = [list(map(percent, column, words)) for column in columns]
        wrong = list(map(percent, wrong, sentences))
    return [sentences, words, *columns, wrong]


def _without(values: list[float], silent: list[int]) -> list[float]:
    """sclite forgets that each removal moves the later speakers up."""
    size = len(values) - len(silent)
    for at in silent:
        del values[at : at + 1]
    return values[:size]
