"""HTK's numbered errors and warnings."""

from __future__ import annotations

from scoring_core.errors import SamescoreError, place


class HtkError(SamescoreError):
    """`reports` are the numbers and texts that HTK prints; `str()` adds the place and the cure."""

    def __init__(self, explanation: str, *reports: tuple[int, str]) -> None:
        super().__init__(explanation, *reports)
        self.explanation = explanation
        self.reports = reports

    def __str__(self) -> str:
        return self.explanation

    def then(self, *reports: tuple[int, str]) -> HtkError:
        """The same error, with the lines that HTK's callers add as it travels up."""
        return HtkError(self.explanation, *self.reports, *reports)


def located(source: str, before: bytes) -> str:
    """`file:line`, given the text up to there. A line may end in a lone carriage return."""
    return place(source, 1 + before.count(b"\n") + before.count(b"\r") - before.count(b"\r\n"))


def warning(code: int, text: bytes) -> bytes:
    """HTK prints warnings on stdout."""
    return b" WARNING [-%d]  %b in HResults\n" % (code, text)
