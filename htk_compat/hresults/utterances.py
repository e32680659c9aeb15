"""From pairs of passages to labels, with the settings that choose and rename them."""

from __future__ import annotations

from array import array

from htk_compat.errors import HtkError
from htk_compat.formats.label_sets import LabelSets
from htk_compat.formats.labels import read_labels
from htk_compat.formats.passages import Passages
from htk_compat.hresults.options import FORMATS, Options, format_named
from htk_compat.hresults.rec_files import Pairs
from scoring_core.runtime.vocabulary import Vocabulary

THREADED_BYTES = 1 << 20


class Side:
    """The hypotheses or the references."""

    def __init__(
        self, passages: Passages, chosen: array[int], label_format: str | None, level: int
    ) -> None:
        self.passages, self.chosen = passages, chosen
        self.label_format, self.level = label_format, level
        self.labels = LabelSets()
        # The settings that only HTK's own format heeds.
        self.only_alternative = self.only_level = 0
        self.time_scale = 1.0

    def place(self, utterance: int) -> str:
        return self.passages.place(self.chosen[utterance])

    def load(self, options: Options, words: Vocabulary) -> None:
        try:
            if self.chosen:
                self.labels = self.read(options, words, self.level)
        except HtkError as error:
            self.labels.failure = error

    def read(self, options: Options, words: Vocabulary, level: int) -> LabelSets:
        """The labels at a level, counted after TRANSLEV has made one level the first."""
        get = options.config.get
        name = self.label_format or format_named(get("HLABEL", "SOURCELABEL", b"HTK"))
        if name == "HTK":
            self.only_alternative, self.only_level = options.only_alternative, options.only_level
            self.time_scale = options.time_scale
            level = max(self.only_level - 1, 0) + max(level, 0)
            return read_labels(
                self.passages, self.chosen, words, level, options.spotting, options.version_one
            )
        from htk_compat.formats.foreign_labels import TIME_UNITS, read_foreign_labels

        unit = get("HLABEL", "SOURCERATE", 500.0) if name == "SCRIBE" else TIME_UNITS.get(name)
        if unit is None:
            raise HtkError(
                f"{self.place(0)}: the label formats are HTK, TIMIT, ESPS and SCRIBE, in capitals",
                (6572, f"LOpen: Illegal label file format [{FORMATS.index(name)}]"),
            )
        return read_foreign_labels(
            name, self.passages, self.chosen, words, level, unit if options.spotting else None
        )


def read_sides(pairs: Pairs, options: Options, words: Vocabulary) -> tuple[Side, Side]:
    """The hypotheses and the references, each at its own level."""
    passages = pairs.passages
    sides = (
        Side(passages, pairs.hypotheses, options.hypothesis_format, options.hypothesis_level),
        Side(passages, pairs.references, options.reference_format, options.reference_level),
    )
    # A large MLF is parsed without the GIL, so a second thread saves 15% of hresults-corpus.
    if pairs.hypotheses and len(passages.sources[pairs.hypotheses[0]].data) > THREADED_BYTES:
        from scoring_core.runtime.threads import run_together

        run_together([lambda: sides[0].load(options, words), lambda: sides[1].load(options, words)])
    else:
        for side in sides:
            side.load(options, words)
    return sides


def renamed_ids(words: Vocabulary, options: Options, only_s: bool = False) -> array[int] | None:
    """Each word's id after -s, -e and -c, in that order. None if there are no such switches."""
    strip_contexts, ignore_case = options.strip_contexts, options.ignore_case and not only_s
    replacements: dict[bytes, bytes] = {}
    for new, old in [] if only_s else options.equivalences:  # The last rule applies first.
        replacements[old] = replacements.get(new, new)
    if not (strip_contexts or ignore_case or replacements):
        return None
    ids = array("i", range(len(words)))
    if strip_contexts or ignore_case:
        changes = list(enumerate(words.words()))
    else:
        changes = [(words.find(old), old) for old in replacements if words.find(old) >= 0]
    for word_id, word in changes:
        if strip_contexts:
            word = word[word.find(b"-") + 1 :].rsplit(b"+", 1)[0]
        word = replacements.get(word, word)
        ids[word_id] = words.intern(word.upper() if ignore_case else word)
    return ids
