"""One pass of expat over an XML file whose elements each have one possible parent."""

from __future__ import annotations

from collections.abc import Callable
from xml.parsers import expat

import cython

from scoring_core.errors import InputError, shown
from scoring_core.runtime.text import clean_text

if cython.compiled:
    from cython.cimports.nist_compat.formats.decimals import finite_float
else:
    from nist_compat.formats.decimals import finite_float

NO_PARENT = ""


class XmlWalker:
    """`parents` gives each element's parent, the root's first. Any other element is an error."""

    def __init__(self, source: str, parents: dict[str, str]) -> None:
        self._source = source
        self._parents = parents
        self._open = NO_PARENT
        self._text: list[str] = []

    def walk(
        self,
        data: bytes,
        on_start: Callable[[str], None],
        on_end: Callable[[str, str], None] | None = None,
    ) -> None:
        """`on_start` gets an element's name, and may ask for attributes. `on_end` gets its text."""
        data = clean_text(data, self._source)
        text = data.lstrip()  # Expat allows no blank line before the XML declaration.
        self._skipped_lines = data.count(b"\n", 0, len(data) - len(text))
        self._on_start, self._on_end = on_start, on_end
        self._parser = parser = expat.ParserCreate(intern=None)
        parser.ordered_attributes = True  # A dict for each hit would be a tenth of nist-dev.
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

    def optional(self, name: str) -> str | None:
        """An attribute of the element that has just started."""
        at: cython.Py_ssize_t
        for at in range(0, len(self._attributes), 2):
            written: str = self._attributes[at]
            if len(written) == len(name) and written == name:  # Compiled, `==` is slow to fail.
                return self._attributes[at + 1]
        return None

    def attribute(self, name: str) -> str:
        value = self.optional(name)
        if value is None:
            raise self.fault(f"<{self._open}> lacks the attribute '{name}'")
        return value

    def number(self, name: str) -> float:
        text = self.attribute(name)
        try:
            return finite_float(text)
        except ValueError:
            raise self.fault(f"{name} is {quoted(text)}, not a number") from None

    def _start(self, name: str, attributes: list[str]) -> None:
        if self._parents.get(name) != self._open:
            if self._open:
                raise self.fault(f"a {quoted(name)} element has no place in <{self._open}>")
            root = next(iter(self._parents))
            raise self.fault(f"a <{root}> is expected here, but this file is a {quoted(name)}")
        self._open = name
        if self._text:
            self._text.clear()
        self._attributes = attributes
        self._on_start(name)

    def _end(self, name: str) -> None:
        self._open = self._parents[self._open]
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
