"""sclite's rounding and statistics."""

from __future__ import annotations

from scoring_core.runtime.c_numbers import divide, f32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_INT32_LIMIT = 2**31
_EXACT_IN_FLOAT32 = 2**24


def percent(part: float, whole: float) -> float:
    return part / whole * 100.0 if whole else 0.0


def rounded(value: float, decimals: int = 1) -> float:
    """Halves go away from zero, by way of a 32-bit integer, whose least value stands for NaN."""
    scale: float = 10.0**decimals
    scaled = value * scale + (0.5 if value > 0 else -0.5)
    if -_EXACT_IN_FLOAT32 < scaled < _EXACT_IN_FLOAT32:
        return int(scaled) / scale
    return f32(int(scaled) if -_INT32_LIMIT < scaled < _INT32_LIMIT else -_INT32_LIMIT) / scale


def share(part: int, whole: int) -> bytes:
    """A percentage as the detailed reports print it."""
    return b"%5.1f%%" % rounded(percent(part, whole)) if whole else b"UNDEF%"


def statistics(values: Sequence[float]) -> tuple[float, float, float]:
    """The mean, the standard deviation and the median. `sum` would round in another way."""
    if not values:
        return 0.0, 0.0, 0.0
    total = squares = 0.0
    for value in values:
        total += value
    mean = total / len(values)
    for value in values:
        squares += (value - mean) * (value - mean)
    deviation = divide(squares, len(values) - 1) ** 0.5 if squares else 0.0
    ordered = sorted(values) if mean == mean else _merge_sorted(list(values))
    return mean, deviation, (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2


def _merge_sorted(values: list[float]) -> list[float]:
    """Among NaNs, the median depends on the way of sorting. This is the way of glibc's qsort."""
    if len(values) < 2:
        return values
    half = len(values) // 2
    left, right = _merge_sorted(values[:half])[::-1], _merge_sorted(values[half:])[::-1]
    merged = []
    while left and right:
        merged.append((right if left[-1] > right[-1] else left).pop())
    return merged + left[::-1] + right[::-1]
