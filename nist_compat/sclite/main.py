"""sclite: score each hypothesis, and write its reports."""

from __future__ import annotations

import os

from nist_compat.sclite.console import VerbatimError, show, warn
from nist_compat.sclite.job import Text
from nist_compat.sclite.options import IllegalArgumentError, Options, UsageError
from nist_compat.sclite.reports.writer import Writer
from scoring_core.errors import SamescoreError
from scoring_core.runtime.files import read_input
from scoring_core.runtime.text import clean_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nist_compat.sclite.system import System

FAILED = 1


def _systems(options: Options, writer: Writer) -> Iterator[tuple[System, bytes]]:
    """Each system, and the path that its outputs are named after."""
    if options.pipe_in:
        from nist_compat.sclite.sgml_reader import SOURCE, read_sgml

        writer.say(b"Loading Piped input. . . ")
        systems = read_sgml(clean_text(read_input(0, SOURCE), SOURCE))
        writer.say(b"%d systems loaded.\n" % len(systems))
        yield from ((system, system.title) for system in systems)
    if not options.reference:
        return
    if options.reference.format == "trn":
        from nist_compat.sclite.trn_job import score_trn as score
    else:
        from nist_compat.sclite.stm_job import score_stm as score
    reference = Text(options.reference.path, options)
    scored = 0
    for hypothesis in options.hypotheses:
        paths = os.fsencode(reference.path), os.fsencode(hypothesis.path)
        writer.say(b"Begin alignment of Ref File: '%b' and Hyp File: '%b'\n" % paths)
        system = score(reference, hypothesis, options)
        system.sequence = range(scored, scored + len(system.alignments))
        scored += len(system.alignments)
        yield system, paths[1]


def _run(options: Options) -> None:
    warn(*options.warnings)
    for path in options.input_files():
        if not os.path.exists(path):
            raise UsageError(f"the file '{path}' does not exist")
    writer = Writer(options)
    writer.say(b"sclite: 2.10 TK Version 1.3\n")
    piped = []
    for system, source in _systems(options, writer):
        writer.write(system, options.root(source))
        if options.pipe_out:
            piped.append(system)
    for system in piped:
        show(writer.report("nl.sgml", system))
    writer.say(b"\nUnsuccessful Completion\n" if writer.failed else b"\nSuccessful Completion\n")


def _explain_usage(error: UsageError) -> None:
    from nist_compat.sclite.usage import USAGE

    warn(USAGE)
    if isinstance(error, IllegalArgumentError):
        show([b"Illegal argument: %b\n" % os.fsencode(str(error))])
    else:
        warn(f"sclite: Error, {error}\n")


def main(argv: list[str]) -> int:
    try:
        try:
            _run(Options(argv[1:]))
            return 0
        except UsageError as error:
            _explain_usage(error)
    except VerbatimError as error:
        warn(str(error))
    except SamescoreError as error:
        warn(f"sclite: Error, {error}")
    except MemoryError:
        warn("sclite: Error, out of memory; score the input in parts")
    return FAILED
