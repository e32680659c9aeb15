"""The hmmscore.tcl command."""

from __future__ import annotations

from htk_compat.hmmscore.options import USAGE, Options
from htk_compat.hmmscore.report import report
from htk_compat.hmmscore.scoring import score
from scoring_core.errors import SamescoreError, place, shown
from scoring_core.runtime.console import write_stderr


def _tell(text: str) -> None:
    one_line = text.replace("\n", "\\n").replace("\r", "\\r")
    write_stderr(f"hmmscore.tcl: {one_line}\n")


def _output(options: Options) -> str:
    if options.help:
        return USAGE
    counts, pairing = score(options.reference, options.hypothesis, options.suppressed)
    if pairing.missing:
        references, first = pairing.references, pairing.missing[0]
        _tell(
            f"note: no hypothesis for {len(pairing.missing)} of {len(references)} utterances, "
            f"whose words count as deletions; the first is '{shown(references.id(first))}' "
            f"({place(*references.place(first))})"
        )
    return report(counts)


def main(argv: list[str]) -> int:
    try:
        output = _output(Options(argv[1:]))
        with open(1, "wb", closefd=False) as stdout:
            stdout.write(output.encode())
        return 0
    except SamescoreError as error:
        _tell(str(error))
    except BrokenPipeError:
        raise
    except OSError as error:
        _tell(f"standard output: cannot be written: {error.strerror}")
    except MemoryError:
        _tell("out of memory; split the job")
    return 1
