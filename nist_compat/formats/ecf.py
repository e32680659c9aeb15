"""The experiment control file (ECF): the excerpts of audio that are scored."""

import posixpath
from typing import NamedTuple

from nist_compat.formats.rttm import Channel, end_time
from nist_compat.formats.xml_walker import NO_PARENT, XmlWalker, quoted
from scoring_core.errors import InputError

SOURCE_TYPES = ("bnews", "cts", "splitcts", "confmtg")


class Excerpt(NamedTuple):
    channel: Channel
    start: float
    end: float
    source_type: str
    line: int


def parse_ecf(data: bytes, source: str) -> list[Excerpt]:
    walker = XmlWalker(source, {"ecf": NO_PARENT, "excerpt": "ecf"})
    excerpts = []

    def start_element(name: str) -> None:
        if name != "excerpt":
            return
        file, _ = posixpath.splitext(posixpath.basename(walker.attribute("audio_filename")))
        start, duration = walker.number("tbeg"), walker.number("dur")
        kind = walker.attribute("source_type")
        if duration < 0:
            raise walker.fault(f"dur is {duration:g}, which is below 0")
        if kind not in SOURCE_TYPES:  # A misspelt splitcts would double the trials.
            raise walker.fault(f"source_type is {quoted(kind)}, not {', '.join(SOURCE_TYPES)}")
        channel = Channel(file, walker.attribute("channel").strip())
        excerpts.append(Excerpt(channel, start, end_time(start, duration), kind, walker.line()))

    walker.walk(data, start_element)
    if not excerpts:
        raise InputError("it lists no excerpt, so there is nothing to score", source)
    return excerpts
