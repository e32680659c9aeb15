"""From words as written to what sclite compares and prints: tags, marks and characters."""

from __future__ import annotations

from array import array

from nist_compat.formats.marks import EMPTY, MARKS, OPEN, read_marks, split_tags, without_star
from nist_compat.formats.rows import consecutive
from scoring_core.align import lexicon as kinds
from scoring_core.line_splitter import split_lines
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import Transcripts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nist_compat.sclite.options import Options

_UNUSUAL_BYTES = b";\\*"


class Words:
    """The tokens of one job. They are those of `written`, and under -c the pieces of words.

    `tags` has what followed a `;` in some words. `lexicon` is None if all are simply themselves.
    """

    lexicon: kinds.Lexicon | None = None
    _spellings: list[bytes] | None = None

    def __init__(self, written: Vocabulary, options: Options) -> None:
        self._written = written
        self.tags: dict[int, list[bytes]] = {}
        self._first_tokens = array("i")
        text = written.text()
        is_unusual = any(byte in text for byte in _UNUSUAL_BYTES)
        has_marks = EMPTY[0] in text or (options.characters and (b"@" in text or b"{" in text))
        if is_unusual or has_marks or options.optional or options.fragments:
            spellings = self.spellings()
            for token, word in enumerate(spellings if is_unusual else ()):
                if word.translate(None, _UNUSUAL_BYTES) != word:
                    spellings[token], tags = split_tags(word)
                    if tags:
                        self.tags[token] = tags
            self.lexicon = read_marks(spellings, options.optional, options.fragments)
        if options.characters:
            self._find_pieces(options)

    def spellings(self) -> list[bytes]:
        """How each token is printed."""
        if self._spellings is None:
            self._spellings = self._written.words()
        return self._spellings

    def _find_pieces(self, options: Options) -> None:
        from nist_compat.sclite.characters import spaced

        lexicon, letters = self.lexicon, Vocabulary()
        self._whole = self.spellings()
        compared = lexicon.spellings.words_of(lexicon.compared) if lexicon else self._whole
        self._spaced = spaced(compared, options)
        if not lexicon:  # Then the pieces are all the tokens there need be.
            self._pieces = split_lines(self._spaced, letters)
            self._first_tokens = array("i", [0]) * len(self._whole)
            self._spellings = letters.words()
            return
        # Pieces are read like a transcript, so braces round them vanish.
        lines = self._spaced.split(b"\n")
        lines = [line[1:-1] if line[:1] == b"{" and line[-1:] == b"}" else line for line in lines]
        self._pieces = split_lines(b"\n".join(lines), letters)
        pieces = list(map(without_star, letters.words()))
        plain = lexicon.extend(pieces, bytes(kinds.EMPTY * (piece == b"@") for piece in pieces))
        optional = lexicon.extend(pieces, bytes([kinds.OPTIONAL]) * len(pieces))
        self._spellings = self._whole + pieces + [b"(%b)" % piece for piece in pieces]
        for count, kind in zip(self.piece_counts(), lexicon.kinds, strict=False):
            self._first_tokens.append(
                -1 if count < 0 else optional if kind & kinds.OPTIONAL else plain
            )

    def piece_counts(self) -> list[int]:
        """Under -c, how many pieces each written word has, or -1 if it stays whole."""
        lines = self._spaced.split(b"\n")
        return [
            -1 if len(word) < 2 or line == word or word in MARKS else count
            for word, line, count in zip(self._whole, lines, self._pieces.lengths(), strict=False)
        ]

    def in_tie_order(self, positions: Transcripts, tokens: array[int]) -> Transcripts:
        """Given transcripts of positions in `tokens`, put each alternation's branches in order."""
        if not (self.lexicon and self._first_tokens and self._written.find(OPEN) >= 0):
            return positions
        from nist_compat.sclite.branch_order import LATE, SPLIT, WHOLE, reordered

        fates = bytes(
            WHOLE if count < 0 else LATE if count == 1 and kind & kinds.OPTIONAL else SPLIT
            for count, kind in zip(self.piece_counts(), self.lexicon.kinds, strict=False)
        )
        return reordered(positions, tokens, self.lexicon.kinds, fates)

    def split(self, side: Transcripts) -> Transcripts:
        """Under -c, the words give way to their pieces."""
        if not self._first_tokens:
            return side
        from nist_compat.sclite.characters import split_words

        return split_words(side, self._pieces, self._first_tokens)

    def units(self, side: Transcripts) -> Transcripts:
        """What is aligned: `in_tie_order` and `split` in one."""
        if self._first_tokens and self._written.find(OPEN) >= 0:
            positions = Transcripts(consecutive(0, len(side.tokens)), side.starts, side.ends)
            side = self.in_tie_order(positions, side.tokens).relabel(side.tokens)
        return self.split(side)
