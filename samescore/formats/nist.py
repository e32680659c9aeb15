"""NIST's trn, stm and ctm, through the readers that sclite has."""

import re
from array import array
from itertools import accumulate, chain

from nist_compat.formats import ctm, stm, trn
from nist_compat.formats.marks import first_choices
from samescore.formats.reading import Input
from scoring_core.corpus import Corpus
from scoring_core.errors import InputError
from scoring_core.transcripts import end_to_end

_TIMES = rb"\s+(?:\d*\.\d+|0)\s+\d*\.\d+(\s|$)"


def is_stm(file: Input) -> bool:
    return _most_lines_match(file, rb"\S+\s+\S+\s+\S+" + _TIMES)


def is_ctm(file: Input) -> bool:
    return _most_lines_match(file, rb"\S+\s+\S+" + _TIMES + rb"\s*\S+(\s+\S+)?$")


def read_trn(file: Input) -> Corpus:
    text = file.reading.spaced(file.text)
    return trn.read_trn(text, file.name, file.vocabularies, file.file.alternations)


def read_stm(file: Input) -> Corpus:
    if not file.is_reference:
        raise InputError("an stm holds references: name it first, and then a ctm", file.name)
    text = file.reading.spaced(file.text)
    corpus = stm.read_stm(text, file.name, file.vocabularies, file.file.alternations)
    file.reading.segments = corpus
    return corpus


def read_ctm(file: Input) -> Corpus:
    """Against an stm, its segments share the words. Otherwise each recording is an utterance."""
    text, alternations = file.reading.spaced(file.text), file.file.alternations
    if file.reading.segments is not None:
        return ctm.read_ctm(text, file.name, file.reading.segments, alternations)
    words = file.vocabularies.words
    timed = ctm.TimedWords(text, file.name, words, alternations)
    midpoints = timed.midpoints(words).__getitem__
    channels = {key: sorted(rows, key=midpoints) for key, rows in ctm.by_channel(timed).items()}
    rows = array("i", chain.from_iterable(channels.values()))
    offsets = array("q", accumulate(map(len, channels.values()), initial=0))
    transcripts = end_to_end(rows, offsets).relabel(timed.tokens)
    if alternations == "first":
        transcripts = first_choices(transcripts, words)
    has_sides = len(dict(channels.keys())) < len(channels)
    ids = file.vocabularies.ids.intern_all([b"-".join(key[: 1 + has_sides]) for key in channels])
    lines = [timed.rows.numbers[min(group)] for group in channels.values()]
    return Corpus(transcripts, ids, file.vocabularies, file.name, lines)


def _most_lines_match(file: Input, pattern: bytes) -> bool:
    lines = list(file.sample.values())[:100]
    return 2 * sum(bool(re.match(pattern, line)) for line in lines) > len(lines)
