"""What the launchers call."""

from scoring_core.launch import launch


def sclite() -> None:
    launch("sclite", "nist_compat.sclite.main")
