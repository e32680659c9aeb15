"""Random HResults jobs, kept clear of the inputs on which we differ from HTK on purpose."""

import random

PLAIN_WORDS = ["a", "b", "c", "A", "sil", "sp", "one", "Seventeen", "a-b+c", "x-a", "b+y", "???"]
ODD_WORDS = ["<s>", "!ENTER", "é", "一", "it's", "1x", ".5", "e5", "-", ".pau", "a,b", "#h", "//"]
FORMATS = ["TIMIT", "ESPS", "SCRIBE"]
SETTINGS = [
    "NISTSCORE = T",
    "HRESULTS: IGNORECASE = TRUE",
    "ignorecase = F # comment",
    "STRIPCONTEXT = T",
    "HLABEL: STRIPTRIPHONES = T",
    "MAXWORDLEN = 2",
    "MAXWORDLEN = 0x8",
    "MAXWORDLEN = 0",
    "TRANSALT = 1",
    "TRANSALT = 2",
    "TRANSLEV = 1",
    "V1COMPAT = T",
    "HTKLABELTIMESCALE = 2",
    "HTKLABELTIMESCALE = 0.3",
    "SOURCERATE = 625.0",
    "HRESULTS: TRACE = 6",
    "HVITE: TRACE = 1",
    "TARGETKIND = 'MFCC_0_D_A'",
    "SOURCELABEL = HTK",
    "EXTENDFILENAMES = F",
    "NONUMESCAPES = T NATURALREADORDER=T",
    'HMMLISTFILTER = "sort $"',
    "HSHELL: MAXTRYOPEN = 1",
]
BAD_SETTINGS = ["NISTSCORE = 1", "A_B = 1", "MAXWORDLEN = 1.0", "X", '#include "absent"']
BAD_SWITCHES = [["-q"], ["-tf"], ["-d", "0"], ["-m", "x"], ["-u", "200"], ["-k", "*"], ["-e"]]


class Job:
    """`files` maps paths to their text, and `arguments` is the command line."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.files = {}
        self.spotting = self.chance(0.2)
        self.levels = rng.choice([1, 1, 1, 2, 3])
        self.n_best = self.chance(0.2)
        self.line_end = rng.choice(["\n", "\n", "\n", "\r\n"])
        self.formats = [rng.choice(FORMATS)] * 2 if self.chance(0.1) else ["HTK", "HTK"]
        if self.chance(0.05):
            self.formats[rng.randrange(2)] = rng.choice(FORMATS)
        self.words = rng.sample(PLAIN_WORDS, rng.randint(1, 8))
        if self.formats != ["HTK", "HTK"]:
            self.levels = 1
        elif self.chance(0.3):
            self.words += rng.sample(ODD_WORDS, 4)
        self.longest = rng.choice([2, 6, 6, 15, 40, 150])
        self.tick = rng.choice([1, 1000, 10**6, 10**8, 10**8, 10**9])
        self.switches = []
        recognised = self.lay_out()
        self.choose_switches()
        rng.shuffle(self.switches)
        self.write_label_list()
        self.arguments = [word for switch in self.switches for word in switch]
        self.arguments.append("list")
        if self.chance(0.15):
            quote = rng.choice(["", '"', "'"])
            self.files["script"] = "".join(f"{quote}{name}{quote}\n" for name in recognised)
            recognised = ["-S", "script"]
        self.arguments += recognised
        if self.chance(0.05):
            self.arguments.append(rng.choice(["-A", "-D", "-V", "-t", "absent.rec"]))

    def chance(self, probability):
        return self.rng.random() < probability

    def spoken(self):
        return self.rng.choices(self.words, k=self.rng.randint(1, self.longest))

    def heard(self, spoken):
        rate = self.rng.choice([0, 0.1, 0.3, 1])
        heard = []
        for word in spoken:
            wrong = self.rng.choices(self.words, k=self.rng.choice([0, 1, 1, 2]))
            heard += wrong if self.chance(rate) else [word]
        return heard or spoken[:1]

    def spelled(self, word):
        style = self.rng.randrange(12)
        if style == 0 and "." not in word:
            return f'"{word}"'
        if style == 1:
            return "".join(f"\\{byte:03o}" for byte in word.encode())
        return word

    def lines(self, words, label_format):
        rng = self.rng
        timed = self.chance(0.98 if self.spotting else 0.5)
        lines = {"ESPS": ["signal x", "#"], "SCRIBE": ["LHD: V4.0"]}.get(label_format, [])
        start = 0
        for index, word in enumerate(words):
            end = start + rng.randint(1, 9) * self.tick
            if label_format == "TIMIT":
                lines.append(f"{start // 625} {end // 625} {word}")
            elif label_format == "ESPS":
                lines.append(f" {(end if self.chance(0.98) else 0) / 1e7:.6f} 121 {word}")
            elif label_format == "SCRIBE":
                lines.append(f"LBB: {start // 500}, , {end // 500}, {word}")
            else:
                fields = [str(start), str(end)][: 2 if self.chance(0.98) else 1] if timed else []
                # HTK reads stray memory for a level that a whole transcription lacks.
                depth = self.levels if index == 0 else rng.randint(1, self.levels)
                for label in [word, *rng.choices(self.words, k=depth - 1)]:
                    fields.append(self.spelled(label))
                    if self.chance(0.6):
                        fields.append(rng.choice(["-1", "-2.5", f"{rng.uniform(-900, 9):.4f}"]))
                lines.append(rng.choice([" ", " ", "\t", "  "]).join(fields))
            start = end
        return lines

    def transcription(self, alternatives, label_format):
        lines = []
        for index, words in enumerate(alternatives if label_format == "HTK" else alternatives[:1]):
            lines += ["///"] * (index > 0) + self.lines(words, label_format)
        if self.chance(0.002):
            lines.append("10 20")
        return "".join(line + self.line_end for line in lines)

    def mlf(self, path, entries):
        end = self.line_end
        body = "".join(f'"{pattern}"{end}{text}.{end}' for pattern, text in entries)
        self.files[path] = f"#!MLF!#{end}{body}"

    def lay_out(self):
        """Write both sides, and return the rec files."""
        rng = self.rng
        # HTK crashes on a speaker named like a label.
        speakers = rng.sample(["jenny", "jo", "Kim", "my_long_speech_title", "d.e"], 3)
        stems = [f"{rng.choice(speakers)}_{n}" for n in range(rng.choice([1, 2, 5, 12, 30]))]
        if self.chance(0.1):
            stems += rng.choices(stems, k=2)
        references, hypotheses = [], []
        for stem in stems:
            spoken = self.spoken()
            said = [spoken, self.spoken()] if self.n_best and self.chance(0.7) else [spoken]
            heard = [self.heard(spoken) for _ in range(rng.randint(1, 4) if self.n_best else 1)]
            if self.n_best and self.chance(0.1):
                heard.insert(rng.randint(1, len(heard)), [])
            if self.formats[1] != "ESPS" and self.chance(0.01 if self.spotting else 0.04):
                heard = [[]]
            if self.chance(0.997):
                empty = self.formats[0] != "ESPS" and self.chance(0.003)
                text = self.transcription([[]] if empty else said, self.formats[0])
                references.append((stem, text))
            hypotheses.append((stem, self.transcription(heard, self.formats[1])))
        if self.chance(0.5):
            rng.shuffle(hypotheses)
        folder = rng.choice(["", "out/", "out/deep/", "x" * 70 + "/"])
        self.lay_out_references(references, folder)
        if self.formats[1] == "SCRIBE" or self.chance(0.3):
            self.files.update((f"{folder}{stem}.rec", text) for stem, text in hypotheses)
            return [f"{folder}{stem}.rec" for stem, _ in hypotheses]
        prefix = rng.choice(["*/", folder])
        entries = [(f"{prefix}{stem}.rec", text) for stem, text in hypotheses]
        cuts = sorted(rng.choices(range(len(entries) + 1), k=rng.choice([0, 0, 1, 6])))
        paths = [f"{folder}rec{index}.mlf" for index in range(len(cuts) + 1)]
        for path, first, last in zip(paths, [0, *cuts], [*cuts, None], strict=True):
            self.mlf(path, entries[first:last])
        if self.chance(0.1) and len(set(stems)) == len(stems):
            self.switches += [["-I", path] for path in paths]
            if self.chance(0.5):
                return [f"{folder}{stem}.rec" for stem, _ in hypotheses]
        return paths

    def lay_out_references(self, references, folder):
        rng = self.rng
        extension = rng.choice(["lab", "lab", "lab", "wrd"])
        if extension != "lab":
            self.switches.append(["-X", extension])
        place = rng.choice(["mlf"] * 5 + ["folder", "redirect", "beside"])
        if place == "mlf" and self.formats[0] != "SCRIBE":
            shapes = ["*/{}.{}"] * 6 + ["*{}.{}", "*{}.{}*", folder + "{}.{}"]
            shapes = shapes if self.chance(0.3) else [rng.choice(shapes)]
            entries = [
                (rng.choice(shapes).format(stem, extension), text) for stem, text in references
            ]
            if self.chance(0.1):
                stem, text = rng.choice(references or [("a", "")])
                entries.insert(rng.randint(0, len(entries)), (f"*{stem[:2]}*.{extension}", text))
            cut = rng.randint(0, len(entries)) if self.chance(0.2) else 0
            for path, part in (("first.mlf", entries[:cut]), ("ref.mlf", entries[cut:])):
                if part:
                    self.mlf(path, part)
                    self.switches.append(["-I", path])
            return
        target = folder if place == "beside" else "labels/"
        self.files.update((f"{target}{stem}.{extension}", text) for stem, text in references)
        if place == "redirect":
            arrows = rng.choices(["->", "=>"], k=2)
            self.files["to.mlf"] = (
                f'#!MLF!#\n"*j*" {arrows[0]} "nowhere"\n"*.{extension}" {arrows[1]} "labels"\n'
            )
            self.switches.append(["-I", "to.mlf"])
        else:
            self.switches.append(["-L", rng.choice([target, target[:-1]])])

    def write_label_list(self):
        labels = self.words + self.rng.choices(PLAIN_WORDS, k=3)
        if self.chance(0.9) and not self.spotting:
            labels += [word.upper() for word in labels + PLAIN_WORDS] + PLAIN_WORDS
        self.rng.shuffle(labels)
        if self.spotting or self.chance(0.1):
            del labels[self.rng.randint(1, len(labels)) :]
        self.files["list"] = "".join(f"{label}{self.line_end}" for label in labels)

    def choose_switches(self):
        rng = self.rng
        add = self.switches.append
        rare = 0.15 if self.spotting else 1
        for switch, probability in zip(
            "cfhnpstADV", (1, 4, 2, 2, 3, 1, 3, 0.5, 1, 0.2), strict=True
        ):
            if self.chance(probability / 10 * (rare if switch in "hnpt" else 1)):
                add([f"-{switch}"])
        labels = [word for word in self.words if word != "-"] + ["???"] * 3
        for _ in range(rng.choice([0, 0, 1, 2, 5])):
            add(["-e", rng.choice(labels), rng.choice(labels)])
        masks = ["%%*", "*%%_*", "%*", "*/%%%*", "*%_?.rec", "%%%%%%%%%*", "*%*%*_*", "j%*", "?%*"]
        for probability, switch, values in (
            (0.25 * rare, "-k", masks),
            (0.1, "-z", labels),
            (0.1, "-a", ["UTT", "x=y", "p[1,2]"]),
            (0.1, "-b", ["PHONE", "%d"]),
            (0.1, rng.choice(["-m", "-j"]), ["1", "2", "5", "010"]),
            (0.8 if self.n_best else 0.05, "-d", ["1", "2", "3", "0x10"]),
            (0.3, "-T", ["1", "2", "4", "6", "8", "16", "030", "31"]),
            (0.5 * self.spotting, "-u", ["0.01", "0.1", "0.25", "2", "0.5", "37.3"]),
        ):
            if self.chance(probability):
                add([switch, rng.choice(values)])
        if self.spotting:
            add(["-w"])
        if self.formats != ["HTK", "HTK"]:
            same = self.formats[0] == self.formats[1]
            add(["-G", self.formats[0], *([] if same else ["-g", self.formats[1]])])
        settings = rng.sample(SETTINGS, rng.randint(1, 3)) if self.chance(0.3) else []
        if self.levels > 1:
            names = rng.choice(
                [["TRANSLEV"], ["REFLEVEL", "TESTLEVEL"], ["REFLEVEL"], ["TESTLEVEL"]]
            )
            for name in names:
                settings.append(f"{name} = {rng.randrange(self.levels + 2 * (name == 'TRANSLEV'))}")
        if self.chance(0.01):
            settings.append(rng.choice(BAD_SETTINGS))
        if settings:
            self.files["conf/inner"] = "".join(line + self.line_end for line in settings[1:])
            self.files["conf/outer"] = f'{settings[0]}\n#include "inner"\n'
            add(["-C", "conf/outer"])
        if self.chance(0.02):
            add(rng.choice(BAD_SWITCHES))

    def write(self, folder):
        for name, text in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())


class RoundingJob(Job):
    """Large counts whose percentages often end in exactly 5 at the third decimal."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.files = {"list": "a\nb\nc\n"}
        self.line_end = "\n"
        references, hypotheses = [], []
        for speaker in range(rng.choice([1, 8, 30])):
            utterances, words = rng.choice(
                [(1, 800), (1, 160), (1, 32), (5, 160), (25, 160), (160, 1), (800, 1), (32, 25)]
            )
            if speaker == 0 and seed % 10 == 0:
                utterances, words = rng.choice([(4000, 1), (12000, 1), (20000, 1)])
            weights = [rng.random() ** 2 for _ in range(4)]
            for number in range(utterances):
                heard = "".join(rng.choices(["a\n", "b\n", "", "a\nc\nc\n"], weights, k=words))
                references.append((f"*/s{speaker:02}_{number}.lab", "a\n" * words))
                hypotheses.append((f"*/s{speaker:02}_{number}.rec", heard or "b\n"))
        self.mlf("ref.mlf", references)
        self.mlf("rec.mlf", hypotheses)
        switches = ["-f", "-k", "%%%*", *["-h"] * (seed % 3 > 0), *["-n"] * self.chance(0.5)]
        confusion = ["-p"] * (sum(len(text) for _, text in hypotheses) < 65000)
        self.arguments = [*switches, *confusion, "-I", "ref.mlf", "list", "rec.mlf"]
