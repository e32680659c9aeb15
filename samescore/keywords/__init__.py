"""Keyword search: `samescore kws` and its API."""
