"""What sclite prints about a scored system."""
