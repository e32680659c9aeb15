"""An evaluation: the reference's keywords within the excerpts, ready to judge any system."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Sized
from operator import add
from typing import NamedTuple

from nist_compat.formats.ecf import parse_ecf
from nist_compat.formats.kwlist import KeywordList
from nist_compat.formats.kwslist import SystemList
from nist_compat.formats.rttm import Channel, parse_rttm
from nist_compat.kws.excerpts import Scope, trial_count, within
from nist_compat.kws.matching import match
from nist_compat.kws.occurrences import KeywordFinder
from scoring_core.errors import InputError, place
from scoring_core.keywords.detections import Detections, Spans

UNSCORED = -1  # In place of the number of a channel that has no excerpt.


class File(NamedTuple):
    data: bytes
    source: str


class Evaluation:
    """`channels` lists those that have excerpts. Spans give a channel by its place there.

    KWSEval passes over a name that matches nothing, and gives a low score without a word. Such a
    name is an error here if it looks like a slip, and a warning if the audio may really differ.
    """

    def __init__(self, rttm: File, ecf: File, keywords: KeywordList, word_gap: float) -> None:
        self.keywords = keywords
        self._ecf_name, self._rttm_name = ecf.source, rttm.source
        excerpts, reference = parse_ecf(*ecf), parse_rttm(*rttm)
        self.trials = trial_count(excerpts)
        by_channel = defaultdict(list)
        for excerpt in excerpts:
            by_channel[excerpt.channel].append(excerpt)
        self.channels = sorted(by_channel)
        self._scopes = [Scope(by_channel[channel]) for channel in self.channels]
        self._numbers = dict.fromkeys(reference, UNSCORED)
        self._numbers.update({channel: at for at, channel in enumerate(self.channels)})
        self._silent = [
            excerpts[0] for name, excerpts in by_channel.items() if name not in reference
        ]
        self._unscored = [channel for channel in reference if channel not in by_channel]

        self.occurrences = Spans()
        self._counts = array("i", [0]) * len(keywords.texts)
        finder = KeywordFinder(keywords, word_gap)
        for number, channel in enumerate(self.channels):
            for _, words in sorted(reference.get(channel, {}).items()):
                for keyword, start, end in finder.find(words, self._scopes[number]):
                    self._counts[keyword] += 1
                    self.occurrences.add(keyword, number, start, end)

    def judge(self, system: SystemList, margin: float) -> tuple[Detections, list[str]]:
        """Drops the system's hits outside the excerpts, matches the rest, and gives warnings."""
        warnings = self._check_excerpts(set(system.channel_names)) + self._check_hits(system)
        numbers = self._channel_numbers(system)
        scopes = [Scope([]) if number == UNSCORED else self._scopes[number] for number in numbers]
        system.keep(within(system, scopes))
        detections = Detections(
            [kwid.encode() for kwid in self.keywords.numbers],
            self._counts,
            system.keywords,
            system.scores,
            match(self.occurrences, system, numbers, margin),
            system.decisions,
            [text.encode() for text in self.keywords.texts],
        )
        return detections, warnings

    def spans(self, system: SystemList) -> Spans:
        """Of the hits of a system that has been judged."""
        spans = Spans()
        spans.keywords, spans.starts = system.keywords, system.starts
        spans.channels.extend(map(self._channel_numbers(system).__getitem__, system.channels))
        spans.ends.extend(map(add, system.starts, system.durations))
        return spans

    def _channel_numbers(self, system: SystemList) -> list[int]:
        return [self._numbers.get(channel, UNSCORED) for channel in system.channel_names]

    def _check_excerpts(self, with_hits: set[Channel]) -> list[str]:
        spellings = {_stem(channel): channel for channel in self._unscored}
        # A name that only one of the three files has is a slip, if another could have been meant.
        strays = [channel for channel in self._unscored if channel not in with_hits]
        all_silent = len(self._silent) == len(self.channels)
        for excerpt in self._silent:
            others = strays if excerpt.channel in with_hits and not all_silent else self._unscored
            other = spellings.get(_stem(excerpt.channel)) or next(iter(others), None)
            if other or all_silent:
                has = f"has {other}, unscored" if other else "is empty"
                cure = "; correct the name, or give a silent channel a record of any type"
                problem = f"{excerpt.channel} is not in {self._rttm_name}, which {has}{cure}"
                raise InputError(problem, self._ecf_name, excerpt.line)
        return [
            f"{place(self._ecf_name, excerpt.line)}: {self._rttm_name} has no record of"
            f" {excerpt.channel}{_and_others(self._silent)}, so every hit there is a false alarm"
            for excerpt in self._silent[:1]
        ]

    def _check_hits(self, system: SystemList) -> list[str]:
        lines = dict(zip(system.channel_names[::-1], system.channel_lines[::-1], strict=True))
        unknown = sorted(lines.keys() - self._numbers.keys(), key=lambda name: (lines[name], name))
        with_occurrences = sorted(set(self.occurrences.channels))
        without_hits = [self.channels[n] for n in with_occurrences if self.channels[n] not in lines]
        spellings = {_stem(channel): channel for channel in self.channels}
        neither = f"is in neither {self._ecf_name} nor {self._rttm_name}"
        for channel in unknown:
            other = spellings.get(_stem(channel), channel)
            if other.file != channel.file:
                problem = f"{channel} {neither}, but {other} is"
                raise InputError(problem, system.source, lines[channel])
            if without_hits:
                problem = f"{channel} {neither}, while {without_hits[0]} has no hit at all"
                cure = "correct the name, or remove these hits"
                raise InputError(f"{problem}; {cure}", system.source, lines[channel])
        return [
            f"{place(system.source, lines[channel])}: {channel}{_and_others(unknown)} {neither},"
            " so the hits there are not scored"
            for channel in unknown[:1]
        ]


def _and_others(channels: Sized) -> str:
    return f" (and {len(channels) - 1} more)" if len(channels) > 1 else ""


def _stem(channel: Channel) -> str:
    """What two spellings of one recording are likely to share."""
    file = channel.file.rpartition("/")[2].casefold()
    return file.removesuffix(".sph").removesuffix(".wav").removesuffix(".flac")
