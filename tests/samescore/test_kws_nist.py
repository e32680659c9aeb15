import dataclasses
import gzip
import json
import random
import re
import shutil
from itertools import starmap

import pytest

from samescore import InputError, LimitError, kws_alignment, kws_nist
from tests.recorded import FIXTURES
from tests.samescore.samples import samescore

pytestmark = pytest.mark.every_build

NAMES = ("ref.rttm", "new.xml", "ecf.xml", "kwlist.xml")
COMMAND = ["kws", "ref.rttm", "new.xml", "--ecf", "ecf.xml", "--kwlist", "kwlist.xml"]
KWSEVAL = [0.7369, 0.7469, 0.8347, 0.9302]  # ATWV, MTWV, OTWV and STWV, from F4DE 3.5.0.


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES / "kws-nist", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def score(**options):
    return kws_nist("ref.rttm", "new.xml", ecf="ecf.xml", kwlist="kwlist.xml", **options)


def values(result):
    return [round(value, 4) for value in (result.atwv, result.mtwv, result.otwv, result.stwv)]


def edit(path, old, new, count=1):
    data = path.read_bytes()
    assert old in data
    path.write_bytes(data.replace(old, new, count))


def write_job(folder, keyword, words, hits, excerpts=((1, 0, 10_001, "bnews"),), normalize=""):
    """A word is 'start duration spelling [subtype [speaker]]', and a hit (start, length, score)."""
    records = [[*word.split(), *["lex", "ann"][len(word.split()) - 3 :]] for word in words]
    lexemes = "".join(f"LEXEME a 1 {' '.join(fields)} <NA>\n" for fields in records)
    hit = '<kw file="a" channel="1" tbeg="{}" dur="{}" score="{}" decision="YES"/>'
    excerpt = '<excerpt audio_filename="x/a.sph" channel="{}" tbeg="{}" dur="{}" source_type="{}"/>'
    found = "".join(starmap(hit.format, hits))
    wanted = f'<kw kwid="K"><kwtext>{keyword}</kwtext></kw>'
    files = (
        lexemes + "SPEAKER a 2 0 1 <NA> <NA> bob <NA>",
        f'<kwslist><detected_kwlist kwid="K">{found}</detected_kwlist></kwslist>',
        f"<ecf>{''.join(starmap(excerpt.format, excerpts))}</ecf>",
        f'<kwlist compareNormalize="{normalize}">{wanted}</kwlist>',
    )
    for name, text in zip(NAMES, files, strict=True):
        (folder / name).write_text(text, encoding="utf-8")


def test_the_values_and_groups_are_kwseval_s():
    result = score(by="oov")
    assert (values(result), result.duration, result.warnings) == (KWSEVAL, 14_400, ())
    assert [(group.value, group.references, values(group)) for group in result.groups] == [
        ("IV", 226, [0.7861, 0.7969, 0.8663, 0.9384]),
        ("OOV", 40, [0.5596, 0.6376, 0.7209, 0.9007]),
    ]
    assert score(threshold=result.mtwv_threshold).atwv == result.mtwv


def test_groups_are_in_numeric_order_with_the_unlabelled_last(folder):
    edit(folder / "kwlist.xml", b"<value>1<", b"<value>10<")
    edit(folder / "kwlist.xml", b"Words</name><value>2", b"Other</name><value>2")
    result = score(by=["Words"])
    groups = [(group.value, group.keywords) for group in result.groups]
    assert groups == [("1", 15), ("2", 6), ("10", 1), (None, 1)]
    assert result.groups[2].atwv == result.keywords[0].atwv
    with pytest.raises(InputError, match="group by one of 'oov', 'Other', 'Words'"):
        score(by="words")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n" + text.replace("\n", " \n\n").rstrip(),
        lambda text: text.replace(" ", "\t") + "\x1a",
        lambda text: text.replace(">\n<", "><"),
        lambda text: (
            text.replace('" ', '"\n  ')
            .replace('"', "'")
            .replace("/>", "><!----></kw>" if "<kws" in text else "/>")
        ),
        lambda text: re.sub("^<", '\n<?xml version="1.0"?>\n<!DOCTYPE x>\n<', text),
        lambda text: re.sub(r"<kwtext>(\w+) ", r"<kwtext>\n <![CDATA[\1]]>&#32;\n ", text),
        lambda text: text.replace("<NA>", "0.5 <NA> ;; a comment").replace("LEXEME", "lexeme"),
        lambda text: re.sub(r'(?<= file=")(\w+)', r"audio/\1.sph", text),
    ],
)
def test_files_as_they_are_saved_give_the_same_result(save, folder):
    clean = score()
    for name in NAMES:
        (folder / name).write_bytes(save((folder / name).read_text()).encode())
    assert score() == clean


def test_the_order_of_lines_changes_neither_the_values_nor_the_csv(folder):
    score(csv="first.csv")
    lines = (folder / "ref.rttm").read_text().splitlines(keepends=True)
    (folder / "ref.rttm").write_text("".join(random.Random(1).sample(lines, len(lines))))
    hits = (folder / "new.xml").read_text()
    reverse = lambda found: "".join(found[0].splitlines(keepends=True)[::-1])  # noqa: E731
    (folder / "new.xml").write_text(re.sub(r"(<kw .*\n)+", reverse, hits))
    assert values(score(csv="second.csv")) == KWSEVAL
    first, second = ((folder / name).read_text() for name in ("first.csv", "second.csv"))
    assert first == second
    assert values(kws_alignment("first.csv", 14_400)) == KWSEVAL


@pytest.mark.parametrize(
    ("keyword", "words", "options", "count"),
    [
        ("a b", ["0.1 0.2 a", "0.8 1 b"], {}, 1),
        ("a b", ["0 1 a", "1.51 1 b", "5 1 a", "6 1 b"], {}, 1),
        ("a b", ["0 1 a", "1.51 1 b"], {"word_gap": 0.51}, 1),
        ("a a", ["0 1 a", "1 1 a", "2 1 a"], {}, 2),
        ("a b", ["0 1 a", "1 0.1 x lex bob", "1.2 1 b", "5 1 a", "6 1 b lex bob"], {}, 1),
        ("a b", ["0 1 a frag", "1 1 b", "3 1 a fp", "4 1 b", "6 1 a", "7 1 b frag"], {}, 1),
        ("a b", ["0 1 A", "1 1 b", "3 1 a", "4 1 B"], {}, 1),
        ("a b", ["10000 1 a", "10001 1 b", "10003 1 a", "10004 1 b"], {}, 1),
        ("R&amp;D", ["0 1 R&D"], {}, 1),
    ],
)
def test_occurrences(keyword, words, options, count, folder):
    write_job(folder, keyword, words, [])
    assert score(**options).keywords[0].references == count


def test_lowercase_applies_to_both_sides(folder):
    write_job(folder, "Été", ["0 1 éTÉ"], [(0, 1, 1)], normalize="lowercase")
    assert score().atwv == 1


def test_the_best_hit_gives_way_so_that_both_references_match(folder):
    write_job(folder, "a", ["1 1 a", "2.5 1 a"], [(1.6, 1, 0.9), (0.5, 1, 0.2), (0.6, 1, 0.1)])
    result = score()
    assert (result.stwv, result.keywords[0].false_alarms, result.mtwv_threshold) == (1, 1, 0.2)
    assert score(hit_margin=0.05).stwv == 0.5


def test_scores_keep_their_double_precision(folder):
    write_job(folder, "a", ["1 1 a"], [(1, 1, 0.9999999999), (9, 1, 0.9999999998)])
    assert score(csv="ali.csv").mtwv == kws_alignment("ali.csv", 10_001).mtwv == 1


def test_trials_and_scope(folder):
    excerpts = [(1, 0, 100, "cts"), (2, 60, 100, "cts"), (1, 200, 50.8, "splitcts")]
    write_job(folder, "a", ["1 1 a", "150 1 a"], [(99, 1, 1), (99.5, 1, 1), (150, 1, 1)], excerpts)
    result = score()
    assert (result.duration, result.hits_outside) == (60 + 100 + 25, 2)
    assert (result.keywords[0].references, result.keywords[0].false_alarms) == (1, 1)


def test_a_crowd_past_the_limit_is_refused(folder):
    write_job(folder, "a", ["1 1 a"] * 400, [(1, 1, 1)] * 400)
    with pytest.raises(LimitError, match="over 100,000 pairs"):
        score()


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("new.xml", b"</kwslist>", b"", "new.xml:[0-9]+: broken XML .* cut short"),
        ("new.xml", b'dur="', b"dur=", "new.xml:3: broken XML at column"),
        ("new.xml", b"KW-01", b"KW-99", "new.xml:2: keyword 'KW-99' is not in kwlist.xml"),
        ("new.xml", b"KW-02", b"KW-01", "'KW-01' has a second"),
        ("new.xml", b'"YES"', b'"yes"', "new.xml:3: decision is 'yes'"),
        ("new.xml", b'score="0.', b'score="0,', "new.xml:3: score is '0,"),
        ("new.xml", b'score="', b'score="nan" x="', "new.xml:3: score is 'nan'"),
        ("new.xml", b" tbeg=", b" start=", "new.xml:3: <kw> lacks the attribute 'tbeg'"),
        ("new.xml", b"<kw ", b"<term ", "new.xml:3: a 'term' element has no place"),
        ("new.xml", b'oov_count="0', b'oov_count="x', "new.xml:2: oov_count is 'x'"),
        ("new.xml", b"<kwslist", b"<kwlist", "new.xml:1: a <kwslist> is expected"),
        ("new.xml", b"<", b'<!DOCTYPE x [<!ENTITY a "b">]><', "new.xml:1: .* not expanded"),
        ("new.xml", b"<", b'<!DOCTYPE x SYSTEM "ecf.xml"><', "new.xml:1: .* not expanded"),
        ("new.xml", b"<", b'<?xml version="1.0" encoding="GB2312"?><', "new.xml:1: .* UTF-8"),
        ("new.xml", b'"show1"', b'"SHOW1.wav"', "new.xml:[0-9]+: .* but file 'show1', channel 1"),
        ("kwlist.xml", b"airport", b"a\xe9roport", "kwlist.xml:3: .* save the file as UTF-8"),
        ("kwlist.xml", b"airport", b" ", "kwlist.xml:5: this keyword has no words"),
        ("kwlist.xml", b"KW-02", b"KW-01", "kwlist.xml:6: keyword 'KW-01' is listed twice"),
        ("kwlist.xml", b"<name>Words</name>", b"", "kwlist.xml:4: an <attr> needs"),
        ("kwlist.xml", b"lowercase", b"lower", "kwlist.xml:1: compareNormalize is 'lower'"),
        ("ecf.xml", b"bnews", b"split", "ecf.xml:2: source_type is 'split'"),
        ("ecf.xml", b'dur="3600', b'dur="-1', "ecf.xml:2: dur is -1"),
        ("ecf.xml", b'channel="1', b'channel="2', "ecf.xml:2: .* has file 'show1', channel 1"),
        ("ref.rttm", b" <NA>", b"", "ref.rttm:1: an RTTM line is"),
        ("ref.rttm", b" lex ", b" more lex ", "ref.rttm:1: an RTTM line is"),
        ("ref.rttm", b".", b",", "ref.rttm:1: a start and a duration are numbers"),
        ("ref.rttm", b"host", b"h\xf4te", "ref.rttm:1: this is not UTF-8"),
    ],
)
def test_faults_name_the_file_and_line(name, old, new, message, folder):
    edit(folder / name, old, new)
    with pytest.raises(InputError, match=message):
        score(csv="ali.csv")
    assert not (folder / "ali.csv").exists()


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("new.xml", b"show", b"talk", "new.xml:3: file 'talk.', channel 1 is in neither"),
        ("new.xml", b"show2", b"talk", "while file 'show2', channel 1 has no hit"),
        ("new.xml", b'channel="1', b'channel="A', "new.xml:3: file 'show.', channel A is in"),
        ("ref.rttm", b"show", b"talk", "ecf.xml:2: .* is not in ref.rttm, which has file 'talk1'"),
        ("ref.rttm", b"show2", b"talk", "ecf.xml:3: file 'show2', .* has file 'talk'"),
        ("ecf.xml", b"show2", b"talk", "ecf.xml:3: file 'talk', .* has file 'show2'"),
        ("ref.rttm", b"LEXEME", b"NON-LEX", "ref.rttm: no keyword has a reference"),
    ],
)
def test_names_that_match_nothing_give_no_score(name, old, new, message, folder):
    edit(folder / name, old, new, -1)
    with pytest.raises(InputError, match=message):
        score()


def test_a_silent_channel_is_scored_with_a_warning(folder):
    rttm = folder / "ref.rttm"
    rttm.write_text(re.sub(".* show1 .*", "", rttm.read_text()))
    silent = score()
    assert re.match("ecf.xml:2: ref.rttm has no record of file 'show1'", *silent.warnings)
    rttm.write_text(rttm.read_text() + "NON-SPEECH show1 1 0 3600 <NA> other <NA> <NA>")
    assert score() == dataclasses.replace(silent, warnings=())


def test_a_part_of_the_audio_is_scored(folder):
    ecf, rttm = folder / "ecf.xml", folder / "ref.rttm"
    ecf.write_text(re.sub(".*show1.*", "", ecf.read_text()))
    part = score()
    assert (part.duration, part.warnings) == (3 * 3600, ())
    rttm.write_text(re.sub(".* show1 .*", "", rttm.read_text()))
    done = samescore(*COMMAND, "--json")
    assert re.search(r"new.xml:\d+: file 'show1', channel 1 is in neither", done.stderr)
    document = json.loads(done.stdout)
    assert document["atwv"] == part.atwv
    assert document["hits_outside"] == (folder / "new.xml").read_text().count("show1")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (COMMAND[:-2], "both --ecf and --kwlist"),
        ([*COMMAND[:2], *COMMAND[3:]], "then one system list"),
        ([*COMMAND, "--duration=9"], "the ECF gives the duration"),
        ([*COMMAND, "--hit-margin=nan"], "0 or more seconds"),
        ([*COMMAND, "--csv=ecf.xml"], "which is an input"),
        (["kws", "new.xml", "ref.rttm", *COMMAND[3:]], "new.xml:1: an RTTM line is"),
    ],
)
def test_trouble_prints_no_score(arguments, message):
    done = samescore(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_term_stays_one_cell_of_text_in_the_csv(folder):
    write_job(folder, '=a,"b"', ['1 1 =a,"b"'], [(1.1, 0.2, 1)])
    score(csv="ali.csv")
    row = (folder / "ali.csv").read_text().splitlines()[1]
    assert row == '''unknown,a,1,K,"'=a,""b""",1,2,1.1,1.3,1.0,YES,CORR'''
    assert kws_alignment("ali.csv", 10_001).atwv == 1


def test_the_csv_has_each_number_as_it_was_given(folder):
    draw = random.Random(1)
    numbers = [0.0, 1e-4, 9.9e-5, 0.1 + 0.2, 999_999.999999, 999_999.9999999, 1e6, 1.5e-300]
    numbers += [round(10 ** draw.uniform(-6, 7), draw.randrange(16)) for _ in range(2000)]
    hits = [(time, 0.1, draw.choice((1, 1, -1)) * time or 0.0) for time in sorted(numbers)]
    write_job(folder, "cat", ["2e7 1 cat"], hits, excerpts=[(1, 0, 3e7, "bnews")])
    score(csv="ali.csv")
    rows = [line.split(",")[7:10] for line in (folder / "ali.csv").read_text().splitlines()[1:-1]]
    assert rows == [[f"{at:.12g}", f"{at + length:.12g}", repr(it)] for at, length, it in hits]


def test_the_files_may_be_compressed(folder):
    for name in NAMES:
        (folder / name).write_bytes(gzip.compress((folder / name).read_bytes()))
    assert values(score()) == KWSEVAL


def test_a_final_capital_sigma_is_lowered_as_kwseval_lowers_it(folder):
    words = ["10 1 οδος", "20 1 οδοσ", "25 1 οδοσ", "30 1 ΟΔΟΣ"]
    write_job(folder, "ΟΔΟΣ", words, [(10, 1, 0.9)], normalize="lowercase")
    (keyword,) = score().keywords
    assert (keyword.references, keyword.correct, keyword.false_alarms) == (3, 0, 1)
