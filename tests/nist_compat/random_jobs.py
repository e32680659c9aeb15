"""Seeded sclite jobs. They avoid the inputs on which we differ from sclite on purpose."""

import random

from nist_compat.sclite.encoding import PROFILES

REPORTS = ["sum", "rsum", "pra", "all", "dtl", "spk", "snt", "lur", "prf", "sgml", "nl.sgml"]
PLAIN = ["a", "b", "ab", "abc", "The", "the", "THE", "cat", "it's", "longer-word", "I", "in"]
MARKED = ["ab-", "a-", "-b", "-bc", "-", "-a-", "(a)", "(the)", "(ab-)", "(-c)", "(uh)", "@", "@"]
ODD = [
    "a;x",
    "b;x;Y",
    "a;",
    "a\\;b",
    "a\\b",
    "ab*",
    "*",
    "a@b",
    "a:b",
    "a,b",
    "<unk>",
    "%uh",
    "a;;y",
]
ALPHABETS = {
    "ascii": ["é".encode(), b"\xc9t\xe9"],
    "ext_ascii": [b"\xc9t\xe9", b"\xe9T\xc9", b"\xdf", b"\xff"],
    "gb": [
        b"\xd6\xd0",
        b"\xce\xc4\xd6\xd0",
        b"a\xd6\xd0Bc",
        b"\x81A",
        b"\x81a",
        b"\x82}",
        b"\xd6\xd0-",
    ],
    "utf-8": [w.encode() for w in ("中", "文中", "ab中c-d", "中-", "(中文)", "É", "é", "G\u0303a")],
}


class Job:
    """`files` are to be written beside `command`, a shell line that calls `sclite`."""

    def __init__(self, seed, kind):
        self.rng = rng = random.Random(f"{kind}{seed}")
        self.files = {}
        self.options = [[flag] for flag in ("-s", "-D", "-F") if rng.random() < 0.4]
        self.characters = rng.random() < 0.25
        if self.characters:
            self.options.append(["-c", *self.some(["NOASCII", "DH"])])
        self.words = self.vocabulary()
        self.branching = rng.choice([0, 0, 0.1, 0.3])
        self.longest = rng.choice([3, 8, 8, 25, 25, 160])
        self.error_rate = rng.choice([0, 0.1, 0.3, 0.3, 1])
        inputs = self.trn() if kind == "trn" else self.stm()
        if rng.random() < 0.1:
            saved = " ".join(word for option in inputs + self.options for word in option)
            self.options, inputs = [], [["-P", "-n", "piped"]]
            self.command = f"sclite {saved} -o sgml -n saved -f 0 && <saved.sgml sclite"
        else:
            self.command = "sclite"
        self.choose_outputs()
        rng.shuffle(self.options)
        self.command += "".join(f" {word}" for option in inputs + self.options for word in option)

    def some(self, items, share=0.5):
        return [item for item in items if self.rng.random() < share]

    def vocabulary(self):
        rng = self.rng
        words = rng.sample(PLAIN, rng.choice([2, 3, 12]))
        words += self.some(MARKED, rng.choice([0, 0.2, 1])) + self.some(
            ODD, rng.choice([0, 0, 0.4])
        )
        words = [word.encode() for word in words]
        encoding = rng.choice([None, None, *ALPHABETS, "utf-8"])
        if encoding:
            self.options.append(["-e", rng.choice([encoding, encoding.upper()])])
            words += self.some(ALPHABETS[encoding])
        if encoding == "utf-8" and rng.random() < 0.5:
            self.options[-1].append(rng.choice(list(PROFILES)))
            letters = rng.choice([PROFILES[self.options[-1][-1]], "".join(PROFILES.values())])
            capitals = "".join(rng.choices(letters + "I\u0130", k=6))
            words += [word.encode() for word in (capitals, capitals.lower(), capitals[:2])]
        return words

    def choose_outputs(self):
        rng = self.rng
        if rng.random() < 0.95:
            reports = self.some(REPORTS, rng.choice([0.2, 0.6])) or ["sum"]
            piped = rng.random() < 0.05
            self.options += [["-p"]] * piped
            self.options.append(["-o", *reports, *self.some(["stdout"], 0 if piped else 0.6)])
        choices = [
            (0.3, ["-C", *(self.some(["det", "hist", "bhist", "sbhist"], 0.7) or ["none"])]),
            (0.3, ["-f", str(rng.choice([0, 1, 2, 4]))]),
            (0.3, ["-l", str(rng.choice([40, 41, 80, 2000]))]),
            (0.2, ["-O", rng.choice(["out", "out/", ".", "absent"])]),
            (0.2, ["-n", "name"]),
        ]
        self.options += [option for share, option in choices if rng.random() < share]

    def title(self):
        return self.some(
            [self.rng.choice(["t", "exp//decode/hyp", "x" * self.rng.randint(40, 99)])]
        )

    def branches(self, depth):
        """sclite never ends if -c -D finds two optional words at the start of branches."""
        words = [w for w in self.words if not (self.characters and w.startswith(b"("))]
        branches = []
        for _ in range(self.rng.randint(1, 3)):
            first = self.items(1, self.words if not (branches or depth) else words, depth + 1)
            branches.append(
                first + self.items(self.rng.choice([0, 0, 1, 2]), self.words, depth + 1)
            )
        return branches

    def items(self, count, words, depth=0):
        """Words, and alternations as lists of branches."""
        chance = self.branching * (depth < 3)
        return [
            self.branches(depth) if self.rng.random() < chance else self.rng.choice(words)
            for _ in range(count)
        ]

    def heard(self, items):
        found = []
        for item in items:
            if self.rng.random() < self.error_rate:
                found += self.items(self.rng.choice([0, 1, 1, 2]), self.words)
            else:
                found += self.heard(self.rng.choice(item)) if isinstance(item, list) else [item]
        return found

    def text(self, items):
        space = self.rng.choice([b" ", b" ", b"", b"\t"])
        return b" ".join(
            b"{" + space + (space + b"/" + space).join(map(self.text, item)) + space + b"}"
            if isinstance(item, list)
            else item
            for item in items
        )

    def said(self):
        return self.items(self.rng.randint(0, self.longest) * (self.rng.random() < 0.9), self.words)

    def trn(self):
        rng = self.rng
        self.options.append(["-i", rng.choice(["rm", "swb", "spu_id", "wsj", "sp"])])
        speakers = rng.sample(
            ["ann", "Bob", "c_1", "a_long_name", "x" * 30, "d"], rng.randint(1, 5)
        )
        ids = [
            f"({rng.choice(speakers)}{rng.choice('--__x')}{at})" for at in range(rng.randint(1, 9))
        ]
        said = {name.encode(): self.said() for name in ids}
        lines = [b" %b %b\n" % (self.text(items), name) for name, items in said.items()]
        lines += self.some([b"\n", b";; a (b)\n", b"** c\n", b"d (spare)\n", lines[0]], 0.2)
        self.files["ref"] = b"".join(rng.sample(lines, len(lines)))
        inputs = [["-r", "ref", *self.some(["trn"])]]
        for path in rng.choice([["hyp"], ["./hyp"], ["out/hyp"], ["hyp", "out/other"]]):
            names = rng.sample(list(said), len(said) - (len(said) > 1 and rng.random() < 0.2))
            ending = rng.choice([b"\n", b"\n", b" after\n", b"\r\n"])
            lines = [b" %b%b%b" % (self.text(self.heard(said[n])), n, ending) for n in names]
            self.files[path] = b"".join(lines)
            inputs.append(["-h", path, "trn", *self.title()])
        return inputs

    def stm(self):
        rng = self.rng
        groups = rng.sample([["O"], ["F", "M"], ["c1", "c2", "c3"]], rng.randint(0, 3))
        titles = ["All", "Two//lines", "A rather long title", "x", "Sub// set"]
        stm = [f';; CATEGORY "{n}" "{rng.choice(titles)}" ""\n' for n in range(rng.randint(0, 3))]
        for label in [label for group in groups for label in group]:
            stm.append(f';; LABEL "{label}" "{rng.choice(titles)}" "{rng.choice(titles)}"\n')
        stm, ctm = [line.encode() for line in stm], [b";; a comment\n"]
        self.confidences = rng.choice(
            [[], ["0.5", "1", "0", "0.93", "NA"], None, None, ["-3", ".7"]]
        )
        if rng.random() < 0.3:
            self.options.append(["-m", *self.some(["ref", "hyp"])])
        trims_words = "hyp" in self.options[-1] if self.options else False
        for channel in ("f1 A", "f1 B", "F2 1")[: rng.randint(1, 3)]:
            clock, is_heard = rng.choice([0, 3, 1000]), rng.random() < 0.9
            for _ in range(rng.randint(1, 5)):
                said = self.said()
                text = self.text(said) if rng.random() < 0.9 else b"IGNORE_TIME_SEGMENT_IN_SCORING"
                labels = ",".join(map(rng.choice, groups)) if rng.random() < 0.9 else ""
                heard = self.heard(said) if rng.random() < 0.9 else []
                end = clock + 0.1 * len(heard) + rng.choice([0, 0.05, 0.3])
                speaker = rng.choice(["ann", "Bob", "a_long_name", "d"])
                head = f"{channel} {speaker} {clock:.2f} {end:.2f} " + f"<{labels}> " * bool(labels)
                stm.append(head.encode() + text + b"\n")
                start = max(clock + rng.choice([0, 0, 0, -0.25, 0.2]), 0)
                for at, item in enumerate(heard if is_heard else []):
                    # sclite loses the word after an alternation that -m hyp drops.
                    may_be_dropped = trims_words and not clock < start + 0.1 * at < end
                    plain = may_be_dropped and isinstance(item, list)
                    ctm += self.timed(channel, start + 0.1 * at, b"x" if plain else item)
                clock = end + rng.choice([0, 0, 0.5, -0.1])
        self.files = {"ref": b"".join(stm), "hyp": b"".join(ctm)}
        return [["-r", "ref", "stm"], ["-h", "hyp", "ctm", *self.title()]]

    def timed(self, channel, start, item):
        """A ctm cannot nest alternations, and sclite reads only a last branch as empty."""
        rng = self.rng
        if not isinstance(item, list):
            choices = [f"{rng.random():.2f}"] if self.confidences is None else self.confidences
            fields = f"{channel} {start:.3f} {rng.choice([0.1, 0.1, 0.07, 0.25, 0])} "
            return [fields.encode() + item + f" {rng.choice(choices or [''])}\n".encode()]
        lines = []
        for branch in item + self.some([[]], 0.2):
            lines.append(f"{channel} * * <ALT{'' if lines else '_BEGIN'}>\n".encode())
            for at, word in enumerate(branch):
                lines += self.timed(
                    channel, start + 0.05 * at, b"x" if isinstance(word, list) else word
                )
        return [*lines, f"{channel} * * <ALT_END>\n".encode()]
