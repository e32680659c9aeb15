"""What F4DE's KWSEval computes: occurrences of keywords, and the hits that match them."""
