from array import array

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring_core.corpus import keyed_lines
from scoring_core.ids import grouped, ids_of_files
from scoring_core.pairing import DuplicateIdError, Pairing, UnmatchedIdsError
from scoring_core.runtime.vocabulary import Vocabularies, Vocabulary

pytestmark = pytest.mark.every_build


def sides(*id_lists):
    vocabularies = Vocabularies()
    for ids in id_lists:
        yield keyed_lines(b"".join(b"u%d w%d\n" % (n, n) for n in ids), "text", vocabularies)


distinct_ids = st.lists(st.integers(0, 12), unique=True)


@given(distinct_ids, distinct_ids)
def test_pairing_agrees_with_a_search(reference_ids, hypothesis_ids):
    references, hypotheses = sides(reference_ids, hypothesis_ids)
    try:
        pairing = Pairing(references, hypotheses)
        assert not pairing.unexpected
    except UnmatchedIdsError as error:
        pairing = error.pairing
        assert pairing.unexpected
    entries = [hypothesis_ids.index(n) if n in hypothesis_ids else -1 for n in reference_ids]
    assert list(pairing.entries) == entries
    assert list(pairing.found) == [at for at, entry in enumerate(entries) if entry >= 0]
    assert list(pairing.missing) == [at for at, entry in enumerate(entries) if entry < 0]
    assert [hypothesis_ids[at] for at in pairing.unexpected] == [
        n for n in hypothesis_ids if n not in reference_ids
    ]


@pytest.mark.parametrize("id_lists", [([1, 2, 3, 2], [1]), ([1], [1, 2, 3, 2, 1])])
def test_a_duplicate_names_both_places(id_lists):
    with pytest.raises(
        DuplicateIdError, match=r"^text:4: duplicate .* 'u2', first seen at text:2$"
    ):
        Pairing(*sides(*id_lists))


def test_ids_of_files():
    names = {
        b"a/NU-1.street.phn": b"NU-1.street",
        b"C:\\data\\x.wrd": b"x",
        b"v1.2/plain": b"plain",
        b"a/.hidden": b".hidden",
        b"": b"",
    }
    keys = Vocabulary()
    assert list(map(keys.word, ids_of_files(list(names), keys))) == list(names.values())


@given(st.lists(st.integers(0, 4)))
def test_grouped_lists_the_members_of_each_group_in_order(groups):
    expected = [[at for at, own in enumerate(groups) if own == group] for group in range(5)]
    assert list(map(list, grouped(array("i", groups), 5))) == expected
