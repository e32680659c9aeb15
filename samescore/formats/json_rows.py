"""JSON: an object a line, an array of objects or of sentences, or an object of them by id."""

import re
from typing import Any

from samescore.formats.headings import is_known
from samescore.formats.reading import Input, decoded
from samescore.formats.tables import Table, holds_columns, table_of_columns, table_of_records
from scoring_core.errors import InputError


def is_json(file: Input) -> bool:
    return re.match(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', file.text) is not None


def parse_json(file: Input) -> Table:
    values, starts, text = _values(file)
    if len(values) != 1:
        rows = list(map(_record, values))
        return table_of_records(rows, file.name, lambda row: text.count("\n", 0, starts[row]) + 1)
    only = values[0]
    if isinstance(only, dict):
        named = [
            key for key in only if key in (*file.reading.columns, file.file.column) or is_known(key)
        ]
        tables = [
            it for it in only.values() if isinstance(it, list) and it and isinstance(it[0], dict)
        ]
        if holds_columns(only):
            return table_of_columns(only, file.name)
        if named and all(isinstance(column, dict) for column in only.values()):  # As pandas writes.
            only = [{name: only[name].get(row) for name in only} for row in only[named[0]]]
        elif len(tables) == 1 and not named:  # The rows, beside totals and settings.
            only = tables[0]
        elif not named:
            only = [{**_record(only[key]), "id": key} for key in only]
    return table_of_records(
        list(map(_record, only if isinstance(only, list) else [only])), file.name
    )


def _record(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"text": value}


def _values(file: Input) -> tuple[list[Any], list[int], str]:
    """The values that follow one another in the text, where each starts, and the text."""
    import json

    # A transcript such as 007 or 1.50 keeps its digits even if it was written as a number.
    # NaN is how pandas writes an empty cell.
    decode = json.JSONDecoder(
        parse_int=str, parse_float=str, parse_constant=lambda _: None
    ).raw_decode
    find_value = re.compile(r"\S").search
    text, values, starts, end = decoded(file.text), [], [], 0
    try:
        while start := find_value(text, end):
            starts.append(start.start())
            value, end = decode(text, starts[-1])
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", file.name, error.lineno) from None
    except RecursionError:
        raise InputError("this JSON is nested too deeply", file.name) from None
    return values, starts, text
