"""Proving that two outputs, two folders of them or two programs give the same results."""
