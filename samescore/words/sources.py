"""From what the user gave to corpora: the references, then each system's hypotheses."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from samescore.formats.memory import Sentences, from_memory
from samescore.formats.reading import AmbiguousError, Columns, Input, Reading, TranscriptFile
from samescore.formats.tables import TableCorpus
from samescore.words.folders import with_folders
from samescore.words.table_rows import note_unranked_hypotheses
from scoring_core.corpus import Corpus
from scoring_core.errors import InputError, SamescoreError

Source = Sentences | os.PathLike[str] | TranscriptFile

_FILE_NAME = re.compile(r"\S+\.(txt|csv|tsv|jsonl?|trn|stm|ctm|mlf|srt|vtt|gz)")
FEWEST_SENTENCE_SPACES = 4
NO_COLUMNS = Columns()


def read_sources(
    reference: Source, hypotheses: Sequence[Source | None], reading: Reading
) -> list[Corpus]:
    """A hypothesis of None is another column of the reference's table."""
    sources = [reference, *hypotheses]
    _refuse_file_names(sources)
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
        plain = {file.file.format for file in files.values()} & {"sentences", "document"}
        reading.plain_format = min(plain, default="")
        _read_files(files, corpora)
    ordered = [corpora[at] for at in range(len(sources))]
    _check_shared_table(ordered, sources)
    if reading.columns != NO_COLUMNS:
        _check_named_columns(ordered, reading.columns)
    _refuse_unlike_indexes(ordered, sources)
    note_unranked_hypotheses(ordered[0], ordered[1:])
    return with_folders(ordered)


def _refuse_file_names(sources: list[Source | None]) -> None:
    """One name is enough if it is no plain word, since the other may be mistyped."""
    names = [source for source in sources if isinstance(source, str) and _names_a_file(source)]
    for name in names:
        if len(names) == sum(source is not None for source in sources) or not name.isalnum():
            raise SamescoreError(
                f"a string is a sentence, but {name!r} names a file; pass Path(name) to read"
                " it, or [sentence] to score the text"
            )


def _refuse_unlike_indexes(corpora: list[Corpus], sources: list[Any]) -> None:
    """pandas would pair these by their index, and we by position. One that counts rows is none."""
    first = None
    for at, source in enumerate(sources):
        if corpora[at].ids is not None or not hasattr(source, "iloc"):
            continue
        index = list(source.index)
        first = index if first is None else first
        counts_rows = list(range(len(index))) in (first, index)
        if index != first and (set(index) == set(first) or not counts_rows):
            raise SamescoreError(
                "the two sides differ in their pandas index; pass dict(series) to pair them by it,"
                " or list(series) to pair them by position"
            )


def _names_a_file(source: str) -> bool:
    """A loop may score a sentence a call, so the disk is not asked about what is plainly one."""
    like_a_path = "/" in source or "\\" in source or source.rpartition(".")[2].isalnum()
    if source.count(" ") >= FEWEST_SENTENCE_SPACES and not like_a_path:
        return False
    return os.path.isfile(source) or bool(_FILE_NAME.fullmatch(source))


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


def _check_shared_table(corpora: list[Corpus], sources: list[Source | None]) -> None:
    references = corpora[0]
    for at in range(1, len(sources)):
        if sources[at] is not None:
            continue
        corpus = corpora[at]
        if not (isinstance(corpus, TableCorpus) and isinstance(references, TableCorpus)):
            problem = "this is not a table that holds both sides, so give the hypotheses too"
            raise InputError(problem, references.source)
        if corpus.column == references.column:
            raise corpus.table.error(
                "only one column is known to hold text: name the two sides with --ref-column and"
                " --hyp-column, or give the other side's file"
            )


def _check_named_columns(corpora: list[Corpus], columns: Columns) -> None:
    for role, name in zip(columns._fields, columns, strict=True):
        if name is None:
            continue
        sides = corpora if role == "id" else corpora[1:] if role == "hyp" else corpora[:1]
        tables = [corpus.table for corpus in sides if isinstance(corpus, TableCorpus)]
        if not any(table.find(name) for table in tables):
            if tables:
                raise tables[0].error(f"there is no column {name!r}")
            raise InputError(f"this is not a table, so it has no column {name!r}", sides[0].source)
