import random

import pytest

from nist_compat.kws.assignment import best_assignment


def greatest_weight(weights, taken=frozenset()):
    if not weights:
        return 0
    first, *rest = weights
    choices = [
        weight + greatest_weight(rest, taken | {column})
        for column, weight in first.items()
        if column not in taken
    ]
    return max([greatest_weight(rest, taken), *choices])


@pytest.mark.parametrize("least", [0, 100])
def test_no_assignment_weighs_more(least):
    rng = random.Random(least)
    for _ in range(300):
        weights = [
            {
                column: least + rng.randint(1, 9)
                for column in rng.sample(range(5), rng.randint(0, 4))
            }
            for _ in range(rng.randint(0, 6))
        ]
        rows = best_assignment(weights)
        assert len(set(rows.values())) == len(rows)
        assert sum(weights[row][column] for column, row in rows.items()) == greatest_weight(weights)
