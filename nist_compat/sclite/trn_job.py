"""Scoring a trn hypothesis against a trn reference."""

from __future__ import annotations

from array import array

from nist_compat.formats.marks import BEST
from nist_compat.formats.rows import Rows
from nist_compat.sclite.console import note, show, warn
from nist_compat.sclite.job import Text, aligned_system
from nist_compat.sclite.speakers import speakers_of
from nist_compat.sclite.system import Details, System
from nist_compat.sclite.words import Words
from scoring_core.errors import InputError, shown
from scoring_core.ids import find_entries, partition_found
from scoring_core.runtime.vocabulary import Vocabularies, Vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nist_compat.sclite.options import Input, Options


class _Side:
    """Ids keep their brackets. A line without any has the id b""."""

    def __init__(self, text: Text, vocabularies: Vocabularies, options: Options) -> None:
        self.rows = rows = Rows(text.text, text.path)
        self.id_spans = rows.take_ids()
        self._ids = vocabularies.ids
        self._ids.reserve(len(rows))
        self.ids = self._ids.intern_spans(rows.text, self.id_spans, len(rows))
        self.transcripts = rows.words(vocabularies.words, BEST, options.encoding.is_two_byte)

    def name(self, row: int) -> str:
        return f"'{shown(self._ids.word(self.ids[row]))}'"

    def repeats(self) -> list[tuple[int, int]]:
        """Each row whose id was used before, and the first row with that id."""
        firsts, any_repeats = find_entries(self.ids, self.ids, len(self._ids))
        return [pair for pair in enumerate(firsts) if pair[0] != pair[1]] if any_repeats else []

    def repeat_error(self, row: int, first: int, problem: str) -> InputError:
        line = self.rows.numbers[first]
        if self.name(row) == "''":
            return self.rows.error(row, f"like line {line}, this does not end with (utterance-id)")
        return self.rows.error(row, f"{problem} for the id {self.name(row)}; see line {line}")


def score_trn(reference: Text, hypothesis: Input, options: Options) -> System:
    text = Text(hypothesis.path, options)
    vocabularies = Vocabularies()
    said = _Side(reference, vocabularies, options)
    heard = _Side(text, vocabularies, options)
    entries = _paired(said, heard, len(vocabularies.ids))
    words = Words(vocabularies.words, options)

    def locate(pair: int, is_reference: bool) -> tuple[str, int]:
        rows, row = (said.rows, entries[pair]) if is_reference else (heard.rows, pair)
        return rows.source, rows.numbers[row]

    sides = words.units(said.transcripts.select(entries)), words.units(heard.transcripts)
    system = aligned_system(sides, words, hypothesis, options, locate)
    system.define(text.comments + reference.comments)
    system.ids = lambda: vocabularies.ids.words_of(heard.ids)
    system.details = [Details(options.characters, options.case_sensitive)] * len(entries)
    system.figure = lambda _: array("d", [0]) * sum(system.alignments.lengths)
    speakers = Vocabulary()
    assert options.id_type
    system.speaker_of, nameless = speakers_of(text.text, heard.id_spans, options.id_type, speakers)
    system.speakers = speakers.words()
    if nameless:
        warn(
            f"sclite: Warning, {heard.rows.error(nameless[0], 'the id')} {heard.name(nameless[0])}"
            " has no '-' or '_' to end a speaker's name, so it goes to the speaker before it;"
            f" ids like it: {len(nameless)}"
        )
    if options.feedback >= 1:
        show(_feedback(system, options))
    return system


def _paired(said: _Side, heard: _Side, id_count: int) -> array[int]:
    """Each hypothesis's reference."""
    for row, first in heard.repeats():
        raise heard.repeat_error(row, first, "a second hypothesis")
    entries = find_entries(heard.ids, said.ids, id_count)[0]
    if absent := partition_found(entries)[1]:
        row = absent[0]
        raise heard.rows.error(
            row,
            f"Not enough Reference files loaded: {said.rows.source} lacks the id {heard.name(row)};"
            f" ids that it lacks: {len(absent)} of {len(entries)}",
        )
    if len(said.ids) == len(entries):
        return entries
    hypotheses = find_entries(said.ids, heard.ids, id_count)[0]
    for row, first in said.repeats():
        again = said.transcripts[row]
        if hypotheses[row] >= 0 and again != said.transcripts[first][: len(again)]:
            raise said.repeat_error(row, first, "double reference text")
    if unscored := partition_found(hypotheses)[1]:
        row = unscored[0]
        note(
            f"{said.rows.error(row, said.name(row))} has no hypothesis, so it is not scored;"
            f" references like it: {len(unscored)} of {len(hypotheses)}"
        )
    return entries


def _feedback(system: System, options: Options) -> list[bytes]:
    printer = None
    if options.feedback >= 2:
        from nist_compat.sclite.reports.aligned import FEEDBACK_WIDTH, Printer

        printer = Printer(system, options.encoding, FEEDBACK_WIDTH)
    lines = []
    counts = [0] * len(system.speakers)
    previous = 0
    for utterance, speaker in enumerate(system.speaker_of):
        counts[speaker] += 1
        lines.append(
            b"%b\r    Alignment# %d for speaker %b          "
            % (b"\n" * (speaker != previous), counts[speaker], system.speakers[speaker])
        )
        if printer:
            lines.append(b"\n" + printer.text([utterance]))
        previous = speaker
    return [*lines, b"\n\n"]
