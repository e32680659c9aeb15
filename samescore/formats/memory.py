"""Transcripts that a program holds: sentences, a dict of them, or a table such as a DataFrame."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

from samescore.formats.reading import Reading, encoded
from samescore.formats.sentences import to_transcripts
from samescore.formats.tables import (
    SAMPLE_ROWS,
    Table,
    TableCorpus,
    cells_of,
    holds_columns,
    table_of_columns,
    table_of_records,
)
from scoring_core.corpus import Corpus
from scoring_core.errors import InputError

Sentence = str | Iterable[str] | Iterable[int]
Sentences = str | Iterable[Sentence] | Mapping[str, Sentence] | Iterable[Mapping[str, Any]]


def from_memory(given: Any, source: str, is_reference: bool, reading: Reading) -> Corpus:  # noqa: ANN401
    vocabularies, ids = reading.vocabularies, None
    if isinstance(given, str):
        given = [given]
    elif not isinstance(given, list):
        if hasattr(type(given), "collect"):
            raise InputError("this table is lazy; pass what its collect() gives", source)
        is_frame = hasattr(given, "column_names") or hasattr(given, "columns")
        if is_frame or (isinstance(given, dict) and holds_columns(given)):
            return _from_table(given, source, is_reference, reading)
        if (
            isinstance(given, Set | bytes)
            or not isinstance(given, Iterable)
            or getattr(given, "ndim", 1) == 0
        ):
            kind = type(given).__name__
            raise InputError(f"expected a sentence, a list, a dict or a Path, not {kind}", source)
        if isinstance(given, Mapping):
            ids = vocabularies.ids.intern_all(list(map(encoded, map(str, given))))
            given = list(given.values())
        else:  # An iterator may hold both sides, and can be read only once.
            given = reading.once(list, str(id(given)), lambda: list(given))
    if ids is None and _are_pairs(given):
        cure = "pass dict(pairs), or make them lists if each is two tokens"
        raise InputError(f"these look like pairs of an id and a sentence; {cure}", source)
    if (
        ids is None
        and given
        and isinstance(given[0], dict)
        and all(isinstance(row, dict) for row in given)
    ):
        return _from_table(given, source, is_reference, reading)
    transcripts = to_transcripts(
        given, reading, vocabularies.words, lambda _, problem: InputError(problem, source)
    )
    return Corpus(transcripts, ids, vocabularies, source)


def _are_pairs(rows: list[Any]) -> bool:
    """As `zip`, `enumerate` and a DataFrame's `values` give. The ids would count as words."""
    sample = rows[:SAMPLE_ROWS]
    for row in sample:
        if not (len(row) == 2 if isinstance(row, tuple) else getattr(row, "shape", ()) == (2,)):
            return False
    return 2 * sum(" " in str(row[1]) and " " not in str(row[0]) for row in sample) > len(sample)


def _from_table(given: Any, source: str, is_reference: bool, reading: Reading) -> Corpus:  # noqa: ANN401
    """A list of dicts, a dict of lists, a DataFrame or a Hugging Face Dataset."""
    table = reading.once(Table, str(id(given)), lambda: _table(given, source))
    return TableCorpus(table, is_reference, reading)


def _table(given: Any, source: str) -> Table:  # noqa: ANN401
    if isinstance(given, list):
        return table_of_records(given, source)
    if isinstance(given, dict) and not hasattr(given, "column_names"):
        return table_of_columns(given, source)
    if isinstance(given, Mapping):
        raise InputError(f"this has splits; pass one of them: {', '.join(given)}", source)
    names = list(given.column_names if hasattr(given, "column_names") else given.columns)
    return Table(source, list(map(str, names)), lambda at: cells_of(given[names[at]]))
