"""Small keyword evaluations with crowded hits, phrases, several speakers and partial excerpts."""

from itertools import product

WORDS = ["yes", "Yes", "no", "why", "NOT", "not", "été", "Été", "听"]
SUBTYPES = ["lex"] * 12 + ["frag", "fp", "un-lex"]
CHANNELS = list(product(["call", "talk.2"], ["1", "2"]))


def write_job(rng, folder):
    """Writes ref.rttm, ecf.xml, kwlist.xml and kwslist.xml. Returns the two tolerances."""
    channels = rng.sample(CHANNELS, rng.randint(1, 3))
    words = [word for channel in channels for word in _words(rng, channel)]
    texts = {" ".join(rng.choices(WORDS, k=rng.choice([1, 1, 2]))) for _ in range(4)}
    for at in rng.choices(range(len(words)), k=4):
        texts.add(" ".join(word[3] for word in words[at : at + rng.randint(1, 3)]))
    keywords = dict(enumerate(sorted(texts)))
    if rng.random() < 0.5:
        # Speakers take turns. KWSEval misreads a speaker's own words if they are out of order.
        words.sort(key=lambda word: round(word[1], 2))
    files = {
        "ecf.xml": _ecf(rng, channels),
        "kwlist.xml": _kwlist(rng, keywords),
        "kwslist.xml": _kwslist(rng, keywords, words),
        "ref.rttm": [
            f"LEXEME {file} {channel} {start:.2f} {length:.2f} {word} {subtype} {speaker} <NA>"
            for (file, channel), start, length, word, subtype, speaker in words
        ],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return rng.choice([0.5, 0.5, 0.1, 1.0]), rng.choice([0.5, 0.5, 0.25, 2.0])


def _words(rng, channel):
    for speaker in range(rng.randint(1, 3)):
        start = rng.randrange(30) / 10
        for _ in range(rng.randint(8, 25)):
            length = rng.choice([0, 0.1, 0.25, 0.3, 0.3, 0.47, 0.6])
            yield channel, start, length, rng.choice(WORDS), rng.choice(SUBTYPES), f"s{speaker}"
            start += length + rng.choice([0, 0, 0.05, 0.1, 0.5, 0.51, 1.0])


def _ecf(rng, channels):
    lines = ['<ecf source_signal_duration="1" language="x" version="1">']
    for file, channel in channels:
        spans = [(rng.randrange(50) / 10, rng.randrange(20, 200) / 10) for _ in range(2)]
        for start, length in [*spans[: rng.randint(1, 2)], (100, rng.randrange(3000, 30_000))]:
            name = f"{rng.choice(['', 'audio/'])}{file}.{rng.choice(['sph', 'wav'])}"
            kind = rng.choice(["bnews", "cts", "splitcts"])
            lines.append(
                f'<excerpt audio_filename="{name}" channel="{channel}" tbeg="{start}"'
                f' dur="{length}" source_type="{kind}"/>'
            )
    return [*lines, "</ecf>"]


def _kwlist(rng, keywords):
    yield (
        '<kwlist ecf_filename="ecf.xml" version="1" language="x" encoding="UTF-8"'
        f' compareNormalize="{rng.choice(["", "lowercase"])}">'
    )
    for number, text in keywords.items():
        yield from (f'<kw kwid="K{number}">', f"<kwtext>{text}</kwtext>", "<kwinfo>", "<attr>")
        yield from ("<name>Words</name>", f"<value>{len(text.split())}</value>")
        yield from ("</attr>", "</kwinfo>", "</kw>")
    yield "</kwlist>"


def _kwslist(rng, keywords, words):
    bounds = rng.choice(["", "", ' min_score="-50" max_score="50"'])
    # Few distinct scores make ties in the curve, and close ones leave the matching to the overlap.
    steps = rng.choice([10, 1000, 100_000])
    threshold = rng.random()
    yield f'<kwslist kwlist_filename="kwlist.xml" language="x" system_id=""{bounds}>'
    for number, text in keywords.items():
        if rng.random() < 0.1:
            continue
        oov_count = rng.choice(["0", "0", "1"])
        yield f'<detected_kwlist kwid="K{number}" search_time="1" oov_count="{oov_count}">'
        for (file, channel), start, _, word, _, _ in words:
            spoken = word.lower() == text.split()[0].lower()
            for _ in range(rng.choice([0, 1, 1, 2, 4]) if spoken else rng.random() < 0.03):
                score = rng.randint(0, steps) / steps
                # KWSEval loses a hit whose file has both a dot and an extension.
                name = file if "." in file else file + rng.choice(["", ".sph"])
                yield (
                    f'<kw file="{name}" channel="{channel}"'
                    f' tbeg="{max(0, start + rng.randint(-900, 900) / 1000):.3f}"'
                    f' dur="{rng.randint(0, 1200) / 1000}" score="{score:.5f}"'
                    f' decision="{"YES" if score >= threshold else "NO"}"/>'
                )
        yield "</detected_kwlist>"
    yield "</kwslist>"
