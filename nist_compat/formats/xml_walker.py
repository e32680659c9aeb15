"""One pass of expat over an XML file whose elements each have one possible parent."""

from __future__ import annotations

from collections.abc import Callable
from xml.parsers import expat

import cython

from nist_compat.formats.decimals import finite_float
from scoring_core.errors import InputError, shown
from scoring_core.runtime.text import clean_text

Attributes = dict[str, str]
NO_PARENT = ""


@cython.final
@cython.cclass
class XmlWalker:
    """`parents` gives each element's parent, the root's first. Any other element is an error."""

    _source: str
    _parents: dict[str, str]
    _open: str
    _parser: expat.XMLParserType
    _skipped_lines: int
    _on_start: Callable[[str, Attributes], None]
    _on_end: Callable[[str, str], None] | None
    _text: list[str]

    def __init__(self, source: str, parents: dict[str, str]) -> None:
        self._source = source
        self._parents = parents
        self._open = NO_PARENT
        self._text = []

    def walk(
        self,
        data: bytes,
        on_start: Callable[[str, Attributes], None],
        on_end: Callable[[str, str], None] | None = None,
    ) -> None:
        """`on_end` gets an element's name and text. A KeyError in `on_start` names an attribute."""
        data = clean_text(data, self._source)
        text = data.lstrip()  # Expat allows no blank line before the XML declaration.
        self._skipped_lines = data.count(b"\n", 0, len(data) - len(text))
        self._on_start, self._on_end = on_start, on_end
        self._parser = parser = expat.ParserCreate(intern=None)
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.StartDoctypeDeclHandler = self._refuse_definitions
        if on_end:
            parser.CharacterDataHandler = self._text.append
        try:
            parser.Parse(text, True)
        except expat.ExpatError as error:
            raise self.fault(self._explained(error, text)) from None
        except (ValueError, LookupError):
            raise self.fault("its encoding cannot be read; save the file as UTF-8") from None
        finally:
            self._on_start = self._on_end = _ignore  # Lets the caller's reader be freed at once.

    def line(self) -> int:
        return self._parser.CurrentLineNumber + self._skipped_lines

    def fault(self, problem: str) -> InputError:
        return InputError(problem, self._source, self.line())

    def number(self, attributes: dict[str, str], name: str) -> float:
        try:
            return finite_float(attributes[name])
        except ValueError:
            raise self.fault(f"{name} is {quoted(attributes[name])}, not a number") from None

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if self._parents.get(name) != self._open:
            if self._open:
                raise self.fault(f"a {quoted(name)} element has no place in <{self._open}>")
            root = next(iter(self._parents))
            raise self.fault(f"a <{root}> is expected here, but this file is a {quoted(name)}")
        self._open = name
        if self._text:
            self._text.clear()
        try:
            self._on_start(name, attributes)
        except KeyError as absent:
            raise self.fault(f"<{name}> lacks the attribute {absent}") from None

    def _end(self, name: str) -> None:
        self._open = self._parents[name]
        if self._on_end:
            self._on_end(name, "".join(self._text).strip())

    def _refuse_definitions(self, _: str, external: str | None, __: str | None, own: int) -> None:
        if external or own:
            raise self.fault("a DOCTYPE may define entities, which are not expanded; remove it")

    def _explained(self, error: expat.ExpatError, text: bytes) -> str:
        if self._open and not text.rstrip().endswith(f"</{next(iter(self._parents))}>".encode()):
            cause = "; the file seems to be cut short"
        elif text.decode(errors="replace").encode() != text:
            cause = "; save the file as UTF-8"
        else:
            cause = ""
        return f"broken XML at column {error.offset + 1}: {expat.ErrorString(error.code)}{cause}"


def _ignore(*_: object) -> None:
    pass


def quoted(text: str) -> str:
    return f"'{shown(text.encode())}'"
