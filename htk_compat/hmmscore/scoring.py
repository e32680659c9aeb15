"""From two inputs to hmmscore.tcl's counts."""

from __future__ import annotations

import os
from array import array

from htk_compat.formats.cslu_corpora import (
    header_end,
    read_cslu_file,
    read_cslu_folder,
    read_lines,
    read_text,
)
from htk_compat.formats.mlf import is_mlf
from scoring_core.align.rules import NIST
from scoring_core.corpus import Corpus
from scoring_core.counts import Counts
from scoring_core.errors import InputError
from scoring_core.pairing import Pairing, align_utterances
from scoring_core.runtime.vocabulary import Vocabularies


def score(reference: str, hypothesis: str, suppressed: list[bytes]) -> tuple[Counts, Pairing]:
    vocabularies = Vocabularies()
    references = read_corpus(reference, vocabularies)
    if not any(references.transcripts.lengths()):
        problem = "the reference is empty: it has no words to score"
        if references.ids_may_be_words and len(references):
            problem += "; the first word of each line is its utterance id"
        raise InputError(problem, reference)
    hypotheses = read_corpus(hypothesis, vocabularies)
    pairing = Pairing(references, hypotheses)
    if dropped := set(map(vocabularies.words.find, suppressed)) - {-1}:
        new_ids = array("i", range(len(vocabularies.words)))
        for word in dropped:
            new_ids[word] = -1
        for side in (references, hypotheses):
            side.transcripts = side.transcripts.relabel(new_ids)
        if not any(references.transcripts.lengths()):
            raise InputError("the reference is empty: all of its words are suppressed", reference)
    return align_utterances(references, hypotheses, NIST, None, pairing.entries).total(), pairing


def read_corpus(path: str, vocabularies: Vocabularies) -> Corpus:
    if os.path.isdir(path):
        return read_cslu_folder(path, vocabularies)
    text = read_text(path)
    if is_mlf(text):
        from htk_compat.formats.label_corpora import read_mlf_corpus

        return read_mlf_corpus(text, path, vocabularies)
    return (read_cslu_file if header_end(text, path) else read_lines)(text, path, vocabularies)
