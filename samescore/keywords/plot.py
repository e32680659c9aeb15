"""The DET curve and TWV against threshold, drawn with matplotlib."""

from __future__ import annotations

import math
import os
from bisect import bisect_right
from collections.abc import Iterable
from operator import neg
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

from samescore.keywords.results import DetectionCurve, KwsResult
from scoring_core.errors import SamescoreError
from scoring_core.runtime.c_numbers import f32
from scoring_core.runtime.output import WholeFile

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("png", "svg", "pdf")
RESOLUTION = 1500  # Steps along an axis. A finer line would look the same.
BLUE, ORANGE, GREEN, GREY = "#0b5cad", "#c85200", "#00795c", "#5f6b7a"
ACTUAL: dict[str, Any] = {"marker": "o", "color": ORANGE, "markersize": 7, "linestyle": ""}
MAXIMUM: dict[str, Any] = ACTUAL | {
    "marker": "D",
    "color": GREEN,
    "markersize": 10,
    "fillstyle": "none",
}
MISS_TICKS = (0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999)


def plot_format(path: str | os.PathLike[str]) -> str:
    """Fails where `plot_kws` would, so a caller can find out before it scores."""
    extension = os.path.splitext(path)[1][1:].lower()
    if extension not in FORMATS:
        raise SamescoreError(f"{os.fspath(path)}: a plot's name must end in .png, .svg or .pdf")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise SamescoreError("plots need matplotlib: pip install matplotlib") from None
    return extension


def plot_kws(result: KwsResult, path: str | os.PathLike[str]) -> None:
    """Draw both plots side by side, in the format that the path's extension names."""
    file_format = plot_format(path)
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 5.6), dpi=150, layout="constrained")
    points = _visible_points(result.curve)
    for place, draw in enumerate((_draw_det, _draw_twv), 1):
        axes = figure.add_subplot(1, 2, place)
        draw(axes, result, points)
        axes.grid(color="#e3e7ec")
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=2, frameon=False)
    with WholeFile(path) as file:
        figure.savefig(file, format=file_format)


def _visible_points(curve: DetectionCurve) -> list[int]:
    """The points at which a line moves far enough to see, each with the one before it."""
    last = len(curve.values) - 1
    chosen = {0, last}
    point = 1.0
    while point < last:  # The axis of false alarms is close to logarithmic.
        chosen.add(int(point))
        point *= 1 + 10 / RESOLUTION
    for falling in (curve.miss_rates, curve.thresholds):
        high, low = falling[min(1, last)], falling[last]
        for step in range(RESOLUTION if math.isfinite(high - low) else 0):
            at = bisect_right(falling, (high - low) * step / RESOLUTION - high, key=neg)
            chosen.update((max(at - 1, 0), min(at, last)))
    return sorted(chosen)


def _best_point(result: KwsResult) -> int:
    if result.mtwv_threshold is None:
        return 0
    return bisect_right(result.curve.thresholds, -f32(result.mtwv_threshold), key=neg) - 1


def _deviates(rates: Iterable[float], low: float, high: float) -> list[float]:
    """Rates of 0 and 1 are infinitely far away on a DET plot, so they go to its edges."""
    return [NormalDist().inv_cdf(min(max(rate, low), high)) for rate in rates]


def _det_ticks(false_alarms: list[float], misses: list[float]) -> tuple[list[float], list[float]]:
    least = max([tick for tick in MISS_TICKS if tick <= min(*misses, 0.4)], default=MISS_TICKS[0])
    most = 0.98 if min(misses) < 0.9 else MISS_TICKS[-1]
    rates = [
        min(max(rate, 1e-12), 0.05)
        for rate, miss in zip(false_alarms, misses, strict=True)
        if rate > 0 and miss <= most
    ] or [1e-4]
    powers = range(math.ceil(math.log10(min(rates))) - 1, math.floor(math.log10(max(rates))) + 2)
    across = [10.0**power for power in powers] + [0.5] * (max(false_alarms) > 0.1)
    return across, [tick for tick in MISS_TICKS if least <= tick <= most]


def _draw_det(axes: Axes, result: KwsResult, points: list[int]) -> None:
    curve, best = result.curve, _best_point(result)
    false_alarms = [curve.false_alarm_rates[at] for at in points]
    misses = [curve.miss_rates[at] for at in points]
    across, up = _det_ticks([*false_alarms, result.false_alarm_rate], [*misses, result.miss_rate])
    line = _deviates(false_alarms, across[0], across[-1]), _deviates(misses, up[0], 1 - 1e-9)
    axes.plot(*line, color=BLUE, linewidth=1.8, label="All thresholds")
    for label, style, false_alarm, miss in (
        (f"MTWV {result.mtwv:.4f}", MAXIMUM, curve.false_alarm_rates[best], curve.miss_rates[best]),
        (f"ATWV {result.atwv:.4f}", ACTUAL, result.false_alarm_rate, result.miss_rate),
    ):
        x, y = _deviates([false_alarm], across[0], across[-1]), _deviates([miss], up[0], up[-1])
        axes.plot(x, y, label=label, **style)
    for axis, ticks, rates in ((axes.xaxis, across, false_alarms), (axes.yaxis, up, misses)):
        labels = [f"{100 * tick:.10f}".rstrip("0").rstrip(".") for tick in ticks]
        labels[0] = "≤" * (min(rates) < ticks[0]) + labels[0]
        axis.set_ticks(_deviates(ticks, 0, 1), labels)
    bottom, top = _deviates((up[0], up[-1]), 0, 1)
    axes.set_ylim(bottom - 0.1, top + 0.1)
    axes.set(title="Detection error trade-off", xlabel="False alarms (%)", ylabel="Misses (%)")


def _draw_twv(axes: Axes, result: KwsResult, points: list[int]) -> None:
    curve = result.curve
    thresholds, values = curve.thresholds, curve.values
    shown = sorted({*points, _best_point(result)})
    line = [(thresholds[at], values[at]) for at in shown if math.isfinite(thresholds[at])]
    if line:
        line.insert(0, (max(line[0][0], result.threshold or -math.inf), 0.0))
    x, y = [point[0] for point in line], [point[1] for point in line]
    # Between two scores, a threshold accepts what the higher one does.
    axes.plot(x, y, drawstyle="steps-post", color=BLUE, linewidth=1.8, label="TWV")
    axes.axhline(result.stwv, color=GREY, linestyle=":", label=f"STWV {result.stwv:.4f}")
    axes.axhline(result.otwv, color=GREY, linestyle="--", label=f"OTWV {result.otwv:.4f}")
    if result.mtwv_threshold is not None:
        label = f"MTWV {result.mtwv:.4f} at {result.mtwv_threshold}"
        axes.plot(result.mtwv_threshold, result.mtwv, label=label, **MAXIMUM)
    label = f"ATWV {result.atwv:.4f}"
    if result.threshold is None:
        axes.axhline(result.atwv, color=ORANGE, linestyle="-.", label=f"{label} (own decisions)")
    else:
        label += f" at {result.threshold}"
        axes.plot(result.threshold, result.atwv, label=label, **ACTUAL)
    # At low thresholds the value falls without bound, which would flatten the part that matters.
    bottom = min(max(min(y, default=0), -0.25), result.atwv, 0)
    axes.set_ylim(bottom - 0.04 * (1 - bottom), 1 + 0.04 * (1 - bottom))
    axes.set(title="Term-weighted value against threshold", xlabel="Threshold", ylabel="TWV")
