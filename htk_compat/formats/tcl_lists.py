"""Tcl's lists, and the backslashes and braces that they share with its scripts."""

from scoring_core.errors import SamescoreError

WHITE_SPACE = " \t\n\r\v\f"
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_HEX_DIGITS = {"x": 2, "u": 4, "U": 8}
_ESCAPES = {ord(character): "\\" + character for character in ' []$;"\\'} | {
    ord(_CONTROLS[letter]): "\\" + letter for letter in "fnrtv"
}
_ESCAPES_WITH_BRACES = _ESCAPES | {ord("{"): "\\{", ord("}"): "\\}"}


class TclError(SamescoreError):
    """A fault whose place the caller adds."""


def to_bytes(text: str) -> bytes:
    """Tcl text is held as UTF-8 with any other bytes kept as they are."""
    return text.encode("utf-8", "surrogateescape")


def to_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def skip(text: str, at: int, characters: str) -> int:
    while at < len(text) and text[at] in characters:
        at += 1
    return at


def backslash(text: str, at: int) -> tuple[str, int]:
    """What the backslash at `at` stands for, and the position after its sequence."""
    letter = text[at + 1 : at + 2]
    if not letter:
        return "\\", at + 1
    if letter == "\n":
        return " ", skip(text, at + 2, " \t")
    if letter in "01234567":
        return _code_point(text, at + 1, 3, "01234567", 8, 0xFF)
    if letter in _HEX_DIGITS:
        digits = "0123456789abcdefABCDEF"
        character, end = _code_point(text, at + 2, _HEX_DIGITS[letter], digits, 16, 0x10FFFF)
        if end > at + 2:
            return character, end
    return _CONTROLS.get(letter, letter), at + 2


def _code_point(
    text: str, at: int, most_digits: int, digits: str, base: int, largest: int
) -> tuple[str, int]:
    value = 0
    for digit in text[at : at + most_digits]:
        if digit not in digits or value * base > largest:
            break
        value = value * base + int(digit, base)
        at += 1
    if 0xD800 <= value <= 0xDFFF:
        raise TclError(f"\\u{value:x} is half a character; write the character itself")
    return chr(value), at


def closing_brace(text: str, at: int) -> int:
    """The position of the brace that matches the one at `at`."""
    depth = 0
    while at < len(text):
        depth += (text[at] == "{") - (text[at] == "}")
        if not depth:
            return at
        at += 2 if text[at] == "\\" else 1
    raise TclError("a { is never closed")


def split_list(text: str) -> list[str]:
    elements = []
    at = 0
    while (at := skip(text, at, WHITE_SPACE)) < len(text):
        if text[at] == "{":
            end = closing_brace(text, at)
            element, at = text[at + 1 : end], end + 1
        elif text[at] == '"':
            element, end = _unescaped(text, at + 1, '"')
            if end == len(text):
                raise TclError('a " is never closed')
            at = end + 1
        else:
            element, at = _unescaped(text, at, WHITE_SPACE)
        if text[at : at + 1] not in WHITE_SPACE:
            raise TclError(f"a space must follow the closing {text[at - 1]}")
        elements.append(element)
    return elements


def _unescaped(text: str, at: int, stops: str) -> tuple[str, int]:
    pieces = []
    while at < len(text) and text[at] not in stops:
        piece, at = backslash(text, at) if text[at] == "\\" else (text[at], at + 1)
        pieces.append(piece)
    return "".join(pieces), at


def join_list(elements: list[str]) -> str:
    """The string that Tcl's `list` gives."""
    return " ".join(
        _quoted(element, not index and element.startswith("#"))
        for index, element in enumerate(elements)
    )


def _quoted(element: str, starts_comment: bool) -> str:
    if not _fits_in_braces(element):
        return "\\" * starts_comment + element.translate(_ESCAPES_WITH_BRACES)
    if (
        starts_comment
        or element[:1] in '{"'  # Or the element is empty.
        or any(special in element for special in WHITE_SPACE + "[$;\\")
    ):
        return "{" + element + "}"
    return element.translate(_ESCAPES)


def _fits_in_braces(element: str) -> bool:
    try:
        balanced = closing_brace("{" + element + "}", 0) == len(element) + 1
    except TclError:
        return False
    return balanced and "\\\n" not in element.replace("\\\\", "")
