"""The two looks of the report: HTK's own, and the NIST-style table."""

import time

from htk_compat.hresults.options import Options
from scoring_core.counts import Counts
from scoring_core.runtime.c_numbers import divide, f32, fixed

NARROW, WIDE = 67, 78
MOST_REC_FILES = 5


def bar(title: bytes = b"", width: int = NARROW, fill: bytes = b"-") -> bytes:
    title = b" %b " % title if title else b""
    return (fill * ((width - 1 - len(title)) // 2) + title).ljust(width, fill) + b"\n"


def clipped(name: bytes, width: int) -> bytes:
    return name if len(name) <= width else b">" + name[1 - width :]


def _share(part: int, whole: int) -> float:
    """A percentage as HTK computes it for sentences and for single files."""
    return f32(100.0 * f32(divide(f32(part), f32(whole))))


def _percent(part: int, whole: int) -> float:
    """A percentage as HTK computes it for the words of several files."""
    return f32(divide(100.0 * part, whole))


def _text(value: float, width: int = 6) -> bytes:
    return fixed(value, width).encode()


class PlainLayout:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.width = WIDE if options.speaker_mask and not options.nist_format else NARROW
        self.reference = options.reference_mlf or options.reference_folder or b""

    def header(self, rec_files: list[bytes]) -> bytes:
        names = b"\n      : ".join(clipped(name, 70) for name in rec_files[:MOST_REC_FILES])
        return b"%b  Date: %b\n  Ref : %b\n  Rec : %b\n" % (
            bar(b"HTK Results Analysis", self.width, b"="),
            time.ctime().encode(),
            clipped(self.reference, 70),
            names,
        )

    def files_heading(self) -> bytes:
        return bar(b"File Results", self.width)

    def file_labels(self, names: list[bytes]) -> list[bytes]:
        return names

    def file_figures(self, counts: Counts) -> bytes:
        return b":  %b(%b)  [H=%4d, D=%3d, S=%3d, I=%3d, N=%3d]\n" % (
            _text(_share(counts.hits, counts.words)),
            _text(_share(counts.hits - counts.insertions, counts.words)),
            *_columns(counts),
        )

    def speakers(self, totals: dict[bytes, Counts]) -> bytes:
        rows = [
            b"%b: %b(%b)  [H=%4d, D=%3d, S=%3d, I=%3d, N=%4d] %b [N=%3d]\n"
            % (
                clipped(name, 8),
                _text(_percent(counts.hits, counts.words)),
                _text(_percent(counts.hits - counts.insertions, counts.words)),
                *_columns(counts),
                _text(_share(counts.correct_utterances, counts.utterances)),
                counts.utterances,
            )
            for name, counts in totals.items()
        ]
        heading = b"spkr: %Corr( %Acc )  [ Hits, Dels, Subs, Ins, #Words] %S.Corr [ #Sent ]\n"
        return b"".join([bar(b"Speaker Results", WIDE), heading, bar(width=WIDE), *rows])

    def overall(self, counts: Counts) -> bytes:
        sentences = b"%b: %%Correct=%b [H=%d, S=%d, N=%d]\n" % (
            self.options.sentence_name,
            _text(_share(counts.correct_utterances, counts.utterances), 0),
            counts.correct_utterances,
            counts.wrong_utterances,
            counts.utterances,
        )
        words = b"%b: %%Corr=%b, Acc=%b [H=%d, D=%d, S=%d, I=%d, N=%d]\n" % (
            self.options.word_name,
            _text(_percent(counts.hits, counts.words), 0),
            _text(_percent(counts.hits - counts.insertions, counts.words), 0),
            *_columns(counts),
        )
        return bar(b"Overall Results", self.width) + sentences + words

    def footer(self) -> bytes:
        return bar(width=self.width, fill=b"=")


def _columns(counts: Counts) -> tuple[int, int, int, int, int]:
    return counts.hits, counts.deletions, counts.substitutions, counts.insertions, counts.words


class NistLayout(PlainLayout):
    RULE = b"    |" + b"-" * 61 + b"|\n"
    DOUBLE_RULE = b"    |" + b"=" * 61 + b"|\n"
    RATES = b"  Corr    Sub    Del    Ins    Err  "

    def header(self, rec_files: list[bytes]) -> bytes:
        lines = [
            b"HTK Results Analysis at " + time.ctime().encode(),
            b"Ref: " + clipped(self.reference, 54),
        ]
        for index, name in enumerate(rec_files[:MOST_REC_FILES]):
            lines.append((b"   : " if index else b"Rec: ") + clipped(name, 54))
        text = b"    ," + b"-" * 61 + b".\n" + b"".join(b"    | %-60b|\n" % line for line in lines)
        if self.options.per_file:
            text += self.RULE + b"    |      FILE       |%b       |\n" % self.RATES
        return text

    def files_heading(self) -> bytes:
        return b""

    def file_labels(self, names: list[bytes]) -> list[bytes]:
        return [self.RULE + b"    | %15b" % clipped(name, 15) for name in names]

    def file_figures(self, counts: Counts) -> bytes:
        return b" |%b        |\n" % b"".join(_text(rate, 7) for rate in _rates(counts, True))

    def speakers(self, totals: dict[bytes, Counts]) -> bytes:
        heading = b"    |    SPKR | # Snt |%bS. Err |\n" % self.RATES
        rows = [self._row(clipped(name, 7), counts) for name, counts in totals.items()]
        return self.RULE + self.RULE.join([heading, *rows])

    def overall(self, counts: Counts) -> bytes:
        heading = b"    |           # Snt |%bS. Err |\n" % self.RATES + self.RULE
        return b"%b%b%b    `%b'\n" % (
            self.DOUBLE_RULE,
            b"" if self.options.speaker_mask else heading,
            self._row(b"Sum/Avg", counts),
            b"-" * 61,
        )

    def footer(self) -> bytes:
        return b""

    def _row(self, name: bytes, counts: Counts) -> bytes:
        wrong = 100.0 - _share(counts.correct_utterances, counts.utterances)
        rates = b"".join(_text(rate, 7) for rate in [*_rates(counts, False), wrong])
        return b"    | %7b |%5d  |%b |\n" % (name, counts.utterances, rates)


def _rates(counts: Counts, one_file: bool) -> list[float]:
    rate = _share if one_file else _percent
    errors = (counts.substitutions, counts.deletions, counts.insertions)
    accuracy = rate(counts.hits - counts.insertions, counts.words)
    return [
        rate(counts.hits, counts.words),
        *(_percent(count, counts.words) for count in errors),
        f32(100.0 - accuracy),
    ]
