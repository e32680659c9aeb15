"""HResults from its arguments to its status, with errors printed in HTK's way."""

import os

from htk_compat.arguments import Arguments
from htk_compat.errors import HtkError
from htk_compat.hresults.job import run_job
from htk_compat.hresults.options import Options, Shell, Write
from scoring_core.runtime.console import write_stderr

ABORTED = 134


def _note(text: str) -> None:
    write_stderr(f"HResults: note: {text}\n")


def _run(arguments: list[bytes], shell: Shell, options: Options, write: Write) -> None:
    shell.read(arguments, write)
    if shell.show_config:
        write(shell.config.listing())
    options.read_library_settings()
    if shell.show_version:
        from htk_compat.hresults.help import VERSIONS

        write(VERSIONS)
    if shell.words or shell.script:
        options.read_own_settings()
        run_job(Arguments(shell.words, shell.script, options.extended_names), options, write, _note)
    elif not (shell.echoed or shell.show_config or shell.show_version):
        from htk_compat.hresults.help import USAGE

        write(USAGE)
    if shell.show_config:
        write(shell.config.listing())


def main(argv: list[str]) -> int:
    shell = Shell()
    options = Options(shell.config)
    try:
        with open(1, "wb", buffering=1 << 16, closefd=False) as stdout:
            _run(list(map(os.fsencode, argv[1:])), shell, options, stdout.write)
        return 0
    except HtkError as error:
        failure = error
    except BrokenPipeError:
        raise
    except OSError as error:
        failure = HtkError(f"stdout: {error.strerror}", (3314, "HResults: Cannot write the report"))
    except MemoryError:
        failure = HtkError("out of memory", (5105, "AllocBlock: Cannot allocate block"))
    for code, text in failure.reports:
        write_stderr(f"  ERROR [+{code}]  {text}\n")
    write_stderr(f" FATAL ERROR - Terminating program HResults\nHResults: {failure}\n")
    return ABORTED if options.abort_on_error else failure.reports[-1][0] % 256
