"""-C: gnuplot's script and data for four views of the confidences."""

from __future__ import annotations

from math import inf, log, sqrt

from nist_compat.sclite.console import warn
from nist_compat.sclite.reports.confidences import Confidences
from nist_compat.sclite.reports.numbers import percent
from scoring_core.runtime.c_numbers import f32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nist_compat.sclite.system import System

EQUAL_BINS = 20
_TICS = (
    b'("0.1" -3.08, "0.5" -2.57, "2" -2.05, "5" -1.64, "10" -1.28, "20" -0.84, "30" -0.52,'
    b' "40" -0.25, "50" 0.0, "60" 0.25, "70" 0.52, "80" 0.84, "90" 1.28, "95" 1.64, "98" 2.05,'
    b' "99.5" 2.57, "99.9" 3.08)'
)
_SCRIPTS = {
    "det": b"""\
## GNUPLOT command file
set style data lines
set size 0.78, 1.0
set noxtics
set noytics
set title 'DET plot for %(root)b'
set nokey
set ylabel "Correct Words Removed (in %%)"
set xlabel "Incorrect Words Retained (in %%)"
set grid
set ytics %(tics)b
set xtics %(tics)b
plot [-3.290527:3.290527] [-3.290527:3.290527] \\
 '%(root)b.det.dat.00' using 2:1 title "%(title)b" with lines
set ytics
set xtics
set size 1.0, 1.0
set key
""",
    "hist": b"""\
set samples 1000
set xrange [0.000000:1.000000]
set autoscale y
set size 0.78, 1.0
set nogrid
set ylabel 'Counts'
set xlabel 'Confidence Measure'
set title  'Confidence scores for %(root)b'
plot '%(root)b.hist.dat' using 1:2 '%%lf%%lf' title 'All Conf.' with lines, \\
     '%(root)b.hist.dat' using 1:2 '%%lf%%*s%%lf' title 'Correct Conf.' with lines, \\
     '%(root)b.hist.dat' using 1:2 '%%lf%%*s%%*s%%lf' title 'Incorrect Conf.' with lines
set size 1.0, 1.0
""",
    "bhist": b"""\
## GNUPLOT command file
set samples 1000
set key at 30.000000,90.000000
set xrange [0:1]
set yrange [0:100]
set nogrid
set ylabel '%% Hypothesis Correct'
set xlabel 'Confidence Scores'
set title  'Binned Confidence scores for %(root)b'
set size 0.78,1
set nolabel
plot '%(root)b.bhist.dat1' using 1:2 '%%lf%%lf' title 'True' with boxes,\\
     x*100  title 'Predicted' with lines
set size 1.0, 1.0
""",
    "sbhist": b"""\
## GNUPLOT command file
set samples 1000
set key 30.000000,90.000000
set xrange [0:1]
set yrange [0:100]
set ylabel '%% Hypothesis Correct'
set xlabel 'Confidence Scores'
set title  'Scaled Binned Confidence scores for %(root)b'
set nogrid
set size 0.78,1
set nolabel
plot '%(root)b.sbhist.dat'  title 'True' with boxes, x*100 title 'Expected'
set size 1.0, 1.0
set key
""",
}
# Beasley and Springer's normal quantile (algorithm AS 111), highest power first.
_CENTRE = (
    (-25.4410604963, 41.3911977353, -18.6150006252, 2.5066282388),
    (3.1308290983, -21.0622410182, 23.0833674374, -8.4735109309, 1.0),
)
_TAIL = (
    (2.3212127685, 4.8501412713, -2.2979647913, -2.7871893113),
    (1.6370678189, 3.5438892476, 1.0),
)
_CENTRE_WIDTH = 0.42
_EPSILON = 2.2204e-16


def plot(name: str, system: System, root: bytes) -> tuple[bytes, bytes]:
    """The script and the data."""
    confidences = Confidences(system, empty_errors=name == "det")
    lines = {"det": _det, "hist": _histogram, "bhist": _binned, "sbhist": _equal_bins}[name]
    fields = {b"root": root, b"title": system.title, b"tics": _TICS}
    return _SCRIPTS[name] % fields, b"".join(lines(confidences))


def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    value = 0.0
    for coefficient in coefficients:
        value = value * x + coefficient
    return value


def _normal_quantile(part: float, whole: int) -> bytes:
    if not whole:
        return b"nan"
    probability = min(max(part / whole, _EPSILON), 1 - _EPSILON)
    offset = probability - 0.5
    if abs(offset) <= _CENTRE_WIDTH:
        above, below = (_polynomial(terms, offset * offset) for terms in _CENTRE)
        return b"%f" % (offset * above / below)
    distance = sqrt(-log(1 - probability if offset > 0 else probability))
    above, below = (_polynomial(terms, distance) for terms in _TAIL)
    return b"%f" % (above / below if offset > 0 else -above / below)


def _det(confidences: Confidences) -> list[bytes]:
    """A point for each word as the threshold rises, but sclite skips the lowest of each kind."""
    pairs = list(zip(confidences.values, confidences.is_right, strict=True))
    right = [*sorted(value for value, is_right in pairs if is_right), inf]
    wrong = [*sorted(value for value, is_right in pairs if not is_right), inf]
    rights, wrongs = len(right) - 1, len(wrong) - 1
    lines = [b"%b %b\n" % (_normal_quantile(0.0005, 1), _normal_quantile(0.5, 1))]
    missed, kept = _normal_quantile(0, rights), _normal_quantile(wrongs, wrongs)
    right_at = wrong_at = 1
    while right_at < rights or wrong_at < wrongs:
        if right_at < rights and (wrong_at >= wrongs or right[right_at] <= wrong[wrong_at]):
            missed = _normal_quantile(right_at, rights)
            right_at += 1
        else:
            kept = _normal_quantile(wrongs - wrong_at, wrongs)
            wrong_at += 1
        lines.append(b"%b %b\n" % (missed, kept))
    return lines[: max(len(pairs) - 1, 0)]


def _bins(confidences: Confidences, count: int) -> list[list[int]]:
    """The wrong and the right words in each of `count` steps of confidence."""
    bins = [[0, 0] for _ in range(count)]
    for value, is_right in zip(confidences.values, confidences.is_right, strict=True):
        if -1 < value * count <= count:
            bins[min(int(value * count), count - 1)][is_right] += 1
    if outside := len(confidences.values) - sum(map(sum, bins)):
        warn(f"Warning: {outside} Confidence scores out of binning range 0.000000:1.000000")
    return bins


def _histogram(confidences: Confidences) -> list[bytes]:
    return [
        b"%f %f %f %f\n" % (edge / 100, wrong + right, right, wrong)
        for at, (wrong, right) in enumerate(_bins(confidences, 100))
        for edge in (at, at + 1)
    ]


def _binned(confidences: Confidences) -> list[bytes]:
    return [
        b"%.4f %f 1 1 0.1\n" % ((at + 0.5) / 10, percent(right, wrong + right))
        for at, (wrong, right) in enumerate(_bins(confidences, 10))
    ]


def _equal_bins(confidences: Confidences) -> list[bytes]:
    """Bins with equally many words. The last takes those that would not fill another."""
    values = confidences.values
    order = sorted(range(len(values)), key=values.__getitem__)
    size = len(order) // EQUAL_BINS
    starts = range(0, len(order) - size + 1, size) if size else range(0)
    lines = []
    for start in starts:
        words = order[start:] if start == starts[-1] else order[start : start + size]
        least, most = values[words[0]], values[words[-1]]
        right = f32(sum(map(confidences.is_right.__getitem__, words)) / len(words))
        lines.append(b"%f %f 1 1 %f\n" % ((least + most) / 2, right * 100, most - least))
    return lines
