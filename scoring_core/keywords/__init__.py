"""Keyword search, whoever matched the hits: detections and their term-weighted values."""
