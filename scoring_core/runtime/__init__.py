"""Plumbing: files, text, byte primitives, interning, threads and the process."""
