"""`sgml` and `nl.sgml`: the alignments, for sc_stats and for -P."""

from __future__ import annotations

from scoring_core.align.rules import DELETION, INSERTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nist_compat.sclite.system import System

_STEP_LETTERS = (b"C", b"S", b"D", b"I")


def sgml(system: System, between_steps: bytes, between_fields: bytes) -> Iterator[bytes]:
    names = (system.reference_name, system.hypothesis_name, system.date)
    flags = (system.fragments, system.optional, system.weight_file is not None)
    yield (
        b'<SYSTEM title="%b" ref_fname="%b" hyp_fname="%b" creation_date="%b" format="2.4"'
        b' frag_corr="%b" opt_del="%b" weight_ali="%b" weight_filename="%b">\n'
    ) % (
        system.title,
        *(b"(null)" if name is None else name for name in names),
        *(b"TRUE" if flag else b"FALSE" for flag in flags),
        system.weight_file or b"",
    )
    for tag, definitions in ((b"LABEL", system.labels), (b"CATEGORY", system.categories)):
        for definition in definitions:
            yield b'<%b id="%b" title="%b" desc="%b">\n</%b>\n' % (tag, *definition, tag)
    fields = _fields(system)
    offsets, ids = system.step_offsets(), system.ids()
    for name, utterances in zip(system.speakers, system.by_speaker(), strict=True):
        yield b'<SPEAKER id="%b">\n' % name
        for at in utterances:
            start, end, details = offsets[at], offsets[at + 1], system.details[at]
            columns = [fields[key][start:end] for key in ("step", "r", "h", *details.figures)]
            yield b'<PATH id="%b" word_cnt="%d"%b>\n%b\n</PATH>\n' % (
                ids[at],
                end - start,
                _attributes(system, at),
                between_steps.join(map(between_fields.join, zip(*columns, strict=True))),
            )
        yield b"</SPEAKER>\n"
    yield b"</SYSTEM>\n"


def _fields(system: System) -> dict[str, list[bytes]]:
    """Each kind of field, for every step of the system."""
    steps = system.alignments.paths(0, len(system.alignments))
    words = [b'"%b"' % word.replace(b";", b"\\;") for word in (*system.spellings(), b"")]
    for word, tags in system.tags.items():
        escaped = (tag.replace(b";", b"\\;") for tag in tags)
        words[word] = words[word][:-1] + b';%b;%b"' % tuple(escaped)
    sides = system.alignments.side_by_side(0, len(system.alignments))
    fields = {key: [words[word] for word in side] for key, side in zip("rh", sides, strict=True)}
    for name in set().union(*(details.figures for details in system.distinct_details())):
        if "+" in name:
            times = zip(*(system.figure(name[:2] + end) for end in ("t1", "t2")), strict=True)
            fields[name] = [b"%.3f+%.3f" % pair for pair in times]
        else:
            fields[name] = [b"%f" % value for value in system.figure(name)]
    for side, gap in (("r", INSERTION), ("h", DELETION)):
        columns = [column for name, column in fields.items() if name[0] == side]
        at = -1
        while (at := steps.find(gap, at + 1)) >= 0:
            for column in columns:
                column[at] = b""
    return fields | {"step": [_STEP_LETTERS[step] for step in steps]}


def _attributes(system: System, utterance: int) -> bytes:
    details = system.details[utterance]
    named = ((b"labels", details.labels), (b"file", details.file), (b"channel", details.channel))
    text = b"".join([b' %b="%b"' % pair for pair in named if pair[1]])
    text += b' sequence="%d"' % system.sequence[utterance]
    for side, times in zip((b"R", b"H"), system.times(utterance), strict=True):
        if times:
            text += b' %b_T1="%.3f" %b_T2="%.3f"' % (side, times[0], side, times[1])
    text += b' char_align="1"' * details.characters + b' case_sense="1"' * details.case_sensitive
    if details.figures:
        text += b' hyp_weight="1"' * ("h_weight" in details.figures)
        text += b' ref_weight="1"' * ("r_weight" in details.figures)
        text += b' word_aux="%b"' % ",".join(details.figures).encode()
    return text
