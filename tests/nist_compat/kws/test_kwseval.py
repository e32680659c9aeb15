"""Random jobs, scored by F4DE's KWSEval and by us."""

import csv
import random
import subprocess
from collections import Counter

import pytest

from samescore import InputError, kws_nist
from tests.legacy import seeds
from tests.nist_compat.kws.random_jobs import write_job

FILES = "-e ecf.xml -r ref.rttm -t kwlist.xml -s kwslist.xml"
REPORTS = "-c -o -O -f ./theirs --zGlobalMeasures Optimum --zGlobalMeasures Supremum"
HALF_A_DIGIT = 0.0000501


def summary(path):
    """For each row of a report that has references: their number, ATWV, MTWV, OTWV and STWV."""
    lines = path.read_text(encoding="utf-8").splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:]] for line in lines]
    header = next(row for row in rows if row[:1] == ["Title"])
    columns = [at for at, name in enumerate(header) if name in ("#Targ", "TWV")]
    return {
        row[0]: [0.0 if row[at] == "NA" else float(row[at]) for at in columns]
        for row in rows[rows.index(header) + 2 :]
        if row and row[columns[0]] != "0"
    }


def alignment(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def outcomes(rows):
    """Which of two alike references a hit takes is left open, but not which hits are true."""
    return Counter(
        (*(row[name] for name in ("termid", "file", "channel", "alignment")), row_score(row))
        for row in rows
    )


def row_score(row):
    return float(row["sys_score"]) if row["sys_score"] else None


def as_kwseval_has_them(rows, keywords, trials):
    """MTWV and OTWV by brute force, where only the scores of hits are thresholds."""
    hits = [
        (row["termid"], row_score(row), bool(row["ref_bt"]))
        for row in rows
        if row["termid"] in keywords and row["sys_score"]
    ]
    table = [
        [
            sum(
                1 / count if true else -999.9 / (trials - count)
                for name, score, true in hits
                if name == keyword and score >= threshold
            )
            for keyword, count in keywords.items()
        ]
        for threshold in {score for _, score, _ in hits}
    ] or [[0] * len(keywords)]
    bests = [max(column) for column in zip(*table, strict=True)]
    return max(map(sum, table)) / len(keywords), sum(bests) / len(keywords), bests


def test_random_jobs(legacy_folder, tmp_path, monkeypatch):
    if not (legacy_folder / "KWSEval").exists():
        pytest.skip("there is no KWSEval among the legacy programs")
    monkeypatch.chdir(tmp_path)
    seen = Counter()
    for seed in seeds(300):
        gap, margin = write_job(random.Random(seed), tmp_path)
        attribute, grouping = ("oov", "-w") if seed % 2 else ("Words", "-q Words")
        try:
            result = kws_nist(
                *("ref.rttm", "kwslist.xml"),
                **{"ecf": "ecf.xml", "kwlist": "kwlist.xml", "csv": "ours.csv"},
                **{"word_gap": gap, "hit_margin": margin, "by": attribute},
            )
        except InputError as error:
            assert "no keyword has a reference" in str(error), seed
            continue
        arguments = f"{FILES} {REPORTS} {grouping} -F {gap} -S {margin}".split()
        subprocess.run([legacy_folder / "KWSEval", *arguments], capture_output=True, check=True)
        rows = alignment(tmp_path / "theirs.alignment.csv")
        assert outcomes(alignment(tmp_path / "ours.csv")) == outcomes(rows), seed
        for keyword in result.keywords:
            counts = Counter(row["alignment"] for row in rows if row["termid"] == keyword.keyword)
            ours = keyword.correct, keyword.misses, keyword.false_alarms
            assert ours == (counts["CORR"], counts["MISS"], counts["FA"]), seed

        counts = {row.keyword: row.references for row in result.keywords if row.references}
        mtwv, otwv, bests = as_kwseval_has_them(rows, counts, result.duration)
        expected = [sum(counts.values()), result.atwv, mtwv, otwv, result.stwv]
        theirs = summary(tmp_path / "theirs.sum.txt")["Occurrence"]
        assert theirs == pytest.approx(expected, abs=HALF_A_DIGIT), seed
        # We may accept nothing, which is all that sets our MTWV and OTWV apart.
        assert result.mtwv == pytest.approx(max(mtwv, 0)), seed
        assert result.otwv == pytest.approx(sum(max(best, 0) for best in bests) / len(bests)), seed
        seen["scored"] += 1
        seen["other MTWV"] += mtwv < 0
        seen["other OTWV"] += min(bests) < 0

        groups = summary(tmp_path / "theirs.cond.sum.txt")
        assert len(groups) == len(result.groups), seed
        for group in result.groups:
            references, atwv, mtwv, _, stwv = groups["Words-" * (not seed % 2) + group.value]
            ours = [group.references, group.atwv, group.mtwv, group.stwv]
            assert ours == pytest.approx([references, atwv, max(mtwv, 0), stwv], abs=HALF_A_DIGIT)
    print(dict(seen))
    assert seen["scored"] >= 0.95 * len(seeds(300))
