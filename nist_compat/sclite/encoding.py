"""What -e chooses: how long a character is, and which letters have a capital."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

ENCODINGS = ("ascii", "ext_ascii", "gb", "euc", "utf-8")
_RUSSIAN = "".join(map(chr, (0x401, *range(0x410, 0x430))))
# The capitals that a language adds under utf-8. Unicode knows their small letters.
PROFILES = {
    "generic": "",
    "babel_turkish": "ÇĞÖŞÜ",
    "babel_vietnamese": "ÀÁÂÃÈÉÊÌÍÒÓÔÕÙÚÝĂĐĨŨƠƯ" + "".join(map(chr, range(0x1EA0, 0x1EFA, 2))),
    "babel_lithuanian": "ĄČĖĘĮŠŪŲŽ",
    "babel_kurmanji": "ÇÊÎÛŞ",
    "babel_cebuano": "Ñ",
    "babel_kazakh": _RUSSIAN + "\u0406\u0492\u049a\u04a2\u04ae\u04b0\u04ba\u04d8\u04e8",
    "babel_mongolian": _RUSSIAN + "\u04ae\u04e8",
    "babel_guarani": "ÁÃÉÍÑÓÕÚÝĨŨẼỸ",
    "ukrainian": "".join(c for c in map(chr, range(0x400, 0x500)) if c.isupper() and c != "\u04c0"),
}
_TURKISH_I = {"I": "\u0131", "\u0130": "i"}
_LATIN_CAPITALS = bytes(range(0xC0, 0xE0))
_LATIN_SMALL = bytes(range(0xE0, 0x100))


class Encoding:
    def __init__(self, name: str = "ascii", profile: str = "generic") -> None:
        self.name = name
        self.profile = profile
        self.is_two_byte = name in ("gb", "euc")
        self.is_utf8 = name == "utf-8"
        self._small = {capital: capital.lower() for capital in PROFILES[profile]}
        if profile == "babel_turkish":
            self._small |= _TURKISH_I

    def lower(self, text: bytes) -> bytes:
        return self._recased(text, bytes.lower, (_LATIN_CAPITALS, _LATIN_SMALL), self._small)

    def upper(self, text: bytes) -> bytes:
        capitals = {small: capital for capital, small in self._small.items()}
        return self._recased(text, bytes.upper, (_LATIN_SMALL, _LATIN_CAPITALS), capitals)

    def _recased(
        self,
        text: bytes,
        recase_ascii: Callable[[bytes], bytes],
        latin: tuple[bytes, bytes],
        letters: dict[str, str],
    ) -> bytes:
        if self.is_two_byte:
            from nist_compat.sclite.text_scans import with_second_bytes_of

            return with_second_bytes_of(text, recase_ascii(text))
        if self.name == "ext_ascii":
            text = text.translate(bytes.maketrans(*latin))
        elif self.is_utf8:
            for letter, other in letters.items():
                text = text.replace(letter.encode(), other.encode())
        return recase_ascii(text)
