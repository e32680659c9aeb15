"""Scoring Kaldi's hit lists, or an alignment CSV."""

import os
import re
from array import array
from collections.abc import Iterable, Iterator
from numbers import Integral
from typing import Literal

from kaldi_compat.formats.csv_reader import is_alignment_csv, parse_alignment_csv
from kaldi_compat.formats.hit_columns import Hits
from kaldi_compat.formats.hits import FRAMES_PER_SECOND, hits_from_rows, parse_hits
from kaldi_compat.kws.greedy_matching import Matches
from kaldi_compat.kws.values import KaldiValues
from samescore.inputs import read_input
from samescore.keywords import defaults
from samescore.keywords.results import KwsResult
from samescore.keywords.values import SearchSettings, check_trials, result_of
from scoring_core.errors import InputError, SamescoreError
from scoring_core.keywords.detections import Spans
from scoring_core.keywords.twv import TermWeightedValues
from scoring_core.runtime.text import HEAD_BYTES
from scoring_core.runtime.vocabulary import Vocabulary

Path = str | os.PathLike[str]
HitRows = Iterable[tuple[str, int, float, float, float]]
HitList = Path | HitRows
TimeUnit = Literal["frames", "seconds"]
Loaded = tuple[bytes | HitRows, str]  # A list's bytes or rows, and its name in messages.
NIST_SIGNATURE = re.compile(rb"<kwslist\s|LEXEME([ \t]+\S+){8}")
MOST_DISTANCE = 2**31 - 1


def kws(
    references: HitList,
    hypotheses: HitList,
    duration: float,
    *,
    threshold: float = defaults.THRESHOLD,
    max_distance: int = defaults.MAX_DISTANCE,
    time_unit: TimeUnit | None = None,
    false_alarm_cost: float = defaults.FALSE_ALARM_COST,
    correct_value: float = defaults.CORRECT_VALUE,
    prior: float = defaults.PRIOR,
    csv: Path | None = None,
) -> KwsResult:
    """Match hits with references as compute-atwv does, and score them.

    Args:
        references: A file, or rows of (keyword, utterance number, start, end, score).
        hypotheses: The system's hits, in the same form.
        duration: Of all the audio, in seconds.
        threshold: The least score that ATWV accepts.
        max_distance: The most frames between the centres of a hit and its reference.
        time_unit: Of the starts and ends. None takes them for frames, and refuses a fraction.
        false_alarm_cost: With `correct_value` and a keyword's `prior`, it sets beta.
        csv: A file to write the alignment to.
    """
    settings = SearchSettings(threshold, false_alarm_cost, correct_value, prior)
    wanted = load(references, "references")
    return next(
        score_hit_lists(wanted, [hypotheses], duration, settings, max_distance, time_unit, csv)
    )


def kws_alignment(
    path: Path,
    duration: float,
    *,
    threshold: float | None = None,
    false_alarm_cost: float = defaults.FALSE_ALARM_COST,
    correct_value: float = defaults.CORRECT_VALUE,
    prior: float = defaults.PRIOR,
) -> KwsResult:
    """Score the alignment CSV of compute-atwv or F4DE.

    Without a threshold, ATWV follows the file's own YES and NO decisions.
    """
    settings = SearchSettings(threshold, false_alarm_cost, correct_value, prior)
    return score_alignment(read_input(path), os.fspath(path), duration, settings)


def score_alignment(
    data: bytes, source: str, duration: float, settings: SearchSettings
) -> KwsResult:
    _refuse_nist_file(data, source)
    detections, by_kaldi = parse_alignment_csv(data, source)
    check_trials(detections, source, duration)
    twv = TermWeightedValues(detections, duration, settings.beta(by_kaldi))
    if by_kaldi:
        detections.scores = array("d", array("f", detections.scores))
        keywords = array("i", range(len(detections.keywords)))
        twv = KaldiValues(detections, duration, twv.beta, keywords)
    return result_of(twv, source, duration, settings.threshold)


def load(hits: HitList, name: str) -> Loaded:
    if isinstance(hits, str | os.PathLike):
        return read_input(hits), os.fspath(hits)
    return list(hits), name


def score_hit_lists(
    references: Loaded,
    systems: Iterable[HitList],
    duration: float,
    settings: SearchSettings,
    max_distance: int,
    time_unit: str | None,
    csv: Path | None,
) -> Iterator[KwsResult]:
    if settings.threshold is None:
        raise SamescoreError("hit lists have no decisions, so they need a threshold")
    if not (isinstance(max_distance, int | Integral) and 0 <= max_distance <= MOST_DISTANCE):
        raise SamescoreError(f"the distance must be from 0 to {MOST_DISTANCE:,} whole frames")
    if time_unit not in (None, "frames", "seconds"):
        raise SamescoreError(f"the time unit is frames or seconds, not {time_unit!r}")
    matching = f"|max-distance:{max_distance}" + "|time-unit:seconds" * (time_unit == "seconds")
    for system in systems:
        keywords = Vocabulary()
        wanted = _hits(*references, keywords, time_unit)
        content, name = load(system, "hypotheses")
        matches = Matches(wanted, _hits(content, name, keywords, time_unit), keywords, max_distance)
        del content
        check_trials(matches.detections, references[1], duration)
        twv = KaldiValues(
            matches.detections, duration, settings.beta(True), matches.missed_keywords
        )
        if csv is not None:
            from samescore.keywords.alignment import Places, write_alignment

            # As in compute-atwv's CSV: no language, and the utterance as a file of one channel.
            places = Places("", _spans(wanted), _spans(matches.hypotheses), lambda n: (str(n), "1"))
            write_alignment(twv, settings.threshold, places, csv)
        yield result_of(twv, name, duration, settings.threshold, matching)


def _hits(content: bytes | HitRows, source: str, keywords: Vocabulary, unit: str | None) -> Hits:
    if not isinstance(content, bytes):
        return hits_from_rows(content, source, keywords, unit)
    _refuse_nist_file(content, source)
    if is_alignment_csv(content):
        raise InputError("this is an alignment CSV, which is scored on its own", source)
    return parse_hits(content, source, keywords, unit)


def _refuse_nist_file(data: bytes, source: str) -> None:
    if NIST_SIGNATURE.search(data, 0, HEAD_BYTES):
        raise InputError("NIST's files are scored with --ecf and --kwlist", source)


def _spans(hits: Hits) -> Spans:
    spans = Spans()
    spans.keywords, spans.channels = hits.keywords, hits.utterances
    spans.starts.extend(frame / FRAMES_PER_SECOND for frame in hits.starts)
    spans.ends.extend(frame / FRAMES_PER_SECOND for frame in hits.ends)
    return spans
