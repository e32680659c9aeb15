"""From term-weighted values, whoever matched the hits, to the API's results."""

import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from operator import attrgetter

from kaldi_compat.kws.values import single_beta
from samescore.keywords.results import DetectionCurve, KeywordGroup, KeywordResult, KwsResult
from scoring_core import __version__
from scoring_core.errors import InputError, SamescoreError, shown
from scoring_core.keywords.detections import Detections
from scoring_core.keywords.twv import Curve, TermWeightedValues
from scoring_core.runtime.c_numbers import f32


@dataclass(frozen=True)
class SearchSettings:
    """What every kind of input is scored with. A threshold of None follows the decisions."""

    threshold: float | None
    cost: float
    value: float
    prior: float

    def __post_init__(self) -> None:
        cost, value, prior = self.cost, self.value, self.prior
        if not (cost >= 0 and value > 0 and 0 < prior < 1 and math.isfinite(self.beta(True))):
            raise SamescoreError(
                "the cost must be at least 0, the value above 0 and the prior between 0 and 1;"
                f" they are {cost:g}, {value:g} and {prior:g}"
            )
        if self.threshold is not None and not math.isfinite(f32(self.threshold)):
            raise SamescoreError(f"the threshold must be a finite number, not {self.threshold:g}")

    def beta(self, single_precision: bool) -> float:
        if single_precision:
            return single_beta(self.cost, self.value, self.prior)
        return self.cost / self.value * (1 / self.prior - 1)


def check_trials(detections: Detections, source: str, duration: float) -> None:
    """`source` names the references."""
    if not (isinstance(duration, float | Real) and 0 < f32(duration) < math.inf):
        raise SamescoreError(f"the duration must be a number of seconds above 0, not {duration!r}")
    keyword, most = detections.commonest()
    if not most:
        raise InputError("no keyword has a reference, so there is nothing to score", source)
    if most >= f32(duration):
        raise SamescoreError(
            f"the duration is {duration:g}, but keyword {shown(keyword)} alone has {most}"
            " references; give the duration of all the audio, in seconds"
        )


def result_of(
    twv: TermWeightedValues, name: str, duration: float, threshold: float | None, matching: str = ""
) -> KwsResult:
    """`matching` ends the signature, with the settings that matched the hits."""
    detections, curve = twv.detections, twv.curve()
    least = least_score(twv, threshold)
    correct, false_alarms = twv.counts(least)
    values = twv.keyword_values(least)
    keywords = [
        KeywordResult(
            decoded(detections.keywords[at]),
            decoded(detections.terms[at]),
            references,
            correct[at],
            false_alarms[at],
            values[at] if references else None,
            curve.keyword_values[at] if references else None,
            _threshold(twv, curve.keyword_thresholds[at]) if references else None,
        )
        for at, references in enumerate(detections.reference_counts)
    ]
    scored = [keyword for keyword in keywords if keyword.references]
    if not all(math.isfinite(keyword.atwv or 0) for keyword in scored):
        raise SamescoreError(f"beta is {twv.beta:g}, which overflows; lower the false alarms' cost")
    columns = (curve.thresholds, curve.miss_rates, curve.false_alarm_rates, curve.values)
    atwv, mtwv, otwv, stwv, mtwv_threshold = _means(twv, curve, least)
    return KwsResult(
        atwv=atwv,
        mtwv=mtwv,
        otwv=otwv,
        stwv=stwv,
        threshold=threshold,
        mtwv_threshold=mtwv_threshold,
        miss_rate=math.fsum(row.misses / row.references for row in scored) / len(scored),
        false_alarm_rate=(
            math.fsum(row.false_alarms / (duration - row.references) for row in scored)
            / len(scored)
        ),
        duration=duration,
        beta=twv.beta,
        signature=(
            f"samescore:{__version__}|duration:{duration:.12g}|beta:{twv.beta:.6g}"
            f"|threshold:{'decisions' if threshold is None else threshold}{matching}"
        ),
        keywords=tuple(sorted(keywords, key=attrgetter("keyword"))),
        curve=DetectionCurve(*(column.tobytes() for column in columns)),
        name=name,
    )


def groups_of(
    twv: TermWeightedValues, threshold: float | None, attribute: str, values: Sequence[str | None]
) -> list[KeywordGroup]:
    """`values` has each keyword's value of the attribute. Only keywords with references count."""
    whole = twv.detections
    members: dict[str | None, list[int]] = defaultdict(list)
    places = {}  # Each keyword's place among the members of its group.
    for keyword, value in enumerate(values):
        if whole.reference_counts[keyword]:
            places[keyword] = len(members[value])
            members[value].append(keyword)
    hits_of = defaultdict(list)
    for hit, keyword in enumerate(whole.keyword_ids):
        if keyword in places:
            hits_of[values[keyword]].append(hit)
    groups = []
    for value in sorted(members, key=_numbers_first):
        keywords, hits = members[value], hits_of[value]
        counts = array("i", [whole.reference_counts[keyword] for keyword in keywords])
        part = Detections(
            [whole.keywords[keyword] for keyword in keywords],
            counts,
            array("i", [places[whole.keyword_ids[hit]] for hit in hits]),
            array("d", [whole.scores[hit] for hit in hits]),
            array("i", [whole.partners[hit] for hit in hits]),
            whole.decisions and bytearray(whole.decisions[hit] for hit in hits),
        )
        own = TermWeightedValues(part, twv.trials, twv.beta)
        means = _means(own, own.curve(), threshold)
        groups.append(KeywordGroup(attribute, value, len(keywords), sum(counts), *means))
    return groups


def least_score(twv: TermWeightedValues, threshold: float | None) -> float | None:
    """The threshold in the precision of the scores, so that it accepts a score that equals it."""
    return f32(threshold) if threshold is not None and twv.single_precision else threshold


def score_as_given(twv: TermWeightedValues, score: float) -> float:
    """A single-precision score in the fewest digits that give it back."""
    if not twv.single_precision or score != score:
        return score
    return next(short for n in range(6, 10) if f32(short := float(f"{score:.{n}g}")) == score)


def decoded(name: bytes) -> str:
    return name.decode(errors="surrogateescape")


def _means(
    twv: TermWeightedValues, curve: Curve, least: float | None
) -> tuple[float, float, float, float, float | None]:
    """ATWV, MTWV, OTWV, STWV and MTWV's threshold."""
    best = curve.values.index(max(curve.values))
    return (
        twv.actual(least),
        # In ATWV's arithmetic, so that the two are equal at this threshold.
        twv.actual(curve.thresholds[best]) if best else 0.0,
        twv.mean(curve.keyword_values),
        twv.mean(twv.recalls()),
        _threshold(twv, curve.thresholds[best]),
    )


def _threshold(twv: TermWeightedValues, score: float) -> float | None:
    return score_as_given(twv, score) if math.isfinite(score) else None


def _numbers_first(value: str | None) -> tuple[float, bool, str]:
    """So 2 comes before 10, and keywords without a value come last."""
    is_number = value and value.replace(".", "", 1).isdecimal()
    return float(value) if value and is_number else math.inf, value is None, value or ""
