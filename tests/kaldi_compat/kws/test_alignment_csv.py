import csv
import io
import random
import struct

import pytest

from kaldi_compat.formats.csv_reader import alignment_rows, is_alignment_csv, parse_alignment_csv
from kaldi_compat.formats.csv_writer import HEADER, write_csv
from kaldi_compat.formats.hits import hits_from_rows, read_hit_table
from kaldi_compat.kws.greedy_matching import Matches
from scoring_core.errors import InputError
from scoring_core.keywords.twv import TermWeightedValues
from scoring_core.runtime.c_numbers import f32
from scoring_core.runtime.vocabulary import Vocabulary
from tests.recorded import FIXTURES

pytestmark = pytest.mark.every_build

# As F4DE writes them: nothing is quoted, and the decisions are the system's.
ROWS = [
    line.split("|")
    for line in (
        "english|call_A|1|T-1|yes, please|1.000|1.500|1.020|1.480|0.2|YES|CORR",
        "english|call_A|1|T-1|yes, please|4.000|4.500|||||MISS",
        'english|call_B|2|T-2|"北京|||7.1|7.5|-3.5|NO|CORR!DET',
        'english|call_B|2|T-2|"北京|2.0|2.2|2.0|2.3|0.9|NO|MISS',
        "english|call_B|2|T-3|other|||7.1|7.5|0.1|NO|FA",
    )
]
F4DE = HEADER + "".join(",".join(row) + "\n" for row in ROWS).encode()


def written(matches):
    text = bytearray()
    write_csv(matches, 100, text.extend)
    return bytes(text)


def spreadsheet(arrange=list, **dialect):
    text = io.StringIO()
    rows = [HEADER.decode().strip().split(","), *ROWS, [""] * 12]
    csv.writer(text, **dialect).writerows(map(arrange, rows))
    return text.getvalue().encode("utf-8-sig")


@pytest.mark.parametrize(
    "data",
    [
        F4DE,
        F4DE[:-1],
        F4DE.replace(b"\n", b"\r\n"),
        F4DE.replace(b"\n", b"\r"),
        b"\n" + F4DE.replace(b"\n", b"\n\n"),
        F4DE + HEADER,
        spreadsheet(),
        spreadsheet(reversed),
        spreadsheet(lambda row: ["", *row, ""], delimiter="\t"),
        spreadsheet(delimiter=";"),
        spreadsheet(delimiter="\t"),
        spreadsheet(quoting=csv.QUOTE_ALL),
    ],
)
def test_saved_files_give_the_same_rows(data):
    assert is_alignment_csv(data)
    assert [[cell.decode() for cell in row] for _, row in alignment_rows(data, "file")] == ROWS


def test_the_files_own_decisions_count():
    detections, by_kaldi = parse_alignment_csv(F4DE, "file")
    assert not by_kaldi
    twv = TermWeightedValues(detections, 1000, 999.9)
    assert detections.terms == [b"yes, please", '"北京'.encode(), b"other"]
    assert list(detections.reference_counts) == [2, 1, 0]
    assert list(map(list, twv.counts(None))) == [[1, 0, 0], [0, 0, 0]]
    assert (twv.actual(None), twv.actual(0.5), twv.mean(twv.recalls())) == (0.25, 0.5, 0.75)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "file:1: the first line must name the columns language,"),
        (F4DE.decode().encode("utf-16"), "UTF-16"),
        (F4DE[:-8], "file:6: 12 fields expected, 10 given"),
        (F4DE[:-2], "file:6: alignment is 'F'"),
        (F4DE.replace(b"1.000", b""), "file:2: ref_bt is ''"),
        (F4DE.replace(b"T-3", b""), "file:6: termid is empty"),
        (F4DE.replace(b"YES", b"yep"), "file:2: sys_decision is 'yep'"),
        (F4DE.replace(b"-3.5", b"nan"), "file:4: sys_score is 'nan'"),
        (spreadsheet(delimiter=";").replace(b"0.2", b"0,2"), "file:2: .* decimals with a point"),
    ],
)
def test_faults_name_the_line(data, message):
    with pytest.raises(InputError, match=message):
        parse_alignment_csv(data, "file")


@pytest.mark.parametrize("number", range(6))
def test_a_csv_scores_exactly_as_its_hits_do(number):
    keywords = Vocabulary()
    sides = [
        read_hit_table(f"ark:{FIXTURES}/atwv-scores/{side}{number}", keywords)[0]
        for side in ("ref", "hyp")
    ]
    matches = Matches(*sides, keywords)
    from_hits = TermWeightedValues(matches.detections, 3600, 999.9)
    from_csv = TermWeightedValues(parse_alignment_csv(written(matches), "file")[0], 3600, 999.9)
    assert from_csv.actual(None) == pytest.approx(from_hits.actual(0.5), abs=1e-12)
    assert from_csv.mean(from_csv.recalls()) == pytest.approx(from_hits.mean(from_hits.recalls()))


def test_scores_are_written_as_printf_writes_them():
    rng = random.Random(1)
    scores = [struct.unpack("f", rng.randbytes(4))[0] for _ in range(9000)]
    scores = [score for score in scores if score == score] + [0.0, -0.0, 1e39, -1e39, 1234.125]
    scores += [f32(near * 10.0**n) for n in range(-45, 39) for near in (1, 0.9999995, 0.9999996)]
    keywords = Vocabulary()
    hits = hits_from_rows([("a,b", 1, 2, 3, score) for score in scores], "rows", keywords)
    data = written(Matches(hits_from_rows([], "rows", keywords), hits, keywords))
    rows = [row for _, row in alignment_rows(data, "file")]
    assert [row[9] for row in rows] == [b"%g" % f32(score) for score in scores]
    assert rows[0][3:5] == [b"a,b", b"a,b"]
