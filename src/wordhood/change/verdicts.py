"""What a test of usage can say. Stored results and charts read this without SciPy."""

import math

from wordhood.core.arrays import Array
from wordhood.core.statistics import ALPHA, TOO_LITTLE

DIFFERS, NO_EVIDENCE = "usage differs", "no evidence"


def verdicts(rates: Array) -> list[str]:
    return [TOO_LITTLE if math.isnan(q) else DIFFERS if q < ALPHA else NO_EVIDENCE for q in rates]
