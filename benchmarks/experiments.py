"""Times `samescore diff` on two Kaldi experiments of 300 files that differ in their clocks."""

import argparse
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import OURS, Command
from benchmarks.corpora import SPEECH

MOST_MS = 500
# The size of LibriSpeech's dev-clean, as a share of the `words` corpus.
SCALE = 0.135
WEIGHTS = [(weight, penalty) for penalty in ("0.0", "0.5", "1.0") for weight in range(7, 21)]


def job_log(text: str, second: int) -> str:
    date = f"Mon Jan  4 10:00:{second:02} UTC 2027"
    end = f"# Accounting: time={second} threads=1\n# Ended (code 0) at {date}"
    return f"# a job\n# Started at {date}\n#\n{text}{end}\n"


def write_experiments(root: Path, seed: int) -> int:
    """As score_kaldi_wer.sh and score_kaldi_cer.sh leave them. Returns the files in each."""
    rng, speech = random.Random(seed), SPEECH["words"]
    references = speech.references(rng, SCALE)
    tables = {"ref": references, "hyp": speech.hypotheses(rng, references)}
    lines = {
        name: [" ".join([key, *words]) + " \n" for key, words in table.items()]
        for name, table in tables.items()
    }
    for name in tables:
        (root / name).write_text("".join(lines[name]))

    def scored(tool: str, *target: str) -> str:
        command = [str(OURS / tool), "ark:ref", "ark:hyp", *target]
        return subprocess.check_output(command, cwd=root, stderr=subprocess.STDOUT, text=True)

    score, words = scored("compute-wer"), "".join(lines["hyp"])
    progress = "LOG (lattice-best-path[5.5]:main():latbin/lattice-best-path.cc:99) For utterance"
    decoding = "".join(
        f"{progress} {line.split()[0]}, best cost 9.5\n{line}" for line in lines["hyp"]
    )
    files = {"scoring/alignments": scored("align-text", "ark,t:-")}
    files |= {
        f"scoring/best_{unit}": score.split("\n")[1] + " wer_7_0.0\n" for unit in ("wer", "cer")
    }
    files |= {f"scoring/{unit}_bootci": scored("compute-wer-bootci") for unit in ("wer", "cer")}
    files["scoring/test_filt.txt"] = "".join(lines["ref"])
    logs = {}
    for weight, penalty in WEIGHTS:
        folder = f"scoring/penalty_{penalty}"
        files |= {f"{unit}_{weight}_{penalty}": score for unit in ("wer", "cer")}
        files[f"{folder}/{weight}.txt"] = words
        files[f"{folder}/{weight}.chars.txt"] = " ".join(words)
        logs[f"{folder}/log/best_path.{weight}.log"] = decoding
        logs |= {f"{folder}/log/{job}.{weight}.log": "" for job in ("score", "score.cer")}
    for second, side in enumerate(("old", "new")):
        for name, text in (
            files | {name: job_log(log, second) for name, log in logs.items()}
        ).items():
            (root / side / name).parent.mkdir(parents=True, exist_ok=True)
            (root / side / name).write_text(text)
    return len(files) + len(logs)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.experiments", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    with TemporaryDirectory() as name:
        root = Path(name)
        count = write_experiments(root, parser.parse_args().seed)
        megabytes = sum(path.stat().st_size for path in (root / "old").rglob("*")) / 1e6
        command = Command(OURS, "samescore diff old new", root)
        for _ in range(5):
            command.time()
        verdict = command.output().decode().strip()
    met = command.median_ms() <= MOST_MS and verdict.startswith("same")
    figures = f"{count} files, {megabytes:.0f} MB a side: {command.median_ms():.0f} ms"
    print(
        f"samescore-diff-experiments  {figures}, at most {MOST_MS}; {verdict}"
        + "  MISSED" * (not met)
    )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
