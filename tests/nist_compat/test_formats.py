"""The readers of trn, stm and ctm, as `samescore wer` calls them."""

import pytest

from nist_compat.formats.ctm import read_ctm
from nist_compat.formats.marks import BEST, EMPTY, FIRST, LITERAL, read_marks, split_tags
from nist_compat.formats.stm import read_stm
from nist_compat.formats.trn import read_trn
from scoring_core.align.aligner import align
from scoring_core.align.rules import COMPUTE_WER
from scoring_core.counts import Counts
from scoring_core.errors import InputError
from scoring_core.runtime.vocabulary import Vocabularies

pytestmark = pytest.mark.every_build

STM = b""";; LABEL "O" "All" "Every segment"
f A anne 2 4 <O> c { d / e }
f A anne 0 2 <unk> a
f A gap 4 6 IGNORE_TIME_SEGMENT_IN_SCORING

f A bob 6 8
g A bob 0 1 x
"""


def contents(corpus):
    """Each utterance by id, with a `#` before each mark."""
    words = corpus.vocabularies.words
    return {
        name.decode(): b" ".join(words.words_of(corpus.transcripts[at])).decode().replace("\0", "#")
        for at, name in enumerate(corpus.all_ids())
    }


def trn(text, alternations=BEST):
    return read_trn(text.encode(), "ref.trn", Vocabularies(), alternations)


def ctm(text, alternations=BEST):
    reference = read_stm(STM, "ref.stm", Vocabularies(), alternations)
    return read_ctm(text.encode(), "hyp.ctm", reference, alternations)


def test_trn_ids_and_comments():
    corpus = trn(";; note\n** note\n\na (b) (u1)\n\t( u2 -12.5 ) \n;a(u 3 x)")
    assert contents(corpus) == {"u1": "a (b)", "u2": "", "u 3 x": ";a"}
    assert corpus.place(2) == ("ref.trn", 6)
    assert len(trn("")) == 0


@pytest.mark.parametrize(
    ("text", "best", "first"),
    [
        ("a { b / c d / @ } @", "a #{ b #/ c d #/ #@ #} #@", "a b"),
        ("{a/{b/c}d}e", "#{ a #/ #{ b #/ c #} d #} e", "a e"),
        ("{{@/a}/b} { / a // b / }", "#{ #{ #@ #/ a #} #/ b #} #{ a #/ b #}", "a"),
        ("{noise}", "#{ noise #}", "noise"),
        ("a/b / } x{y a@b {} { c", "a/b / } x{y a@b {} { c", "a/b / } x{y a@b {} { c"),
    ],
)
def test_readings_of_alternations(text, best, first):
    for reading, expected in ((BEST, best), (FIRST, first), (LITERAL, text)):
        assert contents(trn(f"{text} (u)", reading)) == {"u": expected}


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("a b", "must end with"),
        ("a (b) c", "must end with"),
        ("a (b", "must end with"),
        ("a b)", "must end with"),
        ("a ()", "must end with"),
        ("{ a / b (u)", "no '}' closes"),
        ("{" * 31 + "a" + "}" * 31 + "(u)", "nest up to 30"),
    ],
)
def test_bad_trn(line, problem):
    with pytest.raises(InputError, match=f"ref.trn:3: .*{problem}"):
        trn(f"a (v)\n\n{line}\n")


def test_tags():
    assert split_tags(b"a*;b") == (b"a", [b"b", b""])
    assert split_tags(b"a\\;b\\c;d;e;f") == (b"a;bc", [b"d", b"e"])
    assert split_tags(b"@;a")[0] == split_tags(EMPTY)[0] == EMPTY
    for word in (b"*", b"@", b"{a;b}"):
        assert split_tags(word) == (word, [])


def test_stm():
    corpus = read_stm(STM, "ref.stm", Vocabularies())
    assert contents(corpus) == {
        "anne-000": "c #{ d #/ e #}",
        "anne-001": "<unk> a",
        "bob-000": "",
        "bob-001": "x",
    }
    assert corpus.speakers == ["anne", "anne", "bob", "bob"]
    assert corpus.place(2) == ("ref.stm", 6)


@pytest.mark.parametrize(
    ("line", "problem"), [(b"f A s 0", "too few fields"), (b"f A 0 1 a b", "'a' is not a time")]
)
def test_bad_stm(line, problem):
    with pytest.raises(InputError, match=f"ref.stm:8: {problem}"):
        read_stm(STM + line, "ref.stm", Vocabularies())


def test_ctm_words_go_to_segments_by_time_in_any_order():
    text = """; note
f a 9 1 late
f A * * <ALT_BEGIN>
f A 1.5 .2 b 0.5
f A * * <ALT>
f A 1.9 .4 c NA
f A * * <ALT_END>

f A 0 1 a
f A 5 1 unscored
"""
    expected = {"anne-000": "#{ b #/ c #}", "anne-001": "a", "bob-000": "late"}
    assert contents(ctm(text)) == expected
    assert contents(ctm(text, FIRST)) == expected | {"anne-000": "b"}


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("f A 0 1", "too few fields"),
        ("f A 0 nan a", "'nan' is not a time"),
        ("f 1 0 1 a", "on channel '1', only on 'A'"),
        ("h A 0 1 a", "ref.stm has no segments of the file 'h'"),
        ("f A * * <ALT_BEGIN>", "no <ALT_END> closes"),
        ("f A * * <ALT>", "no <ALT_BEGIN> opens"),
    ],
)
def test_bad_ctm(line, problem):
    with pytest.raises(InputError, match=f"hyp.ctm:2: .*{problem}"):
        ctm(f"f A 0 1 a\n{line}\n")


@pytest.mark.parametrize(
    ("optional", "fragments", "counts"),
    [(False, False, (2, 1, 1)), (True, False, (3, 1, 0)), (True, True, (4, 0, 0))],
)
def test_marks_under_equal_costs(optional, fragments, counts):
    corpus = trn("a (uh) { b c / d } wor- (r)\na d word (h)")
    sides = [corpus.transcripts.select(corpus.ids[at : at + 1]) for at in (0, 1)]
    words = corpus.vocabularies.words.words()
    result = align(*sides, COMPUTE_WER, read_marks(words, optional, fragments))
    assert result.total() == Counts(*counts, 0, 1, int(any(counts[1:])))
