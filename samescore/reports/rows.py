"""A line of a report taken apart, and the templates that do it."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Literal, NamedTuple, cast

# A count moves with its row's rates. A total is what they are a share of.
Role = Literal["rate", "count", "total", "number"]

_WHOLE_NUMBER = r"\d{1,18}(?!\d)"
_NUMBER = r"-?(?:\d{1,18}(?:\.\d{0,20})?(?:e[-+]?\d{1,3})?(?![\d.])|nan|inf)"
_PATTERNS = {
    "rate": r"(?!-?\d+(?![\d.e]))" + _NUMBER,  # Never printed as a whole number.
    "count": _WHOLE_NUMBER,
    "total": _WHOLE_NUMBER,
    "number": _NUMBER,
    "text": r".*?",
    "cell": r"[^|]*",
}
_FIELD = re.compile(r"\{([^{}:]*):(\w+)\}")


class Row(NamedTuple):
    """`fields` holds each figure as it was printed. A field absent from `roles` is text."""

    kind: str
    name: str
    subject: str
    fields: Mapping[str, str]
    roles: Mapping[str, Role]

    def label(self, field: str) -> str:
        return f"{self.subject} {field}".strip(" ")


class Layout:
    """One form of line, written with `{field:role}` for its variable parts.

    A space stands for any padding. The field `name` says whose row it is, and fills the `{}` of
    `subject`. The role `cell` is text that holds no `|`.
    """

    def __init__(self, kind: str, subject: str, template: str) -> None:
        self.kind = kind
        self._subject = subject
        parts = _FIELD.split(template)
        self._fields = parts[1::3]
        self._roles: dict[str, Role] = {
            field: cast(Role, role)
            for field, role in zip(parts[1::3], parts[2::3], strict=True)
            if role not in ("text", "cell")
        }
        literals = [re.escape(literal).replace(r"\ ", "[ \t]*") for literal in parts[::3]]
        groups = [f"({_PATTERNS[role]})" for role in parts[2::3]]
        self._expression = "".join(map(str.__add__, literals, [*groups, ""]))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Compiled when first needed: where nothing has moved, no line is taken apart."""
        return re.compile(self._expression, re.ASCII)

    def parse(self, line: str) -> Row | None:
        match = self._pattern.fullmatch(line)
        if not match:
            return None
        fields = dict(zip(self._fields, match.groups(), strict=True))
        name = fields.pop("name", "").strip(" ")
        return Row(self.kind, name, self._subject.format(name), fields, self._roles)
