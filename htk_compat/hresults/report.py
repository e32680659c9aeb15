"""The report on recognition output, in the order in which HTK prints it."""

from collections.abc import Iterator

from htk_compat.hresults.layout import NistLayout, PlainLayout
from htk_compat.hresults.lookup import base_name
from htk_compat.hresults.options import TRACE_ALTERNATIVES, TRACE_SPEAKERS, Note, Options, Write
from htk_compat.hresults.rec_files import Pairs, ReferenceNames
from htk_compat.hresults.recognition import Recognition, Speakers
from htk_compat.hresults.selection import Selection
from scoring_core.runtime.vocabulary import Vocabulary

ITEMS_AT_ONCE = 500  # Their text stays in the cache, which saves 17% of hresults-words-detail.


class Report:
    """What both kinds of run print around their results."""

    def __init__(self, pairs: Pairs, selection: Selection, options: Options, write: Write) -> None:
        self.pairs, self.selection, self.options, self.write = pairs, selection, options, write
        self.layout = (NistLayout if options.nist_format else PlainLayout)(options)

    def header(self, utterance: int) -> bytes:
        """It names the rec files that were opened by the time this utterance was reached."""
        opened = [name for name, first in self.pairs.rec_files if first <= utterance]
        return self.layout.header(opened)

    def end_of_files(self) -> bool:
        """Fail if the run does. Returns whether there is anything to report."""
        if self.selection.failure:
            raise self.selection.failure
        if self.pairs.stopped_at_limit:
            self.write(b"\n** HResults terminated after %d files **\n\n" % self.selection.length)
        if not self.selection.length:
            self.write(b"No transcriptions found\n")
        return self.selection.length > 0


class RecognitionReport(Report):
    def print(
        self, recognition: Recognition, words: Vocabulary, labels: list[bytes], note: Note
    ) -> None:
        options, selection, alignments = self.options, self.selection, recognition.alignments
        named = options.speaker_mask or options.per_file or options.aligned
        self.names = [*map(self.pairs.names().__getitem__, selection.utterances)] if named else []
        mask = options.speaker_mask
        speakers = Speakers(mask, self.names, alignments) if mask else None
        matrix = None
        if options.confusion:
            from htk_compat.hresults.confusion import ConfusionMatrix

            matrix = ConfusionMatrix(alignments, words, labels)
            if stray := matrix.first_stray():
                self._stop_at_stray(*stray, len(labels))
            elif matrix.wraps_in_htk() and not selection.failure:
                note("HTK wraps a confusion count past 32767; these counts are the true ones")

        for text in self._utterances(recognition, words, speakers):
            self.write(text)
        if not self.end_of_files():
            return
        if not (options.per_file and selection.utterances):
            self.write(self.header(selection.length))
        if speakers:
            self.write(self.layout.speakers(speakers.totals))
        self.write(self.layout.overall(alignments.total()))
        if matrix:
            for line in matrix.lines(options.heading_rows, self.layout.width):
                self.write(line)
        self.write(self.layout.footer())
        if speakers and speakers.unmatched:
            text = b"\n** Speaker Pattern '%b' Failed %d Times **\n\n"
            self.write(text % (mask, speakers.unmatched))

    def _stop_at_stray(self, item: int, label: bytes, in_reference: bool, listed: int) -> None:
        from htk_compat.hresults.confusion import stray_error

        selection, pairs = self.selection, self.pairs
        utterance = selection.utterances[item]
        passage = (pairs.references if in_reference else pairs.hypotheses)[utterance]
        selection.failure = stray_error(label, listed, pairs.passages, passage)
        selection.keep(item + 1)
        selection.length = utterance

    def _utterances(
        self, recognition: Recognition, words: Vocabulary, speakers: Speakers | None
    ) -> Iterator[bytes]:
        """What is printed as each utterance is scored. It is built a column at a time."""
        options, selection = self.options, self.selection
        items = len(selection.utterances)
        remarks, last_remarks = self._remarks(recognition)
        if options.aligned:
            from htk_compat.hresults.aligned_labels import aligned_lines

            text, offsets = words.spellings()
            reference_name = ReferenceNames(options).of
        if options.per_file:
            which_figures, distinct = recognition.alignments.counts_by_pair()
            figures = list(map(self.layout.file_figures, distinct))
        traced = speakers if options.trace & TRACE_SPEAKERS else None
        detailed = remarks or options.per_file or options.aligned or traced
        for first in range(0, items if detailed else 0, ITEMS_AT_ONCE):
            last = min(first + ITEMS_AT_ONCE, items)
            names = self.names[first:last]
            columns = []
            if remarks:
                columns.append([remarks.get(item, b"") for item in range(first, last)])
            if traced:
                columns.append(list(map(_speaker_trace, names, traced.names[first:last])))
            if options.per_file:
                columns.append(self.layout.file_labels(list(map(base_name, names))))
                columns.append(list(map(figures.__getitem__, which_figures[first:last])))
                if first == 0:
                    heading = self.header(selection.utterances[0]) + self.layout.files_heading()
                    columns[-2][0] = heading + columns[-2][0]
            if options.aligned:
                blocks = aligned_lines(recognition.alignments, first, last, text, offsets)
                title = b"Aligned transcription: %b vs %b\n"
                pairs = zip(names, blocks, strict=True)
                titles = [block and title % (reference_name(name), name) for name, block in pairs]
                columns += [titles, blocks]
            cells = [b""] * (len(columns) * (last - first))
            for index, column in enumerate(columns):
                cells[index :: len(columns)] = column
            yield b"".join(cells)
        yield last_remarks

    def _remarks(self, recognition: Recognition) -> tuple[dict[int, bytes], bytes]:
        """The warnings and traces that precede each item, and those that follow the last."""
        selection = self.selection
        trace = self.options.trace & TRACE_ALTERNATIVES
        if not (trace or self.pairs.warnings or selection.late_warnings):
            return {}, b""
        items = {utterance: item for item, utterance in enumerate(selection.utterances)}
        errors = recognition.alignments.errors
        remarks = {}
        waiting = []
        for utterance in range(selection.length + 1):
            waiting.append(self.pairs.warnings.get(utterance, b""))
            item = items.get(utterance)
            if trace and item is not None:
                tried = recognition.errors_by_alternative
                waiting.append(base_name(self.pairs.names()[utterance]) + b":")
                waiting += [b" %2d" % count for count in (tried[item] if tried else [errors[item]])]
            waiting.append(selection.late_warnings.get(utterance, b""))
            if item is not None:
                remarks[item] = b"".join(waiting) + (b"\n" if trace else b"")
                waiting = []
        return remarks, b"".join(waiting)


def _speaker_trace(name: bytes, speaker: bytes | None) -> bytes:
    found = b"" if speaker is None else b":speaker is %b\n" % speaker
    return b"Finding speaker for %b %b" % (name, found)
