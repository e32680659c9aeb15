"""What the launchers call."""

from scoring_core.launch import launch


def compute_atwv() -> None:
    launch("compute-atwv", "kaldi_compat.tools.compute_atwv")


def compute_wer() -> None:
    launch("compute-wer", "kaldi_compat.tools.compute_wer")


def align_text() -> None:
    launch("align-text", "kaldi_compat.tools.align_text")


def compute_wer_bootci() -> None:
    launch("compute-wer-bootci", "kaldi_compat.tools.compute_wer_bootci")
