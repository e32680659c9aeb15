"""Hypotheses that have been judged against the references: what every TWV is computed from."""

from __future__ import annotations

from array import array

from kaldi_compat.kws.hash_order import keyword_order, string_hash, unmatched_order
from kaldi_compat.kws.matching import keyword_counts, match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from kaldi_compat.formats.hits import Hits
    from scoring_core.runtime.vocabulary import Vocabulary


class Detections:
    """`keywords`, `terms` and `reference_counts` are indexed by keyword id; the rest by hypothesis.

    A hypothesis is true if its item of `partners` is not negative. `decisions` are a system's own
    (1 for YES), if it gave any. `order` lists the keywords that have references, in the order in
    which compute-atwv averages them; another order can move the fourth decimal.
    """

    def __init__(
        self,
        keywords: list[bytes],
        reference_counts: array[int],
        order: array[int],
        keyword_ids: array[int],
        scores: array[float],
        partners: array[int],
        decisions: bytearray | None = None,
        terms: list[bytes] | None = None,
    ) -> None:
        self.keywords = keywords
        self.terms = terms or keywords
        self.reference_counts = reference_counts
        self.order = array("i", filter(reference_counts.__getitem__, order))
        self.keyword_ids = keyword_ids
        self.scores = scores
        self.partners = partners
        self.decisions = decisions


class Matches:
    """Hypothesis n took reference partners[n], or none if that is -1. `unmatched` has the rest."""

    def __init__(
        self, references: Hits, hypotheses: Hits, keywords: Vocabulary, max_distance: int = 50
    ) -> None:
        self.references = references
        self.hypotheses = hypotheses
        self.keywords = keywords.words()
        self._hashes = keyword_hashes(self.keywords)
        self.partners, taken = match(references, hypotheses, len(keywords), max_distance)
        self.unmatched = unmatched_order(references, taken, self._hashes)

    def detections(self) -> Detections:
        unmatched_keywords = array("i", map(self.references.keywords.__getitem__, self.unmatched))
        return Detections(
            self.keywords,
            keyword_counts(self.references.keywords, len(self.keywords)),
            keyword_order(self._hashes, self.hypotheses.keywords, unmatched_keywords),
            self.hypotheses.keywords,
            self.hypotheses.scores,
            self.partners,
        )


def keyword_hashes(keywords: list[bytes]) -> array[int]:
    return array("Q", map(string_hash, keywords))
