"""The entry point of HResults."""

from scoring_core.runtime.process import run_tool


def main(argv: list[str]) -> int:
    # Imported only now, when `run_tool` has made imports cheaper and Ctrl-C is handled.
    from htk_compat.hresults.command import run_command

    return run_command(argv[1:])


def run() -> None:
    run_tool(main)
