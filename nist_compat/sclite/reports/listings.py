"""The reports that list alignments: `pra` by speaker, `prf` in input order, and `snt`."""

from __future__ import annotations

from nist_compat.sclite.reports.aligned import Printer
from nist_compat.sclite.reports.numbers import share
from scoring_core.counts import Counts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nist_compat.sclite.options import Options
    from nist_compat.sclite.system import System

SENTENCE_WIDTH = 120
_TITLE = b"\n\n\t\tDUMP OF SYSTEM ALIGNMENT STRUCTURE\n\nSystem name:   %b\n"
_SENTENCE_TITLE = b"""\
%b

                     SENTENCE LEVEL REPORT FOR THE SYSTEM:
    Name: %b

%b


SPEAKER %b
"""
_SENTENCE_COUNTS = b"""\
Correct               =  %b   %2d   (%3d)
Substitutions         =  %b   %2d   (%3d)
Deletions             =  %b   %2d   (%3d)
Insertions            =  %b   %2d   (%3d)

Errors                =  %b   %2d   (%3d)

Ref. words            =  %b   %2d   (%3d)
Hyp. words            =  %b   %2d   (%3d)
Aligned words         =  %b   %2d   (%3d)

-------------------------------------------------------------------------------

"""


def _speakers(system: System) -> bytes:
    names = b"".join(b"   %2d:  %b\n" % pair for pair in enumerate(system.speakers))
    return b"Speakers: \n%b\n" % names


def _by_speaker(system: System, printer: Printer) -> Iterator[bytes]:
    for speaker, utterances in enumerate(system.by_speaker()):
        name = system.speakers[speaker]
        yield b"Speaker sentences%4d:  %b   #utts: %d\n" % (speaker, name, len(utterances))
        yield printer.text(utterances)
    yield b"\n"


def listing(system: System, options: Options) -> Iterator[bytes]:
    yield _TITLE % system.title + b"\n" + _speakers(system)
    yield from _by_speaker(system, Printer(system, options.encoding, options.width, full=False))


def full_listing(system: System, options: Options) -> Iterator[bytes]:
    yield b"NIST_TEXT_ALIGNMENT\nVERSION 0.1\n" + _TITLE % system.title
    for form, value in (
        (b"Ref file:      %b\n", system.reference_name),
        (b"Hyp file:      %b\n", system.hypothesis_name),
        (b'Creation date: "%b"\n', system.date),
        (b'Word Weight Aligned by file: "%b"\n', system.weight_file),
    ):
        yield b"" if value is None else form % value
    yield b"Fragment Correct Flag Set\n" * system.fragments
    yield b"Optionally Deletable Flag Set\n" * system.optional
    yield b"\nSpeaker Count: %d\n" % len(system.speakers) + _speakers(system)
    if system.categories or system.labels:
        yield b"Utterance Label definitions:\n"
    for kind, definitions in ((b"Category", system.categories), (b"Label", system.labels)):
        for definition in definitions:
            yield b'    %b: id: "%b" title: "%b" description: "%b"\n' % (kind, *definition)
    yield b"\n"
    printer = Printer(system, options.encoding, options.width)
    if not system.details:
        yield b"No utterances found\n"
    elif system.sequence[0] < 0:
        yield from _by_speaker(system, printer)
    else:
        from heapq import merge

        groups = system.by_speaker()
        counts = [0] * len(groups)
        for utterance in merge(*groups, key=system.sequence.__getitem__):
            speaker = system.speaker_of[utterance]
            name, size = system.speakers[speaker], len(groups[speaker])
            heading = b"Speaker sentences%4d:  %b   utt# %d of %d\n"
            yield heading % (speaker, name, counts[speaker], size) + printer.text([utterance])
            counts[speaker] += 1
        yield b"\n"


def sentence_reports(system: System, options: Options) -> Iterator[list[bytes]]:
    """A report for each speaker, with running totals."""
    printer = Printer(system, options.encoding, SENTENCE_WIDTH)
    kind_of, kinds = system.alignments.counts_by_pair()
    figures = list(map(_sentence_figures, kinds))
    shares = [[share(size, own[5]) for size in own[:5]] + [b" " * 6] * 3 for own in figures]
    for name, utterances in zip(system.speakers, system.by_speaker(), strict=True):
        blocks = [_SENTENCE_TITLE % (b"=" * 79, system.title, b"=" * 79, name)]
        totals = _sentence_figures(Counts())
        for at in utterances:
            own = figures[kind_of[at]]
            totals = list(map(int.__add__, totals, own))
            rows = zip(shares[kind_of[at]], own, totals, strict=True)
            blocks += [
                printer.text([at]),
                _SENTENCE_COUNTS % tuple(cell for row in rows for cell in row),
            ]
        yield blocks


def _sentence_figures(counts: Counts) -> list[int]:
    kinds = [counts.hits, counts.substitutions, counts.deletions, counts.insertions]
    return [*kinds, counts.errors, counts.words, sum(kinds) - counts.deletions, sum(kinds)]
