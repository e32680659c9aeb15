"""compute-wer-bootci's statistics of the replications, in its single precision."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.libc.math import sqrt
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from math import sqrt

    from scoring_core.runtime.c_numbers import divide, f32
    from scoring_core.runtime.primitives import Index, Int64s


def confidence_interval(
    errors: Int64s, words: Int64s, replications: Index
) -> tuple[float, float, float]:
    """The mean error rate and the two ends of its 95% interval, as percentages."""
    total: float = 0
    squares: float = 0
    at: Index
    for at in range(len(errors)):
        rate: float = f32(divide(f32(errors[at]), f32(words[at])))
        total = f32(total + rate)
        squares = f32(squares + f32(rate * rate))
    mean: float = f32(divide(total, f32(replications)))
    variance: float = f32(f32(divide(squares, f32(replications))) - f32(mean * mean))
    margin: float = f32(1.96 * sqrt(variance)) if variance >= 0 else float("nan")
    mean, margin = f32(100 * mean), f32(100 * margin)
    return mean, f32(mean - margin), f32(mean + margin)


def improvement_percent(first_errors: Int64s, second_errors: Int64s, replications: Index) -> float:
    """The share of replications in which the second system has fewer errors."""
    improved: Index = 0
    at: Index
    for at in range(len(first_errors)):
        improved += first_errors[at] > second_errors[at]
    return f32(100 * f32(divide(f32(improved), f32(replications))))
