"""Timings beside the legacy programs and the Python peers. See docs/performance.md."""
