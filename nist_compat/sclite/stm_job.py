"""Scoring a ctm hypothesis against an stm reference."""

from __future__ import annotations

from array import array

from nist_compat.formats.ctm import TimedWords
from nist_compat.formats.marks import BEST
from nist_compat.formats.rows import Rows, looked_up
from nist_compat.formats.stm import Segments
from nist_compat.sclite.channels import Channels
from nist_compat.sclite.console import note, show
from nist_compat.sclite.job import Text, aligned_system
from nist_compat.sclite.system import Details, System
from nist_compat.sclite.words import Words
from scoring_core.errors import InputError
from scoring_core.runtime.c_numbers import leading_float
from scoring_core.runtime.vocabulary import Vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nist_compat.sclite.options import Input, Options
    from scoring_core.transcripts import Transcripts

NO_CONFIDENCE = -1.0


def score_stm(reference: Text, hypothesis: Input, options: Options) -> System:
    text = Text(hypothesis.path, options)
    written = Vocabulary()
    segments = Segments(Rows(reference.text, reference.path), options.encoding.lower)
    if not segments.runs:
        raise InputError("there are no segments to score", reference.path)
    said = segments.rows.words(written, BEST, options.encoding.is_two_byte)
    timed = TimedWords(text.text[:], text.path, written, BEST, options.encoding.lower)
    confidences = _confidences(timed.rows)
    channels = Channels(segments, timed, written, options)
    scored = array(
        "i", [at for channel in channels.all for at in channel.kept if at not in segments.ignored]
    )
    words = Words(written, options)
    rows = channels.shares.rows.select(scored).relabel(channels.rows)
    rows = words.in_tie_order(rows, timed.tokens)

    sides = words.units(said.select(scored)), words.split(rows.relabel(timed.tokens))
    lines = segments.rows.numbers
    system = aligned_system(
        sides, words, hypothesis, options, lambda pair, _: (reference.path, lines[scored[pair]])
    )
    system.define(reference.comments + text.comments)
    system.ids = lambda: [b"(%b)" % name for name in segments.ids(scored)]
    system.times = lambda at: ((segments.starts[scored[at]], segments.ends[scored[at]]), None)
    _describe(system, segments, scored, options, has_confidences=bool(confidences))
    system.figure = _Figures(
        system, timed, confidences, rows, words if options.characters else None
    )

    for at in segments.with_unknown_word_for_labels()[:1]:
        note(
            f"{segments.rows.error(at, '<unk>')} is taken for the segment's labels, not for a word"
        )
    if options.feedback >= 1 or options.trim_reference:
        show(_feedback(system, segments, channels, options))
    return system


def _describe(
    system: System, segments: Segments, scored: array[int], options: Options, has_confidences: bool
) -> None:
    """Give the system its speakers and its details."""
    names = segments.names.words()
    speakers = Vocabulary()
    system.speaker_of = speakers.intern_all([names[segments.speakers[at]] for at in scored])
    system.speakers = speakers.words()
    figures = ("h_t1+t2", "h_conf") if has_confidences else ("h_t1+t2",)
    keys = list(zip(segments.files, segments.channels, segments.labels, strict=True))
    kinds = {key: Details(options.characters, options.case_sensitive, figures) for key in set(keys)}
    for key, details in kinds.items():
        details.file, details.channel, details.labels = map(names.__getitem__, key)
    system.details = [kinds[keys[at]] for at in scored]


def _confidences(rows: Rows) -> array[float] | None:
    """Each row's, in single precision, if any row has one."""
    fields = Vocabulary()
    ids = rows.take(fields)
    if all(field.upper() in (b"", b"NA") for field in fields.words()):
        return None
    return looked_up(array("d", array("f", map(leading_float, fields.words()))), ids)


class _Figures:
    """The hypothesis's times and confidences by step. `rows` has each aligned word's ctm row."""

    def __init__(
        self,
        system: System,
        timed: TimedWords,
        confidences: array[float] | None,
        rows: Transcripts,
        split_words: Words | None,
    ) -> None:
        self._alignments = system.alignments
        self._timed = timed
        self._confidences = confidences or array("d", [NO_CONFIDENCE]) * len(timed.tokens)
        self._rows = rows.tokens[: rows.ends[-1] if len(rows) else 0]
        self._split_words = split_words
        self._known: dict[str, array[float]] = {}

    def __call__(self, name: str) -> array[float]:
        if name not in self._known:
            positions = self._alignments.hypothesis_positions()
            by_word = self._by_word(with_times=name != "h_conf")
            self._known = {key: looked_up(values, positions) for key, values in by_word.items()}
        return self._known[name]

    def _by_word(self, with_times: bool) -> dict[str, array[float]]:
        confidences = looked_up(self._confidences, self._rows)
        if not (with_times or self._split_words):
            return {"h_conf": confidences}
        starts = looked_up(self._timed.starts, self._rows)
        ends = array("d", map(float.__add__, starts, looked_up(self._timed.durations, self._rows)))
        if self._split_words:
            from nist_compat.sclite.characters import split_times

            counts = self._split_words.piece_counts()
            by_row = array("i", [counts[self._timed.tokens[row]] for row in self._rows])
            starts, ends, parents = split_times(starts, ends, by_row)
            confidences = looked_up(confidences, parents)
        return {"h_t1": starts, "h_t2": ends, "h_conf": confidences}


def _feedback(
    system: System, segments: Segments, channels: Channels, options: Options
) -> list[bytes]:
    """Even at level 0, sclite repeats its count of ignored segments for each one that -m drops."""
    printer = None
    if options.feedback >= 2:
        from nist_compat.sclite.reports.aligned import FEEDBACK_WIDTH, Printer

        printer = Printer(system, options.encoding, FEEDBACK_WIDTH)
    utterances = iter(range(len(system.alignments)))
    lines: list[bytes] = []

    def say(text: bytes) -> None:
        if options.feedback >= 1:
            lines.append(text)

    sizes = channels.shares.rows.lengths()
    for channel in channels.all:
        file, name = segments.channel(channel.segments[0])
        say(b"    Performing alignments for file '%b'.\n" % file)
        kept = set(channel.kept)
        skipped = ignored = ignored_words = 0
        tally = b""
        for count, at in enumerate(channel.segments, 1):
            skipped += at not in kept
            skips = [b"%d skipped segs" % skipped] if options.trim_reference else []
            if options.trim_hypothesis:
                skips.append(b"%d skipped words" % len(channel.outside))
            where = b"(%b) For Channel 1" % b", ".join(skips) if skips else b"For Channel " + name
            say(b"\r        %d of %d Segments %b. " % (count, len(channel.segments), where))
            if at not in kept:
                lines.append(tally)
                continue
            if at in segments.ignored:
                ignored += 1
                ignored_words += sizes[at]
                tally = b" (%d Ignored Segments, %d Ignored Hyp Words.)    " % (
                    ignored,
                    ignored_words,
                )
            say(tally or b"    ")
            if printer and at not in segments.ignored:
                times = b"REFTIMES:  T1: %f  T2: %f\n" % (segments.starts[at], segments.ends[at])
                say(b"\n" + times * (options.feedback >= 4) + printer.text([next(utterances)]))
        say(b"\n")
    return lines
