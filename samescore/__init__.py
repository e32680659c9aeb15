"""Speech-recognition scoring: the Python API."""
