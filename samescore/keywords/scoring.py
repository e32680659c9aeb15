"""Term-weighted values from hit lists or from an alignment CSV."""

import math
import os
from array import array
from collections.abc import Iterable
from numbers import Integral, Real
from operator import attrgetter

from kaldi_compat.formats.csv_reader import is_alignment_csv, parse_alignment_csv
from kaldi_compat.formats.hits import Hits, hits_from_rows, parse_hits
from kaldi_compat.kws.matching import Matches
from kaldi_compat.kws.values import KaldiValues, single_beta
from samescore.inputs import read_input
from samescore.keywords.results import DetectionCurve, KeywordResult, KwsResult
from scoring_core import __version__
from scoring_core.errors import InputError, SamescoreError, shown
from scoring_core.keywords.detections import Detections
from scoring_core.keywords.twv import TermWeightedValues
from scoring_core.runtime.c_numbers import f32
from scoring_core.runtime.vocabulary import Vocabulary

HitList = str | os.PathLike[str] | Iterable[tuple[str, int, int, int, float]]
MOST_DISTANCE = 2**31 - 1


def kws(
    references: HitList,
    hypotheses: HitList,
    duration: float,
    *,
    threshold: float = 0.5,
    max_distance: int = 50,
    false_alarm_cost: float = 0.1,
    correct_value: float = 1.0,
    prior: float = 0.0001,
) -> KwsResult:
    """Match hits with references as compute-atwv does, and score them.

    Each list is a file, or rows of (keyword, utterance number, start frame, end frame, score).
    `duration` is the audio's, in seconds.
    """
    beta = _beta(false_alarm_cost, correct_value, prior)
    if threshold is None:
        raise SamescoreError("hit lists have no decisions, so they need a threshold")
    if not (isinstance(max_distance, int | Integral) and 0 <= max_distance <= MOST_DISTANCE):
        raise SamescoreError(f"the distance must be from 0 to {MOST_DISTANCE:,} whole frames")
    keywords = Vocabulary()
    wanted, source = _hits(references, "references", keywords)
    found, _ = _hits(hypotheses, "hypotheses", keywords)
    matches = Matches(wanted, found, keywords, max_distance)
    _check(matches.detections, source, duration, threshold)
    twv = KaldiValues(matches.detections, duration, beta, matches.missed_keywords)
    return _result(twv, duration, threshold, f"|max-distance:{max_distance}")


def kws_alignment(
    path: str | os.PathLike[str],
    duration: float,
    *,
    threshold: float | None = None,
    false_alarm_cost: float = 0.1,
    correct_value: float = 1.0,
    prior: float = 0.0001,
) -> KwsResult:
    """Score the alignment CSV of compute-atwv or F4DE.

    Without a threshold, ATWV follows the file's own YES and NO decisions.
    """
    beta = _beta(false_alarm_cost, correct_value, prior)
    source = os.fspath(path)
    detections, _ = parse_alignment_csv(read_input(path), source)
    _check(detections, source, duration, threshold)
    detections.scores = array("d", array("f", detections.scores))
    keywords = array("i", range(len(detections.keywords)))
    return _result(KaldiValues(detections, duration, beta, keywords), duration, threshold)


def _hits(hits: HitList, name: str, keywords: Vocabulary) -> tuple[Hits, str]:
    if not isinstance(hits, str | os.PathLike):
        return hits_from_rows(hits, name, keywords), name
    source, data = os.fspath(hits), read_input(hits)
    if is_alignment_csv(data):
        raise InputError("this is an alignment CSV, which is scored on its own", source)
    return parse_hits(data, source, keywords), source


def _beta(cost: float, value: float, prior: float) -> float:
    beta = single_beta(cost, value, prior)
    if not (cost >= 0 and value > 0 and 0 < prior < 1 and math.isfinite(beta)):
        raise SamescoreError(
            "the cost must be at least 0, the value above 0 and the prior between 0 and 1;"
            f" they are {cost:g}, {value:g} and {prior:g}"
        )
    return beta


def _check(detections: Detections, source: str, duration: float, threshold: float | None) -> None:
    if threshold is not None and not math.isfinite(f32(threshold)):
        raise SamescoreError(f"the threshold must be a finite number, not {threshold:g}")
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


def _result(
    twv: TermWeightedValues, duration: float, threshold: float | None, matching: str = ""
) -> KwsResult:
    detections, beta, curve = twv.detections, twv.beta, twv.curve()
    best = curve.values.index(max(curve.values))
    least = threshold and f32(threshold)
    correct, false_alarms = twv.counts(least)
    values = twv.keyword_values(least)
    keywords = [
        KeywordResult(
            detections.keywords[at].decode(errors="surrogateescape"),
            detections.terms[at].decode(errors="surrogateescape"),
            references,
            correct[at],
            false_alarms[at],
            values[at] if references else None,
            curve.keyword_values[at] if references else None,
            _short_score(curve.keyword_thresholds[at]) if references else None,
        )
        for at, references in enumerate(detections.reference_counts)
    ]
    scored = [keyword for keyword in keywords if keyword.references]
    columns = (curve.thresholds, curve.miss_rates, curve.false_alarm_rates, curve.values)
    return KwsResult(
        atwv=twv.mean(values),
        # In ATWV's arithmetic, so that the two are equal at this threshold.
        mtwv=twv.actual(curve.thresholds[best]) if best else 0.0,
        otwv=twv.mean(curve.keyword_values),
        stwv=twv.mean(twv.recalls()),
        threshold=threshold,
        mtwv_threshold=_short_score(curve.thresholds[best]),
        miss_rate=math.fsum(row.misses / row.references for row in scored) / len(scored),
        false_alarm_rate=(
            math.fsum(row.false_alarms / (duration - row.references) for row in scored)
            / len(scored)
        ),
        duration=duration,
        beta=beta,
        signature=(
            f"samescore:{__version__}|duration:{duration:.12g}|beta:{beta:.6g}"
            f"|threshold:{'decisions' if threshold is None else threshold}{matching}"
        ),
        keywords=tuple(sorted(keywords, key=attrgetter("keyword"))),
        curve=DetectionCurve(*(column.tobytes() for column in columns)),
    )


def _short_score(score: float) -> float | None:
    """A single-precision score in the fewest digits that give it back."""
    if not math.isfinite(score):
        return None
    return next(short for n in range(6, 10) if f32(short := float(f"{score:.{n}g}")) == score)
