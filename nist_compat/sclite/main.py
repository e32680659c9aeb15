"""The entry point of sclite."""

from scoring_core.runtime.process import run_tool


def main(argv: list[str]) -> int:
    from nist_compat.sclite.command import run_command  # Cheaper once `run_tool` has begun.

    return run_command(argv[1:])


def run() -> None:
    run_tool(main)
