import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring_core.errors import InputError
from scoring_core.keyed import KeyedTranscripts, Pairing, keys_of_files
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import split_lines

pytestmark = pytest.mark.every_build


def sides(*id_lists):
    words, keys = Vocabulary(), Vocabulary()
    for ids in id_lists:
        lines = split_lines(b"".join(b"u%d w%d\n" % (n, n) for n in ids), words, keys)
        yield KeyedTranscripts(
            lines.transcripts, lines.keys, words, keys, "text", lambda entry: ("text", entry + 1)
        )


distinct_ids = st.lists(st.integers(0, 12), unique=True)


@given(distinct_ids, distinct_ids)
def test_pairing_agrees_with_a_search(reference_ids, hypothesis_ids):
    references, hypotheses = sides(reference_ids, hypothesis_ids)
    pairing = Pairing(references, hypotheses)
    entries = [hypothesis_ids.index(n) if n in hypothesis_ids else -1 for n in reference_ids]
    assert list(pairing.entries) == entries
    assert list(pairing.found) == [at for at, entry in enumerate(entries) if entry >= 0]
    assert list(pairing.missing) == [at for at, entry in enumerate(entries) if entry < 0]
    assert [hypothesis_ids[at] for at in pairing.unexpected] == [
        n for n in hypothesis_ids if n not in reference_ids
    ]
    ordered = pairing.hypotheses_in_order()
    for at, entry in enumerate(entries):
        assert list(ordered[at]) == (list(references.transcripts[at]) if entry >= 0 else [])


@pytest.mark.parametrize("id_lists", [([1, 2, 3, 2], [1]), ([1], [1, 2, 3, 2, 1])])
def test_a_duplicate_names_both_places(id_lists):
    with pytest.raises(InputError, match=r"^text:4: duplicate .* 'u2', first seen at text:2$"):
        Pairing(*sides(*id_lists))


def test_sides_with_separate_vocabularies_are_refused():
    with pytest.raises(ValueError, match="same vocabulary"):
        Pairing(*sides([1]), *sides([2]))


def test_keys_of_files():
    names = {
        b"a/NU-1.street.phn": b"NU-1.street",
        b"C:\\data\\x.wrd": b"x",
        b"v1.2/plain": b"plain",
        b"a/.hidden": b".hidden",
        b"": b"",
    }
    keys = Vocabulary()
    assert list(map(keys.word, keys_of_files(list(names), keys))) == list(names.values())
