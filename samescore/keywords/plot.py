"""The DET curve and TWV against threshold, drawn with matplotlib."""

from __future__ import annotations

import math
import os
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import cycle, product
from operator import neg
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, NamedTuple

from samescore.keywords.results import DetectionCurve, KwsResult
from scoring_core.errors import SamescoreError
from scoring_core.runtime.output import WholeFile

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("png", "svg", "pdf")
RESOLUTION = 1500  # Steps along an axis. A finer line would look the same.
LONGEST_NAME = 36
BLUE, ORANGE, GREEN, GREY = "#0b5cad", "#c85200", "#00795c", "#5f6b7a"
SYSTEM_COLOURS = (BLUE, ORANGE, GREEN, "#a1439b", "#8a6d00", "#2aa5c9", "#222222")
SYSTEM_DASHES = ("-", "--", "-.", ":")
ACTUAL: dict[str, Any] = {"marker": "o", "markersize": 7, "linestyle": ""}
MAXIMUM: dict[str, Any] = ACTUAL | {"marker": "D", "markersize": 10, "fillstyle": "none"}
MISS_TICKS = (0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999)


class _Curve(NamedTuple):
    """One system. Among several, its marks take its colour and only the line has a label."""

    result: KwsResult
    points: list[int]
    style: dict[str, Any]
    label: str | None

    def mark(self, style: dict[str, Any], colour: str, label: str) -> dict[str, Any]:
        own = {"color": self.style["color"]} if self.label else {"color": colour, "label": label}
        return style | own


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


def plot_kws(result: KwsResult | Sequence[KwsResult], path: str | os.PathLike[str]) -> None:
    """Draw one system or several: both plots side by side, in the format of the extension."""
    file_format = plot_format(path)
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    results = [result] if isinstance(result, KwsResult) else result
    if not results:
        raise SamescoreError("there is no result to plot")
    several = len(results) > 1
    styles = cycle(product(SYSTEM_DASHES, SYSTEM_COLOURS))
    lines = [
        _Curve(
            system,
            _visible_points(system.curve),
            {"color": colour, "linestyle": dashes, "linewidth": 1.8},
            _label(system) if several else None,
        )
        for system, (dashes, colour) in zip(results, styles, strict=False)
    ]
    height = 5.6 + 0.22 * several * (len(lines) // 2)
    figure = Figure(figsize=(11, height), dpi=150, layout="constrained")
    for place, draw in enumerate((_draw_det, _draw_twv), 1):
        axes = figure.add_subplot(1, 2, place)
        draw(axes, lines)
        axes.grid(color="#e3e7ec")
        axes.spines[["top", "right"]].set_visible(False)
        if not several:
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=2, frameon=False)
    if several:
        keys = [
            *(line.style for line in lines),
            ACTUAL | {"color": GREY},
            MAXIMUM | {"color": GREY},
        ]
        figure.legend(
            [Line2D([], [], **key) for key in keys],
            [*(str(line.label) for line in lines), "ATWV", "MTWV"],
            loc="outside lower center",
            ncols=2,
            frameon=False,
        )
    with WholeFile(path) as file:
        figure.savefig(file, format=file_format)


def _label(result: KwsResult) -> str:
    """The end of a path tells systems apart. matplotlib reads what is between dollars as maths."""
    name = result.name if len(result.name) <= LONGEST_NAME else "…" + result.name[-LONGEST_NAME:]
    name = "".join(letter if letter.isprintable() else "?" for letter in name).replace("$", r"\$")
    return f"ATWV {result.atwv:.4f}, MTWV {result.mtwv:.4f}: {name}"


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
    values = result.curve.values
    return max(range(len(values)), key=values.__getitem__)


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


def _draw_det(axes: Axes, lines: list[_Curve]) -> None:
    false_alarms, misses = [], []
    for result, points, _, _ in lines:
        false_alarms += [result.curve.false_alarm_rates[at] for at in points]
        misses += [result.curve.miss_rates[at] for at in points]
    across, up = _det_ticks(
        false_alarms + [line.result.false_alarm_rate for line in lines],
        misses + [line.result.miss_rate for line in lines],
    )
    for line in lines:
        result, curve, best = line.result, line.result.curve, _best_point(line.result)
        x = _deviates((curve.false_alarm_rates[at] for at in line.points), across[0], across[-1])
        y = _deviates((curve.miss_rates[at] for at in line.points), up[0], 1 - 1e-9)
        axes.plot(x, y, label="All thresholds", **line.style)
        maximum = line.mark(MAXIMUM, GREEN, f"MTWV {result.mtwv:.4f}")
        actual = line.mark(ACTUAL, ORANGE, f"ATWV {result.atwv:.4f}")
        for style, false_alarm, miss in (
            (maximum, curve.false_alarm_rates[best], curve.miss_rates[best]),
            (actual, result.false_alarm_rate, result.miss_rate),
        ):
            x, y = _deviates([false_alarm], across[0], across[-1]), _deviates([miss], up[0], up[-1])
            axes.plot(x, y, **style)
    for axis, ticks, rates in ((axes.xaxis, across, false_alarms), (axes.yaxis, up, misses)):
        labels = [f"{100 * tick:.10f}".rstrip("0").rstrip(".") for tick in ticks]
        labels[0] = "≤" * (min(rates) < ticks[0]) + labels[0]
        axis.set_ticks(_deviates(ticks, 0, 1), labels)
    bottom, top = _deviates((up[0], up[-1]), 0, 1)
    axes.set_ylim(bottom - 0.1, top + 0.1)
    axes.set(title="Detection error trade-off", xlabel="False alarms (%)", ylabel="Misses (%)")


def _draw_twv(axes: Axes, lines: list[_Curve]) -> None:
    lowest = min([_draw_values(axes, line) for line in lines])
    # At low thresholds the value falls without bound, which would flatten the part that matters.
    bottom = min(max(lowest, -0.25), *(line.result.atwv for line in lines), 0)
    axes.set_ylim(bottom - 0.04 * (1 - bottom), 1 + 0.04 * (1 - bottom))
    axes.set(title="Term-weighted value against threshold", xlabel="Threshold", ylabel="TWV")


def _draw_values(axes: Axes, line: _Curve) -> float:
    """Returns the lowest value drawn."""
    result = line.result
    thresholds, values = result.curve.thresholds, result.curve.values
    shown = sorted({*line.points, _best_point(result)})
    steps = [(thresholds[at], values[at]) for at in shown if math.isfinite(thresholds[at])]
    if steps:
        steps.insert(0, (max(steps[0][0], result.threshold or -math.inf), 0.0))
    x, y = [step[0] for step in steps], [step[1] for step in steps]
    # Between two scores, a threshold accepts what the higher one does.
    axes.plot(x, y, drawstyle="steps-post", label="TWV", **line.style)
    if not line.label:
        axes.axhline(result.stwv, color=GREY, linestyle=":", label=f"STWV {result.stwv:.4f}")
        axes.axhline(result.otwv, color=GREY, linestyle="--", label=f"OTWV {result.otwv:.4f}")
    if result.mtwv_threshold is not None:
        label = f"MTWV {result.mtwv:.4f} at {result.mtwv_threshold}"
        axes.plot(result.mtwv_threshold, result.mtwv, **line.mark(MAXIMUM, GREEN, label))
    label = f"ATWV {result.atwv:.4f}"
    if result.threshold is not None:
        label += f" at {result.threshold}"
        axes.plot(result.threshold, result.atwv, **line.mark(ACTUAL, ORANGE, label))
    elif not line.label:
        axes.axhline(result.atwv, color=ORANGE, linestyle="-.", label=f"{label} (own decisions)")
    return min(y, default=0)
