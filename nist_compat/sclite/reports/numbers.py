"""sclite's rounding and statistics."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Index, divide, f32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_INT32_LIMIT = cython.declare(cython.double, 2**31)


def percent(part: cython.double, whole: cython.double) -> float:
    return part / whole * 100.0 if whole else 0.0


@cython.ccall
def rounded(value: cython.double, decimals: Index = 1) -> cython.double:
    """Halves go away from zero, by way of a 32-bit integer, whose least value stands for NaN."""
    scale: cython.double = 10.0**decimals
    scaled: cython.double = value * scale + (0.5 if value > 0 else -0.5)
    whole: Index = int(scaled if -_INT32_LIMIT < scaled < _INT32_LIMIT else -_INT32_LIMIT)
    return f32(whole) / scale


def formatted(form: bytes, values: Sequence[float], decimals: Index) -> list[bytes]:
    """Many speakers share few rounded values, and formatting is the slow part."""
    keys = [rounded(value, decimals) for value in values]
    texts = {key: form % key for key in set(keys)}
    return [texts[key] for key in keys]


def share(part: int, whole: int) -> bytes:
    """A percentage as the detailed reports print it."""
    return b"%5.1f%%" % rounded(percent(part, whole)) if whole else b"UNDEF%"


def statistics(values: Sequence[float]) -> tuple[float, float, float]:
    """The mean, the standard deviation and the median. `sum` would round in another way."""
    if not values:
        return 0.0, 0.0, 0.0
    value: cython.double
    mean: cython.double = 0
    squares: cython.double = 0
    for value in values:
        mean += value
    mean /= len(values)
    for value in values:
        squares += (value - mean) * (value - mean)
    variance = divide(squares, len(values) - 1) if squares else 0.0
    ordered = sorted(values) if mean == mean else _merge_sorted(list(values))
    return (
        mean,
        pow(variance, 0.5),
        (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2,
    )


def _merge_sorted(values: list[float]) -> list[float]:
    """Among NaNs, the median depends on the way of sorting. This is the way of glibc's qsort."""
    if len(values) < 2:
        return values
    half = len(values) // 2
    left, right = _merge_sorted(values[:half]), _merge_sorted(values[half:])
    merged = []
    in_left = in_right = 0
    while in_left < len(left) and in_right < len(right):
        from_right = left[in_left] > right[in_right]
        merged.append(right[in_right] if from_right else left[in_left])
        in_left += not from_right
        in_right += from_right
    return merged + left[in_left:] + right[in_right:]
