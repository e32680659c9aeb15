"""What is particular to compute-atwv: its matching, its order and its arithmetic."""
