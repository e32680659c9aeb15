"""Tables of named columns, however they were saved: which column is which, and their corpora."""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from typing import Any

from samescore.formats.inputs import Reading, encoded
from samescore.formats.sentences import to_transcripts
from scoring_core.corpus import Corpus
from scoring_core.errors import InputError, shown
from scoring_core.runtime.vocabulary import Vocabulary

REFERENCE_NAMES = (
    *("reference", "references", "ref", "refs", "ref_text", "reference_text"),
    *("ground_truth", "groundtruth", "truth", "target", "target_text"),
)
HYPOTHESIS_NAMES = (
    *("hypothesis", "hypotheses", "hyp", "hyps", "hyp_text", "hypothesis_text"),
    *("prediction", "predictions", "pred", "pred_text", "predicted", "predicted_text"),
)
TEXT_NAMES = ("text", "sentence", "transcript", "transcription")  # Either side's.
ID_NAMES = (
    *("utterance_id", "utt_id", "uttid", "cut_id", "segment_id", "audio_id", "id", "key", "utt"),
    *("audio_filepath", "audio_path", "wav_filename", "wav_path", "file_name", "filename"),
    *("file_path", "filepath", "path", "file", "wav"),
)
SPEAKER_NAMES = ("speaker", "speaker_id", "spk", "spk_id", "client_id")
KNOWN_NAMES = {*REFERENCE_NAMES, *HYPOTHESIS_NAMES, *TEXT_NAMES, *ID_NAMES, *SPEAKER_NAMES}
MOST_COLUMNS_SHOWN = 30
ABSENT = object()  # The value of a key that one record lacks.


def plain_name(name: str) -> str:
    return name.strip().lower().replace(" ", "_").replace("-", "_")


class Table:
    """column(n) lists the values under names[n], and line(n) is where row n is, if it has a line.

    `roles` names columns whose headings do not, such as those of a file that has none.
    """

    def __init__(
        self,
        source: str,
        names: list[str],
        column: Callable[[int], list[Any]],
        line: Callable[[int], int] | None = None,
        roles: Sequence[str] = (),
    ) -> None:
        self.source = source
        self.names = names
        self.column = cache(column)
        self._line = line
        self._ids: dict[int, array[int] | None] = {}
        self._roles = list(roles or map(plain_name, names))
        self.description = ", ".join(shown(encoded(n), 30) for n in names[:MOST_COLUMNS_SHOWN])

    def place(self, row: int) -> tuple[str, int | None]:
        return (
            (self.source, self._line(row))
            if self._line
            else (f"{self.source}, row {row + 1}", None)
        )

    def find(self, name: str | None) -> list[int]:
        """The columns that the user may mean."""
        return [at for at, other in enumerate(self.names) if other == name] or [
            at
            for at, other in enumerate(self.names)
            if name and plain_name(other) == plain_name(name)
        ]

    def called(self, names: Sequence[str]) -> list[int]:
        """The columns with one of these usual names, the likeliest first."""
        return [at for name in names for at, role in enumerate(self._roles) if role == name]

    def text_columns(self, is_reference: bool, named: str | None, taken: str | None) -> list[int]:
        """Those that could hold one side, given the name of the other side's."""
        if named is not None:
            return self.find(named)
        own = self.called(REFERENCE_NAMES if is_reference else HYPOTHESIS_NAMES)
        free = [at for at in own or self.called(TEXT_NAMES) if at not in self.find(taken)]
        return free or (self.called(TEXT_NAMES) if not own else [])

    def ids(self, column: int, vocabulary: Vocabulary) -> "array[int] | None":
        """None if the column is blank."""
        if column not in self._ids:
            labels = _labels(self.column(column))
            self._ids[column] = (
                vocabulary.intern_all(list(map(encoded, labels))) if any(labels) else None
            )
        return self._ids[column]

    def unknown_texts(self) -> list[int]:
        """The columns with unusual names that have sentences."""
        unknown = (at for at, role in enumerate(self._roles) if role not in KNOWN_NAMES)
        return [at for at in unknown if any(" " in text for text in _labels(self.column(at)[:100]))]

    def error(self, problem: str) -> InputError:
        return InputError(f"{problem}; the columns are {self.description}", self.source)


class TableCorpus(Corpus):
    """One column of a table, with the ids and speakers beside it."""

    def __init__(
        self, table: Table, is_reference: bool, reading: Reading, column: str | None = None
    ) -> None:
        named, vocabularies = reading.columns, reading.vocabularies
        own, other = (named.ref, named.hyp) if is_reference else (named.hyp, named.ref)
        side, option = ("references", "ref") if is_reference else ("hypotheses", "hyp")
        found = table.text_columns(is_reference, column or own, other)
        if len(found) != 1:
            problem = "several columns could hold" if found else "no column is known to hold"
            if (column or own) and not found:
                raise table.error(f"there is no column {column or own!r}")
            raise table.error(f"{problem} the {side}: name one with --{option}-column")
        self.table, self.column = table, found[0]
        self._was_guessed = not (column or own) and self.column in table.called(TEXT_NAMES)
        transcripts = to_transcripts(
            _texts(table, self.column),
            reading,
            vocabularies.words,
            lambda row, problem: InputError(problem, *table.place(row)),
        )
        ids = None
        self.format = f"column {table.names[self.column]}"
        for at in (table.find(named.id) or table.called(ID_NAMES))[:1]:
            ids = table.ids(at, vocabularies.ids)
            self.format += f", ids from {table.names[at]}" * (ids is not None)
        super().__init__(transcripts, ids, vocabularies, table.source, table.place)
        for at in (table.find(named.speaker) or table.called(SPEAKER_NAMES))[:1] * is_reference:
            if all(labels := _labels(table.column(at))):
                self.speakers = labels
                self.format += f", speakers from {table.names[at]}"
            elif named.speaker:
                raise self.error(labels.index(""), "this row has no speaker")

    def refuse_repetition(self, references: Corpus) -> None:
        """A column called `text` may be the references again, beside the real hypotheses."""
        others = self.table.unknown_texts() if self._was_guessed else []
        if others and _sentences(self) <= _sentences(references):
            used, unknown = self.table.names[self.column], self.table.names[others[0]]
            problem = f"{used!r} repeats the references, so {unknown!r} may hold the hypotheses"
            raise self.table.error(f"{problem}: say which with --hyp-column")

    def pair_rows(self, references: "TableCorpus", was_named: bool) -> None:
        """Let rows pair by position where they are the references' rows, whatever their ids."""
        table, other = self.table, references.table
        if not was_named and self.column == references.column:
            raise table.error(
                "no column is known to hold the hypotheses: name one with --hyp-column, or give"
                " their file"
            )
        if table is other:
            self.format = f"column {table.names[self.column]}"
        elif other.called(HYPOTHESIS_NAMES):
            self.notes += (f"{other.source} has hypotheses too; name it again to rank them",)
        if self.ids != references.ids or len(self) != len(references):
            return
        self.ids = references.ids
        if table is not other and (self.ids is None or len(set(self.ids)) < len(self)):
            for at, name in enumerate(table.names):
                for twin in other.find(name) if at != self.column else ():
                    mine, theirs = _labels(table.column(at)), _labels(other.column(twin))
                    if mine != theirs and Counter(mine) == Counter(theirs):
                        raise table.error(
                            f"by its column {name!r}, the rows are not in the order of"
                            f" {other.source}: name a column of ids with --id-column"
                        )


def table_of_records(
    records: list[Any], source: str, line: Callable[[int], int] | None = None
) -> Table:
    """`records` are dicts, and need not all have the same keys."""
    keys = list(dict.fromkeys(chain.from_iterable(records)))

    def column(at: int) -> list[Any]:
        return [record.get(keys[at], ABSENT) for record in records]

    return Table(source, list(map(str, keys)), column, line)


def _sentences(corpus: Corpus) -> set[bytes]:
    return {corpus.transcripts[at].tobytes() for at in range(len(corpus))}


def _texts(table: Table, column: int) -> list[Any]:
    """Null is how a program writes that nothing was heard."""
    texts = table.column(column)
    if {str}.issuperset(map(type, texts)):
        return texts
    for row, text in enumerate(texts):
        if text is ABSENT:
            raise InputError(f"this row has no {table.names[column]!r}", *table.place(row))
    return ["" if text is None else text for text in texts]


def _labels(values: list[Any]) -> list[str]:
    """As ids or speakers. Any kind of missing value, NaN among them, is empty."""
    if {str}.issuperset(map(type, values)):
        return list(map(str.strip, values))
    return [
        value.strip()
        if isinstance(value, str)
        else ""
        if value in (None, ABSENT) or value != value
        else str(value)
        for value in values
    ]
