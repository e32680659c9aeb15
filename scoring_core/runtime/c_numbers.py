"""Arithmetic and number formats as C has them on x86-64 Linux."""

from array import array

INFINITY = float("inf")
# One zero, to be multiplied. Writing `array` out each time would be a tenth of one-sentence.
INT32, INT64 = array("i", [0]), array("q", [0])


def f32(value: float) -> float:
    """Round to single precision."""
    return array("f", (value,))[0]


def divide(numerator: float, denominator: float) -> float:
    """Floating-point division that gives an infinity or a NaN where Python would raise."""
    if denominator:
        return numerator / denominator
    return numerator * INFINITY


def fixed(value: float, width: int = 0, decimals: int = 2) -> str:
    """C's `%W.Df`. An invalid operation on x86 yields a NaN with its sign bit set."""
    return "-nan".rjust(width) if value != value else f"{value:{width or ''}.{decimals}f}"


def leading_float(text: bytes | bytearray) -> float:
    """C's atof, for text made of digits, signs, points and exponent letters."""
    while text:
        try:
            return float(text)
        except ValueError:
            text = text[: min(len(text) - 1, 400)]
    return 0.0
