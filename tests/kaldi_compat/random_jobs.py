"""Random jobs for the four tools: valid input, in every form of table and option."""

import struct
from typing import NamedTuple

WORDS = [b"a", b"b", b"c", b"<unk>", "écho".encode(), b"caf\xe9", b"a\xc2\xa0b", b"long" * 9, b";"]


class Job(NamedTuple):
    argv: list
    files: dict
    stdin: bytes


class Builder:
    def __init__(self, rng, program):
        self.rng = rng
        self.program = program
        self.options = []
        self.config = []
        self.files = {}
        self.stdin = None

    def option(self, name, *values, chance=0.3):
        rng = self.rng
        while rng.random() < chance:
            spelling = rng.choice([name, name, name.upper(), name.replace("-", "_")])
            value = rng.choice(values)
            setting = f"--{spelling}" if value is None else f"--{spelling}={value}"
            (self.config if rng.random() < 0.15 else self.options).append(setting)
            chance = 0.1

    def table(self, name, entries, flags=(), scriptable=True):
        """`entries` are keys and objects. A text object ends with its line feed."""
        rng = self.rng
        archive, script = b"", b""
        for key, body in entries:
            binary = body.startswith(b"\0B")
            archive += rng.choice([b""] * 20 + [b"\n", b"  "]) + key
            archive += b"" if body == b"\n" else b" " if binary else rng.choice([b" ", b" ", b"\t"])
            script += b"%b %b:%d\n" % (key, name.encode(), len(archive))
            archive += body
        if archive[-2:-1].strip() and not archive.count(b"\0B") and rng.random() < 0.1:
            archive = archive if entries[-1][1] == b"\n" else archive[:-1]
        self.files[name] = archive
        flags = [flag for flag in (*flags, "t", "b", "p", "np", "ns") if rng.random() < 0.2]
        kind, source = "ark", name
        form = rng.randrange(14)
        if form == 0 and self.stdin is None:
            self.stdin, source = archive, rng.choice(["-", ""])
        elif form == 1:
            source = f"cat {name} |"
        elif form == 2 and archive:
            self.files[name], source = b"skip me\n" + archive, f"{name}:8"
        elif form in (3, 4) and scriptable:
            self.files[f"{name}.scp"] = script
            kind, source = "scp", f"{name}.scp"
        flags.insert(rng.randint(0, len(flags)), kind)
        return ",".join(flags) + ":" + source

    def job(self, *arguments):
        self.option("print-args", "false", "T", None, chance=0.1)
        self.option("verbose", 1, 4, chance=0.05)
        if self.config:
            self.files["conf"] = "".join(f"{line} # why\n\n" for line in self.config).encode()
            self.options.insert(self.rng.randint(0, len(self.options)), "--config=conf")
        dashes = ["--"] * (self.rng.random() < 0.05)
        argv = [self.program, *self.options, *dashes, *arguments]
        return Job(argv, self.files, self.stdin or b"")


def transcript_tables(builder, systems):
    rng = builder.rng
    words = rng.sample(WORDS, rng.randint(1, len(WORDS)))
    if rng.random() < 0.04:
        words.append(rng.choice([b"<eps>", b"x\x7f", b"\xff", b"***"]))
    longest = rng.choice([2, 6, 6, 25, 25, 300])
    count = rng.choice([0, 1, 2, 3, 8, 8, 30, 30, 70]) // (1 + longest // 100)
    references = [
        (b"u%03d" % number, rng.choices(words, k=rng.randint(0, longest)))
        for number in range(count)
    ]

    def entries(transcripts):
        gap, end = rng.choice([b" ", b" ", b"\t", b"  "]), rng.choice([b"", b"", b" ", b"\r"])
        return [(key, gap.join(text) + end * bool(text) + b"\n") for key, text in transcripts]

    def edited(text, rate):
        result = []
        for word in text:
            result += [word] if rng.random() > rate else rng.choices(words, k=rng.randint(0, 2))
        return result + rng.choices(words, k=rng.random() < rate)

    hypotheses = []
    for system in range(systems):
        rate, absent = rng.choice([0, 0.1, 0.3, 1]), rng.choice([0, 0, 0, 0.2])
        texts = [(key, edited(text, rate)) for key, text in references if rng.random() >= absent]
        if texts and longest == 2 and rng.random() < 0.5:
            # Rates so high that two decimals show every bit of their single precision.
            texts = [(key, rng.choices(words, k=rng.randint(0, 3000))) for key, _ in texts[:5]]
        if texts and rng.random() < 0.2:
            texts.append((b"zextra", words))
        flags = ["s", "cs", "o"]
        if rng.random() < 0.4:
            rng.shuffle(texts)
            flags.remove("s")
        if texts and rng.random() < 0.1:
            texts.insert(rng.randint(0, len(texts)), (rng.choice(texts)[0], words))
            flags = ["cs"]
        hypotheses.append((f"hyp{system}", entries(texts), flags))
    if references and rng.random() < 0.15:
        references.insert(rng.randrange(len(references)), rng.choice(references))
        hypotheses = [(name, texts, sorted({*flags} - {"o"})) for name, texts, flags in hypotheses]
    tables = [builder.table("ref", entries(references), ["s", "cs", "o"])]
    return tables + [builder.table(*hypothesis) for hypothesis in hypotheses]


def compute_wer(rng):
    builder = Builder(rng, "compute-wer")
    builder.option("mode", "present", "all", " all ", "present", "strict", chance=0.8)
    builder.option("text", None, "true", "0")
    return builder.job(*transcript_tables(builder, 1))


def compute_wer_bootci(rng):
    builder = Builder(rng, "compute-wer-bootci")
    builder.option("mode", "present", "all", "all", "present", "strict", chance=0.8)
    builder.option("replications", 0, 1, 2, -3, rng.randint(3, 50), rng.randint(3, 900), chance=0.7)
    return builder.job(*transcript_tables(builder, rng.randint(1, 2)))


def align_text(rng):
    builder = Builder(rng, "align-text")
    builder.option("special-symbol", "***", "'***'", "", "ε", "a-rather-long-gap")
    builder.option("separator", "/", "", "| |", '"it\'s"')
    target = rng.choice(
        ["ark,t:-", "ark,t:-", "ark:-", "ark,f:out", "ark,t:| cat >out", "ark,t,scp:out,out.scp"]
    )
    return builder.job(*transcript_tables(builder, 1), target)


def compute_atwv(rng):
    builder = Builder(rng, "compute-atwv")
    builder.option("max-distance", 0, 1, 20, 100, 5000, -1, 2**31 - 1)
    builder.option("cost-fa", 0, 0.5, "1e-3", rng.random(), -1)
    builder.option("value-corr", 2, 0.1, rng.random(), 0, chance=0.2)
    builder.option("prior-kw-probability", 0.001, 0.5, rng.random() / 50, 1)
    builder.option("score-threshold", 0, 0.3, 0.25, 1, -1, rng.random())
    builder.option("sweep-step", 0.1, 0.25, 0.01, 0.003, 0, 1, 2, 0.002 + rng.random() / 5)
    builder.option("frames-per-sec", 30, 1, 8, 16000, 0, -7, rng.randint(1, 10**6))
    keywords = [
        rng.choice([b"KW%d", b"KW204-%05d", b"a,b%d", b"\xe9%020d"]) % number
        for number in range(rng.choice([1, 2, 5, 14, 31, 140]))
    ]
    spread = rng.choice([1, 10, 1000, 2**30])
    utterances = [rng.randint(-spread // 10, spread) for _ in range(rng.choice([1, 3, 20, 300]))]
    frames = rng.choice([5, 200, 200, 3000, 10**6, 2**25, 2**31 - 200])
    score = rng.choice(
        [
            rng.random,
            lambda: rng.randint(0, 20) / 20,
            lambda: rng.random() ** 40,
            lambda: rng.uniform(-1, 1) * 10 ** rng.randint(-46, 39),
            lambda: rng.randint(0, 10**7) / 2 ** rng.randint(0, 12),
        ]
    )

    def place():
        start = rng.randint(-3, frames)
        length = rng.choice([0, 10, -5, rng.randint(1, 120), rng.randint(1, 120)])
        return rng.choice(keywords), rng.choice(utterances), start, start + length

    def entries(hits):
        layouts = ["%d %d %d %.6g", "%d %d %d %r", "%d.0\t%+.1f %.9e  %.3f\r", "d", "f"]
        layouts = rng.sample(layouts, rng.choice([1, 1, 3]))
        for keyword, *numbers in hits:
            layout = rng.choice(layouts)
            if layout in ("d", "f"):
                cell = struct.Struct("<B" + layout)
                numbers[3] = max(-3e38, min(numbers[3], 3e38))
                cells = (cell.pack(cell.size - 1, number) for number in numbers)
                yield keyword, b"\0B\4\4\0\0\0" + b"".join(cells)
            else:
                yield keyword, (layout % tuple(numbers) + "\n").encode()

    references = [(*place(), 1) for _ in range(rng.choice([0, 1, 4, 20, 20, 90, 400]))]
    hypotheses = [(*place(), score()) for _ in range(rng.choice([0, 3, 30, 150]))]
    found = rng.random()
    for keyword, utterance, start, end, _ in references * 2:
        if rng.random() < found:
            start += rng.choice([0, 0, 50, 51, rng.randint(-70, 70)])
            end += rng.choice([0, 0, 50, 51, rng.randint(-70, 70)])
            hypotheses.append((keyword, utterance, start + rng.choice([0, 0, 0.7]), end, score()))
    rng.shuffle(hypotheses)
    trials = rng.choice([36000, 3600.5, 1, 20, 1e9, rng.uniform(500, 50000), rng.randint(1, 999)])
    return builder.job(
        str(trials),
        builder.table("ref", list(entries(references)), ["s", "cs", "o"]),
        builder.table("hyp", list(entries(hypotheses)), ["s", "cs", "o"]),
        *["out"] * (rng.random() < 0.9),
    )
