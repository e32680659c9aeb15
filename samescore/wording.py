"""Users' text and counts, as the terminal and the page both show them."""

TEST_FIELDS = ("difference", "interval", "p_value", "significant")  # Of a PairedTest, in JSON.


def printable(text: str) -> str:
    """One line of text with its control characters and undecodable bytes spelled out."""
    return text if text.isprintable() else "".join(map(_spelled, text, " " + text))


def _spelled(character: str, before: str) -> str:
    if character in "\u200c\u200d" and before.isprintable() and not before.isascii():
        return character  # Persian and Indic words are spelt with these joiners.
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) - 0xDC00:02x}"
    return character if character.isprintable() else repr(character)[1:-1]


def p_text(p_value: float) -> str:
    return f"{p_value:.4f}" if p_value >= 0.0001 else "<0.0001"


def counted(count: int, noun: str, thousands: str = ",") -> str:
    return f"{count:{thousands}} {noun}{'s' * (count != 1)}"


def verdict_cells(p_value: float, is_significant: bool) -> tuple[str, str]:
    """A ranking's columns "p" and "Significant"."""
    return p_text(p_value), "yes" if is_significant else "no"
