"""Rewriting all the transcripts of a job alike: by the word, the phrase or the sentence."""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import accumulate, chain

from samescore.formats.inputs import Reading, decoded
from samescore.formats.sentences import to_transcripts
from scoring_core.corpus import Corpus
from scoring_core.errors import SamescoreError
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts, end_to_end

Phrase = tuple[str, ...]


class Rewriter:
    """Changes the corpora in place. Their tokens index `words`, not the first vocabulary."""

    def __init__(self, corpora: list[Corpus]) -> None:
        self._corpora = corpora

    @cached_property
    def words(self) -> list[str]:
        return list(map(decoded, self._corpora[0].vocabularies.words.words()))

    def respell(self, spell: Callable[[str], Sequence[str]]) -> None:
        """Replace each word by any number of words."""
        spellings = list(map(spell, self.words))
        units = list(chain.from_iterable(spellings))
        ids = {unit: at for at, unit in enumerate(dict.fromkeys(units))}
        self._expand(array("i", map(ids.__getitem__, units)), spellings, list(ids))

    def spell_out(self, keep_spaces: bool) -> None:
        """Replace each word by its characters. As `respell`, without an object for each."""
        space = " " * keep_spaces
        spellings = [space.join([*word.split(), ""]) for word in self.words]
        text = "".join(spellings)
        letters = sorted(set(text))
        numbered = text.translate({ord(letter): at for at, letter in enumerate(letters)})
        units = array("i", numbered.encode("utf-32", "surrogatepass"))[1:]  # Less the mark.
        self._expand(units, spellings, letters, drop_last=keep_spaces)

    def replace_phrases(self, replacements: Mapping[Phrase, Phrase]) -> None:
        """From left to right, and the longest first."""
        ids = {word: at for at, word in enumerate(self.words)}
        by_first_word: dict[int, list[tuple[array[int], array[int]]]] = {}
        for phrase in sorted(replacements, key=len, reverse=True):
            old, new = (
                array("i", [ids.setdefault(word, len(ids)) for word in words])
                for words in (phrase, replacements[phrase])
            )
            by_first_word.setdefault(old[0], []).append((old, new))
        self.words = list(ids)
        for corpus in self._corpora:
            tokens, offsets = array("i"), array("q", [0])
            for said in map(corpus.transcripts.__getitem__, range(len(corpus))):
                done = 0
                for at in [at for at, word in enumerate(said) if word in by_first_word]:
                    for old, new in by_first_word[said[at]]:
                        if at >= done and said[at : at + len(old)] == old:
                            tokens += said[done:at] + new
                            done = at + len(old)
                tokens += said[done:]
                offsets.append(len(tokens))
            corpus.transcripts = end_to_end(tokens, offsets)

    def rewrite_sentences(self, rewrite: Callable[[str], str], reading: Reading) -> None:
        """`rewrite` is given the words with a space between them."""
        rewrite, word, vocabulary = cache(rewrite), self.words.__getitem__, Vocabulary()
        for corpus in self._corpora:
            said = map(corpus.transcripts.__getitem__, range(len(corpus)))
            sentences = [rewrite(" ".join(map(word, tokens))) for tokens in said]
            corpus.transcripts = to_transcripts(sentences, reading, vocabulary, _bad_result)
        self.words = list(map(decoded, vocabulary.words()))

    def _expand(
        self,
        units: "array[int]",
        spellings: Iterable[Sequence[str]],
        words: list[str],
        drop_last: bool = False,
    ) -> None:
        by_word: Transcripts = end_to_end(
            units, array("q", accumulate(map(len, spellings), initial=0))
        )
        for corpus in self._corpora:
            corpus.transcripts = corpus.transcripts.respell(by_word, drop_last)
        self.words = words


def _bad_result(_: int, problem: str) -> SamescoreError:
    return SamescoreError(f"a normaliser must return a sentence: {problem}")
