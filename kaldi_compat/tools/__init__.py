"""The four commands, and what only they use."""
