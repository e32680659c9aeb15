import random
from array import array

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring_core.line_splitter import BLOCK_BYTES, LineSplitter, split_keyed_lines, split_lines
from scoring_core.runtime.vocabulary import Vocabulary
from tests.scoring_core.batches import from_ids

pytestmark = pytest.mark.every_build

PIECES = [b" ", b"\n", b"\r\n", b"\t", b"a", b"b", b"\0", b"\xa0", b"\x1c", b"seven77", b"eight888"]


def assert_splits_as_python_does(data):
    words, keys = Vocabulary(), Vocabulary()
    expected = [line.split() for line in data.split(b"\n")]
    plain = split_lines(data, words)
    assert [[words.word(token) for token in line] for line in plain] == expected
    keyed = split_keyed_lines(data, words, keys)
    assert [
        (number, [keys.word(key), *map(words.word, line)])
        for number, key, line in zip(keyed.numbers, keyed.keys, keyed.transcripts, strict=True)
    ] == [(number, line) for number, line in enumerate(expected, 1) if line]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map(b"".join))
def test_split_lines(data):
    assert_splits_as_python_does(data)


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=20).map(b"".join), min_size=1))
def test_text_in_parts_splits_as_if_they_were_lines_of_one(parts):
    words = Vocabulary()
    splitter = LineSplitter(words, size=20)
    for part in parts:
        splitter.add(part)
    assert list(splitter.transcripts()) == list(split_lines(b"\n".join(parts), words))


@pytest.mark.parametrize("pieces", [PIECES, [b"a", b" "], [b"\n"], [b"a\n"], [b"a"]])
def test_split_lines_across_blocks(pieces):
    assert_splits_as_python_does(b"".join(random.Random(1).choices(pieces, k=BLOCK_BYTES + 999)))


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=4).map(b"".join), max_size=200))
def test_vocabulary_numbers_words_in_order(words):
    vocabulary = Vocabulary()
    distinct = list(dict.fromkeys(words))
    assert [vocabulary.intern(word) for word in words] == [distinct.index(word) for word in words]
    assert vocabulary.words() == distinct
    assert [vocabulary.find(word) for word in distinct] == list(range(len(vocabulary)))
    assert vocabulary.find(b"absent") == -1
    text, offsets = vocabulary.spellings()
    assert [text[offsets[n] : offsets[n + 1]] for n in range(len(distinct))] == distinct


@pytest.mark.parametrize("room", [0, 64, 65, 300])
def test_a_vocabulary_grows_past_the_room_that_was_reserved(room):
    vocabulary, words = Vocabulary(), [b"word number %d" % number for number in range(700)]
    vocabulary.reserve(room)
    assert list(vocabulary.intern_all(words * 2)) == [*range(700)] * 2
    assert vocabulary.words() == words


def test_select_and_relabel():
    chosen = from_ids([[0, 1], [2, 1, 0]]).select(array("i", [1, -1, 1, 0]))
    assert [list(tokens) for tokens in chosen] == [[2, 1, 0], [], [2, 1, 0], [0, 1]]
    relabelled = chosen.relabel(array("i", [5, -1, 6]))
    assert [list(tokens) for tokens in relabelled] == [[6, 5], [], [6, 5], [5]]
