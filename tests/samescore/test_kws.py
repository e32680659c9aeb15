import gzip
import json
import math
import pickle
import random
import subprocess
import sys

import numpy
import pytest

from kaldi_compat.formats.csv_writer import HEADER
from samescore import InputError, SamescoreError, kws, kws_alignment, plot_kws, rank_kws
from tests.recorded import FIXTURES
from tests.samescore.samples import recorded, samescore

EXAMPLES = FIXTURES / "analysis"
REFERENCES = [("cat", 1, 0, 50, 1), ("cat", 2, 0, 50, 1), ("dog", 1, 100, 150, 1)]
HITS = [
    ("cat", 1, 0, 50, 0.9),
    ("cat", 3, 0, 50, 0.6),
    ("dog", 1, 100, 150, 0.3),
    ("emu", 1, 0, 50, 0.8),
]


@pytest.mark.every_build
def test_values_worked_out_from_the_definition():
    result = kws(REFERENCES, HITS, 10_001)
    false_alarm = 999.9 / 9999
    assert result.atwv == pytest.approx((0.5 - false_alarm) / 2)
    assert (result.mtwv, result.mtwv_threshold) == (pytest.approx((1.5 - false_alarm) / 2), 0.3)
    assert (result.otwv, result.stwv, result.miss_rate) == (0.75, 0.75, 0.75)
    assert result.false_alarm_rate == 1 / 9999 / 2
    cat, _, emu = result.keywords
    assert (cat.correct, cat.misses, cat.false_alarms, cat.otwv_threshold) == (1, 1, 1, 0.9)
    assert (emu.false_alarms, emu.atwv, emu.otwv) == (1, None, None)
    assert list(result.curve.miss_rates) == [1, 0.75, 0.75, 0.25]
    assert pickle.loads(pickle.dumps(result)) == result
    with pytest.raises(TypeError):
        result.curve.values[0] = 1


@pytest.mark.every_build
@pytest.mark.parametrize("seed", range(5))
def test_no_threshold_beats_the_best_one(seed):
    rng = random.Random(seed)
    references = [(rng.choice("abc"), utterance, 0, 9, 1) for utterance in range(20)]
    hits = [(rng.choice("abc"), rng.randrange(20), 0, 9, rng.uniform(-9, 9)) for _ in range(40)]
    result = kws(references, hits, 30_000)
    values = [kws(references, hits, 30_000, threshold=hit[4]).atwv for hit in hits]
    assert result.mtwv == max(values)
    assert result.mtwv == kws(references, hits, 30_000, threshold=result.mtwv_threshold).atwv


@pytest.mark.parametrize(
    ("case", "duration"), list(enumerate([3600, 32485.4, 36000.5, 32485.4, 36000.5, 32485.4]))
)
def test_compute_atwv_s_values_from_its_hits_and_from_its_csv(case, duration, tmp_path):
    report, header, rows = recorded(f"atwv-scores/csv-{case}").partition(HEADER)
    (tmp_path / "ali.csv").write_bytes(header + rows)
    lists = (FIXTURES / "atwv-scores" / f"{side}{case}" for side in ("ref", "hyp"))
    for result in (kws(*lists, duration), kws_alignment(tmp_path / "ali.csv", duration)):
        assert f"ATWV = {result.atwv:.4f}\naproximate STWV = {result.stwv:.4f}\n".encode() in report


def test_a_csv_s_own_decisions_count(tmp_path):
    path = tmp_path / "ali.csv"
    path.write_bytes(
        HEADER + b"english,talk,1,T-1,good day,1.0,2.0,1.0,2.0,0.1,YES,CORR\n"
        b"english,talk,1,T-1,good day,,,5.0,6.0,0.9,NO,CORR!DET\n"
    )
    assert kws_alignment(path, 10_000).atwv == 1
    assert kws_alignment(path, 10_000, threshold=0.5).atwv == pytest.approx(-0.1)
    report = samescore("kws", path, "--duration", 10_000).stdout
    assert "T-1      good day" in report
    assert "ATWV  1.0000  by the file's own decisions" in report


def test_json_holds_what_the_api_returns():
    done = samescore("kws", "ref.hits", "hyp.hits", "--duration=3600", "--json", cwd=EXAMPLES)
    document = json.loads(done.stdout)
    result = kws(EXAMPLES / "ref.hits", EXAMPLES / "hyp.hits", 3600)
    assert document["schema_version"] == 1
    for name in ("atwv", "mtwv", "otwv", "stwv", "mtwv_threshold", "signature"):
        assert document[name] == getattr(result, name)
    assert [row["misses"] for row in document["keywords"]] == [4, 4, 2, 1, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ref.hits hyp.hits --duration 10", "station alone has 14 references"),
        ("ref.hits hyp.hits --duration nan", "above 0"),
        ("ref.hits hyp.hits --duration 99 --threshold nan", "finite"),
        ("ref.hits hyp.hits --duration 99 --prior 0", "prior between 0 and 1"),
        ("ref.hits hyp.hits --duration 99 --max-distance -1", "distance"),
        ("ref.hits hyp.hits --duration 99 --plot ref.txt", "must end in .png"),
        ("ref.hits hyp.hits --duration 99 --plot hyp.hits", "which is an input"),
        ("- - --duration 99", "only one input"),
        ("ref.hits ref.txt --duration 99", "ref.txt:1: a field is not a number"),
        ("ref.hits alignment.csv --duration 99", "scored on its own"),
        ("ref.hits --duration 99", "ref.hits:1: the first line must name the columns"),
        ("alignment.csv --duration 99 --max-distance 5", "matched already"),
        ("alignment.csv --duration 99 --csv out.csv", "matched already"),
        ("ref.hits hyp.hits", "give --duration"),
        ("ref.hits hyp.hits --duration 99 --by oov", "--by is not for hit lists"),
        ("ref.hits hyp.hits --duration 99 --time-unit ms", "frames or seconds"),
        ("ref.hits hyp.hits --duration 99 --csv ref.hits", "which is an input"),
        ("ref.hits hyp.hits --duration 99 --csv a.png --plot a.png", "the same file"),
        ("ref.hits hyp.hits hyp.hits --duration 99 --csv out.csv", "one system"),
        ("ref.hits hyp.hits hyp.hits --duration 99 --replications 0", "from 1 to"),
        ("ref.hits hyp.hits hyp.hits --duration 99 --replications 9999999999", "from 1 to"),
        ("../kws-nist/ref.rttm ../kws-nist/new.xml --duration 99", "with --ecf and --kwlist"),
    ],
)
def test_trouble_prints_no_score(arguments, message):
    done = samescore("kws", *arguments.split(), cwd=EXAMPLES)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_no_references_is_an_error():
    with pytest.raises(SamescoreError, match="nothing to score"):
        kws([], HITS, 100)


@pytest.mark.parametrize(
    "hits",
    [HITS, [], HITS[1:2], [(*row[:4], 0.7) for row in REFERENCES], [("cat", 1, 0, 50, -math.inf)]],
    ids=["usual", "none", "false", "perfect", "infinite"],
)
def test_plots_carry_the_values(hits, tmp_path):
    result = kws(REFERENCES, hits, 10_000)
    plot_kws(result, tmp_path / "plot.svg")
    drawing = (tmp_path / "plot.svg").read_text(encoding="utf-8")
    for name in ("atwv", "mtwv", "otwv", "stwv"):
        assert f"{name.upper()} {getattr(result, name):.4f}" in drawing


def test_without_matplotlib_the_cure_is_named():
    code = "import sys; sys.modules['matplotlib'] = None; from samescore.cli.main import run; run()"
    arguments = ["kws", "ref.hits", "hyp.hits", "--duration=99", "--plot=plot.png"]
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert (done.returncode, "pip install matplotlib" in done.stderr) == (2, True)


@pytest.mark.every_build
def test_times_in_seconds_are_not_taken_for_frames(tmp_path):
    lists = tmp_path / "ref", tmp_path / "hyp"
    lists[0].write_text("a 1 1 2 1\nb 1 0.57 1.15 1\n")
    lists[1].write_text("a 1 40.2 40.9 1\nb 1 1.07 1.65 1\n")
    with pytest.raises(InputError, match=r"ref:2: .* give the time unit as seconds"):
        kws(*lists, 10_000)
    rows = [
        [(name, *map(float, rest)) for name, *rest in map(str.split, path.read_text().splitlines())]
        for path in lists
    ]
    for given in (lists, rows):
        assert [row.correct for row in kws(*given, 10_000, time_unit="seconds").keywords] == [0, 1]
        assert kws(*given, 10_000, time_unit="seconds", max_distance=49).stwv == 0
        assert kws(*given, 10_000, time_unit="frames").atwv == 1


def test_the_csv_of_hit_lists_is_in_order_and_follows_the_threshold(tmp_path):
    path = tmp_path / "ali.csv"
    result = kws(
        REFERENCES, [("=1+1", 10, 5, 9, 0.1), *HITS[::-1]], 10_000, threshold=0.3, csv=path
    )
    assert path.read_bytes() == HEADER + (
        b",10,1,'=1+1,'=1+1,,,0.05,0.09,0.1,NO,CORR!DET\n"
        b",1,1,cat,cat,0,0.5,0,0.5,0.9,YES,CORR\n"
        b",2,1,cat,cat,0,0.5,,,,,MISS\n"
        b",3,1,cat,cat,,,0,0.5,0.6,YES,FA\n"
        b",1,1,dog,dog,1,1.5,1,1.5,0.3,YES,CORR\n"
        b",1,1,emu,emu,,,0,0.5,0.8,YES,FA\n"
    )
    again = kws_alignment(path, 10_000)
    assert (again.atwv, again.mtwv, again.otwv) == (result.atwv, result.mtwv, result.otwv)


def search(found):
    """One reference for each of ten keywords, of which the first few are found."""
    references = [(f"k{n}", 1, 0, 50, 1) for n in range(10)]
    return kws(references, references[:found], 10_000)


@pytest.mark.parametrize("seed", [0, -1, 2**40, numpy.int64(7)])
def test_any_integer_seeds_a_ranking(seed):
    ranking = rank_kws([search(10), search(2)], replications=50, seed=seed)
    assert 1 / 51 <= ranking[1].against_best.p_value < 0.1


def test_a_ranking_tests_each_system_against_the_best():
    best, close = rank_kws([search(8), search(10)])
    assert (best.rank, best.against_best, close.rank) == (1, None, 2)
    # Two keywords differ, and half of the ways to exchange them give as great a gap.
    assert (close.against_best.difference, close.against_best.p_value) == pytest.approx((-0.2, 0.5))
    low, high = close.result.interval
    assert low < close.result.atwv < high <= 1
    ranking = rank_kws([search(1), search(10), search(10)])
    assert [system.rank for system in ranking] == [1, 1, 3]
    assert [system.against_best.significant for system in ranking[1:]] == [False, True]


def test_one_keyword_gives_no_interval_and_no_test():
    _, second = rank_kws(kws(REFERENCES[:2], hits, 10_000) for hits in (HITS, []))
    assert second.result.interval is second.against_best.p_value is None


def test_a_ranking_needs_the_same_references_and_settings():
    with pytest.raises(SamescoreError, match="differ in those of keyword cat"):
        rank_kws([kws(REFERENCES, HITS, 10_000), kws(REFERENCES[1:], HITS, 10_000)])
    with pytest.raises(SamescoreError, match="different settings"):
        rank_kws([kws(REFERENCES, HITS, 10_000), kws(REFERENCES, HITS, 20_000)])


def test_several_lists_share_references_from_stdin_and_a_plot(tmp_path):
    perfect = tmp_path / "$\\perfect$"
    perfect.write_bytes((EXAMPLES / "ref.hits").read_bytes())
    arguments = [
        "-",
        "hyp.hits",
        perfect,
        "--duration=3600",
        "--json",
        "--plot",
        tmp_path / "a.svg",
    ]
    done = samescore("kws", *arguments, cwd=EXAMPLES, input=perfect.read_text())
    first, second = json.loads(done.stdout)["systems"]
    assert (first["name"], first["atwv"], first["against_best"]) == (str(perfect), 1, None)
    assert second["against_best"]["difference"] == pytest.approx(0.2331 - 1, abs=1e-4)
    drawing = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "ATWV 0.2331, MTWV 0.4127: hyp.hits" in drawing
    assert "perfect" in drawing


def test_several_alignments_are_ranked():
    done = samescore("kws", "alignment.csv", "alignment.csv", "--duration=3600", cwd=EXAMPLES)
    assert done.stdout.count("1     alignment.csv  0.2331") == 2


def test_hit_lists_may_be_compressed(tmp_path):
    packed = tmp_path / "result.1.gz"
    packed.write_bytes(gzip.compress((EXAMPLES / "hyp.hits").read_bytes()))
    assert round(kws(EXAMPLES / "ref.hits", packed, 3600).atwv, 4) == 0.2331


def test_a_cost_that_overflows_is_refused(tmp_path):
    (tmp_path / "ref").write_text("K 1 10 20 1\nK 1 30 40 1\n")
    (tmp_path / "hyp").write_text("K 2 10 20 1\n")
    options = ["--duration", "2.5", "--false-alarm-cost", "3e34", "--json"]
    done = samescore("kws", "ref", "hyp", *options, cwd=tmp_path)
    assert done.returncode == 2 and "overflows" in done.stderr
