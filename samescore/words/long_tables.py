"""Tables with a row for each utterance and system. Their total would be nobody's score."""

from array import array
from collections import Counter

from samescore.formats.headings import SYSTEM_NAMES
from samescore.formats.tables import NO_SPEAKER, TableCorpus
from scoring_core.corpus import Corpus

MOST_SYSTEMS = 50
LEAST_ROWS_PER_UTTERANCE = 1.5

Utterance = tuple[object, int]  # Its id or else its words, and which use of those it is.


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
    texts = [references.transcripts[row].tobytes() for row in range(len(references))]
    systems: dict[str, dict[Utterance, int]] = {}
    first_rows: dict[Utterance, int] = {}
    uses: Counter[tuple[str, object]] = Counter()
    names = map("/".join, zip(*map(table.labels, columns), strict=True))
    for row, (name, key) in enumerate(zip(names, references.ids or texts, strict=True)):
        uses[name, key] += 1
        utterance = key, uses[name, key]
        systems.setdefault(name.strip("/") or NO_SPEAKER, {})[utterance] = row
        if texts[first_rows.setdefault(utterance, row)] != texts[row]:
            return None  # The systems were given different references.
    # Without ids, only a full grid shows that the same words are the same recording.
    least_rows = LEAST_ROWS_PER_UTTERANCE if references.ids else len(systems)
    if len(systems) < 2 or len(references) < least_rows * len(first_rows):
        return None
    spelled = [
        references.id(row) + b" (%d)" % use * (use > 1 and bool(references.ids))
        for (_, use), row in first_rows.items()
    ]
    ids = dict(zip(first_rows, references.vocabularies.ids.intern_all(spelled), strict=True))
    hypotheses.format_details += f", systems from {'/'.join(table.names[at] for at in columns)}"
    parts = {name: _part(hypotheses, rows, ids) for name, rows in systems.items()}
    return _part(references, first_rows, ids), parts


def _part(corpus: Corpus, rows: dict[Utterance, int], ids: dict[Utterance, int]) -> Corpus:
    part = corpus.select(array("i", rows.values()))
    part.ids = array("i", map(ids.__getitem__, rows))
    part.speakers = corpus.speakers and [corpus.speakers[row] for row in rows.values()]
    part.notes = corpus.notes
    return part


def note_pooled_rows(references: TableCorpus, hypotheses: Corpus) -> None:
    """Another column may name systems too, or conditions such as noise, which are pooled."""
    table = references.table
    if not table.unknown():
        return
    utterances = references.ids or table.labels(references.column)
    count = len(set(utterances))
    if 1 < count <= len(utterances) / LEAST_ROWS_PER_UTTERANCE:
        for at in table.unknown():
            systems = len(set(labels := table.labels(at)))
            fills_grid = 1 < systems <= MOST_SYSTEMS and 2 * len(labels) > systems * count
            if fills_grid and len(set(zip(utterances, labels, strict=True))) > 0.9 * len(labels):
                name = table.names[at]
                if at != references.speaker_column:
                    hypotheses.notes += (
                        f"Utterances recur, once for each {name!r}, and the total pools them all;"
                        f" --speaker-column {name} gives a score for each",
                    )
                return
