import pickle

import numpy
import pytest

from scoring_core.counts import Counts


def test_counts_add_and_pickle():
    parts = [Counts(numpy.int64(5), 1, 2, 3, 2, 1), Counts(1, 0, 0, 0, 1, 0)]
    total = pickle.loads(pickle.dumps(sum(parts)))
    assert total == Counts(6, 1, 2, 3, 3, 1)
    assert (total.words, total.errors, total.correct_utterances) == (9, 6, 2)
    assert total.error_rate == 6 / 9


def test_counts_are_frozen():
    with pytest.raises(AttributeError):
        Counts().hits = 1
