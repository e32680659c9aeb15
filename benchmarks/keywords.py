"""Times `samescore kws` on NIST's files, beside KWSEval if the legacy folder has it.

The job is a ten-hour development set: 2,000 keywords and about 156,000 hits.
"""

import argparse
import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from benchmarks.commands import OURS, Command

RECORDINGS, SECONDS, KEYWORDS, FALSE_HITS = 120, 600, 2000, 75
VOCABULARY = [f"w{rank}" for rank in range(1, 10_001)]
LEAST_RATIO, MOST_MEGABYTES = 300, 150
OUR_LINE = "samescore kws ref.rttm kwslist.xml --ecf ecf.xml --kwlist kwlist.xml --json"
THEIR_LINE = "KWSEval -e ecf.xml -r ref.rttm -t kwlist.xml -s kwslist.xml -a -c -o -b -f ./theirs"

Spoken = tuple[str, float, float]  # A file, a start and a duration.


def write_job(folder: Path, rng: random.Random, scale: float) -> None:
    files = [f"call{number:05}" for number in range(max(1, round(RECORDINGS * scale)))]
    phrases: dict[str, list[Spoken]] = defaultdict(list)
    rttm = [line for file in files for line in _speech(rng, file, phrases)]
    rare = [phrase for phrase, places in phrases.items() if len(places) <= 30 * max(scale, 1)]
    single = [phrase for phrase in rare if " " not in phrase]
    keywords = [rng.choice(single if rng.random() < 0.7 else rare) for _ in range(KEYWORDS)]
    excerpt = f'channel="1" tbeg="0" dur="{SECONDS}" source_type="splitcts"'
    contents = {
        "ref.rttm": rttm,
        "ecf.xml": [
            f'<ecf source_signal_duration="{SECONDS * len(files)}" language="x" version="1">',
            *(f'<excerpt audio_filename="{file}" {excerpt}/>' for file in files),
            "</ecf>",
        ],
        "kwlist.xml": [
            '<kwlist ecf_filename="" version="" language="x" encoding="UTF-8" compareNormalize="">',
            *(f'<kw kwid="K{n}"><kwtext>{text}</kwtext></kw>' for n, text in enumerate(keywords)),
            "</kwlist>",
        ],
        "kwslist.xml": [
            '<kwslist kwlist_filename="" language="x" system_id="">',
            *(
                line
                for number, text in enumerate(keywords)
                for line in _hits(rng, number, phrases[text], files, round(FALSE_HITS * scale))
            ),
            "</kwslist>",
        ],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in contents.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def _speech(rng: random.Random, file: str, phrases: dict[str, list[Spoken]]) -> Iterator[str]:
    """RTTM lines, with Zipf's frequencies. Each word and pair of words is noted in `phrases`."""
    weights = list(accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))
    time = 1.0
    while time < SECONDS - 15:
        previous = None
        for word in rng.choices(VOCABULARY, cum_weights=weights, k=rng.randint(1, 14)):
            length = rng.randint(15, 60) / 100
            yield f"LEXEME {file} 1 {time:.2f} {length} {word} lex speaker <NA>"
            phrases[word].append((file, time, length))
            if previous:
                start = previous[1]
                phrases[f"{previous[0]} {word}"].append((file, start, time + length - start))
            previous = word, time
            time += length + 0.01
        time += rng.uniform(1, 8)


def _hits(
    rng: random.Random, keyword: int, spoken: list[Spoken], files: list[str], false_hits: int
) -> Iterator[str]:
    hits = [(rng.betavariate(2, 1), *place) for place in spoken if rng.random() < 0.85]
    for _ in range(false_hits):
        hits.append((rng.betavariate(0.2, 6), rng.choice(files), rng.uniform(1, SECONDS - 2), 0.6))
    yield f'<detected_kwlist kwid="K{keyword}" search_time="1" oov_count="0">'
    for score, file, start, length in sorted(hits, reverse=True):
        times = f'tbeg="{start + rng.uniform(-0.2, 0.2):.2f}" dur="{length:.2f}"'
        verdict = f'score="{score:.6f}" decision="{"YES" if score >= 0.5 else "NO"}"'
        yield f'  <kw file="{file}" channel="1" {times} {verdict}/>'
    yield "</detected_kwlist>"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.keywords", description=__doc__)
    parser.add_argument("--legacy", type=Path, help="folder of KWSEval, which takes minutes")
    parser.add_argument("--folder", type=Path, help="of the four inputs; made if it is missing")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1)
    options = parser.parse_args()
    folder = options.folder or Path(f"build/workloads-{options.seed}-{options.scale:g}/nist")
    if not (folder / "kwslist.xml").exists():
        write_job(folder, random.Random(options.seed), options.scale)
    ours = Command(OURS, OUR_LINE, folder.resolve())
    for _ in range(5):
        ours.time()
    document, megabytes = json.loads(ours.output()), ours.peak_megabytes()
    print(f"samescore kws {ours.median_ms():9.0f} ms {megabytes:4.0f} MB")
    met = megabytes <= MOST_MEGABYTES * max(options.scale, 1)
    if options.legacy:
        theirs = Command(options.legacy.resolve(), THEIR_LINE, folder.resolve())
        theirs.time()
        ratio, report = (
            theirs.median_ms() / ours.median_ms(),
            (folder / "theirs.sum.txt").read_text(),
        )
        print(f"KWSEval       {theirs.median_ms():9.0f} ms {ratio:4.0f}x, target {LEAST_RATIO}x")
        if not all(f" {document[name]:.4f} " in report for name in ("atwv", "mtwv")):
            sys.exit("the values differ")
        met &= ratio >= LEAST_RATIO
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
