"""Tables with a row for each utterance and system. Their total would be nobody's score."""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from samescore.formats.headings import SYSTEM_NAMES
from samescore.formats.tables import NO_SPEAKER, TableCorpus
from samescore.words.normalizers import canonical_form
from samescore.words.spelling import sentences_of
from scoring_core.corpus import Corpus

MOST_CONDITIONS = 50
LEAST_ROWS_PER_UTTERANCE = 1.5

Utterance = tuple[Hashable, int]  # What its rows have in common, and which use of that it is.
Grid = dict[str, dict[Utterance, int]]  # By system and utterance, the row.


def split_by_system(
    references: Corpus, hypotheses: Corpus
) -> tuple[Corpus, dict[str, Corpus]] | None:
    """If a column such as `model` names systems: each reference once, and each system's rows."""
    if not (isinstance(references, TableCorpus) and isinstance(hypotheses, TableCorpus)):
        return None
    table = references.table
    columns = [at for at in table.called(SYSTEM_NAMES) if at != references.speaker_column]
    if table is not hypotheses.table or not columns:
        return None
    cells = zip(*map(table.labels, columns), strict=True)
    names = ["/".join(filter(None, parts)) or NO_SPEAKER for parts in cells]
    if len(set(names)) < 2:
        return None
    # Ids that do not recur only number the rows.
    ids_recur = len(set(references.ids or ())) < len(references.ids or ())
    grid = _best_grid(names, references, ids_recur, hypotheses.column)
    first_rows = _first_rows(grid)
    said = _part(references, first_rows.values())
    is_full = len(references) == len(grid) * len(said)
    # Where some rows are lacking, only ids show that the others are of the same recordings.
    has_ids = said.ids and len(set(said.ids)) == len(said)
    recur = len(references) >= LEAST_ROWS_PER_UTTERANCE * len(said)
    if not (is_full or (recur and has_ids and ids_recur)):
        return None
    hypotheses.format_details += f", systems from {'/'.join(table.names[at] for at in columns)}"
    systems = {}
    for name, rows in grid.items():
        systems[name] = _part(hypotheses, [rows[key] for key in first_rows if key in rows])
        if is_full:
            systems[name].ids = said.ids  # Which pairs them by position.
    return said, systems


def _best_grid(
    names: list[str], references: TableCorpus, use_ids: bool, hypothesis_column: int
) -> Grid:
    """An utterance's rows agree in words, id and speaker. If that leaves a choice, a column such
    as `noise` may settle it, and then the order of the rows does.
    """
    table = references.table
    sentences = sentences_of(references.transcripts, references.vocabularies.words.texts())
    shared: list[Sequence[Hashable]] = [
        [" ".join(canonical_form(sentence).split()) for sentence in sentences],
        *filter(None, [references.speakers, references.ids if use_ids else None]),
    ]
    grid = _grid(names, shared)
    utterances = _first_rows(grid)
    for at in table.unknown():
        if at != hypothesis_column and any(use > 1 for _, use in utterances):
            finer_shared = [*shared, table.labels(at)]
            finer_grid = _grid(names, finer_shared)
            finer_utterances = _first_rows(finer_grid)
            if len(finer_utterances) == len(utterances):
                shared, grid, utterances = finer_shared, finer_grid, finer_utterances
    return grid


def _grid(names: list[str], shared: list[Sequence[Hashable]]) -> Grid:
    grid: Grid = {}
    uses: Counter[tuple[str, Hashable]] = Counter()
    for row, (name, key) in enumerate(zip(names, zip(*shared, strict=True), strict=True)):
        uses[name, key] += 1
        grid.setdefault(name, {})[key, uses[name, key]] = row
    return grid


def _first_rows(grid: Grid) -> dict[Utterance, int]:
    first_rows: dict[Utterance, int] = {}
    for rows in grid.values():
        first_rows |= {key: row for key, row in rows.items() if key not in first_rows}
    return first_rows


def _part(corpus: Corpus, rows: Iterable[int]) -> Corpus:
    chosen = array("i", rows)
    part = corpus.select(chosen)
    part.speakers = corpus.speakers and [corpus.speakers[row] for row in chosen]
    part.notes = corpus.notes
    return part


def note_pooled_rows(references: TableCorpus, hypotheses: Corpus) -> None:
    """For systems that cannot be ranked, and for conditions such as noise."""
    table = references.table
    several = [at for at in table.called(SYSTEM_NAMES) if len(set(table.labels(at))) > 1]
    column = several[0] if several else _column_of_conditions(references)
    if column is not None and references.speaker_column not in (column, *several):
        name = table.names[column]
        hypotheses.notes += (
            f"The total pools the rows of each {name!r}; --speaker-column {name} gives a score"
            " for each",
        )


def _column_of_conditions(references: TableCorpus) -> int | None:
    """One for each of whose values the utterances recur."""
    table = references.table
    columns = table.unknown()
    if not columns:
        return None
    utterances = references.ids or table.labels(references.column)
    count = len(set(utterances))
    if not 1 < count <= len(utterances) / LEAST_ROWS_PER_UTTERANCE:
        return None
    for at in columns:
        values = len(set(labels := table.labels(at)))
        fills_grid = 1 < values <= MOST_CONDITIONS and 2 * len(labels) > values * count
        if fills_grid and len(set(zip(utterances, labels, strict=True))) > 0.9 * len(labels):
            return at
    return None
