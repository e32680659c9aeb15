"""Kaldi's conventions and its four scorers."""
