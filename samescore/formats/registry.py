"""The table of transcript formats, and how a file's row is chosen."""

from collections.abc import Callable
from typing import NamedTuple

from samescore.formats import delimited, documents, htk, icefall, integers, json_rows, lines, nist
from samescore.formats.reading import Input
from samescore.formats.tables import Table, TableCorpus
from scoring_core.corpus import Corpus
from scoring_core.errors import SamescoreError


class Format(NamedTuple):
    name: str
    read: Callable[[Input], Corpus]
    signature: Callable[[Input], bool] | None = None  # True of no file in another format.
    extensions: tuple[str, ...] = ()


def by_columns(parse: Callable[[Input], Table]) -> Callable[[Input], Corpus]:
    """The reader of a table's format. A file that holds several sides is parsed once."""

    def read(file: Input) -> Corpus:
        table = file.reading.once(parse, file.name, lambda: parse(file))
        return TableCorpus(table, file.is_reference, file.reading, file.file.column)

    return read


FORMATS = {
    row.name: row
    for row in (
        # Those that need not be a file of text come first.
        Format("integers", integers.read_integers, integers.is_binary),
        Format("labels", htk.read_labels, htk.are_labels),
        Format("text", lines.read_text, lines.is_librispeech),
        Format("document", documents.read_documents, documents.are_documents, (".srt", ".vtt")),
        Format("cslu", htk.read_cslu, htk.is_cslu),
        Format("mlf", htk.read_mlf, htk.has_mlf_header),
        Format("json", by_columns(json_rows.parse_json), json_rows.is_json, (".json", ".jsonl")),
        Format("icefall", by_columns(icefall.parse_recogs), icefall.is_recogs),
        Format("ctm", nist.read_ctm, nist.is_ctm, (".ctm",)),
        Format("stm", nist.read_stm, nist.is_stm, (".stm",)),
        Format("tsv", by_columns(delimited.parse_tsv), delimited.has_tsv_heading, (".tsv",)),
        Format("csv", by_columns(delimited.parse_csv), delimited.has_csv_heading, (".csv",)),
        Format("trn", nist.read_trn, extensions=(".trn",)),
        Format("sentences", lines.read_sentences),
    )
}


def read_file(file: Input) -> Corpus:
    """By the option, else by a signature, else by the extension, else as lines with ids."""
    if file.file.format != "auto":
        return _read(file, file.file.format)
    rows = FORMATS.values()
    chosen = next((row.name for row in rows if row.signature and row.signature(file)), None)
    chosen = chosen or next((row.name for row in rows if file.has_extension(row.extensions)), None)
    try:
        return _read(file, chosen or lines.format_of(file))
    except delimited.NoTableError:
        return _read(file, lines.format_of(file))


def _read(file: Input, name: str) -> Corpus:
    if name not in FORMATS:
        raise SamescoreError(f"there is no format {name!r}; choose from {', '.join(FORMATS)}")
    corpus = FORMATS[name].read(file)
    corpus.format_name = name
    return corpus
