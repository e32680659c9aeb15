"""What scoring a keyword search returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class KeywordResult:
    """The counts and `atwv` follow the decisions. A keyword without references has no values."""

    keyword: str
    term: str
    references: int
    correct: int
    false_alarms: int
    atwv: float | None
    otwv: float | None
    otwv_threshold: float | None  # None also where accepting nothing is best.

    @property
    def misses(self) -> int:
        return self.references - self.correct


@dataclass(frozen=True, repr=False)
class DetectionCurve:
    """Point n accepts the hits that score at least thresholds[n], which falls from infinity.

    The columns are read-only views of bytes, since there may be millions of points.
    """

    _thresholds: bytes
    _miss_rates: bytes
    _false_alarm_rates: bytes
    _values: bytes

    @property
    def thresholds(self) -> Sequence[float]:
        return memoryview(self._thresholds).cast("d")

    @property
    def miss_rates(self) -> Sequence[float]:
        return memoryview(self._miss_rates).cast("d")

    @property
    def false_alarm_rates(self) -> Sequence[float]:
        return memoryview(self._false_alarm_rates).cast("d")

    @property
    def values(self) -> Sequence[float]:
        return memoryview(self._values).cast("d")

    def __repr__(self) -> str:
        return f"<DetectionCurve of {len(self.values)} points>"


@dataclass(frozen=True)
class KwsResult:
    """Values and rates are means over the keywords that have references."""

    atwv: float
    mtwv: float
    otwv: float
    stwv: float
    threshold: float | None  # Of `atwv`. None where it follows an alignment's own decisions.
    mtwv_threshold: float | None  # None where accepting nothing is best.
    miss_rate: float
    false_alarm_rate: float
    duration: float
    beta: float
    signature: str
    keywords: tuple[KeywordResult, ...] = field(repr=False)
    curve: DetectionCurve = field(repr=False)
