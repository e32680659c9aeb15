"""HTK's label files and master label files as corpora: the first level of the first alternative."""

from __future__ import annotations

from array import array

from htk_compat.formats.labels import read_labels
from htk_compat.formats.mlf import WILDCARD, read_mlf
from htk_compat.formats.passages import DOT_CLOSES, HtkFile, Passages
from scoring_core.corpus import Corpus, files_corpus
from scoring_core.errors import InputError, shown
from scoring_core.ids import ids_of_files
from scoring_core.runtime.text import line_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from scoring_core.runtime.vocabulary import Vocabularies
    from scoring_core.transcripts import Transcripts


def read_mlf_corpus(data: bytes, source: str, vocabularies: Vocabularies) -> Corpus:
    mlf = read_mlf(HtkFile(source, data))
    for position in mlf.unclosed_patterns:
        raise InputError("this pattern has no closing quote", source, line_number(data, position))
    starts = mlf.passages.starts
    corpus = Corpus(
        _transcripts(mlf.passages, vocabularies),
        ids_of_files(mlf.names, vocabularies.ids),
        vocabularies,
        source,
        lambda entry: (source, line_number(data, starts[entry] - 1)),
    )
    corpus.file_names = lambda: mlf.names
    if mlf.redirections:
        problem = "this entry points to a folder; name that folder instead"
        raise corpus.error(min(mlf.redirections), problem)
    for entry, name in enumerate(corpus.all_ids() if WILDCARD in mlf.kinds else ()):
        if b"*" in name or b"?" in name:
            problem = f"'{shown(name)}' is a pattern, not an utterance id; name one file"
            raise corpus.error(entry, problem)
    return corpus


def read_label_files(texts: Mapping[str, bytes], source: str, vocabularies: Vocabularies) -> Corpus:
    """`texts` has the text of each path."""
    passages = Passages()
    for path, text in texts.items():
        passages.add_file(HtkFile(path, text), DOT_CLOSES)
    return files_corpus(_transcripts(passages, vocabularies), list(texts), source, vocabularies)


def _transcripts(passages: Passages, vocabularies: Vocabularies) -> Transcripts:
    every = array("i", range(len(passages)))
    return read_labels(passages, every, vocabularies.words).first_alternatives()
