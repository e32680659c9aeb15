"""The defaults that the command and the API share: those of compute-atwv and KWSEval."""

FALSE_ALARM_COST = 0.1
CORRECT_VALUE = 1.0
PRIOR = 0.0001
THRESHOLD = 0.5
MAX_DISTANCE = 50  # Frames.
WORD_GAP = HIT_MARGIN = 0.5  # Seconds.
