"""What every reader of transcripts returns."""

from __future__ import annotations

import os
from array import array

from scoring_core.errors import InputError
from scoring_core.ids import ids_of_files
from scoring_core.line_splitter import split_keyed_lines
from scoring_core.transcripts import Transcripts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from scoring_core.runtime.files import Text
    from scoring_core.runtime.vocabulary import Vocabularies

    Place = tuple[str, int | None]  # A file, and a line if there is one.


class Corpus:
    """Utterance n has the words transcripts[n] and the id ids[n]. Without ids, `ids` is None.

    Corpora that are to be compared share their vocabularies. `source` names the whole corpus.
    `places` has each utterance's line in `source`, or is a function that gives its Place.
    """

    # A reader sets those of these that its format has.
    format_name = ""
    format_details = ""  # Such as the columns that were read.
    notes: tuple[str, ...] = ()  # What else the user should know of that.
    speakers: Sequence[str] | None = None
    file_names: Callable[[], list[bytes]] | None = None  # The paths that the ids were cut from.
    ids_may_be_words = False  # They are just the first word of each line.
    is_one_file = False  # One utterance, whose id is just its file's name.

    def __init__(
        self,
        transcripts: Transcripts,
        ids: array[int] | None,
        vocabularies: Vocabularies,
        source: str,
        places: Sequence[int] | Callable[[int], Place] | None = None,
    ) -> None:
        self.transcripts = transcripts
        self.ids = ids
        self.vocabularies = vocabularies
        self.source = source
        self.places = places

    def __len__(self) -> int:
        return len(self.transcripts)

    @property
    def format(self) -> str:
        """How it was read, for the user."""
        name, details = self.format_name, self.format_details
        return f"{name}, {details}" if name and details else name or details

    def id(self, utterance: int) -> bytes:
        """Utterances without ids are numbered from 1."""
        if self.ids is None:
            return b"%d" % (utterance + 1)
        return self.vocabularies.ids.word(self.ids[utterance])

    def all_ids(self) -> list[bytes]:
        if self.ids is None:
            return list(map(self.id, range(len(self))))
        return self.vocabularies.ids.words_of(self.ids)

    def place(self, utterance: int) -> Place:
        if callable(self.places):
            return self.places(utterance)
        return self.source, None if self.places is None else self.places[utterance]

    def select(self, utterances: array[int]) -> Corpus:
        chosen = Corpus(
            self.transcripts.select(utterances),
            self.ids and array("i", map(self.ids.__getitem__, utterances)),
            self.vocabularies,
            self.source,
            lambda at: self.place(utterances[at]),
        )
        chosen.format_name, chosen.format_details = self.format_name, self.format_details
        return chosen

    def error(self, utterance: int, problem: str) -> InputError:
        return InputError(problem, *self.place(utterance))


def keyed_lines(data: Text, source: str, vocabularies: Vocabularies) -> Corpus:
    """An utterance a line, whose first word is its id."""
    lines = split_keyed_lines(data, vocabularies.words, vocabularies.ids)
    return Corpus(lines.transcripts, lines.keys, vocabularies, source, lines.numbers)


def files_corpus(
    transcripts: Transcripts, paths: list[str], source: str, vocabularies: Vocabularies
) -> Corpus:
    """An utterance a file, whose name gives its id. `source` is their folder, or the one file."""
    ids = ids_of_files(list(map(os.fsencode, paths)), vocabularies.ids)
    corpus = Corpus(transcripts, ids, vocabularies, source, lambda at: (paths[at], None))
    corpus.is_one_file = paths == [source]
    if not corpus.is_one_file:
        corpus.file_names = lambda: [os.fsencode(os.path.relpath(path, source)) for path in paths]
    return corpus
