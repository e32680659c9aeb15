"""`lur`: the error rate of each speaker under each label that the reference defines."""

from __future__ import annotations

from array import array

from nist_compat.sclite.reports.numbers import percent, rounded, statistics
from nist_compat.sclite.reports.table import Page, Table
from scoring_core.errors import SamescoreError, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nist_compat.sclite.encoding import Encoding
    from nist_compat.sclite.system import System

_NOTES = (
    b"Note:  * Speaker Has no reference word tokens.  Number of incorrect words presented",
    b"       + Speakers with no reference words ignored",
)


class _Tally:
    """By label: each speaker's words and errors, and the label's place in `<a,b,c>`, or -1."""

    def __init__(self, system: System, encoding: Encoding) -> None:
        self.words = [[0] * len(system.speakers) for _ in system.labels]
        self.errors = [row[:] for row in self.words]
        self.places = [-1] * len(system.labels)
        self._known = {
            encoding.lower(one[0]): at for at, one in reversed([*enumerate(system.labels)])
        }
        groups: dict[tuple[bytes, int], int] = {}
        keys = zip([details.labels for details in system.details], system.speaker_of, strict=True)
        group_of = array("i", [groups.setdefault(key, len(groups)) for key in keys])
        totals = system.alignments.totals(group_of, len(groups))
        for (text, speaker), group in groups.items():
            try:
                labels = self._labels(encoding.lower(text)) if text else []
            except ValueError as problem:
                utterance = shown(system.ids()[group_of.index(group)])
                raise SamescoreError(f"the labels {shown(text)} of {utterance} {problem}") from None
            for label in labels:
                self.words[label][speaker] += totals[group].words
                self.errors[label][speaker] += totals[group].errors

    def _labels(self, text: bytes) -> list[int]:
        if not text.startswith(b"<"):
            raise ValueError("must start with '<'")
        labels = []
        for place, name in enumerate(text[1:].partition(b">")[0].replace(b"<", b",").split(b",")):
            if not name:
                continue
            if name not in self._known:
                raise ValueError(
                    f"name '{shown(name)}', which lur does not know; define it in the reference"
                    f' with a line such as ;; LABEL "{shown(name)}" "Title" "Description"'
                )
            labels.append(self._known[name])
            if self.places[labels[-1]] not in (-1, place):
                raise ValueError(f"have '{shown(name)}' at another place than earlier labels do")
            self.places[labels[-1]] = place
        return labels


def labelled_report(system: System, page: Page, encoding: Encoding) -> list[bytes]:
    tally = _Tally(system, encoding)
    places = tally.places
    bars = ["=" if at and place != places[at - 1] else "|" for at, place in enumerate(places)]
    title_layout = "c" + "".join(f"{bar}ca" for bar in bars)
    layout = title_layout.replace("ca", "rr")

    table = Table(page, padding=1)
    table.add("c", [b"System: " + system.title])
    above = b" "
    for _, title, description in system.labels:
        table.add("ccc", [title.replace(b"//", b" "), b"->", description], above)
        above = b""
    table.add("ccc", [], above, gap_below=True)
    if system.categories:
        spanned = title_layout[:4] + title_layout[4:].replace("|ca", "|aa")
        table.add(spanned, [b"", *(title for _, title, _ in system.categories)], b"-")
    table.add(title_layout, [b"SPKR", *(title for _, title, _ in system.labels)], b"-")
    table.add(title_layout, [b""] + [b" #Wrd %WE"] * len(places))

    has_only_errors = False
    for speaker, name in enumerate(system.speakers):
        cells = [name]
        for words, errors in zip(tally.words, tally.errors, strict=True):
            if words[speaker]:
                cells += _cells(words[speaker], percent(errors[speaker], words[speaker]))
            else:
                cells += [b"0", b"* %d *" % errors[speaker]] if errors[speaker] else [b"", b""]
                has_only_errors |= errors[speaker] > 0
        table.add(layout, cells, b"-")

    mark = b" +" * has_only_errors
    rows = [[b"Set Sum/Avg"], [b"Mean" + mark], [b"StdDev" + mark], [b"Median"]]
    for words, errors in zip(tally.words, tally.errors, strict=True):
        rates = [percent(wrong, size) for wrong, size in zip(errors, words, strict=True) if size]
        sizes = (sum(words), *statistics(list(filter(None, words))))
        overall = rounded(percent(sum(errors), sum(words)))
        for row, size, rate in zip(rows, sizes, (overall, *statistics(rates)), strict=True):
            row += _cells(size, rate)
    for row, above in zip(rows, (b"=", b"-", b"", b" "), strict=True):
        table.add(layout, row, above)
    if has_only_errors:
        table.add("l", [_NOTES[0]], b"-")
        table.add("l", [_NOTES[1]])
    return [table.text()]


def _cells(words: float, rate: float) -> list[bytes]:
    return [b"[%d]" % words, b"%.1f" % rounded(rate)]
