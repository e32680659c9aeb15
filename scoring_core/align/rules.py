"""Alignment rules: two costs and an order for breaking ties."""

# The steps of a path. A tie order names the diagonal step, hit or substitution, as DIAGONAL.
HIT, SUBSTITUTION, DELETION, INSERTION = range(4)
DIAGONAL = HIT


class Rule:
    """The path is read back from the end, and a tie goes to the earliest step in `order`.

    Passing over an optional word costs `optional_gap`, and over the empty word `empty_gap`.
    """

    __slots__ = ("empty_gap", "gap", "name", "optional_gap", "order", "substitution")

    def __init__(
        self,
        name: str,
        substitution: int,
        gap: int,
        order: tuple[int, int, int],
        optional_gap: float = 0,
        empty_gap: float = 0,
    ) -> None:
        # The aligner keeps differences in bytes, and takes the cells outside its band to cost
        # two gaps, which must never tie with a substitution.
        if not 0 < gap <= substitution < 2 * gap < 256:
            raise ValueError("a rule needs 0 < gap <= substitution < 2 * gap < 256")
        self.name = name
        self.substitution = substitution
        self.gap = gap
        self.order = order
        self.optional_gap = optional_gap
        self.empty_gap = empty_gap

    def prefers(self, step: int, other: int) -> bool:
        return self.order.index(step) < self.order.index(other)


HTK = Rule("htk", 10, 7, (DIAGONAL, DELETION, INSERTION))
NIST = Rule("nist", 4, 3, (DELETION, DIAGONAL, INSERTION))
COMPUTE_WER = Rule("compute-wer", 1, 1, (INSERTION, DELETION, DIAGONAL))
ALIGN_TEXT = Rule("align-text", 1, 1, (DIAGONAL, DELETION, INSERTION))
SCLITE = Rule("sclite", 4, 3, (DIAGONAL, INSERTION, DELETION), optional_gap=2, empty_gap=0.001)

RULES = {rule.name: rule for rule in (HTK, NIST, COMPUTE_WER, ALIGN_TEXT, SCLITE)}
