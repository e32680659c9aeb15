"""One run of HResults, once its standard switches are read."""

import os

from htk_compat.arguments import Arguments
from htk_compat.errors import warning
from htk_compat.formats.passages import require_htk_file
from htk_compat.hresults.label_list import read_label_list
from htk_compat.hresults.layout import bar
from htk_compat.hresults.lookup import LabelTable
from htk_compat.hresults.options import Note, Options, Write
from htk_compat.hresults.rec_files import Pairs, RecFiles
from htk_compat.hresults.recognition import Recognition
from htk_compat.hresults.report import RecognitionReport
from htk_compat.hresults.selection import Selection
from htk_compat.hresults.utterances import Side, read_sides
from scoring_core.runtime.files import os_string
from scoring_core.runtime.vocabulary import Vocabulary


def run_job(arguments: Arguments, options: Options, write: Write, note: Note) -> None:
    pairs, labels = _find_pairs(arguments, options, write, note)
    words = Vocabulary()
    hypotheses, references = read_sides(pairs, options, words)
    selection = Selection(pairs, hypotheses, references, options)
    if not selection.failure:
        _tell_notes(pairs, selection.length, hypotheses, references, note)
    if options.spotting:
        from htk_compat.hresults.spotting import spot
        from htk_compat.hresults.spotting_report import SpottingReport

        spotting = spot(selection, hypotheses, references, words, options, labels)
        SpottingReport(pairs, selection, options, write).print(spotting)
    else:
        recognition = Recognition(selection, hypotheses, references, words, options)
        RecognitionReport(pairs, selection, options, write).print(recognition, words, labels, note)


def _find_pairs(
    arguments: Arguments, options: Options, write: Write, note: Note
) -> tuple[Pairs, list[bytes]]:
    """Also returns the label list. The table is dropped here, which makes room for the labels."""
    table = LabelTable()

    def load_references(path: bytes) -> None:
        report = (6510, f"LoadMasterFile: cannot open MLF {os_string(path)}")
        write(table.load(require_htk_file(path, report), options.version_one)[1])

    options.read_switches(arguments, load_references, write)
    others = (options.aligned, options.confusion, options.nist_rule, options.nist_format)
    if options.spotting and (any(others) or options.speaker_mask):
        write(warning(3319, b"HResults: Trying to use rec options in word spotting mode"))
    path = arguments.string(
        "Label Id List File expected",
        f"give a label list, or {os.devnull}, then the recognition files",
    )
    options.overwrite("z", arguments.latest)
    labels = read_label_list(path, options, note)
    if options.per_file and not (options.nist_format or options.spotting):
        write(bar(b"Sentence Scores"))
    pairs = RecFiles(table, options).pair_up(arguments)
    options.overwrite("ab", arguments.latest)
    for switch in filter(options.lost_in_script.get, "ez"):
        pairs.file_notes.append(
            f"as in HTK, -{switch} has no effect in a -S file; put it on the command line"
        )
    return pairs, labels


def _tell_notes(pairs: Pairs, length: int, hypotheses: Side, references: Side, note: Note) -> None:
    """Why the score may mislead, or differ from HTK's."""
    for reason, utterances in pairs.notes.items():
        if utterances:
            count = f"{len(set(utterances))} of {length} utterances"
            note(f"{hypotheses.place(utterances[0])}: {reason} ({count})")
    for text in pairs.file_notes:
        note(text)
    for reason, place in (hypotheses.labels.notes | references.labels.notes).items():
        note(f"{place}: {reason}; this score reads the file as it was meant")
