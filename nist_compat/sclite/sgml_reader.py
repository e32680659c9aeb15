"""-P: alignments that were saved as SGML, by sclite or by asclite."""

from __future__ import annotations

import re
from array import array

from nist_compat.sclite.console import show, warn
from nist_compat.sclite.system import WORD_FIGURES, Details, System
from scoring_core.align.alignments import saved_alignments
from scoring_core.align.rules import DELETION, HIT, INSERTION, SUBSTITUTION
from scoring_core.errors import InputError, shown
from scoring_core.runtime.c_numbers import leading_float
from scoring_core.runtime.vocabulary import Vocabulary
from scoring_core.transcripts import end_to_end

SOURCE = "standard input"
_STEP_KINDS = {b"C": HIT, b"S": SUBSTITUTION, b"D": DELETION, b"I": INSERTION}
_PARENTS = {b"LABEL": b"SYSTEM", b"CATEGORY": b"SYSTEM", b"SPEAKER": b"SYSTEM", b"PATH": b"SPEAKER"}
_UNUSED_FIGURES = ("h_spkr", "h_isSpkrSub")
_TAG = re.compile(rb"<(/?)([^\s>]*)")
_ATTRIBUTE = re.compile(rb'\s([^\s=]+)="([^"]*)"')
# Words are not escaped, so a quotation mark ends one only where a separator follows.
_WORD = rb'("(?:[^"]|"(?![,:]|$))*")?'
_STEP = re.compile(rb"([CSDI]),%b,%b((?:,[^,:]*)*):*" % (_WORD, _WORD))


class _Builder:
    """Gathers one system's paths."""

    def __init__(self, attributes: dict[bytes, bytes]) -> None:
        self.system = system = System(attributes.get(b"title", b""))
        system.reference_name = attributes.get(b"ref_fname") or None
        system.hypothesis_name = attributes.get(b"hyp_fname") or None
        system.date = attributes.get(b"creation_date") or None
        system.fragments = attributes.get(b"frag_corr") == b"TRUE"
        system.optional = attributes.get(b"opt_del") == b"TRUE"
        if attributes.get(b"weight_ali") == b"TRUE":
            system.weight_file = attributes.get(b"weight_filename", b"")
        system.details, system.speaker_of = [], array("i")
        self.speakers = Vocabulary()
        self.speaker = 0
        self._words = Vocabulary()
        self._attributes: list[dict[bytes, bytes]] = []
        self._sequence: list[int] = []
        self._paths: list[bytes] = []
        self._tokens = (array("i"), array("i"))
        self._offsets = (array("q", [0]), array("q", [0]))
        self._figures: dict[str, dict[int, float]] = {}
        self._step_count = 0

    def add_path(self, attributes: dict[bytes, bytes], lines: list[bytes], line: int) -> None:
        names = attributes.get(b"word_aux", b"").decode(errors="replace").split(",")
        for name in set(names) - {"", *WORD_FIGURES, *_UNUSED_FIGURES}:
            warn(f"Warning: Unknown word auxiliary info type '{name}'")
        if lines and lines[0] in _STEP_KINDS:  # As -p writes it, with a line for each field.
            size = 3 + len(list(filter(None, names)))
            lines = [b",".join(lines[at : at + size]) for at in range(0, len(lines), size)]
        path = bytearray()
        for text in lines:
            at = 0
            while at < len(text):
                step = _STEP.match(text, at)
                if not step or [not step[2], not step[3]] != [step[1] == b"I", step[1] == b"D"]:
                    problem = f"this path has a step that cannot be read: '{shown(text[at:], 40)}'"
                    raise InputError(problem, SOURCE, line)
                path.append(_STEP_KINDS[step[1]])
                for tokens, word in zip(self._tokens, (step[2], step[3]), strict=True):
                    if word:
                        tokens.append(self._words.intern(word[1:-1]))
                self._add_figures(names, step[4].split(b",")[1:])
                at = step.end()
        for tokens, offsets in zip(self._tokens, self._offsets, strict=True):
            offsets.append(len(tokens))
        self._paths.append(bytes(path))
        self._attributes.append(attributes)
        sequence = attributes.get(b"sequence", b"")
        self._sequence.append(int(sequence) if sequence.isdigit() and len(sequence) < 19 else -1)
        self.system.speaker_of.append(self.speaker)
        self.system.details.append(_details(attributes, names))

    def _add_figures(self, names: list[str], fields: list[bytes]) -> None:
        for name, field in zip(names, fields, strict=False):
            if name in WORD_FIGURES:
                parts = name.replace("+", f"+{name[:2]}").split("+")
                for part, value in zip(parts, field.split(b"+"), strict=False):
                    self._figures.setdefault(part, {})[self._step_count] = leading_float(value)
        self._step_count += 1

    def finished(self) -> System:
        system = self.system
        reference, hypothesis = map(end_to_end, self._tokens, self._offsets)
        system.alignments = saved_alignments(reference, hypothesis, self._paths)
        system.speakers = self.speakers.words()
        system.sequence = self._sequence
        spellings, paths = self._words.words(), self._attributes
        system.spellings = lambda: spellings
        system.ids = lambda: [attributes.get(b"id", b"") for attributes in paths]
        system.times = lambda at: (_times(paths[at], b"R"), _times(paths[at], b"H"))
        system.figure = lambda name: array(
            "d", [self._figures.get(name, {}).get(at, 0) for at in range(self._step_count)]
        )
        return system


def _details(attributes: dict[bytes, bytes], names: list[str]) -> Details:
    details = Details(
        bool(attributes.get(b"char_align")),
        bool(attributes.get(b"case_sense")),
        tuple(name for name in WORD_FIGURES if name in names),
    )
    details.labels = attributes.get(b"labels", b"")
    details.file = attributes.get(b"file", b"")
    details.channel = attributes.get(b"channel", b"")
    return details


def _times(attributes: dict[bytes, bytes], side: bytes) -> tuple[float, float] | None:
    start, end = attributes.get(side + b"_T1", b""), attributes.get(side + b"_T2", b"")
    return (leading_float(start), leading_float(end)) if start or end else None


def read_sgml(text: bytes) -> list[System]:
    """Every tag starts a line."""
    builders: list[_Builder] = []
    open_tags: list[tuple[bytes, dict[bytes, bytes], int]] = []
    body: list[bytes] = []
    for number, line in enumerate(text.splitlines(), 1):
        inside = open_tags[-1][0] if open_tags else None
        tag = _TAG.match(line)
        if not tag and inside == b"PATH":
            body.append(line)
        elif not tag:
            show([b"load_SCORES_sgml: Ignored data outside of PATH tag\n%b\n" % line])
        elif tag[1]:
            if tag[2] != inside:
                raise InputError(f"'{shown(line)}' closes no open tag", SOURCE, number)
            _, attributes, first_line = open_tags.pop()
            if inside == b"PATH":
                builders[-1].add_path(attributes, body, first_line)
                body = []
        else:
            name, attributes = tag[2], dict(_ATTRIBUTE.findall(line))
            if name in _PARENTS and all(known[0] != _PARENTS[name] for known in open_tags):
                problem = f"{name.decode()} must be inside {_PARENTS[name].decode()}"
                raise InputError(problem, SOURCE, number)
            if name == b"SYSTEM" and any(known[0] == name for known in open_tags):
                raise InputError("a SYSTEM cannot be inside another", SOURCE, number)
            open_tags.append((name, attributes, number))
            if name == b"SYSTEM":
                builders.append(_Builder(attributes))
            elif name == b"SPEAKER":
                builders[-1].speaker = builders[-1].speakers.intern(attributes.get(b"id", b""))
            elif name in (b"LABEL", b"CATEGORY"):
                values = (attributes.get(key, b"") for key in (b"id", b"title", b"desc"))
                builders[-1].system.define([b';; %b "%b" "%b" "%b"' % (name, *values)])
    if open_tags:
        problem = f"the input ends before this {shown(open_tags[-1][0])} is closed"
        raise InputError(problem, SOURCE, open_tags[-1][2])
    return [builder.finished() for builder in builders]
