"""The table of transcript formats, and how a file's row is chosen."""

from collections.abc import Callable
from typing import NamedTuple

from samescore.formats import htk, integers, lines, trn
from samescore.formats.inputs import Input
from scoring_core.corpus import Corpus
from scoring_core.errors import SamescoreError


class Format(NamedTuple):
    name: str
    read: Callable[[Input], Corpus]
    signature: Callable[[Input], bool] | None = None  # True of no file in another format.
    extensions: tuple[str, ...] = ()


FORMATS = {
    row.name: row
    for row in (
        Format("integers", integers.read_integers, integers.is_binary),
        Format("labels", htk.read_labels, htk.are_labels),
        Format("cslu", htk.read_cslu, htk.is_cslu),
        Format("mlf", htk.read_mlf, htk.has_mlf_header),
        Format("trn", trn.read_trn, extensions=(".trn",)),
        Format("text", lines.read_text),
        Format("sentences", lines.read_sentences),
    )
}


def read_file(file: Input) -> Corpus:
    """By the option, else by a signature, else by the extension, else as lines with ids."""
    chosen = file.file.format
    if chosen == "auto":
        rows = FORMATS.values()
        chosen = (
            next((row.name for row in rows if row.signature and row.signature(file)), None)
            or next((row.name for row in rows if file.name.lower().endswith(row.extensions)), None)
            or lines.format_of(file)
        )
    elif chosen not in FORMATS:
        raise SamescoreError(f"there is no format {chosen!r}; choose from {', '.join(FORMATS)}")
    corpus = FORMATS[chosen].read(file)
    corpus.format = corpus.format or chosen
    return corpus
