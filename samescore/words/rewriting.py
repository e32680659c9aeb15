"""Rewriting all the transcripts of a job alike: by the word, the phrase or the sentence."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import count, groupby

from nist_compat.formats.marks import MARKS, read_marks
from samescore.formats.reading import Reading, encoded
from samescore.formats.sentences import to_transcripts
from samescore.words.spelling import characters_of, merge_phrases, numbered, sentences_of
from scoring_core.align.aligner import THREADED_WORDS
from scoring_core.align.lexicon import Lexicon
from scoring_core.corpus import Corpus
from scoring_core.errors import SamescoreError
from scoring_core.runtime.threads import run_together
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts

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
        return self._corpora[0].vocabularies.words.texts()

    def respell(self, spell: Callable[[str], Sequence[str]], whole: Container[str] = ()) -> None:
        """Replace each word by any number of words. Those in `whole` lose their marks too."""
        if self._has_marks:
            self._rebuild([spell(w) if w in whole else self._marked(spell, w) for w in self.words])
        else:
            self._rebuild(list(map(spell, self.words)))

    def spell_out(self, keep_spaces: bool) -> None:
        """Replace each word by its characters. As `respell`, without an object for each."""
        if self._has_marks:
            if keep_spaces:
                raise SamescoreError(
                    "--keep-spaces needs plain words: no --optional-words, and --alternations first"
                )
            return self.respell(lambda word: list("".join(word.split())))
        self._expand(*characters_of(self.words, keep_spaces), drop_last=keep_spaces)

    def replace_phrases(self, replacements: Mapping[Phrase, Phrase]) -> None:
        """From left to right, and the longest first."""
        ids = dict(zip(self.words, count()))
        phrases = [old for old in replacements if all(word in ids for word in old)]
        phrases.sort(key=len, reverse=True)
        sought = numbered(list(phrases), ids)
        for corpus in self._corpora:
            corpus.transcripts = merge_phrases(corpus.transcripts, sought, len(self.words))
        self._rebuild([*zip(self.words), *map(replacements.__getitem__, phrases)])

    def rewrite_sentences(self, rewrite: Callable[[str], str], reading: Reading) -> None:
        """`rewrite` is given the words with a space between them."""
        rewrite, vocabulary = cache(rewrite), Vocabulary()

        def rewrite_marked(tokens: Iterable[int]) -> str:
            words = map(self.words.__getitem__, tokens)
            parts: list[str] = []
            for is_marked, run in groupby(words, lambda word: self._marks(word) != ("", "")):
                for text in run if is_marked else [" ".join(run)]:
                    parts += self._marked(lambda text: rewrite(text).split(), text)
            return " ".join(parts)

        for corpus in self._corpora:
            if self._has_marks:
                sentences = [rewrite_marked(corpus.transcripts[at]) for at in range(len(corpus))]
            else:
                sentences = list(map(rewrite, sentences_of(corpus.transcripts, self.words)))
            corpus.transcripts = to_transcripts(sentences, reading, vocabulary, _bad_result)
        self.words = vocabulary.texts()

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

    def _rebuild(self, spellings: list[Sequence[str]]) -> None:
        """Replace each token t by the words spellings[t]."""
        ids: dict[str, int] = {}
        by_token = numbered(spellings, ids)
        self._expand(by_token, list(ids))

    def _expand(self, by_token: Transcripts, words: list[str], drop_last: bool = False) -> None:
        waiting = iter(self._corpora)

        def work() -> None:
            for corpus in waiting:
                corpus.transcripts = corpus.transcripts.respell(by_token, drop_last)

        is_large = len(self._corpora[0].transcripts.tokens) >= THREADED_WORDS
        run_together([work, work] if is_large else [work])
        self.words = words


def _bad_result(_: int, problem: str) -> SamescoreError:
    return SamescoreError(f"a normaliser must return a sentence: {problem}")
