"""Users' text and counts, as the terminal and the page both show them."""


def printable(text: str) -> str:
    """One line of text with its control characters and undecodable bytes spelled out."""
    return text if text.isprintable() else "".join(map(_spelled, text, " " + text))


def _spelled(character: str, before: str) -> str:
    if character in "\u200c\u200d" and before.isprintable() and not before.isascii():
        return character  # Persian and Indic words are spelt with these joiners.
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) - 0xDC00:02x}"
    return character if character.isprintable() else repr(character)[1:-1]


def counted(count: int, noun: str, thousands: str = ",") -> str:
    return f"{count:{thousands}} {noun}{'s' * (count != 1)}"
