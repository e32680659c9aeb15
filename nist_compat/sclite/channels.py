"""Which words of a ctm each segment of an stm gets, one channel of one file at a time."""

from __future__ import annotations

from array import array

from nist_compat.formats.ctm import Shares, TimedWords, by_channel, unknown_channel
from nist_compat.formats.rows import consecutive
from nist_compat.sclite.console import VerbatimError, note, warn
from scoring_core.errors import shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from nist_compat.formats.stm import Segments
    from nist_compat.sclite.options import Options
    from scoring_core.runtime.vocabulary import Vocabulary

LONGEST_NAME = 500


class Channel:
    """Some segments, and the ctm's rows for them. -m leaves only `kept`, and drops `outside`."""

    def __init__(self, segments: Sequence[int], rows: Sequence[int]) -> None:
        self.segments = self.kept = segments
        self.rows = rows
        self.outside: list[int] = []


class Channels:
    """`shares` has each segment's rows. `rows` is the identity, but -1 where -m drops a row."""

    def __init__(
        self, segments: Segments, timed: TimedWords, words: Vocabulary, options: Options
    ) -> None:
        self._segments = segments
        self._timed = timed
        self.all = self._in_step() or self._by_name()
        self.shares = Shares(segments, timed.midpoints(words))
        self.rows = consecutive(0, len(timed.tokens))
        alternations = {row: rows for rows in timed.alternations for row in rows}
        for channel in self.all:
            if options.trim_reference and channel.rows:
                self._trim_segments(channel)
            if options.trim_hypothesis:
                self._trim_words(channel, alternations, words)
            self.shares.deal(channel.kept, channel.rows, channel.segments[-1])
        self._note_disorder()

    def _note_disorder(self) -> None:
        """sclite sorts nothing, so words can join the wrong segment."""
        ends = self._segments.ends
        for row in self.shares.latecomers[:1]:
            problem = "this word is out of time order, so it is scored in a later segment"
            note(f"{self._timed.rows.error(row, problem)}; sort the file by time")
        early = (
            at
            for channel in self.all
            for before, at in zip(channel.kept, channel.kept[1:], strict=False)
            if ends[at] < ends[before]
        )
        if (at := next(early, None)) is not None:
            problem = "this segment ends before the previous one, which therefore takes its words"
            note(str(self._segments.rows.error(at, problem)))

    def _in_step(self) -> list[Channel] | None:
        """sclite's way: a run of segments gets the next run of words, if that is its channel's."""
        segments, timed = self._segments, self._timed
        waiting = timed.runs[::-1]
        channels, warnings = [], []
        for run in segments.runs:
            wanted = segments.channel(run.start)
            heard = timed.channel(waiting[-1].start) if waiting else None
            channels.append(Channel(run, waiting.pop() if heard == wanted else ()))
            if heard is None:
                problem = "Hyp files ends before ref but continuing for ref file/channel"
                warnings.append(f"align_ctm_to_stm: {problem} {_quoted(wanted)}.")
            elif heard != wanted:
                problem = "File identifiers do not match but continuing. ref file/channel"
                warnings.append(
                    f"align_ctm_to_stm: {problem} {_quoted(wanted)}, next hyp {_quoted(heard)}."
                )
        if waiting:
            return None
        warn(*warnings)
        return channels

    def _by_name(self) -> list[Channel]:
        """For files in different orders, which sclite refuses."""
        said, heard = by_channel(self._segments), by_channel(self._timed)
        for name, rows in heard.items():
            if name in said:
                continue
            if any(file == name[0] for file, _ in said):
                raise unknown_channel(self._timed, rows[0], self._segments)
            raise VerbatimError(
                "align_ctm_to_stm: Error: Hyp file has more data than ref file, beginning at hyp"
                f" file/channel {_quoted(name)}.\nsclite: Alignment failed.  Exiting."
            )
        for name in said:
            if name not in heard:
                note(f"{self._timed.rows.source} has no words for file/channel {_quoted(name)}")
        return [Channel(group, heard.get(name, ())) for name, group in said.items()]

    def _trim_segments(self, channel: Channel) -> None:
        segments, timed = self._segments, self._timed
        start = timed.starts[channel.rows[0]]
        end = timed.starts[channel.rows[-1]] + timed.durations[channel.rows[-1]]
        channel.kept = [
            at for at in channel.segments if start < segments.ends[at] and segments.starts[at] < end
        ]

    def _trim_words(
        self, channel: Channel, alternations: dict[int, range], words: Vocabulary
    ) -> None:
        """An alternation stays if any of its words would."""
        timed = self._timed
        start = min(map(self._segments.starts.__getitem__, channel.kept), default=float("inf"))
        end = max(map(self._segments.ends.__getitem__, channel.kept), default=-float("inf"))
        for row in channel.rows:
            rows = alternations.get(row, range(row, row + 1))
            if row == rows.start:
                said = timed.words_among(rows, words)
                if all(
                    timed.starts[at] > end or timed.starts[at] + timed.durations[at] < start
                    for at in said
                ):
                    channel.outside += said
                    self.rows[rows.start : rows.stop] = array("i", [-1]) * len(rows)


def _quoted(channel: tuple[bytes, bytes]) -> str:
    return "'{}' '{}'".format(*(shown(name, LONGEST_NAME) for name in channel))
