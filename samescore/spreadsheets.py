"""Writing users' text into a CSV."""

import re


def as_text(cell: str) -> str:
    """Mark what a spreadsheet would run as a formula. Some split cells at semicolons too."""
    return re.sub(r"(^|;)(?=[ \"]*[=+\-@])", r"\1'", cell)
