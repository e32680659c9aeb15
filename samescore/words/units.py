"""From the words as written to what is aligned: ignored, merged, lowered or spelled out."""

from array import array
from collections.abc import Callable

from samescore.formats.inputs import decoded
from samescore.words.settings import Settings
from scoring_core.corpus import Corpus
from scoring_core.errors import shown
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts, split_lines


def to_units(corpora: list[Corpus], settings: Settings) -> Callable[[], list[str]]:
    """Rewrite each corpus's transcripts, and return a function that lists the units by id."""
    transcripts = [corpus.transcripts for corpus in corpora]
    vocabulary = corpora[0].vocabularies.words

    def written() -> list[str]:
        return list(map(decoded, vocabulary.words()))

    if not (settings.ignore or settings.equal or settings.ignore_case or settings.characters):
        return written
    if settings.characters:
        _refuse_undecodable(corpora, settings.encoding)
    replacements = _replacements(settings)
    words = [word.lower() for word in written()] if settings.ignore_case else written()
    new_ids, units = _merged([replacements.get(word, word) for word in words])
    transcripts = [batch.relabel(new_ids) for batch in transcripts]
    if settings.characters:
        spellings, letters = _spellings(units)
        new_ids, units = _merged(
            [None if letter.isspace() else replacements.get(letter, letter) for letter in letters]
        )
        spellings = spellings.relabel(new_ids)
        identity = array("i", range(len(units)))
        transcripts = [_spelled_out(batch, spellings, identity) for batch in transcripts]
    for corpus, rewritten in zip(corpora, transcripts, strict=True):
        corpus.transcripts = rewritten
    return lambda: units


def _replacements(settings: Settings) -> dict[str, str | None]:
    """Groups that share a word are one group, and ignoring a word ignores its equals."""
    fold: Callable[[str], str] = str.lower if settings.ignore_case else str
    leaders: dict[str, str] = {}

    def leader(word: str) -> str:
        while (above := leaders.setdefault(word, word)) != word:
            leaders[word] = leaders[above]
            word = above
        return word

    for first, *others in settings.equal:
        for other in others:
            leaders[leader(fold(other))] = leader(fold(first))
    ignored = {leader(fold(word)) for word in settings.ignore}
    return {word: None if leader(word) in ignored else leader(word) for word in leaders}


def _merged(units: list[str | None]) -> "tuple[array[int], list[str]]":
    """An id for each item, or -1 for None, and the distinct items."""
    ids: dict[str, int] = {}
    new_ids = array("i", [-1 if unit is None else ids.setdefault(unit, len(ids)) for unit in units])
    return new_ids, list(ids)


def _spellings(words: list[str]) -> tuple[Transcripts, list[str]]:
    """Each word as a transcript of characters, and those characters by id."""
    letters = Vocabulary()
    text = " ".join("\n".join(word.replace("\n", "") for word in words))
    spellings = split_lines(text.encode(errors="surrogatepass"), letters).transcripts
    return spellings, [letter.decode(errors="surrogatepass") for letter in letters.words()]


def _spelled_out(batch: Transcripts, spellings: Transcripts, identity: "array[int]") -> Transcripts:
    used = batch.ends[-1] if len(batch) else 0
    by_word = spellings.select(batch.tokens[:used]).relabel(identity)  # The copy is end to end.
    offset = (array("q", [0]) + by_word.ends).__getitem__
    return Transcripts(
        by_word.tokens, array("q", map(offset, batch.starts)), array("q", map(offset, batch.ends))
    )


def _refuse_undecodable(batches: list[Corpus], encoding: str) -> None:
    for word_id, word in enumerate(batches[0].vocabularies.words.words()):
        try:
            word.decode()
        except UnicodeDecodeError:
            for batch in batches:
                for entry in range(
                    len(batch.transcripts) if word_id in batch.transcripts.tokens else 0
                ):
                    if word_id in batch.transcripts[entry]:
                        raise batch.error(
                            entry,
                            f"'{shown(word)}' is not {encoding}, so its characters are"
                            " unknown; name the files' encoding with --encoding",
                        ) from None
