"""What the launchers call."""

from scoring_core.launch import launch


def hresults() -> None:
    launch("HResults", "htk_compat.hresults.main")


def hmmscore() -> None:
    launch("hmmscore.tcl", "htk_compat.hmmscore.main")
