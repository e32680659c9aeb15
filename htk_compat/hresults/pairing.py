"""From the rec files on the command line to pairs of hypothesis and reference."""

from __future__ import annotations

import os
from array import array

import cython

from htk_compat.arguments import Arguments
from htk_compat.errors import HtkError, warning
from htk_compat.hresults.lookup import LabelTable, with_forward_slashes
from htk_compat.hresults.options import Options
from htk_compat.mlf import Mlf, is_mlf, read_mlf
from htk_compat.sources import Passages, Source

if cython.compiled:
    from cython.cimports.scoring_core.views import Index, Int32s
else:
    from scoring_core.views import Index, Int32s

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Pairs:
    """Utterance n is names[n], with passages hypotheses[n] and references[n].

    `failure` is why there are no more. Its utterance may have a hypothesis, but no reference.
    """

    def __init__(self) -> None:
        self.names: list[bytes] = []
        self.passages = Passages()
        self.hypotheses = array("i")
        self.references = array("i")
        self.rec_files: list[tuple[bytes, int]] = []  # Each with the number of its first utterance.
        self.warnings: dict[int, bytes] = {}  # To print before an utterance.
        self.notes: dict[str, list[int]] = {}  # For each reason, the utterances that it concerns.
        self.stopped_at_limit = False
        self.failure: HtkError | None = None


@cython.ccall
def reference_name(name: bytes, folder: bytes | None, extension: bytes) -> bytes:
    start: Index = len(name)
    stem_end: Index = -1
    while start and name[start - 1] != 47:
        start -= 1
        if name[start] == 46 and stem_end < 0:
            stem_end = start
    if stem_end < 0:
        stem_end = len(name)
    if folder is None:
        return name[:stem_end] + extension
    return folder + name[start:stem_end] + extension


def reference_affixes(options: Options) -> tuple[bytes | None, bytes]:
    """The last two arguments of `reference_name`."""
    folder, extension = options.reference_folder, options.reference_extension
    if folder and not folder.endswith(b"/"):
        folder += b"/"
    return folder, b"." + extension if extension else b""


def load_mlf(table: LabelTable, source: Source, version_one: bool) -> tuple[Mlf, bytes]:
    """Also returns what HTK prints as it loads the file."""
    mlf = read_mlf(source, version_one)
    table.load(mlf)
    marks = (b".", b"///")
    lines = source.data.replace(b"\r\n", b"\n").split(b"\n") if version_one else []
    if any(line not in marks and line.strip() in marks for line in lines):
        text = b"LoadMasterFile: . or /// on line with spaces in " + os.fsencode(source.name)
        return mlf, warning(6551, text)
    return mlf, b""


def pair_up(arguments: Arguments, table: LabelTable, options: Options) -> Pairs:
    pairs = Pairs()
    pairing = _Pairing(pairs, table, options)
    try:
        pairing.read(arguments)
    except HtkError as error:
        pairs.failure = error
    pairing.finish()
    return pairs


@cython.final
@cython.cclass
class _Pairing:
    pairs: Pairs
    table: LabelTable
    options: Options
    find: Callable[[bytes], int]
    folder: bytes | None
    extension: bytes
    first_rec_entry: Index  # The entries before it came from -I.
    names: list[bytes]
    hypotheses: list[int]
    references: list[int]
    missing: list[bytes]  # Once a reference is missing, the rest are only counted.

    def __init__(self, pairs: Pairs, table: LabelTable, options: Options) -> None:
        self.pairs = pairs
        self.table = table
        self.options = options
        self.find = table.find
        self.folder, self.extension = reference_affixes(options)
        self.first_rec_entry = len(table.entries)
        self.names = self.pairs.names
        self.hypotheses = []
        self.references = []
        self.missing = []

    def read(self, arguments: Arguments) -> None:
        most: Index = self.options.most_files
        while arguments and len(self.names) < most:
            path = arguments.string(
                "recognition output file name expected",
                "switches go before the label list; after it come recognition files",
            )
            self.pairs.rec_files.append((path, len(self.names)))
            source = self.table.open(path)
            if source is None or not is_mlf(source.data):
                self._add(path, -1)
                continue
            first: Index = len(self.table.entries)
            mlf, text = load_mlf(self.table, source, self.options.version_one)
            if text:
                warnings = self.pairs.warnings
                warnings[len(self.names)] = warnings.get(len(self.names), b"") + text
            names: list[bytes] = mlf.names
            redirections: dict[int, tuple[bytes, bool]] = mlf.redirections
            entry: Index
            for entry in range(len(names)):
                if len(self.names) < most and not (redirections and entry in redirections):
                    self._add(names[entry], first + entry)
        self.pairs.stopped_at_limit = len(self.names) == most

    @cython.cfunc
    def _add(self, name: bytes, own_entry: Index) -> None:
        """`own_entry` is the rec MLF's entry that gave the name, or -1."""
        hypothesis: Index = self.find(name)
        if own_entry < 0:
            if hypothesis == -1:
                hypothesis = self.table.find_leniently(name, 0, 0)
        elif hypothesis < self.first_rec_entry:
            hypothesis = self._among_rec_entries(name, own_entry, hypothesis)
        elif hypothesis != own_entry:
            self._note("a hypothesis has the name of an earlier one, which is scored in its place")
        if hypothesis == -1:
            raise self._not_found(name)

        wanted: bytes = reference_name(name, self.folder, self.extension)
        reference: Index = self.find(wanted)
        first_hidden: Index = max(hypothesis, 0)
        last_hidden: Index = hypothesis + 1
        if own_entry >= 0 and len(wanted) == len(name) and wanted == name:
            first_hidden, last_hidden = self.first_rec_entry, len(self.table.entries)
        if first_hidden <= reference < last_hidden:
            self._note("HTK would score a transcription against itself, for a false 100%")
            if hypothesis >= self.first_rec_entry:
                reference = self.table.find_outside(wanted, first_hidden, last_hidden)
            else:
                hypothesis = self.table.find_outside(name, first_hidden, last_hidden)
                if hypothesis == -1:
                    raise self._not_found(name)
        if reference == -1:
            posix_name = with_forward_slashes(name)[0] if b"\\" in name else name
            posix_wanted = reference_name(posix_name, self.folder, self.extension)
            reference = self.table.find_leniently(posix_wanted, first_hidden, last_hidden)
            name = name if reference == -1 else posix_name

        if not self.missing:
            self.hypotheses.append(hypothesis)
            if reference != -1:
                self.references.append(reference)
        if reference == -1:
            self.missing.append(wanted)
        self.names.append(name)

    @cython.cfunc
    def _among_rec_entries(self, name: bytes, own_entry: Index, legacy: Index) -> Index:
        found: Index = self.table.find_outside(name, 0, self.first_rec_entry)
        if found < 0:
            found = own_entry
        if legacy != -1:
            passages, passage = self.table.passage(legacy)
            if passages.text(passage) != self.table.entries.text(found):
                self._note(
                    "HTK would take a hypothesis from the references or another file of its name, "
                    "often for a false 100%"
                )
        return found

    @cython.cfunc
    def _note(self, reason: str) -> None:
        self.pairs.notes.setdefault(reason, []).append(len(self.names))

    def _not_found(self, name: bytes) -> HtkError:
        from htk_compat.hresults.missing import missing_hypothesis

        return missing_hypothesis(name)

    def finish(self) -> None:
        pairs: Pairs = self.pairs
        entries: Index = len(self.table.entries)
        pairs.passages = self.table.entries
        pairs.passages.extend(self.table.files)
        pairs.hypotheses = _as_passages(self.hypotheses, entries)
        pairs.references = _as_passages(self.references, entries)
        repeated = self.table.repeated(self.first_rec_entry)
        if repeated:
            pairs.notes["a reference's name occurs more than once, and only one entry is used"] = [
                at for at, reference in enumerate(self.references) if reference in repeated
            ]
        if self.missing:
            from htk_compat.hresults.missing import missing_references

            known = self.table.names(self.first_rec_entry)
            pairs.failure = missing_references(self.missing, pairs, known)


def _as_passages(found: list[int], entries: Index) -> array[int]:
    result = array("i", [0]) * len(found)
    passages: Int32s = result
    at: Index
    for at in range(len(found)):
        passage: Index = found[at]
        passages[at] = passage if passage >= 0 else entries - 2 - passage
    return result
