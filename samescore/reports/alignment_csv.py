"""The alignment CSV of compute-atwv and F4DE, as lines to compare."""

import re
from collections.abc import Iterator
from itertools import chain, groupby

from kaldi_compat.formats.csv_reader import COLUMNS, alignment_rows, is_alignment_csv
from samescore.reports.report import Report
from samescore.reports.rows import Row
from scoring_core.errors import InputError

HEADER = ",".join(COLUMNS)


def as_first_written(data: bytes, source: str) -> bytes:
    """Undo a spreadsheet's quotes and semicolons, if the data is an alignment CSV."""
    if not is_alignment_csv(data) or data.lstrip().startswith(HEADER.encode()):
        return data
    if len(re.findall(rb"[^,;\t\r]+", data.lstrip().partition(b"\n")[0])) > len(COLUMNS):
        return data  # Its other columns would be lost.
    rows = (b",".join(fields) for _, fields in alignment_rows(data, source))
    return b"\n".join((HEADER.encode(), *rows))


class AlignmentCsvReport(Report):
    tool = "alignment CSV"
    _markers = (HEADER,)

    @classmethod
    def spans(cls, text: str) -> Iterator[tuple[int, int]]:
        """From a header to the last full row before the next, so that no damaged row escapes."""
        start = text.find("\n" + HEADER)
        while start >= 0:
            following = text.find("\n" + HEADER, start + 1)
            end = following if following >= 0 else len(text)
            while text.count(",", newline := text.rfind("\n", start, end), end) < len(COLUMNS) - 1:
                end = newline
            yield start, end
            start = following

    def lines(self) -> Iterator[str]:
        """The order of the unmatched references depends on the compiler that built Kaldi."""
        runs = groupby(super().lines(), lambda line: line.endswith(",,,,,MISS"))
        return chain.from_iterable(sorted(rows) if unmatched else rows for unmatched, rows in runs)

    def parse(self, line: str) -> Row | None:
        try:
            (fields,) = self._records(f"{HEADER}\n{line}")
        except (InputError, ValueError):
            return None
        time = fields["sys_bt"] or fields["ref_bt"]
        subject = f"keyword {fields['termid']} in {fields['file']} at {time}"
        return Row("hit", fields["termid"], subject, fields, {})

    def rows(self) -> Iterator[dict[str, str]]:
        """Each row's fields by column, as they are written. A broken row raises InputError."""
        return self._records("\n" * (self.line - 1) + self.text)

    def _records(self, text: str) -> Iterator[dict[str, str]]:
        for _, fields in alignment_rows(text.encode(errors="surrogateescape"), self.source):
            cells = (field.decode(errors="surrogateescape") for field in fields)
            yield dict(zip(COLUMNS, cells, strict=True))
