"""What every form of input becomes."""

from array import array
from collections.abc import Callable, Collection
from itertools import accumulate

from htk_compat.transcriptions import Transcriptions
from scoring_core.errors import SamescoreError
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts

NUMBERED = "numbered"  # Sentences without ids, which pair by position.
NAMED = "named"  # Sentences whose ids are known to be ids.


class Interner:
    """The vocabularies that all the inputs of a job share."""

    def __init__(self, encoding: str) -> None:
        self.words = Vocabulary()
        self.keys = Vocabulary()
        self.encoding = encoding

    def encode(self, text: str) -> bytes:
        try:
            return text.encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError as error:
            character = text[error.start]
            raise SamescoreError(f"{character!r} cannot be written in {self.encoding}") from None

    def decode(self, data: bytes) -> str:
        return data.decode(self.encoding, "surrogateescape")

    def key_ids(self, keys: Collection[bytes]) -> "array[int]":
        offsets = array("q", accumulate(map(len, keys), initial=0))
        spans = array("q", [0]) * (2 * len(keys))
        spans[0::2], spans[1::2] = offsets[:-1], offsets[1:]
        return self.keys.intern_spans(b"".join(keys), spans, len(keys))

    def batch(
        self,
        transcripts: Transcripts,
        keys: "array[int] | None",
        source: str,
        line: Callable[[int], int | None] = lambda entry: None,
    ) -> Transcriptions:
        result = Transcriptions(
            transcripts,
            array("i") if keys is None else keys,
            self.words,
            self.keys,
            source,
            lambda entry: (source, line(entry)),
        )
        result.form = NUMBERED if keys is None else NAMED
        return result
