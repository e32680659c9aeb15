"""The one-to-one assignment of greatest weight, by the Hungarian method on a sparse graph."""

from heapq import heappop, heappush
from math import inf


def best_assignment(weights: list[dict[int, float]]) -> dict[int, int]:
    """The row that each assigned column goes to. weights[row] has the columns that it may take.

    Rows join one at a time, each along the cheapest chain of exchanges that frees a column.
    Column ~row stands for leaving the row unassigned, so there always is such a chain.
    """
    owners: dict[int, int] = {}
    prices: dict[int, float] = {}  # They keep every exchange's cost positive, as Dijkstra needs.
    options = [{~row: 0.0, **columns} for row, columns in enumerate(weights)]
    for newcomer in range(len(options)):
        costs: dict[int, float] = {}
        settled: dict[int, float] = {}
        given_up: dict[int, int | None] = {}  # By a column: the one that its new owner leaves.
        queue: list[tuple[float, int]] = []
        row, held, base = newcomer, None, 0.0
        while True:
            for column, weight in options[row].items():
                cost = base - weight + prices.get(column, 0.0)
                if column not in settled and cost < costs.get(column, inf):
                    costs[column], given_up[column] = cost, held
                    heappush(queue, (cost, column))
            cost, column = heappop(queue)
            while column in settled:
                cost, column = heappop(queue)
            if column not in owners:
                break
            settled[column] = cost
            row, held = owners[column], column
            base = cost + options[row][column] - prices.get(column, 0.0)
        for passed, cost_there in settled.items():
            prices[passed] = prices.get(passed, 0.0) + cost - cost_there
        while (held := given_up[column]) is not None:
            owners[column], column = owners[held], held
        owners[column] = newcomer
    return {column: row for column, row in owners.items() if column >= 0}
