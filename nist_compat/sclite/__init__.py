"""The drop-in for NIST's sclite."""
