"""The system list: the hits that a keyword search returned."""

from __future__ import annotations

import posixpath
from array import array
from typing import Any

import cython

from nist_compat.formats.kwlist import KeywordList
from nist_compat.formats.rttm import Channel
from nist_compat.formats.xml_walker import NO_PARENT, quoted

if cython.compiled:
    from cython.cimports.nist_compat.formats.xml_walker import XmlWalker
    from cython.cimports.scoring_core.runtime.primitives import *
else:
    from nist_compat.formats.xml_walker import XmlWalker
    from scoring_core.runtime.primitives import Float64s, Index, Int32s, MutableBytes

PARENTS = {"kwslist": NO_PARENT, "detected_kwlist": "kwslist", "kw": "detected_kwlist"}
SHORTEST_HIT = '<kw file="" channel="" tbeg="0" dur="0" score="0" decision="NO"/>'


class SystemList:
    """Columns with an item for each hit. A hit's channel is an index into `channel_names`."""

    def __init__(self, data: bytes, source: str, keyword_list: KeywordList) -> None:
        self.source = source
        self.channel_names: list[Channel] = []
        self.channel_lines: list[int] = []  # Where each is first named.
        self.oov_counts: dict[int, int | None] = {}  # By keyword. None stands for NA.
        self.score_bounds: list[float] = []  # Those that the list itself declares.
        room = len(data) // len(SHORTEST_HIT) + 1
        self.keywords, self.channels = array("i", [0]) * room, array("i", [0]) * room
        self.starts, self.durations, self.scores = [array("d", [0]) * room for _ in range(3)]
        self.decisions = bytearray(room)
        count = _Reader(self, keyword_list).read(data)
        del self.keywords[count:], self.channels[count:], self.decisions[count:]
        del self.starts[count:], self.durations[count:], self.scores[count:]

    def keep(self, hits: list[int]) -> None:
        """Drop the others."""
        if len(hits) < len(self.scores):
            self.decisions = bytearray(map(self.decisions.__getitem__, hits))
            columns: list[array[Any]] = [self.keywords, self.channels, self.starts, self.durations]
            for column in [*columns, self.scores]:
                column[:] = array(column.typecode, map(column.__getitem__, hits))


@cython.final
@cython.cclass
class _Reader:
    _walker: XmlWalker
    _hits: SystemList
    _keyword_list: KeywordList
    _channel_numbers: dict[tuple[str, str], int]
    _keyword: Index
    _count: Index
    _keywords: Int32s
    _channels: Int32s
    _starts: Float64s
    _durations: Float64s
    _scores: Float64s
    _decisions: MutableBytes

    def __init__(self, hits: SystemList, keyword_list: KeywordList) -> None:
        self._walker = XmlWalker(hits.source, PARENTS)
        self._hits = hits
        self._keyword_list = keyword_list
        self._channel_numbers = {}
        self._count = 0
        self._keywords, self._channels = hits.keywords, hits.channels
        self._starts, self._durations = hits.starts, hits.durations
        self._scores, self._decisions = hits.scores, hits.decisions

    def read(self, data: bytes) -> int:
        """Returns the number of hits."""
        self._walker.walk(data, self._start)
        return self._count

    def _start(self, name: str) -> None:
        if name == "kw":
            self._add_hit()
        elif name == "detected_kwlist":
            count = self._walker.optional("oov_count")
            self._start_keyword(
                self._walker.attribute("kwid"), "NA" if count is None else count.strip()
            )
        else:
            for bound in ("min_score", "max_score"):
                if self._walker.optional(bound) is not None:
                    self._hits.score_bounds.append(self._walker.number(bound))

    def _start_keyword(self, kwid: str, oov_count: str) -> None:
        fault = self._walker.fault
        if kwid not in self._keyword_list.numbers:
            raise fault(f"keyword {quoted(kwid)} is not in {self._keyword_list.source}")
        self._keyword = self._keyword_list.numbers[kwid]
        if self._keyword in self._hits.oov_counts:
            raise fault(f"keyword {quoted(kwid)} has a second <detected_kwlist>")
        if oov_count != "NA" and not (oov_count.isdecimal() and len(oov_count) < 10):
            raise fault(f"oov_count is {quoted(oov_count)}, not a count or NA")
        self._hits.oov_counts[self._keyword] = None if oov_count == "NA" else int(oov_count)

    @cython.cfunc
    def _add_hit(self) -> None:
        place = self._walker.attribute("file"), self._walker.attribute("channel")
        channel = self._channel_numbers.get(place)
        if channel is None:
            channel = self._channel_numbers[place] = len(self._hits.channel_names)
            file = posixpath.basename(place[0]).removesuffix(".sph")
            self._hits.channel_names.append(Channel(file, place[1].strip()))
            self._hits.channel_lines.append(self._walker.line())
        decision: str = self._walker.attribute("decision")
        if decision != "NO" and decision != "YES":
            raise self._walker.fault(f"decision is {quoted(decision)}, not YES or NO")
        hit: Index = self._count
        self._keywords[hit], self._channels[hit] = self._keyword, channel
        self._starts[hit] = self._walker.number("tbeg")
        self._durations[hit] = self._walker.number("dur")
        self._scores[hit] = self._walker.number("score")
        self._decisions[hit] = decision == "YES"
        self._count += 1
