"""What counts as the same word, and as a unit. jiwer is the judge where it has the same idea."""

import pickle
import unicodedata

import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samescore import Counts, InputError, cer, wer, wer_each

pytestmark = pytest.mark.every_build


def nfd(text):
    return unicodedata.normalize("NFD", text)


def units(sentence, **options):
    return [step.reference for step in wer([sentence], [""], **options).utterances[0].alignment]


@pytest.mark.parametrize("word", ["café", "한글", "إِلَّا", "Việt"])
def test_words_and_ids_that_look_the_same_are_the_same(word):
    assert wer({word: word}, {nfd(word): [nfd(word)]}, speakers={nfd(word): "al"}).counts.hits == 1
    assert cer(word, nfd(word)).counts.errors == 0
    assert wer(word, nfd(word), normalize="none").counts.errors == 1


def test_every_kind_of_white_space_parts_words():
    spaces = [chr(code) for code in range(0x3001) if chr(code).isspace()]
    for space in set(spaces) - set("\x1c\x1d\x1e\x1f"):  # Only Python takes those for spaces.
        assert units(f"\ufeffé{space}b{space}") == ["é", "b"]
    assert units("a\xa0b", normalize="none") == ["a\xa0b"]
    assert units("a\u200cb\u2030c") == ["a\u200cb\u2030c"]


def test_case_is_folded_fully_in_words_and_ids():
    result = wer({"Utt_É": "Straße ΟΔΟΣ"}, {"UTT_é": "STRASSE οδοσ"}, ignore_case=True)
    assert (result.counts.errors, result.utterances[0].id) == (0, "Utt_É")
    twins = {"aB": "x", "Ab": "y"}
    assert wer(twins, twins, ignore_case=True).counts.hits == 2
    with pytest.raises(InputError, match="'ab' has no reference"):
        wer(twins, {"ab": "x"}, ignore_case=True)


@pytest.mark.parametrize(
    ("sentence", "options", "expected"),
    [
        ("«Well», don't — हिन्दी।", {"normalize": "punctuation"}, "Well dont हिन्दी"),
        ("ｗｉｆｉ ﬁ ﷺ", {"normalize": "nfkc"}, "wifi fi صلى الله عليه وسلم"),  # noqa: RUF001
        (
            "Mr. Smith won't pay $5!",
            {"normalize": "whisper-english"},
            "mister smith will not pay $5",
        ),
        ("हिन्दी, (noise) Ok", {"normalize": "whisper-basic"}, "हिन्दी ok"),
        ("a-b c", {"normalize": [lambda s: s.replace("-", " "), "punctuation"]}, "a b c"),
        ("a-b c", {"normalize": ["punctuation", lambda s: s.replace("-", " ")]}, "ab c"),
        ("[noise] noise uh,", {"normalize": "punctuation", "ignore": "[noise] uh"}, "noise"),
        ("you know you know me you", {"ignore": ["you know"]}, "me you"),
        ("You Know it", {"ignore": ["you know"], "ignore_case": True}, "it"),
        ("you know", {"ignore": "you know"}, ""),
        ("alright all right all", {"equal": [("all right", "alright")]}, "all right all right all"),
        ("a b c a b", {"equal": [("x", "a b"), ("y", "a b c")]}, "y x"),
        (["New York", "a"], {"ignore": ["New York"]}, "a"),
        ("打开wifi吧 ラーメン ok", {"mixed": True}, "打 开 wifi 吧 ラ ー メ ン ok"),
        ("好那个好", {"characters": True, "ignore": ["那个"]}, "好 好"),
        ("在臺灣", {"mixed": True, "equal": [("台湾", "臺灣")]}, "在 台 湾"),
        ("开wifi\uff0cgps。", {"mixed": True, "normalize": "punctuation"}, "开 wifi gps"),
        ("嗯好 uh", {"mixed": True, "ignore": "嗯 uh"}, "好"),
    ],
)
def test_units(sentence, options, expected):
    assert units(sentence, **options) == expected.split()
    assert wer("a", "a", **options).signature != wer("a", "a").signature


sentences = st.lists(
    st.text("ab,'é好 ", max_size=12).map(lambda s: " ".join(s.split())), min_size=2
)


@given(sentences)
def test_the_figures_are_jiwers(texts):
    said, heard = [f"x {text}".strip() for text in texts], texts[::-1]
    assert cer(said, heard, keep_spaces=True).error_rate == pytest.approx(jiwer.cer(said, heard))
    bare = jiwer.RemovePunctuation()
    expected = jiwer.wer(bare(said), bare(heard))
    assert wer(said, heard, normalize="punctuation").error_rate == pytest.approx(expected)


@pytest.mark.parametrize(
    ("said", "heard", "advice"),
    [
        ("而 对 楼市 成交", "而 对 楼 市 成 交", "One side has words and the other characters"),
        (["turn left"], ["turn right"], "Most tokens are whole sentences"),
    ],
)
def test_advice_on_units(said, heard, advice):
    assert wer([said], [heard]).advice[0].startswith(advice)


def test_a_result_with_a_function_can_be_pickled():
    result = wer("A", "a", normalize=lambda text: text.lower())
    assert pickle.loads(pickle.dumps(result)).signature == result.signature


def test_mode_present_scores_what_every_system_has():
    said = {"a": "x", "b": "x y", "c": "x y z"}
    systems = {"one": {"c": "x", "a": "x", "extra": "x"}, "two": {"c": "x y", "b": "x"}}
    one, two = wer_each(said, systems, mode="present", speakers=["al", "bo", "cy"])
    assert (one.speakers, two.counts) == (
        {"cy": Counts(1, 0, 2, 0, 1, 1)},
        Counts(2, 0, 1, 0, 1, 1),
    )
    assert one.advice == ("Hypotheses with no reference, left out: 1",)
