"""Kaldi's tables, hit lists and alignment CSV."""
