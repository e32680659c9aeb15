"""Rewriting all the transcripts of a job alike: by the word, the phrase or the sentence."""

import re
from array import array
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import accumulate, chain, groupby

from nist_compat.formats.marks import MARKS, read_marks
from samescore.formats.inputs import Reading, decoded, encoded
from samescore.formats.sentences import to_transcripts
from scoring_core.align.lexicon import Lexicon
from scoring_core.corpus import Corpus
from scoring_core.errors import SamescoreError
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts, end_to_end

Phrase = tuple[str, ...]


class Rewriter:
    """Changes the corpora in place. Their tokens index `words`, not the first vocabulary.

    The marks of alternations are kept, and with `optional` so are those of `(uh)` and `wor-`.
    """

    def __init__(self, corpora: list[Corpus], optional: bool) -> None:
        self._corpora = corpora
        self._optional = optional
        self._has_marks = optional or max(map(corpora[0].vocabularies.words.find, MARKS)) >= 0

    def lexicon(self) -> Lexicon | None:
        """What the aligner needs to know of the marks."""
        if not self._has_marks:
            return None
        return read_marks(list(map(encoded, self.words)), self._optional, self._optional)

    @cached_property
    def words(self) -> list[str]:
        return list(map(decoded, self._corpora[0].vocabularies.words.words()))

    def respell(self, spell: Callable[[str], Sequence[str]], whole: Container[str] = ()) -> None:
        """Replace each word by any number of words. Those in `whole` lose their marks too."""
        plain = not self._has_marks
        spellings = [
            spell(w) if plain or w in whole else self._marked(spell, w) for w in self.words
        ]
        units = list(chain.from_iterable(spellings))
        ids = {unit: at for at, unit in enumerate(dict.fromkeys(units))}
        self._expand(array("i", map(ids.__getitem__, units)), spellings, list(ids))

    def spell_out(self, keep_spaces: bool) -> None:
        """Replace each word by its characters. As `respell`, without an object for each."""
        if self._has_marks:
            if keep_spaces:
                raise SamescoreError(
                    "--keep-spaces needs plain words: no --optional-words, and --alternations first"
                )
            return self.respell(lambda word: list("".join(word.split())))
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

        def rewrite_words(words: Iterable[str]) -> str:
            if not self._has_marks:
                return rewrite(" ".join(words))
            parts: list[str] = []
            for is_marked, run in groupby(words, lambda word: self._marks(word) != ("", "")):
                for text in run if is_marked else [" ".join(run)]:
                    parts += self._marked(lambda text: rewrite(text).split(), text)
            return " ".join(parts)

        for corpus in self._corpora:
            said = map(corpus.transcripts.__getitem__, range(len(corpus)))
            sentences = [rewrite_words(map(word, tokens)) for tokens in said]
            corpus.transcripts = to_transcripts(sentences, reading, vocabulary, _bad_result)
        self.words = list(map(decoded, vocabulary.words()))

    def _marks(self, word: str) -> tuple[str, str]:
        """Those before the word's letters, and those after."""
        if word.startswith("\0"):
            return word, ""
        found = self._optional and re.fullmatch(r"(\((?=.*\)$))?(-?)[^ ]+?(-?)((?(1)\)))", word)
        return ((found[1] or "") + found[2], found[3] + found[4]) if found else ("", "")

    def _marked(self, spell: Callable[[str], Sequence[str]], word: str) -> Sequence[str]:
        """Each unit of an optional word is optional. Only a word that stays whole is a fragment."""
        before, after = self._marks(word)
        if before == word:
            return [word]
        units = spell(word[len(before) : len(word) - len(after)])
        if len(units) > 1:
            before, after = before.strip("-"), after.strip("-")
        return [before + unit + after for unit in units]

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
