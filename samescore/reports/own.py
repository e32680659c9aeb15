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
_NUMBER = re.compile(r"[-+]?\d[\d,]{0,24}(?:\.\d{1,30})?(?:[eE][-+]?\d{1,3})?%?")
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
        accuracies: dict[str, float | None] = {}
        for name, figures in self._systems().items():
            for field, value in figures.items():
                if field == "error_rate" or re.fullmatch(_RATE_NAME, field):
                    percent = 100 * value if field == "error_rate" else value
                    accuracies[name] = round(100 - percent, 10) if figures.get("words", 1) else None
        return accuracies

    @property
    def unit(self) -> str | None:
        """What was counted, as the signature names it."""
        found = re.search(r"\|unit:(\w+)", self.text)
        return found[1] if found else None

    @property
    def atwvs(self) -> dict[str, float]:
        """Each system's ATWV, likewise."""
        systems = self._systems().items()
        return {
            name: it[field] for name, it in systems for field in ("ATWV", "atwv") if field in it
        }

    def lines(self) -> Iterator[str]:
        return self._remembered(self._entries(folders=True))

    def lines_without_paths(self) -> Iterator[str]:
        return self._remembered(self._entries(folders=False))

    def parse(self, line: str) -> Row | None:
        return self._rows_by_line.get(line) or super().parse(_PLURAL_OR_COMMA.sub("", line))

    def _systems(self) -> dict[str, dict[str, float]]:
        """The overall figures of each."""
        systems: dict[str, dict[str, float]] = {}
        for entry in self._entries(folders=True):
            row = entry if isinstance(entry, Row) else self.parse(entry)
            if row and row.kind in ("words", "system"):
                # A line of totals is named for its rate, and only a row of a ranking for a system.
                figures = systems.setdefault(row.name if row is entry else "", {})
                figures |= {field or row.subject: float(row.fields[field]) for field in row.roles}
        return systems

    def _entries(self, folders: bool) -> Iterator[Entry]:
        raise NotImplementedError

    @cached_property
    def _rows_by_line(self) -> dict[str, Row]:
        return {}

    def _remembered(self, entries: Iterator[Entry]) -> Iterator[str]:
        """A row is known by what stands round it, so `parse` cannot make it again from its line."""
        for entry in entries:
            if isinstance(entry, str):
                yield entry
            else:
                fields = (f"{name} {value}".strip(" ") for name, value in entry.fields.items())
                line = f"{entry.subject}: {', '.join(fields)}"
                self._rows_by_line[line] = entry
                yield line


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
                yield Row("setting", "", "signature", {"": _settings(line.partition(" ")[2])}, {})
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

    def _entries(self, folders: bool) -> Iterator[Entry]:
        document = _DECODER.decode(self.text)
        if not folders:
            systems = document.get("systems")
            for part in (document, *(systems if isinstance(systems, list) else ())):
                for key in ("name", "reference"):
                    if isinstance(part, dict) and isinstance(part.get(key), str):
                        part[key] = re.split(r"[/\\]", part[key])[-1]
        yield from _flattened(document, "", "words")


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


def _settings(signature: str) -> str:
    """The version that leads them is no part of the result."""
    return re.sub(r"^samescore:[\w.+]*\|?", "", signature)


def _cells(line: str, starts: list[int]) -> list[str]:
    """A table's row, cut where its columns start. Wide characters leave only the gaps to go by."""
    if not starts or "  " not in line or re.match(r"[AMOS]TWV ", line):
        return []
    if not line.isascii():
        return re.split("  +", line.strip(" "))
    return [line[a:b].strip(" ") for a, b in zip(starts, [*starts[1:], None], strict=True)]


def _table_row(cells: dict[str, str]) -> Row:
    if "Attribute" in cells:
        name = " ".join(cells.pop(key) for key in ("System", "Attribute", "Value") if key in cells)
        return _row("group", name, f"group {name}", cells)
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
        elif key != "steps" and _holds_objects(value):  # A row for each word would be slow.
            inner.append((key, value))
        elif key == "interval" and isinstance(value, list) and len(value) == 2:
            values["interval lower"], values["interval upper"] = map(_text, value)
        else:
            values[key] = _settings(_text(value)) if key == "signature" else _text(value)
    yield _row(kind, values.get("name", ""), subject, values)
    for key, items in inner:
        noun = key.removesuffix("s")
        for number, item in enumerate(items, 1):
            name = next((item[naming] for naming in _NAMING_KEYS if naming in item), number)
            label = "" if (key, len(items)) == ("systems", 1) else f"{subject} {noun} {name}"
            yield from _flattened(item, label.strip(" "), "words" if key == "systems" else noun)


def _holds_objects(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(it, dict) for it in value)


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
