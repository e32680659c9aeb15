"""The API, on sentences in memory."""

import dataclasses
import math
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samescore import (
    Counts,
    InputError,
    LimitError,
    SamescoreError,
    wer,
)
from scoring_core.align.rules import RULES

pytestmark = pytest.mark.every_build

token_lists = st.lists(st.sampled_from(["a", "b", "ab", "一二", "é"]), max_size=8)
pairs = st.lists(st.tuples(token_lists, token_lists), min_size=1, max_size=6)


def test_counts_and_alignment():
    result = wer(["the cat sat down", "yes"], ["the bat sat", "oh yes"])
    assert result.counts == Counts(3, 1, 1, 1, 2, 2)
    assert result.error_rate == 3 / 5
    first = result.utterances[0]
    assert first.alignment == (("the", "the"), ("cat", "bat"), ("sat", "sat"), ("down", None))
    assert [step.kind for step in first.alignment] == ["hit", "substitution", "hit", "deletion"]
    assert result.utterances[-1].alignment[0].kind == "insertion"
    assert [utterance.id for utterance in result.utterances[::-1]] == ["2", "1"]


@given(pairs, st.sampled_from(sorted(RULES)))
def test_every_form_gives_the_same_counts_and_they_add_up(sentences, rule):
    references, hypotheses = zip(*sentences, strict=True)
    result = wer(references, hypotheses, rule=rule)
    strings = [" ".join(words) for words in references], ("\n\t".join(w) for w in hypotheses)
    shuffled = dict(enumerate(references)), dict(reversed(list(enumerate(hypotheses))))
    for sides in (strings, shuffled):
        assert wer(*sides, rule=rule).counts == result.counts
    parts = [wer([said], [heard], rule=rule).counts for said, heard in sentences]
    assert [utterance.counts for utterance in result.utterances] == parts
    assert sum(pickle.loads(pickle.dumps(parts))) == result.counts
    assert sum(error.times for error in result.commonest_errors()) == result.counts.errors


@given(pairs)
def test_characters_are_scored_as_lists_of_characters_are(sentences):
    sides = list(zip(*sentences, strict=True))
    spelled = wer(*([list("".join(words)) for words in side] for side in sides))
    result = wer(*(["\u3000 ".join(words) for words in side] for side in sides), characters=True)
    assert list(result.utterances) == list(spelled.utterances)


def test_a_token_is_one_word_whatever_it_holds():
    assert wer([["New York", "a"]], [["New", "York", "a"]]).counts == Counts(1, 1, 0, 1, 1, 1)
    assert wer([[""], ["a", ""]], [[], ["", "a"]]).counts == Counts(1, utterances=2)
    assert wer([[1, 2, 3], "a b"], ["1 2 4", ("a", "b")]).counts == Counts(4, 1, 0, 0, 2, 1)


@given(st.lists(st.lists(st.text("a \t\n\f", min_size=1, max_size=2), max_size=3), max_size=3))
def test_tokens_come_back_as_they_went_in(sentences):
    alignments = [utterance.alignment for utterance in wer(sentences, sentences).utterances]
    assert [[step.reference for step in steps] for steps in alignments] == sentences


@pytest.mark.parametrize(
    ("reference", "hypothesis", "options", "words", "errors"),
    [
        ("sil a b sil", "a sp c", {"ignore": "sil sp"}, 2, 1),
        ("a b c", "c a b", {"equal": ["a b", ("c", "b")]}, 3, 0),
        ("a uh", "um a", {"equal": "uh um", "ignore": ["um"]}, 1, 0),
        ("École SIL", "école", {"ignore_case": True, "ignore": "Sil"}, 1, 0),
        ("École", "école", {}, 1, 1),
        ("<unk> 你好。", "你 号", {"characters": True, "ignore": "<unk> 。"}, 2, 1),
        ("colour", "color", {"characters": True, "equal": "color colour"}, 5, 0),
    ],
)
def test_ignored_and_equal_words(reference, hypothesis, options, words, errors):
    result = wer(reference, hypothesis, **options)
    assert (result.counts.words, result.counts.errors) == (words, errors)
    assert (result.signature == wer("a", "a").signature) == (not options)


def test_a_long_word_list_is_signed_by_its_digest():
    first, second, third = (
        wer("a", "a", ignore=map(str, numbers)).signature
        for numbers in (range(99), reversed(range(99)), range(98))
    )
    assert first == second != third
    assert len(first) < 150


@pytest.mark.parametrize(
    "options",
    [
        {"speaker_mask": "%%_*"},
        {"speaker_pattern": "([^_]+)_"},
        {"speakers": ["bo", "al", "bo"]},
        {"speakers": {"al_1": "al", "bo_1": "bo", "bo_2": "bo", "cy_1": "cy"}},
    ],
)
def test_speakers(options):
    result = wer({"bo_1": "a b", "al_1": "a", "bo_2": "c"}, {"al_1": "a", "bo_1": "a"}, **options)
    expected = [("al", Counts(1, 0, 0, 0, 1, 0)), ("bo", Counts(1, 0, 2, 0, 2, 2))]
    assert list(result.speakers.items()) == expected
    assert result.utterances[1].speaker == "al"


def test_a_result_is_frozen_and_can_be_pickled():
    result = wer({"u1": "a b", "u2": "c"}, {"u1": "a c"}, speaker_mask="%*", ignore_case=True)
    copy = pickle.loads(pickle.dumps(result))
    for name in ("counts", "interval", "speakers", "absent", "signature"):
        assert getattr(copy, name) == getattr(result, name)
    assert list(copy.utterances) == list(result.utterances)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.counts = Counts()


def test_ids_that_do_not_match_are_shown_from_each_side():
    with pytest.raises(InputError) as raised:
        wer({f"r{n}": "a" for n in range(9)}, {"r0": "a", "h1": "a", "h2": "a"})
    assert str(raised.value).splitlines()[1:] == [
        "  only in hypothesis: h1, h2",
        "  only in reference: r1, r2, r3, r4, r5 and 3 more",
    ]


@pytest.mark.parametrize(
    ("reference", "hypothesis", "options", "message"),
    [
        (["a", "b"], ["a"], {}, "this has 1 and reference has 2"),
        ({"u": "a"}, ["a"], {}, "hypothesis: this has no utterance ids"),
        (["a", "b"], ["a", None], {}, "number 2 is None"),
        (["a"], [math.nan], {}, "number 1 is nan"),
        (["a"], [b"a"], {}, "number 1 is b'a'"),
        (["a"], [[1.5]], {}, r"number 1 is \[1.5\]"),
        ({"a"}, ["a"], {}, "not set"),
        (None, "a", {}, "not NoneType"),
        ({1: "a", "1": "b"}, {1: "a"}, {}, "duplicate utterance id '1'"),
        (__file__, __file__, {}, "names a file; pass Path"),
        (Path("no such file"), "a", {}, "no such file: cannot be read"),
        ("\ud800", "a", {}, "cannot be written in utf-8"),
        ("a", "a", {"rule": "x"}, "choose from htk"),
        ("a", "a", {"equal": ["a", "b"]}, "groups such as"),
        ("missing/ref.txt", "a", {}, "names a file"),
        ("a", None, {}, "give the hypotheses too"),
        ("a", "a", {"mode": "some"}, "choose from all"),
        ({"u": "a", "v": "b"}, {"u": "a"}, {"mode": "strict"}, "'v' has no hypothesis"),
        ({"u": "a"}, {"v": "a"}, {"mode": "present"}, "'v' has no reference"),
        ("a", "a", {"normalize": "upper"}, "choose from punctuation"),
        ("a", "a", {"normalize": len}, "must return a sentence"),
        ("a", "a", {"keep_spaces": True}, "needs --characters"),
        ("a", "a", {"characters": True, "mixed": True}, "not both"),
        ("a", "a", {"ref_column": "text"}, "not a table"),
        ("a", "a", {"speaker_pattern": "("}, "is not valid"),
        ("a", "a", {"speaker_pattern": "1"}, "needs a group"),
        ("a", "a", {"speaker_pattern": "(x)?"}, "finds no speaker in the utterance id '1'"),
        ("a", "a", {"encoding": "x"}, "no text encoding"),
        ("a", "a", {"seed": 0.5}, "seed"),
        ("a", "a", {"replications": 10**9}, "replications"),
        ("a", "a", {"speakers": {}}, "no speaker for 1 of the 1"),
        ("a", "a", {"speakers": ["a", "b"]}, "there are 2 for 1"),
        ("a", "a", {"speaker_mask": "*"}, "needs a %"),
        ("a", "a", {"speaker_mask": "%%"}, "does not fit the utterance id '1'"),
    ],
)
def test_bad_arguments_raise_and_print_nothing(reference, hypothesis, options, message, capfd):
    with pytest.raises(SamescoreError, match=message):
        wer(reference, hypothesis, **options)
    assert capfd.readouterr() == ("", "")


def test_an_overlong_utterance_is_named(build):
    if build == "uncompiled":
        pytest.skip("too slow to read")
    with pytest.raises(LimitError, match="'long': an utterance has 1,000,001 words"):
        wer({"long": "a " * 1_000_001}, {})


def test_none_is_no_words_and_speakers_may_be_generated():
    result = wer(["x", "y"], ["x", "z"], ignore=None, equal=None, speakers=iter("ab"))
    assert result.speakers["b"] == Counts(0, 1, 0, 0, 1, 1)
