"""Which rows of a table go with which utterances of the other side."""

import posixpath
from collections import Counter
from itertools import product

from samescore.formats.headings import (
    AUDIO_EXTENSIONS,
    HYPOTHESIS_NAMES,
    ID_NAMES,
    REFERENCE_NAMES,
    plain_name,
)
from samescore.formats.reading import decoded
from samescore.formats.tables import SAMPLE_ROWS, TableCorpus
from samescore.words.long_tables import note_pooled_rows
from scoring_core.corpus import Corpus

LEAST_LIKENESS = 0.5  # Two transcripts of one utterance reach this; unrelated text has about 0.3.


def match_rows(references: Corpus, hypotheses: Corpus) -> None:
    """Give the sides ids that pair them. Rows that pair by position share one array of ids."""
    if isinstance(hypotheses, TableCorpus) and hypotheses.column_is_a_guess:
        _refuse_rival_column(hypotheses)
    if not (isinstance(references, TableCorpus) and isinstance(hypotheses, TableCorpus)):
        return _choose_ids(references, hypotheses)
    if references.table is hypotheses.table:
        is_free = references.ids is None and references.format_name and hypotheses.column
        if is_free and 0 in _possible_ids(references):  # A file's first column often has them.
            references.take_ids(0)
        hypotheses.take_ids(None)
        hypotheses.ids = references.ids
        return note_pooled_rows(references, hypotheses)
    _choose_ids(references, hypotheses)
    if references.ids == hypotheses.ids and len(references) == len(hypotheses):
        hypotheses.ids = references.ids
        if references.ids is None or len(set(references.ids)) < len(references):
            _require_same_order(references, hypotheses)
            hypotheses.format_details += ", paired by row"


def note_unranked_hypotheses(references: Corpus, systems: list[Corpus]) -> None:
    if isinstance(references, TableCorpus) and references.table.called(HYPOTHESIS_NAMES):
        tables = [system.table for system in systems if isinstance(system, TableCorpus)]
        if references.table not in tables:
            note = f"{references.source} has hypotheses too; name it again to rank them"
            systems[0].notes += (note,)


def without_audio_path(name: str) -> str:
    """One tool calls an utterance `/data/clips/u1.wav`, and another just `u1`."""
    stem, extension = posixpath.splitext(name.replace("\\", "/").rpartition("/")[2])
    return stem if extension.lower() in AUDIO_EXTENSIONS else name


def _refuse_rival_column(corpus: TableCorpus) -> None:
    """A column called `text` may be the references again, beside the real hypotheses."""
    table = corpus.table
    for at in table.unknown():
        from difflib import SequenceMatcher

        if not set(REFERENCE_NAMES).isdisjoint(plain_name(table.names[at]).split("_")):
            continue  # Such as `ref_normalized`.
        cells = zip(table.labels(at)[:SAMPLE_ROWS], table.labels(corpus.column), strict=False)
        likeness = [
            SequenceMatcher(None, one[:100].lower(), other[:100].lower()).ratio()
            for one, other in cells
            if one and other
        ]
        if likeness and sum(likeness) >= LEAST_LIKENESS * len(likeness):
            names = f"{table.names[corpus.column]!r} and {table.names[at]!r}"
            raise table.error(
                f"{names} could each hold the hypotheses: say which with --hyp-column"
            )


def _choose_ids(references: Corpus, hypotheses: Corpus) -> None:
    """Unless the usual columns have ids in common, take the columns that have most in common."""
    sides = references, hypotheses
    if not (isinstance(references, TableCorpus) or isinstance(hypotheses, TableCorpus)):
        return
    if references.ids and hypotheses.ids and not set(references.ids).isdisjoint(hypotheses.ids):
        return
    said, heard = map(_possible_ids, sides)
    shared = {pair: len(said[pair[0]] & heard[pair[1]]) for pair in product(said, heard)}
    best = max(shared, key=shared.__getitem__, default=None)
    if best is not None and 2 * shared[best] >= max(1, min(map(len, sides))):
        for side, column in zip(sides, best, strict=True):
            if isinstance(side, TableCorpus):
                side.take_ids(column)


def _possible_ids(corpus: Corpus) -> dict[int | None, set[str]]:
    """By column, the likeliest first. A column of an unusual name must look like ids."""
    if not isinstance(corpus, TableCorpus):
        ids = map(decoded, corpus.all_ids() if corpus.ids else ())
        return {None: set(map(without_audio_path, ids))}
    table = corpus.table
    columns = [corpus.id_column] if corpus.id_column is not None else []
    if not corpus.ids_were_named:
        columns += table.called(ID_NAMES)
        for at in table.unknown():
            labels = table.labels(at)
            is_plain = all(len(label.split()) == 1 for label in labels[:SAMPLE_ROWS])
            # Durations and scores may be all different too.
            if at != corpus.column and is_plain and not all(map(_is_fraction, labels)):
                columns += [at] * (len(set(labels)) == len(labels))
    return {at: set(map(without_audio_path, table.labels(at))) - {""} for at in columns}


def _is_fraction(label: str) -> bool:
    whole, point, fraction = label.lstrip("-").partition(".")
    return bool(point) and (whole + fraction).isdigit()


def _comparable(labels: list[str]) -> list[str]:
    """One program writes the offset 2, and another 2.0."""
    return [label.rstrip("0").rstrip(".") if _is_fraction(label) else label for label in labels]


def _require_same_order(references: TableCorpus, hypotheses: TableCorpus) -> None:
    table, other = hypotheses.table, references.table
    for at, name in enumerate(table.names):
        for twin in other.find(name) if at != hypotheses.column else ():
            mine, theirs = _comparable(table.labels(at)), _comparable(other.labels(twin))
            if mine != theirs and Counter(mine) == Counter(theirs):
                raise table.error(
                    f"by its column {name!r}, the rows are not in the order of"
                    f" {other.source}: name a column of ids with --id-column"
                )
