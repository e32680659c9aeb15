"""HTK's numbered errors and warnings."""

from __future__ import annotations

from scoring_core.errors import SamescoreError


class HtkError(SamescoreError):
    """`reports` are the numbers and texts that HTK prints; `str()` adds the place and the cure."""

    def __init__(self, explanation: str, *reports: tuple[int, str]) -> None:
        super().__init__(explanation, *reports)
        self.reports = reports

    def __str__(self) -> str:
        return str(self.args[0])

    def then(self, *reports: tuple[int, str]) -> HtkError:
        """The same error, with the lines that HTK's callers add as it travels up."""
        return HtkError(str(self), *self.reports, *reports)


def warning(code: int, text: bytes) -> bytes:
    """HTK prints warnings on stdout."""
    return b" WARNING [-%d]  %b in HResults\n" % (code, text)
