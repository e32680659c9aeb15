"""HTK's HResults."""
