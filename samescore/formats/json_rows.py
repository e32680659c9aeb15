"""JSON: an object a line, an array of objects or of sentences, or an object of them by id."""

import re
from typing import Any

from samescore.formats.inputs import Input, decoded
from samescore.formats.tables import KNOWN_NAMES, Table, plain_name, table_of_records
from scoring_core.errors import InputError


def is_json(file: Input) -> bool:
    return re.match(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', file.text) is not None


def parse_json(file: Input) -> Table:
    values, starts, text = _values(file)
    only = values[0] if len(values) == 1 else None
    if isinstance(only, list):
        return table_of_records(list(map(_record, only)), file.name)
    given = {*file.reading.columns, file.file.column}
    if isinstance(only, dict) and not any(
        key in given or plain_name(key) in KNOWN_NAMES for key in only
    ):
        return table_of_records([{**_record(only[key]), "id": key} for key in only], file.name)
    if isinstance(only, dict) and all(isinstance(value, list) for value in only.values()):
        columns = list(only.values())
        if len(set(map(len, columns))) == 1:
            return Table(file.name, list(only), columns.__getitem__)
    return table_of_records(
        list(map(_record, values)), file.name, lambda row: text.count("\n", 0, starts[row]) + 1
    )


def _record(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"text": value}


def _values(file: Input) -> tuple[list[Any], list[int], str]:
    """The values that follow one another in the text, where each starts, and the text."""
    import json

    # A transcript such as 007 or 1.50 keeps its digits even if it was written as a number.
    decode = json.JSONDecoder(parse_int=str, parse_float=str).raw_decode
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
