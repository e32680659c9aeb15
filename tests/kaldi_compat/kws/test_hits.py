import random
import warnings

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from kaldi_compat.formats.hit_scanner import BLOCK_HITS
from kaldi_compat.formats.hits import hits_from_rows, parse_hits, read_hit_table
from scoring_core.errors import InputError
from scoring_core.runtime.c_numbers import f32
from scoring_core.runtime.vocabulary import Vocabulary
from tests.recorded import FIXTURES

pytestmark = pytest.mark.every_build


def rows(hits, keywords):
    names = [keywords.word(keyword).decode() for keyword in hits.keywords]
    return list(zip(names, hits.utterances, hits.starts, hits.ends, hits.scores, strict=True))


@pytest.mark.parametrize("name", ["atwv-io/hyp", "atwv-scores/hyp3", "atwv-scores/fraction"])
def test_text_hits_agree_with_kaldi_io(name, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")  # Its import edits PATH, which this restores.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import kaldi_io
    theirs = [
        (key, *map(int, vector[:3]), f32(vector[3]))
        for key, vector in kaldi_io.read_vec_flt_ark(str(FIXTURES / name))
    ]
    keywords = Vocabulary()
    assert rows(read_hit_table(f"ark:{FIXTURES / name}", keywords)[0], keywords) == theirs != []


@given(
    st.from_regex(
        r"[+-]?([0-9]{1,25}\.?[0-9]{0,25}|\.[0-9]{1,25})([eE][+-]?[0-9]{1,2})?", fullmatch=True
    )
)
@example("1.0000000596046447753906251")  # Just past the midpoint of two single-precision numbers.
@example("1.000000059604644775")
@example("2.9999999999999999")
@example("18446744073709551617")
@example("0e999")
def test_numbers_round_as_in_c(text):
    hits = parse_hits(f"K {text} 0 0 {text}".encode(), "file", Vocabulary())
    whole = int(float(text))
    assert hits.utterances[0] == (whole if abs(whole) < 2**31 else -(2**31))
    assert hits.scores[0].hex() == f32(float(text)).hex()


@pytest.mark.parametrize("count", [1, 40, BLOCK_HITS + 40])
def test_runs_of_keywords_that_start_alike(count):
    rng = random.Random(count)
    names = ["K", "K1", "K10", "K1-long-keyword", "K1-long-keyworD", "K1-long-keyword2"]
    expected = [(rng.choice(names), 1, 2, 3, 0.5)]
    while len(expected) < count:
        expected.append(rng.choice([expected[-1], (rng.choice(names), 1, 2, 3, 0.5)]))
    text = "\n".join(row[0] + rng.choice("  \t") + "1 2 3 .5" for row in expected)
    keywords = Vocabulary()
    assert rows(parse_hits(text.encode(), "file", keywords), keywords) == expected


def test_the_keyword_of_an_entry_that_is_cut_short_is_not_kept(tmp_path):
    (tmp_path / "hits").write_text("A 1 2 3 1\nA 4 5 6 1\nB")
    keywords = Vocabulary()
    assert len(read_hit_table(f"ark,p:{tmp_path / 'hits'}", keywords)[0]) == 2
    assert keywords.words() == [b"A"]


@pytest.mark.parametrize(
    "text", ["nan", "inf", "1e400", "1_0", "0x1", "1e", "1e+", ".", "-", "1,5"]
)
def test_what_a_cpp_stream_refuses(text):
    with pytest.raises(InputError, match="file:1: a field is not a number"):
        parse_hits(f"K 1 2 3 {text}\n".encode(), "file", Vocabulary())


def test_rows_and_lines_give_the_same_hits_across_blocks():
    rng = random.Random(1)
    given_rows = [(f"K{n % 7}", n, n, -n - 1, rng.random()) for n in range(8193)]
    # In a file, Kaldi cuts the fractions off.
    text = "".join("{} {} {}.9 {}.9 {}\n".format(*row) for row in given_rows)
    keywords = Vocabulary()
    from_rows = hits_from_rows(given_rows, "rows", keywords)
    from_text = parse_hits(text.encode(), "file", keywords, "frames")
    assert rows(from_rows, keywords) == rows(from_text, keywords)


@pytest.mark.parametrize(
    "row",
    [("K", "utt", 1, 2, 1), ("K", 1, 2, 3), ("K", 2**31, 1, 2, 1), ("K", 1, 2, 3, float("nan"))],
)
def test_a_bad_row_is_named(row):
    with pytest.raises(InputError, match="rows:2: "):
        hits_from_rows([("K", 1, 2, 3, 1), row], "rows", Vocabulary())


def test_rows_with_times_in_seconds_are_refused():
    with pytest.raises(InputError, match="rows:2: a time here is not a whole number of frames"):
        hits_from_rows([("a", 1, 0.0, 10.0, 1), ("a", 1, 0.1, 1.5, 1)], "rows", Vocabulary())


def test_a_form_feed_after_a_key_is_read_with_a_warning(tmp_path):
    (tmp_path / "hits").write_bytes(b"a 1 2 3 1\r\nb\f1 2 3 1\n")
    hits, told = read_hit_table(f"ark:{tmp_path}/hits", Vocabulary())
    assert len(hits) == 2
    assert "hits:2: Kaldi misreads a CR or a form feed" in told.reading[0]
