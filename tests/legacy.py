"""Settings of the differential tests, which compare us with the real programs."""

import os

LEGACY_VARIABLE = "SAMESCORE_LEGACY"


def seeds(usual_count):
    """One seed per random job. SAMESCORE_JOBS and SAMESCORE_SEED choose other ones."""
    first = int(os.environ.get("SAMESCORE_SEED", 0))
    return range(first, first + int(os.environ.get("SAMESCORE_JOBS", usual_count)))
