"""Times `samescore wer` on each kind of file and option, beside the job that its target names."""

import argparse
import csv
import gzip
import json
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import OURS, Command, take_turns
from benchmarks.corpora import SPEECH

WER = "samescore wer"
TEXT = f"{WER} ref.txt hyp.txt"
# The job, ours, what it is timed beside, and how many times as long it may take.
JOBS = [
    ("ten utterances", f"{WER} 10.ref 10.hyp", "python -c __import__('typer')", 1.4),
    ("CSV", f"{WER} both.csv", TEXT, 2),
    ("JSON lines", f"{WER} both.jsonl", TEXT, 2),
    (
        "1,000,000 utterances",
        f"{WER} big.ref big.hyp --utt2spk big.spk",
        f"{WER} tenth.ref tenth.hyp --utt2spk tenth.spk",
        12,
    ),
    ("TSV, gzipped", f"{WER} both.tsv.gz", TEXT, None),
    ("icefall", f"{WER} recogs.txt", TEXT, None),
    ("two systems", f"{TEXT} ref.txt", TEXT, None),
    ("--normalize punctuation", f"{TEXT} --normalize punctuation --ignore-case", TEXT, None),
    ("--characters", f"{TEXT} --characters", TEXT, None),
    ("--mixed", f"{TEXT} --mixed", TEXT, None),
    ("--alignments", f"{TEXT} --alignments", TEXT, None),
    ("--alignments --json", f"{TEXT} --alignments --json", TEXT, None),
]
MOST_BIG_MS = 3000


def write_files(folder: Path, rng: random.Random) -> None:
    references = SPEECH["corpus"].references(rng, 1)
    hypotheses = SPEECH["corpus"].hypotheses(rng, references)
    rows = [(key, " ".join(words), " ".join(hypotheses[key])) for key, words in references.items()]
    table = [("id", "reference", "prediction"), *rows]
    with open(folder / "both.csv", "w", newline="") as file:
        csv.writer(file).writerows(table)
    with gzip.open(folder / "both.tsv.gz", "wt", compresslevel=1) as file:
        file.writelines("\t".join(row) + "\n" for row in table)
    fields = ("audio_filepath", "text", "pred_text")
    lines = {
        "both.jsonl": [json.dumps(dict(zip(fields, row, strict=True))) for row in rows],
        "recogs.txt": [f"{k}:\tref={v}\n{k}:\thyp={hypotheses[k]}" for k, v in references.items()],
        "ref.txt": [f"{key} {said}" for key, said, _ in rows],
        "hyp.txt": [" ".join([key, *words]) for key, words in hypotheses.items()],
    }
    for name, count in (("big", 1_000_000), ("tenth", 100_000), ("10", 10)):
        ids = [f"s{at // 10:06d}_{at:07d}" for at in range(count)]
        said = lines[f"{name}.ref"] = [f"{key} w{rng.randrange(30)}" for key in ids]
        lines[f"{name}.hyp"] = [line + "x" * (rng.random() < 0.1) for line in said]
        lines[f"{name}.spk"] = [f"{key} {key[:7]}" for key in ids]
    for name, content in lines.items():
        (folder / name).write_text("\n".join(content) + "\n")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.result_files", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=2, help="least time to spend on a job")
    options = parser.parse_args()
    print(f"{'job':26}{'ms':>9}{'MB':>6}{'beside':>9}{'times':>8}  at most")
    all_met = True
    with tempfile.TemporaryDirectory() as scratch:
        write_files(Path(scratch), random.Random(options.seed))
        for name, line, other_line, most in JOBS:
            ours, other = (Command(OURS, it, Path(scratch)) for it in (line, other_line))
            take_turns(ours, other, options.seconds)
            times = ours.median_ms() / other.median_ms()
            met = most is None or (times <= most and ours.median_ms() <= MOST_BIG_MS)
            row = f"{name:26}{ours.median_ms():9.0f}{ours.peak_megabytes():6.0f}"
            row += f"{other.median_ms():9.0f}{times:8.2f}  {most or ''}"
            print(row + ("" if met else "  MISSED"), flush=True)
            all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
