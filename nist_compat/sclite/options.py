"""sclite's command line, and the files that it names."""

from __future__ import annotations

import os

from nist_compat.sclite.encoding import ENCODINGS, PROFILES, Encoding
from scoring_core.errors import SamescoreError
from scoring_core.runtime.files import os_string

# In the order in which they are written. `snt` and `spk` add a speaker's name to their suffix.
REPORT_SUFFIXES = {
    "sum": b".sys",
    "rsum": b".raw",
    "snt": b".snt.",
    "spk": b".spk.",
    "dtl": b".dtl",
    "lur": b".lur",
    "pra": b".pra",
    "prf": b".prf",
    "sgml": b".sgml",
    "nl.sgml": b".nl.sgml",
}
PLOT_SUFFIXES = {
    "det": (b".det.plt", b".det.dat.00"),
    "bhist": (b".bhist.plt", b".bhist.dat1"),
    "hist": (b".hist.plt", b".hist.dat"),
    "sbhist": (b".sbhist.plt", b".sbhist.dat"),
}
_REPORT_NAMES = {name: {name} for name in (*REPORT_SUFFIXES, "stdout", "wws")}
_REPORT_NAMES |= {"all": {"sum", "rsum", "pra"}, "pralign": {"pra"}}
_ID_TYPES = ("rm", "swb", "spu_id", "wsj", "sp")
_SWITCHES = {"-s": "case_sensitive", "-D": "optional", "-F": "fragments", "-P": "pipe_in"}
_NOT_SUPPORTED = {
    "-T": "time-mediated alignment",
    "-S": "inferred word segmentation",
    "-w": "word weights",
    "-L": "weights from a language model",
    "-d": "alignment by diff",
}


class UsageError(SamescoreError):
    """A command line that cannot be run."""


class IllegalArgumentError(UsageError):
    """An unknown flag, which is the text."""


class Input:
    def __init__(self, path: str, file_format: str = "trn", title: str | None = None) -> None:
        self.path = path
        self.format = file_format
        self.title = os.fsencode(path if title is None else title)


class Options:
    """Reads the arguments after the program's name, and touches no file. Raises UsageError."""

    reference: Input | None = None
    id_type: str | None = None
    case_sensitive = optional = fragments = pipe_in = pipe_out = False
    characters = whole_ascii = drop_hyphens = False
    trim_reference = trim_hypothesis = False
    folder: bytes | None = None
    name: bytes | None = None
    width = 1000
    feedback = 1

    def __init__(self, arguments: list[str]) -> None:
        self.hypotheses: list[Input] = []
        self.encoding = Encoding()
        self.reports: set[str] = set()
        self.plots: set[str] = set()
        self.warnings: list[str] = []
        self._rest = arguments[::-1]
        given = set()
        while self._rest and self._rest[-1].startswith("-"):
            flag = self._rest.pop()
            self._read(flag)
            given.add(flag)
        if self._rest:
            ignored = " ".join(reversed(self._rest))
            self.warnings.append(f"sclite: Warning, these arguments are ignored: {ignored}")
        if not given & {"-o", "-C", "-p"}:
            self.reports = {"sum", "stdout"}
        elif self.pipe_out or ("stdout" in self.reports and "-f" not in given):
            self.feedback = 0
        self._check()

    def _read(self, flag: str) -> None:
        if flag in _SWITCHES:
            setattr(self, _SWITCHES[flag], True)
        elif flag == "-p":
            self.pipe_out = True
        elif flag == "-r":
            self.reference = Input(*self._values(flag, 2))
        elif flag == "-h":
            self.hypotheses.append(Input(*self._values(flag, 3)))
        elif flag == "-i":
            self.id_type = self._value(flag)
        elif flag == "-O":
            self.folder = os.fsencode(self._value(flag))
        elif flag == "-n":
            self.name = os.fsencode(self._value(flag))
        elif flag == "-l":
            self.width = _leading_integer(self._value(flag))
        elif flag == "-f":
            self.feedback = _leading_integer(self._value(flag))
        elif flag == "-o":
            self._toggle(flag, self.reports, _REPORT_NAMES, "report")
        elif flag == "-C":
            self._toggle(flag, self.plots, {n: {n} for n in PLOT_SUFFIXES}, "confidence report")
        elif flag == "-e":
            name, *profile = map(str.lower, self._values(flag, 2))
            self.encoding = Encoding(
                _one_of(flag, name, ENCODINGS),
                _one_of(flag, profile[0], tuple(PROFILES)) if profile else self.encoding.profile,
            )
        elif flag == "-c":
            chosen = [_one_of(flag, word, ("NOASCII", "DH")) for word in self._words()]
            self.characters = True
            self.whole_ascii, self.drop_hyphens = "NOASCII" in chosen, "DH" in chosen
        elif flag == "-m":
            chosen = [_one_of(flag, word, ("ref", "hyp")) for word in self._words()] or ["ref"]
            self.trim_reference, self.trim_hypothesis = "ref" in chosen, "hyp" in chosen
        elif flag in _NOT_SUPPORTED:
            raise UsageError(f"{flag} ({_NOT_SUPPORTED[flag]}) is not supported by this sclite")
        else:
            raise IllegalArgumentError(flag)

    def _words(self, most: int = -1) -> list[str]:
        """The arguments up to the next flag."""
        words: list[str] = []
        while self._rest and not self._rest[-1].startswith("-") and len(words) != most:
            words.append(self._rest.pop())
        return words

    def _values(self, flag: str, most: int) -> list[str]:
        if words := self._words(most):
            return words
        raise UsageError(f"{flag} needs a value that does not start with '-'")

    def _value(self, flag: str) -> str:
        if self._rest:
            return self._rest.pop()
        raise UsageError(f"{flag} needs a value")

    def _toggle(self, flag: str, chosen: set[str], names: dict[str, set[str]], kind: str) -> None:
        if not self._rest:
            raise UsageError(f"{flag} needs the name of a {kind}")
        for word in self._words():
            if word == "none":
                chosen.clear()
            elif word in names:
                chosen ^= names[word]
            else:
                self.warnings.append(f"Unknown {kind} '{word}'")

    def _check(self) -> None:
        if self.id_type is not None:
            _one_of("-i", self.id_type, _ID_TYPES)
        if self.pipe_out and "stdout" in self.reports:
            raise UsageError("-p and -o stdout cannot both have standard output")
        if "wws" in self.reports:
            raise UsageError("-o wws (word weights) is not supported by this sclite")
        if bool(self.reference) != bool(self.hypotheses) or not (self.reference or self.pipe_in):
            raise UsageError("give a reference with -r and a hypothesis with -h, or use -P")
        for hypothesis in self.hypotheses:
            assert self.reference
            formats = (self.reference.format, hypothesis.format)
            if formats not in (("trn", "trn"), ("stm", "ctm")):
                raise UsageError(
                    f"a '{formats[1]}' hypothesis with a '{formats[0]}' reference is not supported"
                    " by this sclite, which scores trn against trn and ctm against stm"
                )
            if "trn" in formats and self.id_type is None:
                raise UsageError("Required utterance id (option -i) for transcript mode")
            if "trn" in formats and (self.trim_reference or self.trim_hypothesis):
                raise UsageError("-m needs an stm reference and a ctm hypothesis")

    def root(self, path: bytes) -> bytes:
        """What the names of the outputs start with, given a hypothesis or a piped title."""
        folder, slash, name = path.replace(os.sep.encode(), b"/").rpartition(b"/")
        name = name if self.name is None else self.name
        if self.folder is not None:
            return self.folder + b"/" + name
        return folder + b"/" + name if slash and folder != b"." else name

    def input_files(self) -> list[str]:
        """Under -P, standard input is read too."""
        return [side.path for side in (self.reference, *self.hypotheses) if side]

    def output_files(self, piped_titles: tuple[bytes, ...] = ()) -> list[str]:
        """The files that may be written. A name that ends in a dot goes on with each speaker's."""
        reports = () if "stdout" in self.reports else self.reports
        suffixes = [suffix for name, suffix in REPORT_SUFFIXES.items() if name in reports]
        for name in sorted(self.plots):
            suffixes += PLOT_SUFFIXES[name]
        paths = (*piped_titles, *(os.fsencode(side.path) for side in self.hypotheses))
        roots = dict.fromkeys(map(self.root, paths))
        return [os_string(root + suffix) for root in roots for suffix in suffixes]


def _one_of(flag: str, word: str, choices: tuple[str, ...]) -> str:
    if word not in choices:
        raise UsageError(f"{flag} does not take '{word}'; choose from {', '.join(choices)}")
    return word


def _leading_integer(text: str) -> int:
    """C's atoi, for the nine digits that any width or level fits."""
    text = text.lstrip()
    digits = text[text.startswith(("+", "-")) :][:9]
    digits = digits[: len(digits) - len(digits.lstrip("0123456789"))]
    return int(digits or 0) * (-1 if text.startswith("-") else 1)
