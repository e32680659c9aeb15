"""-C: gnuplot's script and data for four views of the confidences."""

from __future__ import annotations

from nist_compat.sclite.reports.confidences import Confidences
from nist_compat.sclite.reports.det import det_points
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


def plot(name: str, system: System, root: bytes) -> tuple[bytes, bytes]:
    """The script and the data."""
    confidences = Confidences(system, empty_errors=name == "det")
    lines = {"det": det_points, "hist": _histogram, "bhist": _binned, "sbhist": _equal_bins}[name]
    fields = {b"root": root, b"title": system.title, b"tics": _TICS}
    return _SCRIPTS[name] % fields, b"".join(lines(confidences))


def _histogram(confidences: Confidences) -> list[bytes]:
    return [
        b"%f %f %f %f\n" % (edge / 100, wrong + right, right, wrong)
        for at, (wrong, right) in enumerate(confidences.bins(100))
        for edge in (at, at + 1)
    ]


def _binned(confidences: Confidences) -> list[bytes]:
    return [
        b"%.4f %f 1 1 0.1\n" % ((at + 0.5) / 10, percent(right, wrong + right))
        for at, (wrong, right) in enumerate(confidences.bins(10))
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
