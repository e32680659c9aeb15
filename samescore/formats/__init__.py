"""The table of transcript formats, and the formats that no legacy tool reads."""
