"""From what the user gave to corpora: the references, then each system's hypotheses."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from samescore.formats.inputs import AmbiguousError, Input, Reading, TranscriptFile
from samescore.formats.memory import Sentences, from_memory
from samescore.formats.tables import TableCorpus
from samescore.words.folders import with_folders
from scoring_core.corpus import Corpus
from scoring_core.errors import InputError, SamescoreError

Source = Sentences | os.PathLike[str] | TranscriptFile


def read_sources(
    reference: Source, hypotheses: Sequence[Source | None], reading: Reading
) -> list[Corpus]:
    """A hypothesis of None is another column of the reference's table."""
    sources = [reference, *hypotheses]
    _refuse_mistakes(sources)
    corpora: dict[int, Corpus] = {}
    files: dict[int, Input] = {}
    for at, source in enumerate(sources):
        if source is None:
            source = (
                replace(reference, column=None)
                if isinstance(reference, TranscriptFile)
                else reference
            )
        if isinstance(source, os.PathLike):
            source = TranscriptFile(source)
        if isinstance(source, TranscriptFile):
            files[at] = Input(source, at == 0, reading)
        else:
            name = "hypothesis" + f" {at}" * (len(sources) > 2) if at else "reference"
            corpora[at] = from_memory(source, name, at == 0, reading)
    if files:
        reading.expects_sentences = any(file.file.format == "sentences" for file in files.values())
        _read_files(files, corpora)
    ordered = [corpora[at] for at in range(len(sources))]
    _join_tables(ordered, sources, reading)
    return with_folders(ordered)


def _refuse_mistakes(sources: list[Any]) -> None:
    """One file's name is enough if it is no plain word, since the other may be mistyped."""
    names = [source for source in sources if isinstance(source, str) and os.path.isfile(source)]
    for name in names:
        if len(names) + sources.count(None) == len(sources) or not name.isalnum():
            raise SamescoreError(
                f"a string is a sentence, but {name!r} names a file; pass Path(name) to read"
                " it, or [sentence] to score the text"
            )
    # Two pandas Series would be paired by position here, and by their index in pandas.
    indexes = [
        list(source.keys())
        for source in sources
        if hasattr(source, "iloc") and not hasattr(source, "columns")
    ]
    if any(index != indexes[0] and set(index) == set(indexes[0]) for index in indexes):
        raise SamescoreError(
            "the Series have one index in two orders; pass dict(series) to pair them by it, or"
            " list(series) to pair them by position"
        )


def _read_files(files: dict[int, Input], corpora: dict[int, Corpus]) -> None:
    from samescore.formats.integers import refuse_unspelled
    from samescore.formats.registry import read_file

    for at, file in files.items():
        try:
            corpora[at] = read_file(file)
        except AmbiguousError:
            pass  # It is tried again once the other inputs' ids are known.
    for at, file in files.items():
        if at not in corpora:
            corpora[at] = read_file(file)
    for at, file in files.items():
        for other in (0,) if at else range(1, len(corpora)):
            refuse_unspelled(corpora[at], corpora[other], file.option)


def _join_tables(corpora: list[Corpus], sources: list[Source | None], reading: Reading) -> None:
    references = corpora[0]
    for source, corpus in zip(sources[1:], corpora[1:], strict=True):
        if isinstance(corpus, TableCorpus):
            corpus.refuse_repetition(references)
        if isinstance(corpus, TableCorpus) and isinstance(references, TableCorpus):
            corpus.pair_rows(references, was_named=source is not None)
        elif source is None:
            problem = "this is not a table that holds both sides, so give the hypotheses too"
            raise InputError(problem, references.source)
    for role, name in zip(reading.columns._fields, reading.columns, strict=True):
        sides = corpora if role == "id" else corpora[1:] if role == "hyp" else corpora[:1]
        tables = [corpus.table for corpus in sides if isinstance(corpus, TableCorpus)]
        if name is not None and not any(table.find(name) for table in tables):
            if tables:
                raise tables[0].error(f"there is no column {name!r}")
            raise InputError(f"this is not a table, so it has no column {name!r}", sides[0].source)
