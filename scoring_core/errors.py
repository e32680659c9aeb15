"""The exceptions that bad input raises."""


class SamescoreError(Exception):
    """Something the user can put right. The text names the cause."""


class InputError(SamescoreError):
    """A fault in a named source, at a line if one is known."""

    def __init__(self, problem: str, source: str, line: int | None = None) -> None:
        super().__init__(problem, source, line)
        self.problem = problem
        self.source = source
        self.line = line

    def __str__(self) -> str:
        return f"{place(self.source, self.line)}: {self.problem}"


class LimitError(SamescoreError):
    """Input past one of the documented limits."""


class TooLongError(LimitError):
    """`pair` and `is_reference` say which transcript it is, for callers that know its file."""

    def __init__(self, pair: int, is_reference: bool, words: int, limit: int) -> None:
        super().__init__(pair, is_reference, words, limit)
        self.pair = pair
        self.is_reference = is_reference

    def __str__(self) -> str:
        words, limit = self.args[2:]
        return f"an utterance has {words:,} words, and the limit is {limit:,}; score it in segments"


def place(source: str, line: int | None) -> str:
    return source if line is None else f"{source}:{line}"


def shown(text: bytes, limit: int = 80) -> str:
    """The user's bytes as they may appear in a one-line message."""
    decoded = text[: 4 * limit + 4].decode(errors="surrogateescape")
    start = decoded[:limit].encode(errors="surrogateescape").decode(errors="backslashreplace")
    safe = "".join(c if c.isprintable() else repr(c)[1:-1] for c in start)
    return safe + "..." if len(decoded) > limit else safe
