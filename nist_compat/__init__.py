"""NIST's scorers and their file formats."""
