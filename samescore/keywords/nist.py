"""Scoring NIST's own files, as F4DE's KWSEval does."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from nist_compat.formats.kwlist import KeywordList
from nist_compat.formats.kwslist import SystemList
from nist_compat.formats.xml_walker import quoted
from nist_compat.kws.evaluation import Evaluation, File
from samescore.inputs import read_input
from samescore.keywords import defaults
from samescore.keywords.results import KwsResult
from samescore.keywords.values import SearchSettings, check_trials, groups_of, result_of
from scoring_core.errors import InputError, SamescoreError, shown
from scoring_core.keywords.twv import TermWeightedValues

Path = str | os.PathLike[str]
VOCABULARY = "oov"  # Groups keywords by the system's `oov_count`, as if it were an attribute.
MOST_NAMED = 10  # In a list in a message.


@dataclass(frozen=True)
class NistJob:
    reference: Path
    ecf: Path
    kwlist: Path
    word_gap: float
    hit_margin: float
    by: Sequence[str]


def kws_nist(
    reference: Path,
    system: Path,
    *,
    ecf: Path,
    kwlist: Path,
    threshold: float | None = None,
    word_gap: float = defaults.WORD_GAP,
    hit_margin: float = defaults.HIT_MARGIN,
    by: str | Sequence[str] = (),
    false_alarm_cost: float = defaults.FALSE_ALARM_COST,
    correct_value: float = defaults.CORRECT_VALUE,
    prior: float = defaults.PRIOR,
    csv: Path | None = None,
) -> KwsResult:
    """Score a system list against an RTTM, as KWSEval does.

    Args:
        reference: The RTTM file.
        system: The system list, whose root is `<kwslist>`.
        ecf: The excerpts to score, which give the duration.
        kwlist: The keyword list.
        threshold: The least score that ATWV accepts. None follows the system's decisions.
        word_gap: The most seconds between two words of a keyword.
        hit_margin: The most seconds by which a hit's midpoint may lie outside its reference.
        by: Attributes of the keyword list to give `groups` for, or "oov".
        false_alarm_cost: With `correct_value` and a keyword's `prior`, it sets beta.
        csv: A file to write the alignment to.
    """
    by = [by] if isinstance(by, str) else by
    job = NistJob(reference, ecf, kwlist, word_gap, hit_margin, by)
    settings = SearchSettings(threshold, false_alarm_cost, correct_value, prior)
    return next(score_systems(job, [system], settings, csv))


def score_systems(
    job: NistJob, systems: Iterable[Path], settings: SearchSettings, csv: Path | None
) -> Iterator[KwsResult]:
    if not (0 <= job.word_gap < math.inf and 0 <= job.hit_margin < math.inf):
        raise SamescoreError("the word gap and the hit margin must be 0 or more seconds")
    keywords = KeywordList(*_file(job.kwlist))
    evaluation = Evaluation(_file(job.reference), _file(job.ecf), keywords, job.word_gap)
    matching = f"|word-gap:{job.word_gap:.12g}|hit-margin:{job.hit_margin:.12g}"
    threshold, trials = settings.threshold, evaluation.trials
    for path in systems:
        system = SystemList(*_file(path), keywords)
        listed = len(system.scores)
        detections, warnings = evaluation.judge(system, job.hit_margin)
        keyword, most = detections.commonest()
        if 0 < most >= trials:
            problem = f"the excerpts last {trials} s, but {shown(keyword)} has {most} references"
            raise InputError(f"{problem}; there must be more trials than that", os.fspath(job.ecf))
        check_trials(detections, os.fspath(job.reference), max(trials, 1))
        twv = TermWeightedValues(detections, trials, settings.beta(False))
        groups = [
            group
            for attribute in job.by
            for group in groups_of(twv, threshold, attribute, _values(attribute, keywords, system))
        ]
        if csv is not None:
            from samescore.keywords.alignment import Places, write_alignment

            language = keywords.language or "unknown"  # An empty one marks compute-atwv's CSV.
            hits = evaluation.spans(system)
            places = Places(language, evaluation.occurrences, hits, evaluation.channels.__getitem__)
            write_alignment(twv, threshold, places, csv)
        yield replace(
            result_of(twv, system.source, float(trials), threshold, matching),
            groups=tuple(groups),
            hits_outside=listed - len(system.scores),
            warnings=tuple(warnings),
        )


def _file(path: Path) -> File:
    return File(read_input(path), os.fspath(path))


def _values(attribute: str, keywords: KeywordList, system: SystemList) -> list[str | None]:
    values = [attributes.get(attribute) for attributes in keywords.attributes]
    if any(value is not None for value in values):
        return values
    if attribute.lower() != VOCABULARY:
        names = sorted({name for attributes in keywords.attributes for name in attributes})
        choices = ", ".join(map(quoted, [VOCABULARY, *names[:MOST_NAMED]]))
        problem = f"no keyword has the attribute {attribute!r}; group by one of {choices}"
        raise InputError(problem, keywords.source)
    if all(count is None for count in system.oov_counts.values()):
        raise InputError("no keyword has an oov_count to group by", system.source)
    # KWSEval takes a keyword that has no count to be in the vocabulary.
    return ["OOV" if system.oov_counts.get(at) else "IV" for at in range(len(values))]
