"""What `samescore wer` and `samescore kws` print, as text or as JSON.

Releases add lines and keys. One of no known form is compared all the same, as text.
"""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from samescore.reports.report import Report
from samescore.reports.rows import Layout, Role, Row
from samescore.reports.steadying import without_folders

_SIGNATURE = "Signature: samescore:"
_RULE = r"-+(?:  -+)+"
_RATE_NAME = r"(?:[A-Z]ER|Mixed error rate)"
_FIRST_LINE = re.compile(
    rf"\n(?:.+\n+{_RULE} *\n|{_RATE_NAME} \d|ATWV +-?\d|.*: [\d,]+ errors? in [\d,]+ \w+\n+REF:)"
)
_ALIGNMENT = re.compile(r"(.*): [\d,]+ errors? in [\d,]+ \w+")
_NUMBER = re.compile(r"[-+]?\d[\d,]{0,24}(?:\.\d{1,30})?(?:e[-+]?\d{1,3})?%?")
_PLURAL_OR_COMMA = re.compile(r"(?<=\d),(?=\d{3})|(?<=\d error)s")
_RATE = re.compile(r"(?i).*twv|.*rate|[a-z]er|wil|.*interval.*|.*difference|behind best")
_COUNT = re.compile(
    r"(?i)errors|hits|sub|del|ins|substitutions|deletions|insertions|wrong_utterances|correct"
    r"|misses|false.alarms"
)
_TOTAL = re.compile(r"(?i)words|characters|refs|references")
_INTERVAL = " (95% interval {lower:rate}% to {upper:rate}%)"
_ERRORS = ": {errors:count} error in {words:total} {unit:text}"
_NAMING_KEYS = ("keyword", "id", "name")
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)

Entry = str | Row


class OwnReport(Report):
    fills_its_file = True

    @property
    def accuracies(self) -> dict[str, float | None]:
        """100 less each system's error rate, by its name. A lone system's name may be empty."""
        raise NotImplementedError

    @property
    def atwv(self) -> float | None:
        figures = self.figures
        return figures.get("ATWV", figures.get("atwv"))

    def lines(self) -> Iterator[str]:
        return map(_as_line, self._all_entries)

    def lines_without_paths(self) -> Iterator[str]:
        return map(_as_line, self._entries_without_paths)

    def parse(self, line: str) -> Row | None:
        return self._parsed.get(line) or super().parse(_PLURAL_OR_COMMA.sub("", line))

    def _entries(self, folders: bool) -> Iterator[Entry]:
        raise NotImplementedError

    @cached_property
    def _all_entries(self) -> list[Entry]:
        return list(self._entries(folders=True))

    @cached_property
    def _entries_without_paths(self) -> list[Entry]:
        return list(self._entries(folders=False))

    @cached_property
    def _parsed(self) -> dict[str, Row]:
        entries = (*self._all_entries, *self._entries_without_paths)
        return {_as_line(entry): entry for entry in entries if isinstance(entry, Row)}


class OwnTextReport(OwnReport):
    tool = "samescore"
    _markers = (_SIGNATURE,)
    _layouts = (
        Layout("words", "{}", "{name:text} {:rate}%" + _INTERVAL + _ERRORS),
        Layout("words", "{}", "{name:text} {:rate}%" + _ERRORS),
        Layout(
            "words",
            "",
            "Substitutions {substitutions:count} ({substitution rate:rate}%),"
            " deletions {deletions:count} ({deletion rate:rate}%),"
            " insertions {insertions:count} ({insertion rate:rate}%)",
        ),
        Layout(
            "sentences",
            "utterances",
            "Utterances with errors: {with errors:count} of {:total} ({error rate:rate}%)",
        ),
        *(
            Layout("words", name, f"{name} {{:rate}} {{setting:text}}")
            for name in ("ATWV", "MTWV", "OTWV", "STWV")
        ),
    )

    @classmethod
    def spans(cls, text: str) -> Iterator[tuple[int, int]]:
        """From the first line of a known form to the signature."""
        position = 0
        for last in re.finditer(rf"\n{_SIGNATURE}.*", text):
            first = _FIRST_LINE.search(text, position, last.start() + 1) or last
            position = last.end()
            yield first.start(), position

    @property
    def accuracies(self) -> dict[str, float | None]:
        rows = filter(None, map(self.parse, self.lines()))
        found: dict[str, float | None] = {}
        for row in rows:
            if row.kind == "words" and re.fullmatch(_RATE_NAME, row.name):
                scored = row.fields["words"] != "0"
                found[""] = round(100 - float(row.fields[""]), 2) if scored else None
            elif row.kind == "system":
                rates = (row.fields[name] for name in row.roles if re.fullmatch(_RATE_NAME, name))
                found[row.name] = next((round(100 - float(rate), 2) for rate in rates), None)
        return found

    def _entries(self, folders: bool) -> Iterator[Entry]:
        """A table's rows are freed of their padding, which any one cell can change."""
        shorten = str if folders else without_folders
        lines = list(Report.lines(self))
        header: list[str] = []
        starts: list[int] = []
        utterance = ""
        for line, following in zip(lines, [*lines[1:], ""], strict=True):
            if re.fullmatch(_RULE, following):
                starts = [dashes.start() for dashes in re.finditer("-+", following)]
                header, utterance = list(map(shorten, re.split("  +", line.strip()))), ""
                yield "  ".join(header)
            elif line.startswith(_SIGNATURE):
                yield _signature(line.partition(" ")[2])
            elif following.startswith("REF:") and _ALIGNMENT.fullmatch(line):
                utterance = f"utterance {line.rpartition(': ')[0]}"
                yield _row("alignment", "", utterance, {"": line.rpartition(": ")[2]})
            elif utterance and line.startswith(("REF:", "HYP:")):
                yield _row("alignment", "", f"{utterance} {line[:3]}", {"": line[4:]})
            elif re.fullmatch(_RULE, line):
                continue
            elif cells := _cells(line, starts):
                row = dict(zip(header, cells, strict=False))
                if "System" in row:
                    row["System"] = shorten(row["System"])
                yield _table_row(row) if len(row) == len(cells) else line
            else:
                starts = []
                yield shorten(line)


class OwnJsonReport(OwnReport):
    tool = "samescore JSON"
    _markers = ('"schema_version"',)

    @classmethod
    def spans(cls, text: str) -> Iterator[tuple[int, int]]:
        for start in re.finditer(r'\n\{(?=\s*")', text):
            try:
                document, end = _DECODER.raw_decode(text, start.start() + 1)
            except (ValueError, RecursionError):
                continue
            if str(document.get("signature")).startswith("samescore:"):
                yield start.start(), end

    @property
    def accuracies(self) -> dict[str, float | None]:
        return {
            row.name: (
                100 - 100 * float(row.fields["error_rate"])
                if "error_rate" in row.roles and row.fields.get("words") != "0"
                else None
            )
            for row in self._all_entries
            if isinstance(row, Row) and row.kind == "words" and "rank" in row.fields
        }

    def _entries(self, folders: bool) -> Iterator[Entry]:
        document = _DECODER.decode(self.text)
        if not folders:
            systems = document.get("systems")
            for part in (document, *(systems if isinstance(systems, list) else ())):
                for key in ("name", "reference"):
                    if isinstance(part, dict) and isinstance(part.get(key), str):
                        part[key] = re.split(r"[/\\]", part[key])[-1]
        yield _signature(document.pop("signature"))
        yield from _flattened(document, "", "words")


def _as_line(entry: Entry) -> str:
    if isinstance(entry, str):
        return entry
    fields = ", ".join(f"{name} {value}".strip(" ") for name, value in entry.fields.items())
    return f"{entry.subject}: {fields}"


def _row(kind: str, name: str, subject: str, values: Mapping[str, str]) -> Row:
    fields, roles = dict(values), {}
    for field, value in values.items():
        if _NUMBER.fullmatch(value) and field not in (*_NAMING_KEYS, "reference", "hypothesis"):
            fields[field] = value.replace(",", "").removesuffix("%")
            roles[field] = _role(field, value)
    return Row(kind, name, subject, fields, roles)


def _role(field: str, value: str) -> Role:
    if value.endswith("%") or _RATE.fullmatch(field):
        return "rate"
    is_total = _TOTAL.fullmatch(field) and value.replace(",", "").isdigit()
    return "count" if _COUNT.fullmatch(field) else "total" if is_total else "number"


def _signature(text: str) -> Row:
    """The settings. The version that leads them is no part of the result."""
    return Row("setting", "", "signature", {"": re.sub(r"^samescore:[\w.+]*\|?", "", text)}, {})


def _cells(line: str, starts: list[int]) -> list[str]:
    """A table's row, cut where its columns start. Wide characters leave only the gaps to go by."""
    if not starts or "  " not in line or re.match(r"[AMOS]TWV ", line):
        return []
    if not line.isascii():
        return re.split("  +", line.strip(" "))
    return [line[a:b].strip(" ") for a, b in zip(starts, [*starts[1:], None], strict=True)]


def _table_row(cells: dict[str, str]) -> Row:
    title = "System" if "System" in cells else next(iter(cells))
    name = cells.pop(title)
    if title.startswith("Commonest errors") and cells:
        *words, times = cells.values()
        subject = " ".join([f"c{title[1:]}:", name, *filter(None, words)])
        return _row("list", name, subject, {"": times})
    return _row(title.lower(), name, f"{title.lower()} {name}", cells)


def _flattened(document: dict[str, Any], subject: str, kind: str) -> Iterator[Row]:
    """A row for each object, under the names of those that hold it."""
    values: dict[str, str] = {}
    inner = []
    for key, value in document.items():
        if isinstance(value, dict):
            values |= {f"{key} {name}": _text(part) for name, part in value.items()}
        elif value and isinstance(value, list) and all(isinstance(item, dict) for item in value):
            inner.append((key, value))
        elif key == "interval" and isinstance(value, list) and len(value) == 2:
            values["interval lower"], values["interval upper"] = map(_text, value)
        else:
            values[key] = _text(value)
    yield _row(kind, values.get("name", ""), subject, values)
    for key, items in inner:
        noun = key.removesuffix("s")
        for number, item in enumerate(items, 1):
            name = next((item[naming] for naming in _NAMING_KEYS if naming in item), number)
            label = "" if (key, len(items)) == ("systems", 1) else f"{subject} {noun} {name}"
            yield from _flattened(item, label.strip(" "), "words" if key == "systems" else noun)


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
