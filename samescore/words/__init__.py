"""Word error analysis: `samescore wer` and its API."""
