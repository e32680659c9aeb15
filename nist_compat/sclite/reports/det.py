"""The points of a detection error trade-off (DET) curve, on scales of normal deviates."""

from __future__ import annotations

from array import array
from math import log, sqrt

import cython

if cython.compiled:
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from scoring_core.runtime.primitives import Float64s, Index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nist_compat.sclite.reports.confidences import Confidences

_CENTRE_WIDTH = cython.declare(cython.double, 0.42)
_EPSILON = cython.declare(cython.double, 2.2204e-16)


@cython.cfunc
def _normal_quantile(probability: cython.double) -> cython.double:
    """Beasley and Springer's approximation (algorithm AS 111), whose errors show in the output."""
    probability = min(max(probability, _EPSILON), 1 - _EPSILON)
    offset: cython.double = probability - 0.5
    x: cython.double = offset * offset
    if abs(offset) <= _CENTRE_WIDTH:
        above = ((-25.4410604963 * x + 41.3911977353) * x - 18.6150006252) * x + 2.5066282388
        below = (((3.1308290983 * x - 21.0622410182) * x + 23.0833674374) * x - 8.4735109309) * x
        return offset * above / (below + 1)
    x = sqrt(-log(1 - probability if offset > 0 else probability))
    above = ((2.3212127685 * x + 4.8501412713) * x - 2.2979647913) * x - 2.7871893113
    below = (1.6370678189 * x + 3.5438892476) * x + 1
    return above / below if offset > 0 else -above / below


@cython.cfunc
def _coordinate(part: cython.double, whole: Index) -> bytes:
    return b"%f" % _normal_quantile(part / whole) if whole else b"nan"


def det_points(confidences: Confidences) -> list[bytes]:
    """A line for each word as the threshold rises, but sclite skips the lowest of each kind."""
    pairs = list(zip(confidences.values, confidences.is_right, strict=True))
    right: Float64s = array("d", sorted([value for value, is_right in pairs if is_right]))
    wrong: Float64s = array("d", sorted([value for value, is_right in pairs if not is_right]))
    lines = [b"%b %b\n" % (_coordinate(0.0005, 1), _coordinate(0.5, 1))]
    missed, kept = _coordinate(0, len(right)), _coordinate(len(wrong), len(wrong))
    right_at: Index = 1
    wrong_at: Index = 1
    while right_at < len(right) or wrong_at < len(wrong):
        if right_at < len(right) and (wrong_at >= len(wrong) or right[right_at] <= wrong[wrong_at]):
            missed = _coordinate(right_at, len(right))
            right_at += 1
        else:
            kept = _coordinate(len(wrong) - wrong_at, len(wrong))
            wrong_at += 1
        lines.append(b"".join((missed, b" ", kept, b"\n")))
    return lines[: max(len(pairs) - 1, 0)]
