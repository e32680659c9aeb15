"""Keyword search: hit lists, matching, term-weighted values and the alignment CSV."""
