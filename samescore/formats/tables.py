"""Tables of named columns, however they were saved, and the corpus in one of those columns."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import chain, islice
from numbers import Real
from typing import Any

from samescore.formats import headings
from samescore.formats.python_lists import is_printed_list, printed_list_words
from samescore.formats.reading import Reading, encoded
from samescore.formats.sentences import to_transcripts
from scoring_core.corpus import Corpus
from scoring_core.errors import InputError, shown
from scoring_core.runtime.vocabulary import Vocabulary

MOST_COLUMNS = 200  # A larger dict has ids for its keys.
MOST_COLUMNS_SHOWN = 30
SAMPLE_ROWS = 20
NO_SPEAKER = "(none)"
ABSENT = object()  # The value of a key that one record lacks.


class Table:
    """column(n) lists the values under names[n], and line(n) is where row n is, if it has a line.

    `roles` names columns whose headings do not, such as those of a file that has none.
    """

    summary_rows = 0  # Rows of totals or means, which stood below these and were left out.

    def __init__(
        self,
        source: str,
        names: list[str],
        column: Callable[[int], list[Any]],
        line: Callable[[int], int] | None = None,
        roles: Sequence[str] = (),
    ) -> None:
        if not names:
            raise InputError("this table is empty", source)
        self.source = source
        self.names = [name or str(number) for number, name in enumerate(names, 1)]
        self.roles = list(roles or map(headings.role, names))
        self.column = cache(column)
        self.labels = cache(lambda at: _labels(self.column(at)))
        self.ids = cache(self._ids)
        self.description = ", ".join(shown(encoded(n), 30) for n in self.names[:MOST_COLUMNS_SHOWN])
        self._line = line

    def place(self, row: int) -> tuple[str, int | None]:
        if self._line:
            return self.source, self._line(row)
        return f"{self.source}, row {row + 1}", None

    def find(self, name: str | None) -> list[int]:
        """The columns that the user may mean."""
        if name is None:
            return []
        exact = [at for at, other in enumerate(self.names) if other == str(name)]
        plain = enumerate(map(headings.plain_name, self.names))
        return exact or [at for at, other in plain if other == headings.plain_name(str(name))]

    def called(self, names: Sequence[str]) -> list[int]:
        """The columns with one of these usual names, the likeliest first."""
        return [at for name in names for at, role in enumerate(self.roles) if role == name]

    def unknown(self) -> list[int]:
        return [at for at, role in enumerate(self.roles) if role not in headings.KNOWN_NAMES]

    def error(self, problem: str) -> InputError:
        return InputError(f"{problem}; the columns are {self.description}", self.source)

    def _ids(self, column: int, vocabulary: Vocabulary) -> "array[int] | None":
        """None if the column is blank."""
        labels = self.labels(column)
        return vocabulary.intern_all(list(map(encoded, labels))) if any(labels) else None


class TableCorpus(Corpus):
    """One column of a table, with the ids and speakers beside it."""

    def __init__(
        self, table: Table, is_reference: bool, reading: Reading, column: str | None = None
    ) -> None:
        named, vocabularies = reading.columns, reading.vocabularies
        own, other = (named.ref, named.hyp) if is_reference else (named.hyp, named.ref)
        self.table = table
        self.column = _text_column(table, is_reference, column or own, other)
        self.column_is_a_guess = (column or own) is None and (
            table.roles[self.column] in headings.TEXT_NAMES
        )

        def error(row: int, problem: str) -> InputError:
            return InputError(f"in {table.names[self.column]!r}, {problem}", *table.place(row))

        texts = _texts(table.column(self.column), error)
        if (column or own) is None and texts and all(map(_is_file_name, texts[:SAMPLE_ROWS])):
            cure = "put each side's in a folder, under the same names, and score the two folders"
            raise error(0, f"these are the names of files; {cure}")
        transcripts = to_transcripts(texts, reading, vocabularies.words, error)
        super().__init__(transcripts, None, vocabularies, table.source, table.place)
        if table.summary_rows:
            self.notes += (f"Rows of totals in {table.source}, left out: {table.summary_rows}",)
        self.speaker_column = None
        for at in (table.find(named.speaker) or table.called(headings.SPEAKER_NAMES))[:1]:
            if is_reference and any(speakers := table.labels(at)):
                self.speakers = [speaker or NO_SPEAKER for speaker in speakers]
                self.speaker_column = at
        given = [at for at in table.find(named.id) if at != self.column]
        self.ids_were_named = bool(given)
        self.take_ids(next(iter(given or table.called(headings.ID_NAMES)), None))

    def take_ids(self, column: int | None) -> None:
        self.ids = None if column is None else self.table.ids(column, self.vocabularies.ids)
        self.id_column = None if self.ids is None else column
        uses = {"column": self.column, "ids from": self.id_column}
        uses["speakers from"] = self.speaker_column
        names = self.table.names
        self.format_details = ", ".join(
            f"{use} {names[at]}" for use, at in uses.items() if at is not None
        )


def table_of_records(
    records: list[Any], source: str, line: Callable[[int], int] | None = None
) -> Table:
    """`records` are dicts, and need not all have the same keys."""
    keys = list(dict.fromkeys(chain.from_iterable(records)))

    def column(at: int) -> list[Any]:
        return [record.get(keys[at], ABSENT) for record in records]

    return Table(source, list(map(str, keys)), column, line)


def holds_columns(values: Mapping[Any, Any]) -> bool:
    """Whether a dict is a table's columns, and not one row or the sentences of some ids."""
    roles = {key: headings.role(str(key)) for key in islice(values, MOST_COLUMNS)}
    texts = [key for key, role in roles.items() if role in headings.TEXT_ROLES]
    if not (texts and all(_is_sequence(values[key]) for key in texts)):
        return False
    ids = [_is_sequence(values[key]) for key, role in roles.items() if role in headings.ID_NAMES]
    if any(ids) or any(roles[key] in headings.PLURAL_NAMES for key in texts):
        return True
    items = chain.from_iterable(values[key] for key in texts)
    if any(not isinstance(item, str) or " " in item for item in items):
        return not ids or len({len(values[key]) for key in texts}) == 1
    # Sentences without spaces look like the tokens of one row, but those seldom come out even.
    return not ids and len({len(values[key]) for key in roles if _is_sequence(values[key])}) == 1


def table_of_columns(values: Mapping[Any, Any], source: str) -> Table:
    """Anything that is not as long as the columns of text, such as a total, is passed over."""
    lengths = {key: len(value) for key, value in values.items() if _is_sequence(value)}
    texts = {key: n for key, n in lengths.items() if headings.role(str(key)) in headings.TEXT_ROLES}
    if len(set(texts.values())) > 1:
        counts = ", ".join(f"{length} in {key!r}" for key, length in texts.items())
        raise InputError(f"the columns differ in their number of rows: {counts}", source)
    keys = [key for key, length in lengths.items() if length in texts.values()]
    return Table(source, list(map(str, keys)), lambda at: cells_of(values[keys[at]]))


def _is_sequence(value: object) -> bool:
    """Also an array or a Series."""
    return isinstance(value, list | tuple) or bool(getattr(value, "shape", ()))


def cells_of(column: Any) -> list[Any]:  # noqa: ANN401
    """Arrow would give wrappers in place of strings."""
    return list(column.to_pylist() if hasattr(column, "to_pylist") else column)


def _text_column(table: Table, is_reference: bool, named: str | None, taken: str | None) -> int:
    """The column of one side, given the name of the other side's."""
    if named is not None:
        found = table.find(named)
        if not found:
            raise table.error(f"there is no column {named!r}")
    else:
        own = table.called(headings.REFERENCE_NAMES if is_reference else headings.HYPOTHESIS_NAMES)
        either = [] if own else table.called(headings.TEXT_NAMES)
        found = [at for at in own or either if at not in table.find(taken)] or either
    if len(found) != 1:
        side, option = ("references", "ref") if is_reference else ("hypotheses", "hyp")
        problem = "several columns could hold" if found else "no column is known to hold"
        raise table.error(f"{problem} the {side}: name one with --{option}-column")
    return found[0]


def _texts(values: list[Any], error: Callable[[int, str], InputError]) -> list[Any]:
    """A list may hold tokens or a whole sentence. Null says that nothing was heard."""
    if {str}.issuperset(map(type, values)):
        if not (any(values) and all(map(is_printed_list, filter(None, values)))):
            return values
        values = list(map(printed_list_words, values))
    for row, value in enumerate(values):
        if value is ABSENT:
            raise error(row, "this row has no value")
    return [
        " ".join(value) if _is_sequence(value) and all(map(_is_text, value)) else value
        for value in ("" if value is None else value for value in values)
    ]


def _is_text(item: object) -> bool:
    return isinstance(item, str)


def _is_file_name(cell: object) -> bool:
    return isinstance(cell, str) and " " not in cell and cell.endswith((".txt", ".lab", ".rec"))


def _labels(values: list[Any]) -> list[str]:
    """As ids or speakers. Anything but text, a number or a clip with a path is empty."""
    if {str}.issuperset(map(type, values)):
        return list(map(str.strip, values))
    return [
        str(value).strip() if isinstance(value, str | Real) and value == value else ""
        for value in (value.get("path") if isinstance(value, dict) else value for value in values)
    ]
