"""The ways to call other Python scorers, for each form of input. A peer's fastest way counts.

All but kaldialign and jiwer find only a distance, while ours also finds each alignment.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import jiwer
import kaldialign
import werx
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

# From references and hypotheses to the number of errors, or to the error rate.
Scorer = Callable[[Any, Any], float]
Ways = list[tuple[str, Scorer]]
Side = Iterable[Sequence[Any]]

GIVE_RATES = {"werx", "jiwer"}


def errors(name: str, result: float, references: list[str] | dict[str, str]) -> int:
    if name not in GIVE_RATES:
        return int(result)
    sentences = references.values() if isinstance(references, dict) else references
    return round(result * sum(len(sentence.split()) for sentence in sentences))


def _rapidfuzz_loop(said: Side, heard: Side) -> float:
    return int(sum(map(Levenshtein.distance, said, heard)))


def _rapidfuzz_banded(said: Side, heard: Side) -> float:
    pairs = zip(said, heard, strict=True)
    return sum(Levenshtein.distance(*pair, score_hint=len(pair[0]) // 8) for pair in pairs)


def _rapidfuzz_threaded(said: Side, heard: Side) -> float:
    said, heard = list(said), list(heard)
    hint = len(said[0]) // 8
    return int(cpdist(said, heard, scorer=Levenshtein.distance, score_hint=hint, workers=-1).sum())


def _kaldialign_loop(said: Side, heard: Side) -> float:
    return sum(counts["total"] for counts in map(kaldialign.edit_distance, said, heard))


def _after(prepare: Callable[[str], Sequence[str]], ways: Ways) -> Ways:
    """The same ways, for sentences that must each be prepared first."""

    def prepared(scorer: Scorer) -> Scorer:
        return lambda said, heard: scorer(map(prepare, said), map(prepare, heard))

    return [(name, prepared(scorer)) for name, scorer in ways]


def _werx_of_dicts(said: dict[str, str], heard: dict[str, str]) -> float:
    return float(werx.wer(list(said.values()), list(map(heard.__getitem__, said))))


OF_SEQUENCES: Ways = [
    ("rapidfuzz", scorer) for scorer in (_rapidfuzz_loop, _rapidfuzz_banded, _rapidfuzz_threaded)
]
THAT_SPLIT_ERRORS = _after(str.split, [("kaldialign", _kaldialign_loop)])
OF_SENTENCES: Ways = [
    ("werx", werx.wer),
    *_after(str.split, OF_SEQUENCES),
    *THAT_SPLIT_ERRORS,
    ("jiwer", jiwer.wer),
]
OF_CHARACTERS = _after(lambda sentence: sentence.replace(" ", ""), OF_SEQUENCES)
OF_DICTS: Ways = [("werx", _werx_of_dicts)]
