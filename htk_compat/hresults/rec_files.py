"""From the rec files on the command line to pairs of hypothesis and reference."""

from __future__ import annotations

from array import array

import cython

from htk_compat.arguments import Arguments
from htk_compat.errors import HtkError
from htk_compat.formats.mlf import Mlf, is_mlf
from htk_compat.formats.passages import HtkFile, Passages
from htk_compat.hresults.lookup import (
    FIRST_FILE,
    MOST_COUNTED,
    NO_ENTRIES,
    NOT_FOUND,
    LabelTable,
    with_forward_slashes,
)
from htk_compat.hresults.options import Options

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import (
        Bytes,
        Index,
        Int32s,
        Int64s,
        MutableBytes,
        put_bytes,
    )


class Pairs:
    """Utterance n has the passages hypotheses[n] and references[n].

    `failure` is why there are no more. Its utterance may have a hypothesis, but no reference.
    """

    def __init__(self, passages: Passages) -> None:
        self.passages = passages
        # A name, or the entries of an MLF that give several. Most runs print none of them.
        self.name_runs: list[bytes | tuple[Mlf, int, int]] = []
        self._names: list[bytes] = []
        self.hypotheses = array("i")
        self.references = array("i")
        self.rec_files: list[tuple[bytes, int]] = []  # Each with the number of its first utterance.
        self.warnings: dict[int, bytes] = {}  # To print before an utterance.
        self.notes: dict[str, list[int]] = {}  # For each reason, the utterances that it concerns.
        self.file_notes: list[str] = []
        self.stopped_at_limit = False
        self.failure: HtkError | None = None

    def warn(self, utterance: int, text: bytes) -> None:
        self.warnings[utterance] = self.warnings.get(utterance, b"") + text

    def note(self, utterance: int, reason: str) -> None:
        self.notes.setdefault(reason, []).append(utterance)

    def names(self) -> list[bytes]:
        if not self._names:
            for run in self.name_runs:
                self._names += [run] if isinstance(run, bytes) else run[0].names_of(run[1], run[2])
        return self._names


@cython.cfunc
def _stem(text: Bytes, start: Index, end: Index) -> tuple[Index, Index]:
    """Where the base name starts, and where its extension does."""
    at: Index = end
    dot: Index = -1
    while at > start and text[at - 1] != ord("/"):
        at -= 1
        if text[at] == ord(".") and dot < 0:
            dot = at
    return at, end if dot < 0 else dot


class ReferenceNames:
    """A reference's name is its hypothesis's, with the folder of -L and the extension of -X."""

    def __init__(self, options: Options) -> None:
        folder, extension = options.reference_folder, options.reference_extension
        self.keeps_folder = folder is None
        self.folder = folder.removesuffix(b"/") + b"/" if folder else b""
        self.extension = b"." + extension if extension else b""

    def of(self, name: bytes) -> bytes:
        start, end = _stem(name, 0, len(name))
        return self.folder + name[0 if self.keeps_folder else start : end] + self.extension

    def of_entries(self, mlf: Mlf) -> tuple[bytearray, array[int]]:
        """A text, and a start and an end in it for each name."""
        text: Bytes = mlf.text
        spans: Int64s = mlf.name_spans
        keeps_folder: cython.bint = self.keeps_folder
        folder: Bytes = self.folder
        extension: Bytes = self.extension
        index: Index
        size: Index = len(text) + len(spans) // 2 * (len(folder) + len(extension))
        result = (bytearray(size + 8), array("q", [0]) * len(spans))
        names: MutableBytes = result[0]
        name_spans: Int64s = result[1]
        size = 0
        for index in range(0, len(spans), 2):
            start, end = _stem(text, spans[index], spans[index + 1])
            name_spans[index] = size
            size = put_bytes(names, size, folder, 0, len(folder))
            size = put_bytes(names, size, text, spans[index] if keeps_folder else start, end)
            size = name_spans[index + 1] = put_bytes(names, size, extension, 0, len(extension))
        return result


class RecFiles:
    """Pairs as HTK does, but corrects a look-up that would give a false score or no score."""

    def __init__(self, table: LabelTable, options: Options) -> None:
        self.pairs = Pairs(table.entries)
        self.table, self.options = table, options
        self.reference_names = ReferenceNames(options)
        self.first_rec_entry = len(table.entries)  # The entries before it came from -I.
        self.count = 0
        self.missing: list[bytes] = []  # Once a reference is missing, the rest are only counted.

    def pair_up(self, arguments: Arguments) -> Pairs:
        try:
            self._read(arguments)
        except HtkError as error:
            self.pairs.failure = error
        return self._finish()

    def _read(self, arguments: Arguments) -> None:
        most_files = self.options.most_files
        while arguments and self.count < most_files and len(self.missing) < MOST_COUNTED:
            path = arguments.string(
                "recognition output file name expected",
                "switches go before the label list; after it come recognition files",
            )
            self.pairs.rec_files.append((path, self.count))
            source = self.table.open(path)
            if source is not None and is_mlf(source.data):
                self._add_entries(source)
            elif not (source is not None and self._add_files(path, source)):
                self._add(path, -1)
        self.pairs.stopped_at_limit = self.count == most_files

    def _add_files(self, path: bytes, hypothesis: HtkFile) -> bool:
        """Pair two files, if no MLF is loaded. It saves `_add` 5% of a job of label files."""
        table, pairs = self.table, self.pairs
        if table.entries.sources or self.missing:
            return False
        wanted = self.reference_names.of(path)
        reference = None if wanted == path else table.open(wanted)
        if reference is None:
            return False
        pairs.name_runs.append(path)
        pairs.hypotheses.append(FIRST_FILE - table.files.add_file(hypothesis))
        pairs.references.append(FIRST_FILE - table.files.add_file(reference))
        self.count += 1
        return True

    def _add_entries(self, source: HtkFile) -> None:
        table, pairs = self.table, self.pairs
        first: Index = len(table.entries)
        mlf, text = table.load(source, self.options.version_one)
        if text:
            pairs.warn(self.count, text)
        for position in mlf.unclosed_patterns[:1]:
            pairs.file_notes.append(
                f"{source.place(position)}: a pattern without its closing quote is left out, with "
                f"its labels ({len(mlf.unclosed_patterns)} in this file)"
            )
        hypotheses = table.index.sole_matches(mlf.text, mlf.name_spans)
        references = table.index.sole_matches(*self.reference_names.of_entries(mlf))
        sole_hypotheses: Int32s = hypotheses
        sole_references: Int32s = references
        first_rec_entry: Index = self.first_rec_entry
        at: Index = 0
        while at < len(hypotheses) and self.count < self.options.most_files:
            # Take together the entries that match only themselves and have one reference in an
            # -I file. The order of their look-ups cannot matter.
            start: Index = at
            most: Index = 0 if table.redirections else self.options.most_files - self.count
            while (
                at < min(len(sole_hypotheses), start + most)
                and sole_hypotheses[at] == first + at
                and 0 <= sole_references[at] < first_rec_entry
            ):
                at += 1
            if at > start:
                if not self.missing:
                    pairs.name_runs.append((mlf, start, at))
                    pairs.hypotheses += hypotheses[start:at]
                    pairs.references += references[start:at]
                table.answered = references[at - 1]
                self.count += at - start
                continue
            if len(self.missing) == MOST_COUNTED:
                return
            if at not in mlf.redirections:
                self._add(table.index.pattern(first + at)[0], first + at)
            at += 1

    def _add(self, name: bytes, own_entry: int) -> None:
        """`own_entry` is the rec MLF's entry that gave the name, or -1."""
        table = self.table
        wanted = self.reference_names.of(name)
        htk_hypothesis = table.find(name)
        if htk_hypothesis == NOT_FOUND and own_entry < 0 and b"\\" in name:
            return self._add(name.replace(b"\\", b"/"), -1)
        answering = table.answered
        htk_reference = table.find(wanted)
        if own_entry < 0:
            hypothesis, hidden = self._named_file(name, htk_hypothesis, htk_reference, answering)
        else:
            hypothesis, hidden = self._named_entry(name, own_entry, htk_hypothesis, htk_reference)

        reference = table.find_outside(wanted, hidden) if htk_reference in hidden else htk_reference
        if reference == NOT_FOUND or table.same(reference, hypothesis):
            posix_name = with_forward_slashes(name)[0] if b"\\" in name else name
            if own_entry >= 0:
                hidden = range(self.first_rec_entry, len(table.entries))
            other = table.find_leniently(self.reference_names.of(posix_name), hidden)
            if other >= 0 or (other != NOT_FOUND and reference == NOT_FOUND):
                name, reference = posix_name, other
            elif self.first_rec_entry and answering < 0:
                reference = NOT_FOUND  # There is an MLF of references, and it lacks this one.
            elif reference != NOT_FOUND:
                self._note("a file is its own reference, and so scores 100%")
        if self._differ(htk_hypothesis, hypothesis) or self._differ(htk_reference, reference):
            self._note(
                "HTK would take the wrong entry for this name, usually the reference as its own "
                "hypothesis, for a false 100%"
            )

        if not self.missing:
            self.pairs.name_runs.append(name)
            self.pairs.hypotheses.append(hypothesis)
            if reference != NOT_FOUND:
                self.pairs.references.append(reference)
        if reference == NOT_FOUND:
            self.missing.append(wanted)
        self.count += 1

    def _named_file(self, name: bytes, found: int, reference: int, entry: int) -> tuple[int, range]:
        """The hypothesis that was meant, and the entries that must not serve as its reference.

        HTK `found` a hypothesis by way of `entry`, and it may be the reference itself.
        """
        table = self.table
        if 0 <= entry < self.first_rec_entry and table.same(found, reference):
            found = table.find_outside(name, range(entry, entry + 1))
        elif found == NOT_FOUND:
            found = table.find_leniently(name, NO_ENTRIES)
        if found == NOT_FOUND:
            from htk_compat.hresults.missing import missing_hypothesis

            raise missing_hypothesis(name)
        return found, range(found, found + 1) if found >= 0 else NO_ENTRIES

    def _named_entry(
        self, name: bytes, entry: int, found: int, reference: int
    ) -> tuple[int, range]:
        """As `_named_file`. A rec MLF's names are looked up in the rec MLFs only."""
        table = self.table
        if found < self.first_rec_entry:
            found = table.find_outside(name, range(self.first_rec_entry))
            found = entry if found < 0 else found
        if found != entry:
            self._note("a hypothesis has the name of an earlier one, which is scored in its place")
        if reference >= self.first_rec_entry and table.index.matches(reference, name):
            return found, range(self.first_rec_entry, len(table.entries))
        return found, NO_ENTRIES

    def _differ(self, htk: int, ours: int) -> bool:
        if htk in (ours, NOT_FOUND):
            return False
        return ours == NOT_FOUND or self.table.text(htk) != self.table.text(ours)

    def _note(self, reason: str) -> None:
        self.pairs.note(self.count, reason)

    def _finish(self) -> Pairs:
        pairs = self.pairs
        if repeated := self.table.index.repeated(self.first_rec_entry):
            pairs.notes["a reference's name occurs more than once, and only one entry is used"] = [
                at for at, reference in enumerate(pairs.references) if reference in repeated
            ]
        # Files follow the entries in the one list of passages.
        entries: Index = len(pairs.passages)
        pairs.passages.take(self.table.files)
        passages: Int32s
        at: Index
        for passages in (pairs.hypotheses, pairs.references):
            for at in range(len(passages)):
                if passages[at] < 0:
                    passages[at] = entries + FIRST_FILE - passages[at]
        if self.missing:
            from htk_compat.hresults.missing import advice, missing_references

            hypothesis = pairs.hypotheses[len(pairs.references)]
            patterns = [self.table.index.pattern(entry)[0] for entry in range(self.first_rec_entry)]
            mlf = self.options.reference_mlf
            cure = advice(self.missing[0], pairs.passages, hypothesis, patterns, mlf)
            place = pairs.passages.place(hypothesis)
            pairs.failure = missing_references(self.missing, self.count, place, cure)
        return pairs
