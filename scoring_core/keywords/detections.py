"""Hits that have been judged against the references: what every TWV is computed from."""

from __future__ import annotations

from array import array

NO_PARTNER = -1


class Detections:
    """`keywords`, `terms` and `reference_counts` are indexed by keyword id; the rest by hit.

    A hit is true unless its item of `partners`, the reference that it matched, is NO_PARTNER.
    `decisions` are a system's own (1 for YES), if it gave any.
    """

    def __init__(
        self,
        keywords: list[bytes],
        reference_counts: array[int],
        keyword_ids: array[int],
        scores: array[float],
        partners: array[int],
        decisions: bytearray | None = None,
        terms: list[bytes] | None = None,
    ) -> None:
        self.keywords = keywords
        self.terms = terms or keywords
        self.reference_counts = reference_counts
        self.keyword_ids = keyword_ids
        self.scores = scores
        self.partners = partners
        self.decisions = decisions

    def commonest(self) -> tuple[bytes, int]:
        """The keyword with the most references, and their number, which the trials must exceed."""
        most = max(self.reference_counts, default=0)
        return self.keywords[self.reference_counts.index(most)] if most else b"", most


class Spans:
    """Where keywords were spoken or detected: columns with an item for each time, in seconds."""

    def __init__(self) -> None:
        self.keywords = array("i")
        self.channels = array("i")
        self.starts = array("d")
        self.ends = array("d")

    def __len__(self) -> int:
        return len(self.keywords)

    def add(self, keyword: int, channel: int, start: float, end: float) -> None:
        self.keywords.append(keyword)
        self.channels.append(channel)
        self.starts.append(start)
        self.ends.append(end)
