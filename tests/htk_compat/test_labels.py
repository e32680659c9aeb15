import random
from array import array

import pytest

from htk_compat.formats.labels import read_labels
from htk_compat.formats.passages import HtkFile, Passages
from scoring_core.runtime.vocabulary import Vocabulary

pytestmark = pytest.mark.every_build

FIELDS = ["a", "e5", "seven77", "eight888", "a_word_of_over_sixteen", "0", "1234567", "123456789"]
FIELDS += ["-2.5", "it's", '"a b"', "\\101", "é", "\x01", "a\x01", "'", ".", "///", "!", "\0"]


def parse(text, timed):
    passages, words = Passages(), Vocabulary()
    labels = read_labels(
        passages, array("i", [passages.add_file(HtkFile("x", text))]), words, 0, timed
    )
    lists = [list(map(words.word, tokens)) for tokens in labels.lists()]
    return lists, labels.notes, str(labels.failure)


def test_the_shortcut_for_plain_lines_changes_nothing():
    """Asking for times turns the shortcut off."""
    rng = random.Random(1)
    for _ in range(1500):
        lines = [
            rng.choice([" ", " ", " ", "\t"]).join(rng.choices(FIELDS, k=rng.randint(0, 5)))
            for _ in range(rng.randint(0, 6))
        ]
        text = rng.choice(["\n", "\r\n", "\r", " \n"]).join(lines).encode()
        assert parse(text, False) == parse(text, True), text


@pytest.mark.parametrize(
    "number", ["0", "-0.1", "+7", "1e3", "1-2", "1.2.3", "-1234.567891", "12345678901234567.891"]
)
def test_scores_are_read_as_c_reads_them(number):
    passages = Passages()
    chosen = array("i", [passages.add_file(HtkFile("x", f"0 25 a {number}".encode()))])
    expected = {"1-2": 1, "1.2.3": 1.2}.get(number) or float(number)
    assert list(read_labels(passages, chosen, Vocabulary(), 0, True).times) == [0, 25, expected]


def test_many_blocks():
    words = [b"w%d" % number for number in range(9000)]
    text = b"///\n".join(b"0 1 %b -1\n" % word for word in words[:700]) + b"\n".join(words[700:])
    lists = parse(text, False)[0]
    assert lists == [[word] for word in words[:699]] + [words[699:]]
