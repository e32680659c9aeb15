"""The entry point of the `samescore` command."""

import gc
import sys


def run() -> None:
    # Starting makes many objects and no garbage. Never searching them saves a tenth of a small job.
    gc.disable()
    from samescore.cli.app import application
    from samescore.cli.failures import guarded
    from samescore.cli.terminal import prepare_streams
    from scoring_core.runtime.compiled import SLOW_INSTALL

    prepare_streams()
    if SLOW_INSTALL and sys.stderr:
        print(f"samescore: note: {SLOW_INSTALL}", file=sys.stderr)
    arguments = sys.argv[1:]
    app = application(arguments[0] if arguments else "")
    if arguments[:1] == ["diff"]:
        from samescore.cli.diff import with_command_marked

        arguments = with_command_marked(arguments)
    gc.freeze()
    gc.enable()
    try:
        # Given its arguments, typer does not expand wildcards on Windows. It would also expand
        # those of a command after `--`, such as HResults' `-e ??? sil`.
        guarded(app)(args=arguments, prog_name="samescore")
    finally:
        gc.freeze()  # Python's last search for garbage would be a seventh of a large CSV's time.
