"""Finding each reference's hypothesis, with the faults that Kaldi meets on the way."""

from __future__ import annotations

from array import array

from kaldi_compat.formats.specifiers import ReadSpecifier
from kaldi_compat.formats.tables import MARK, load_archive, unsorted
from kaldi_compat.formats.transcripts import TranscriptTable, unprintable_words
from scoring_core.errors import InputError, shown
from scoring_core.ids import find_entries, partition_found

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    Fault = tuple[int, InputError]


class Lookup:
    """The hypotheses of a table of references. Reference n has entries[n] of `table`, or -1.

    Kaldi reads hypotheses only as far as it needs, so a fault counts only if it is met. `fault`
    is the first one, with the reference being looked up at the time. `asked` lists the
    references that Kaldi would look up, if not all.
    """

    def __init__(
        self, references: TranscriptTable, rspecifier: str, asked: Sequence[int] | None = None
    ) -> None:
        self._references = references
        self._asked = range(len(references)) if asked is None else asked
        specifier = ReadSpecifier(rspecifier)
        archive = load_archive(specifier, wanted=lambda: set(map(references.id, self._asked)))
        self.table = TranscriptTable(archive, references.vocabularies)
        if references.marked_keys == archive.marked_keys:  # Even Kaldi would pair these.
            for warnings in (references.warnings, archive.warnings):
                warnings.reading = [text for text in warnings.reading if MARK not in text]
        key_count = len(references.vocabularies.ids)
        self.entries, repeats = find_entries(references.ids, self.table.ids, key_count)
        self.found, self.missing = partition_found(self.entries)
        checks = [self._invalid_keys()]
        if not specifier.is_script:
            in_step = specifier.sorted and specifier.called_sorted
            if specifier.sorted:
                checks.append(self._unsorted_hypotheses())
            elif repeats:
                checks.append(self._duplicates(specifier.once))
            if in_step:
                checks.append(self._unsorted_references())
            elif specifier.once:
                checks.append(self._second_requests())
        faults = filter(None, (next(check, None) for check in checks))
        self.fault = min(faults, key=lambda fault: fault[0], default=None)

    def _invalid_keys(self) -> Iterator[Fault]:
        references = self._references
        invalid = unprintable_words(references.vocabularies.ids)
        for at in self._asked if invalid else ():
            if references.ids[at] in invalid:
                problem = f"Invalid key '{shown(references.id(at))}': it has an unprintable byte"
                yield at, references.error(at, problem)

    def _duplicates(self, forgets_used: bool) -> Iterator[Fault]:
        held = set()
        read = 0
        for at in self._asked:
            needed = self.entries[at] + 1 or len(self.table)
            for entry in range(read, needed):
                if self.table.ids[entry] in held:
                    yield at, self._duplicate(entry)
                held.add(self.table.ids[entry])
            read = max(read, needed)
            if forgets_used:
                held.discard(self._references.ids[at])

    def _duplicate(self, entry: int) -> InputError:
        first_line = self.table.place(self.table.ids.index(self.table.ids[entry]))[1]
        problem = f"duplicate key {shown(self.table.id(entry))}, first seen on line {first_line}"
        return self.table.error(entry, problem)

    def _unsorted_hypotheses(self) -> Iterator[Fault]:
        keys = self.table.all_ids()
        descents = array("b", map(bytes.__ge__, keys, keys[1:]))
        if True not in descents:
            return
        entry = descents.index(True) + 1
        error = self.table.error(entry, unsorted(keys[entry], keys[entry - 1], "s"))
        if keys[entry] == keys[entry - 1]:
            error = self._duplicate(entry)
        for at in self._asked:
            # In the first case Kaldi stops; in the second it silently loses the utterance.
            if self._references.id(at) > keys[entry - 1] or self.entries[at] >= entry:
                yield at, error

    def _unsorted_references(self) -> Iterator[Fault]:
        keys = self._references.all_ids()
        previous = b""
        for at in self._asked:
            if keys[at] < previous:
                yield at, self._references.error(at, unsorted(keys[at], previous, "cs"))
            previous = keys[at]

    def _second_requests(self) -> Iterator[Fault]:
        used = set()
        for at in self._asked:
            if self.entries[at] >= 0 and self.entries[at] in used:
                key = shown(self._references.id(at))
                problem = f"key {key} repeats, but the o flag promises that none does"
                yield at, self._references.error(at, problem)
            used.add(self.entries[at])
