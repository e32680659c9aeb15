"""What scoring a keyword search returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from samescore.statistics import Interval, loss_interval, mean_of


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


@dataclass(frozen=True)
class KeywordGroup:
    """The keywords that have references and this value of an attribute, or None for no value."""

    attribute: str
    value: str | None
    keywords: int
    references: int
    atwv: float
    mtwv: float
    otwv: float
    stwv: float
    mtwv_threshold: float | None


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
    threshold: float | None  # Of `atwv`. None where it follows a file's own decisions.
    mtwv_threshold: float | None  # None where accepting nothing is best.
    miss_rate: float
    false_alarm_rate: float
    duration: float
    beta: float
    signature: str
    keywords: tuple[KeywordResult, ...] = field(repr=False)
    curve: DetectionCurve = field(repr=False)
    name: str = field(default="", compare=False)  # The system's file.
    groups: tuple[KeywordGroup, ...] = field(default=(), repr=False)
    hits_outside: int = 0  # Of the ECF's excerpts, and so not scored.
    warnings: tuple[str, ...] = ()  # About audio that some of NIST's files name and others lack.

    def keyword_values(self) -> list[float]:
        """The ATWV of each keyword that has references."""
        return [row.atwv for row in self.keywords if row.atwv is not None]

    @property
    def interval(self) -> Interval | None:
        """ATWV's 95% interval over keywords; None unless two have references."""
        # 1 - TWV is never negative and is skewed like an error rate, so it takes that interval.
        losses = loss_interval(mean_of([1 - value for value in self.keyword_values()]))
        return losses and (1 - losses[1], 1 - losses[0])
