"""Reading a Tcl script of `set` commands, as Tcl 8.6 would, without running anything."""

import os

from htk_compat.formats.tcl_lists import (
    WHITE_SPACE,
    TclError,
    backslash,
    closing_brace,
    join_list,
    skip,
    split_list,
    to_bytes,
    to_text,
)
from scoring_core.errors import InputError, shown
from scoring_core.runtime.text import DOS_END_OF_FILE, clean_text

MOST_SCRIPT_BYTES = 1_000_000
MOST_DEPTH = 100  # Of brackets and array indices within one another.
MOST_EXPANSION = 4_000_000  # Characters that all the substitutions of one script may yield.
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"


class TclValue:
    """A value, and where it was set."""

    def __init__(self, value: str, source: str, line: int | None = None) -> None:
        self.value, self.source, self.line = value, source, line

    def error(self, problem: str) -> InputError:
        return InputError(problem, self.source, self.line)


class TclVariables:
    """Global variables, by name: `x`, or `x(index)` for an element of an array."""

    def __init__(self) -> None:
        self.variables: dict[str, TclValue] = {}
        self._is_array = {"env": True}

    def read(self, path: str) -> None:
        try:
            with open(path, "rb") as file:
                data = file.read(MOST_SCRIPT_BYTES + 1)
        except OSError as error:
            raise InputError(error.strerror or str(error), path) from None
        self.parse(data, path)

    def parse(self, data: bytes, source: str) -> None:
        if len(data) > MOST_SCRIPT_BYTES:
            raise InputError(f"a script may have up to {MOST_SCRIPT_BYTES:,} bytes", source)
        # Tcl's `source` stops at a Ctrl-Z.
        data = clean_text(data.partition(DOS_END_OF_FILE)[0], source)
        script = _Script(to_text(data), source, self)
        try:
            script.commands("")
        except TclError as error:
            raise InputError(str(error), source, script.line) from None

    def set(self, name: str, setting: TclValue) -> None:
        self.variables[self._claim(name)] = setting

    def value(self, name: str) -> str:
        name = self._claim(name)
        if name in self.variables:
            return self.variables[name].value
        if name.startswith("env(") and name.endswith(")") and name[4:-1] in os.environ:
            return to_text(os.fsencode(os.environ[name[4:-1]]))
        raise TclError(f"the variable {_quote(name)} is not set")

    def _claim(self, name: str) -> str:
        if name.startswith("::"):
            name = name.lstrip(":")
        is_element = name.endswith(")") and "(" in name
        base = name.partition("(")[0] if is_element else name
        if "::" in base:
            raise TclError(f"{_quote(name)} is in a namespace; only global variables are read")
        if self._is_array.setdefault(base, is_element) != is_element:
            raise TclError(f"{_quote(base)} is {'not ' * is_element}an array")
        return name


def _quote(text: str) -> str:
    return f"'{shown(to_bytes(text))}'"


class _Script:
    """Parses and evaluates in one pass. `line` is that of the command in hand."""

    def __init__(self, text: str, source: str, settings: TclVariables) -> None:
        self._text, self._source, self._settings = text, source, settings
        self._at = self._counted = self._depth = self._expansion = 0
        self._lines_counted = self.line = 1

    def commands(self, closer: str) -> str:
        """The last result, as far as `closer`, which is `]` or nothing."""
        outer_line = self.line
        result = ""
        while True:
            self._skip_space("\n;")
            if self._next() in closer:
                self.line = outer_line
                if self._next() != closer:
                    raise TclError("a [ is never closed")
                return result
            if self._next() == "#":
                while self._next() not in "\n":
                    self._at += 2 if self._next() == "\\" else 1
            else:
                self._lines_counted += self._text.count("\n", self._counted, self._at)
                self._counted, self.line = self._at, self._lines_counted
                words = self._words(closer)
                result = self._evaluate(words[0], words[1:]) if words else ""

    def _next(self) -> str:
        """The empty string at the end, which is `in` any string."""
        return self._text[self._at : self._at + 1]

    def _skip_space(self, more: str = "") -> None:
        while True:
            self._at = skip(self._text, self._at, " \t\v\f" + more)
            if not self._text.startswith("\\\n", self._at):
                return
            self._at += 2

    def _ends_word(self, at: int, closer: str) -> bool:
        ahead = self._text[at : at + 2]
        return ahead[:1] in WHITE_SPACE + ";" + closer or ahead == "\\\n"

    def _words(self, closer: str) -> list[str]:
        words: list[str] = []
        while self._next() not in "\n;" + closer:
            if self._text.startswith("{*}", self._at) and not self._ends_word(self._at + 3, closer):
                self._at += 3
                words += split_list(self._word(closer))
            else:
                words.append(self._word(closer))
            if words and words[0] not in ("set", "list"):
                raise TclError(
                    f"the command {_quote(words[0])} is not run; "
                    "a settings script may use only set and list"
                )
            self._skip_space()
        return words

    def _word(self, closer: str) -> str:
        opener = self._next()
        if opener == "{":
            word = self._braced()
        elif opener == '"':
            word = self._enclosed('"', '"')
        else:
            return self._substituted(WHITE_SPACE + ";" + closer)
        if not self._ends_word(self._at, closer):
            raise TclError(f"a space must follow the closing {self._text[self._at - 1]}")
        return word

    def _braced(self) -> str:
        text, at = self._text, self._at + 1
        end = closing_brace(text, self._at)
        pieces = []
        while (found := text.find("\\", at, end)) >= 0:
            if text[found + 1] == "\n":
                pieces += [text[at:found], " "]
                at = backslash(text, found)[1]
            else:
                pieces.append(text[at : found + 2])
                at = found + 2
        self._at = end + 1
        return "".join(pieces) + text[at:end]

    def _enclosed(self, opener: str, closer: str) -> str:
        self._at += 1
        text = self._substituted(closer)
        if not self._next():
            raise TclError(f"a {opener} is never closed")
        self._at += 1
        return text

    def _substituted(self, stops: str) -> str:
        pieces = []
        while (piece := self._next()) not in stops:
            if piece == "\\":
                if " " in stops and self._text.startswith("\\\n", self._at):
                    break
                piece, self._at = backslash(self._text, self._at)
            elif piece in "$[":
                piece = self._substitution()
            else:
                self._at += 1
            pieces.append(piece)
        return "".join(pieces)

    def _substitution(self) -> str:
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise TclError(f"substitutions may nest up to {MOST_DEPTH} deep")
        self._at += 1
        if self._text[self._at - 1] == "$":
            value = self._variable()
        else:
            value = self.commands("]")
            self._at += 1
        self._depth -= 1
        self._expansion += len(value)
        if self._expansion > MOST_EXPANSION:
            raise TclError(f"substitutions may yield up to {MOST_EXPANSION:,} characters in all")
        return value

    def _variable(self) -> str:
        text, start = self._text, self._at
        if self._next() == "{":
            self._at = text.find("}", start) + 1
            if not self._at:
                raise TclError("a ${ is never closed")
            return self._settings.value(text[start + 1 : self._at - 1])
        self._at = skip(text, start, _NAME_CHARACTERS)
        while text.startswith("::", self._at):
            self._at = skip(text, skip(text, self._at, ":"), _NAME_CHARACTERS)
        name = text[start : self._at]
        if self._next() == "(":
            name += f"({self._enclosed('(', ')')})"
        return self._settings.value(name) if name else "$"

    def _evaluate(self, command: str, arguments: list[str]) -> str:
        if command == "list":
            return join_list(arguments)
        if len(arguments) == 1:
            return self._settings.value(arguments[0])
        if len(arguments) != 2:
            raise TclError(
                "set takes a name and one value; put quotes round a value with spaces, "
                "and ;# before a comment"
            )
        self._settings.set(arguments[0], TclValue(arguments[1], self._source, self.line))
        return arguments[1]
