"""Sentences and token lists in memory, and the loops that rewrite them, against plain Python."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import samescore
from samescore.formats.sentences import BATCH_SENTENCES

pytestmark = pytest.mark.every_build

TOKENS = ["", "a", "b c", " d\t", "é", "語", "\udcff", "x" * 700, 0, 9, 10, -3, True]
TOKENS += [10**digits - less for digits in (2, 3, 4, 5, 6, 10, 20) for less in (0, 1)]


def units(references, **options):
    result = samescore.wer(references, [""] * len(references), **options)
    return [[step.reference for step in utterance.alignment] for utterance in result.utterances]


def spelled(tokens):
    return [token if isinstance(token, str) else str(int(token)) for token in tokens if token != ""]


@given(st.lists(st.lists(st.sampled_from(TOKENS), max_size=90), min_size=1, max_size=3))
def test_each_token_is_one_word(sentences):
    assert units(sentences) == list(map(spelled, sentences))


def test_batches_of_either_form_follow_one_another():
    rng = random.Random(1)
    expected = [rng.choices("abc", k=rng.randrange(3)) for _ in range(2 * BATCH_SENTENCES + 5)]
    sentences = list(map(" ".join, expected))
    sentences[3] = "\f" + sentences[3]
    sentences[BATCH_SENTENCES + 1] = tuple(expected[BATCH_SENTENCES + 1])
    assert units(sentences) == expected


def test_a_bad_sentence_is_named_by_its_place_in_the_whole_list():
    sentences = ["a"] * BATCH_SENTENCES + [["a", 1], [1.0]]
    with pytest.raises(samescore.InputError, match=rf"number {len(sentences)} is \[1.0\]"):
        units(sentences)


@given(st.lists(st.text("a語😀 \u3000", max_size=12), max_size=5), st.booleans())
def test_characters(tokens, keep_spaces):
    expected = list((" " * keep_spaces).join(" ".join(tokens).split()))
    assert units([tokens], characters=True, keep_spaces=keep_spaces) == [expected]


@given(
    st.lists(st.text("abc", max_size=9), min_size=1, max_size=3),
    st.sets(st.text("abcd", min_size=1, max_size=3), max_size=4),
)
def test_phrases_are_dropped_from_the_left_and_the_longest_first(sentences, phrases):
    pattern = "|".join(sorted(phrases, key=len, reverse=True))
    expected = [list(re.sub(pattern, "", sentence)) for sentence in sentences]
    assert units(list(map(list, sentences)), ignore=list(map(" ".join, phrases))) == expected


@pytest.mark.parametrize("name", ["my own best first try.txt", "my ref"])
def test_a_file_s_name_with_spaces_is_not_scored_as_a_sentence(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text("a b")
    with pytest.raises(samescore.SamescoreError, match="names a file"):
        samescore.wer(name, "a b")


def test_every_wide_space_splits_words():
    spaces = [chr(code) for code in range(0x80, 0x3001) if chr(code).isspace()]
    assert [units([f"é{space}あ"]) for space in spaces] == [[["é", "あ"]]] * len(spaces)
