"""Reading times and scores."""

import cython

MOST_EXACT_DIGITS = cython.declare(cython.int, 15)


def finite_float(text: str) -> float:
    """As `float`, but NaN and infinity also raise ValueError.

    A short decimal is the quotient of two exact doubles, so one division rounds it correctly.
    Not calling `float` for those saves a tenth of `samescore kws` on nist-dev.
    """
    mantissa: float = 0
    divisor: float = 0  # Until the point is met.
    digits: cython.int = 0
    character: cython.Py_UCS4
    for character in text:
        if "0" <= character <= "9" and digits < MOST_EXACT_DIGITS:
            mantissa = 10 * mantissa + (ord(character) - ord("0"))
            divisor *= 10
            digits += 1
        elif character == "." and not divisor:
            divisor = 1
        else:
            break
    else:
        if digits:
            return mantissa / (divisor or 1)
    value: float = float(text)
    if value - value != 0:
        raise ValueError(text)
    return value
