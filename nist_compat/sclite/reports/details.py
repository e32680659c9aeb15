"""`dtl` and `spk`: totals and lists of errors, for the system or for each speaker."""

from __future__ import annotations

from nist_compat.sclite.reports.error_lists import Errors
from nist_compat.sclite.reports.numbers import percent, rounded, share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nist_compat.sclite.system import System
    from scoring_core.counts import Counts

_SENTENCES = b"""
SENTENCE RECOGNITION PERFORMANCE

 sentences                                        %4d
 with errors                            %5.1f%%   (%4d)

   with substitutions                   %5.1f%%   (%4d)
   with deletions                       %5.1f%%   (%4d)
   with insertions                      %5.1f%%   (%4d)

"""
_WORDS = b"""
WORD RECOGNITION PERFORMANCE

Percent Total Error       =  %b   (%4d)

Percent Correct           =  %b   (%4d)

Percent Substitution      =  %b   (%4d)
Percent Deletions         =  %b   (%4d)
Percent Insertions        =  %b   (%4d)
Percent Word Accuracy     =  %b


Ref. words                =           (%4d)
Hyp. words                =           (%4d)
Aligned words             =           (%4d)
"""
_SUBSTITUTION_NOTE = b"""\
* NOTE: The 'Substitution' words are those reference words
        for which the recognizer supplied an incorrect word.

"""
_FALSELY_NOTE = b"""\
* NOTE: The 'Falsely Recognized' words are those hypothesis words
        which the recognizer incorrectly substituted for a reference word.

"""
_LISTS = (
    (b"CONFUSION PAIRS", b""),
    (b"INSERTIONS", b""),
    (b"DELETIONS", b""),
    (b"SUBSTITUTIONS", _SUBSTITUTION_NOTE),
    (b"FALSELY RECOGNIZED", _FALSELY_NOTE),
)


def overall_details(system: System) -> list[bytes]:
    title = b"DETAILED OVERALL REPORT FOR THE SYSTEM: %b\n" % system.title
    everything = range(len(system.alignments))
    return [title, *_details(system.alignments.total(), Errors(system, everything))]


def speaker_details(system: System) -> Iterator[list[bytes]]:
    totals = system.alignments.totals(system.speaker_of, len(system.speakers))
    for name, counts, utterances in zip(system.speakers, totals, system.by_speaker(), strict=True):
        title = b"SCORING FOR SPEAKER: %b\n     of %b\n" % (name, system.title)
        yield [title, *_details(counts, Errors(system, utterances))]


def _details(counts: Counts, errors: Errors) -> Iterator[bytes]:
    sentences: list[float] = [counts.utterances]
    for size in (counts.wrong_utterances, *errors.sentences):
        sentences += [rounded(percent(size, counts.utterances)), size]
    yield _SENTENCES % tuple(sentences)
    words: list[bytes | int] = []
    for size in (
        counts.errors,
        counts.hits,
        counts.substitutions,
        counts.deletions,
        counts.insertions,
    ):
        words += [share(size, counts.words), size]
    accuracy = rounded(100 - percent(counts.errors, counts.words))
    words.append(b"%5.1f%%" % accuracy if counts.words else share(0, 0))
    steps = counts.words + counts.insertions
    yield _WORDS % (*words, counts.words, steps - counts.deletions, steps)
    for (title, note), (lines, size, total) in zip(_LISTS, errors.lists(), strict=True):
        yield b"\n%-30b   Total                 (%d)\n" % (title, size)
        yield b"%-30b   With >=  1 occurrences (%d)\n\n" % (b"", size)
        yield lines
        yield b"     -------\n     %5d\n\n\n%b" % (total, note)
