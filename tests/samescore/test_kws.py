import json
import math
import pickle
import random
import subprocess
import sys

import pytest

from kaldi_compat.formats.csv_writer import HEADER
from samescore import SamescoreError, kws, kws_alignment, plot_kws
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
        ("a b c --duration 99", "not 3 files"),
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
