"""Writes one workload's files: `python -m benchmarks.workloads FOLDER NAME SEED SCALE`."""

import random
import struct
import sys
from collections.abc import Iterable
from pathlib import Path

from benchmarks.corpora import SEARCHES, SEGMENTS_PER_RECORDING, SPEECH, Words, zipf_sampler


def timed_lines(rng: random.Random, words: Words, scored: bool = True, unit: int = 1) -> str:
    lines = []
    clock = 0
    for word in words:
        start, clock = clock, clock + rng.randint(8, 60) * 100_000 // unit
        score = f" {rng.uniform(-4000, -200):.6f}" if scored else ""
        lines.append(f"{start} {clock} {word}{score}\n")
    return "".join(lines)


def mlf(pattern: str, entries: Iterable[tuple[str, str]]) -> str:
    return "#!MLF!#\n" + "".join(f'"{pattern % name}"\n{text}.\n' for name, text in entries)


def octal(text: str) -> str:
    return "".join(chr(byte) if byte < 128 else f"\\{byte:o}" for byte in text.encode())


def timed_files(
    corpus: str, rng: random.Random, references: dict[str, Words], hypotheses: dict[str, Words]
) -> dict[str, str]:
    """An stm with optional words, fragments and alternations, and a ctm with confidences."""
    sample = zipf_sampler(rng, SPEECH[corpus].vocabulary)
    per_recording = SEGMENTS_PER_RECORDING[corpus]

    def marked(word: str) -> str:
        forms = [word, f"({word})", f"{word[:2]}-", f"{{ {word} / {' '.join(sample(2))} / @ }}"]
        return rng.choices(forms, [92, 4, 1, 3])[0]

    stm = [f';; LABEL "{title[0]}" "{title}" ""\n' for title in ("Overall", "Female", "Male")]
    ctm = []
    clock = 0.0
    for at, (key, words) in enumerate(references.items()):
        recording, segment = divmod(at, per_recording)
        start = clock = clock + rng.uniform(0.1, 3) if segment else 0
        for word in hypotheses[key]:
            ctm.append(f"r{recording:05d} A {clock:.2f} 0.28 {word} {rng.uniform(0.3, 1):.2f}\n")
            clock += 0.3
        is_ignored = segment and rng.random() < 0.02
        text = "ignore_time_segment_in_scoring" if is_ignored else " ".join(map(marked, words))
        times, labels = f"{start:.2f} {clock:.2f}", f"<O,{'FM'[recording % 2]}>"
        stm.append(f"r{recording:05d} A r{recording:05d}_a {times} {labels} {text}\n")
    return {"ref.stm": "".join(stm), "hyp.ctm": "".join(ctm)}


def speech_files(name: str, rng: random.Random, scale: float) -> dict[str, str]:
    """A name such as `words+files` adds other forms of the same transcripts."""
    corpus, _, extra = name.partition("+")
    speech = SPEECH[corpus]
    references = speech.references(rng, scale)
    hypotheses = speech.hypotheses(rng, references)
    spoken = {key: "".join(word + "\n" for word in words) for key, words in references.items()}
    heard = {key: timed_lines(rng, words) for key, words in hypotheses.items()}
    files = {
        "list": "".join(word + "\n" for word in speech.vocabulary),
        "ref.mlf": mlf("*/%s.lab", spoken.items()),
        "rec.mlf": mlf("*/%s.rec", heard.items()),
    }
    for path, table in (("ref.txt", references), ("hyp.txt", hypotheses)):
        files[path] = "".join(" ".join([key, *words]) + "\n" for key, words in table.items())
        lines = (" ".join([*words, f"({key})\n"]) for key, words in table.items())
        files[path.replace("txt", "trn")] = "".join(lines)
    if corpus in SEGMENTS_PER_RECORDING:
        files.update(timed_files(corpus, rng, references, hypotheses))
    if speech.cjk:
        files["rec.mlf"] = octal(files["rec.mlf"])
    if extra == "timit":
        spoken = {key: timed_lines(rng, words, False, 625) for key, words in references.items()}
    if extra in ("files", "timit"):
        files.update((f"lab/{key}.lab", text) for key, text in spoken.items())
        files.update((f"rec/{key}.rec", text) for key, text in heard.items())
        files["rec.scp"] = "".join(f"rec/{key}.rec\n" for key in heard)
    if extra == "forms":
        others = [speech.hypotheses(rng, references) for _ in range(4)]
        lists = (
            (key, "///\n".join([text, *(timed_lines(rng, other[key]) for other in others)]))
            for key, text in heard.items()
        )
        timed = ((key, timed_lines(rng, words, False)) for key, words in references.items())
        files["nbest.mlf"] = mlf("*/%s.rec", lists)
        files["timed.mlf"] = mlf("*/%s.lab", timed)
        files["wild.mlf"] = mlf("*%s*.lab", spoken.items())
        files["keywords"] = "".join(word + "\n" for word in speech.vocabulary[50:2050])
        files.update(
            (f"crlf-{path}", files[path].replace("\n", "\r\n")) for path in ("ref.mlf", "rec.mlf")
        )
    return files


def search_files(name: str, rng: random.Random, scale: float) -> dict[str, bytes]:
    references, hypotheses = SEARCHES[name].hits(rng, scale)
    files = {
        path: "".join("{} {} {} {} {:.6g}\n".format(*hit) for hit in hits).encode()
        for path, hits in (("ref", references), ("hyp", hypotheses))
    }
    files["hyp.bin"] = b"".join(
        keyword.encode() + b" \0B\4\4\0\0\0" + b"".join(struct.pack("<bd", 8, n) for n in numbers)
        for keyword, *numbers in hypotheses
    )
    return files


def write(folder: Path, name: str, seed: int, scale: float) -> None:
    rng = random.Random(f"{name} {seed}")
    files = search_files(name, rng, scale) if name in SEARCHES else speech_files(name, rng, scale)
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)


if __name__ == "__main__":
    write(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), float(sys.argv[4]))
