import re
from array import array

import pytest
from hypothesis import given
from hypothesis import strategies as st

from htk_compat.formats.mlf import read_mlf
from htk_compat.formats.passages import HtkFile
from htk_compat.formats.patterns import match
from htk_compat.hresults.pattern_index import PatternIndex

pytestmark = pytest.mark.every_build


def text(alphabet, longest):
    return st.text(alphabet, max_size=longest).map(str.encode)


def by_regex(pattern, name):
    found = re.fullmatch(
        pattern.replace(b"?", b".").replace(b"*", b".*").replace(b"%", b"(.)"), name
    )
    return found and b"".join(found.groups())


@given(text("ab*?%", 7), text("ab", 9))
def test_masks_capture_as_a_greedy_regex_does(mask, name):
    assert match(mask, name, True) == by_regex(mask, name)


def test_many_stars_do_not_backtrack():
    assert match(b"b" + b"*a" * 40, b"a" * 300, False) is None
    assert match(b"*a" * 40 + b"*b*", b"a" * 300, True) is None


def matches(pattern, name):
    if pattern.startswith(b"*/") and not set(pattern[1:]) & set(b"*?"):
        return name.split(b"/")[-1] == pattern[2:]
    return by_regex(pattern, name) is not None


@given(
    st.lists(text("ab/", 3) | text("ab/", 2).map(b"*/".__add__) | text("ab/*?", 4)), text("ab/", 4)
)
def test_the_index_finds_what_a_scan_does(patterns, name):
    mlf = read_mlf(HtkFile("m", b"#!MLF!#\n" + b"".join(b'"%b"\n.\n' % p for p in patterns)))
    index = PatternIndex()
    index.extend(mlf.text, mlf.name_spans, mlf.kinds)
    expected = [entry for entry, pattern in enumerate(patterns) if matches(pattern, name)]
    for start in range(len(patterns)):
        first = next((entry for entry in expected if entry >= start), len(patterns))
        assert index.first_match(name, start) == first
    (sole,) = index.sole_matches(name, array("q", [0, len(name)]))
    assert sole < 0 or expected == [sole]
