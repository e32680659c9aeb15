"""Plain lines of text, and the one rule for what they are when nothing else says."""

import re

from htk_compat.formats.cslu_corpora import read_lines
from samescore.formats.inputs import AmbiguousError, Input
from samescore.formats.integers import are_symbols
from samescore.formats.lookalikes import refuse_lookalikes
from scoring_core.corpus import Corpus, keyed_lines
from scoring_core.errors import shown
from scoring_core.transcripts import split_lines

SAMPLE_BYTES = 1 << 16
# Sphinx's decoders put a score after the id.
_TRN_ID = re.compile(rb"\(\s*([^\s()]+)(?:\s+-?[0-9.]+)?\s*\)\Z")


def read_text(file: Input) -> Corpus:
    """Kaldi's text. Unless the user has said so, its first words may turn out not to be ids."""
    read = read_lines if file.file.format == "auto" else keyed_lines
    return read(file.text, file.name, file.vocabularies)


def read_sentences(file: Input) -> Corpus:
    transcripts = split_lines(file.text.removesuffix(b"\n"), file.vocabularies.words).transcripts
    return Corpus(transcripts, None, file.vocabularies, file.name, range(1, len(transcripts) + 1))


def format_of(file: Input) -> str:
    """Whether the ids are at the start of the lines or at their end."""
    start = file.text[: file.text.find(b"\n", SAMPLE_BYTES) + 1 or None]
    numbered = enumerate(map(bytes.strip, start.split(b"\n")), 1)
    sample = {number: line for number, line in numbered if line and not line.startswith(b";;")}
    last_ids = {number: id[1] for number, line in sample.items() if (id := _last_id(line))}
    if not last_ids or 2 * len(last_ids) < len(sample):
        refuse_lookalikes(file.text, file.name, file.option)
        return "integers" if are_symbols(file) else "text"
    first_words = {number: line.split(None, 1)[0] for number, line in sample.items()}
    if len(set(first_words.values())) < len(sample) or any(map(_last_id, first_words.values())):
        return "trn"
    known = file.vocabularies.ids.find
    as_trn, as_text = (max(map(known, ids.values())) >= 0 for ids in (last_ids, first_words))
    if as_trn != as_text:
        return "trn" if as_trn else "text"
    number = min(last_ids)
    raise AmbiguousError(
        f"the utterance id could be '{shown(last_ids[number])}', as in sclite's trn, or"
        f" '{shown(first_words[number])}', as in Kaldi text; say which with"
        f" {file.option} trn or {file.option} text",
        file.name,
        number,
    )


def _last_id(line: bytes) -> re.Match[bytes] | None:
    return _TRN_ID.match(line, max(line.rfind(b"("), 0)) if line.endswith(b")") else None
