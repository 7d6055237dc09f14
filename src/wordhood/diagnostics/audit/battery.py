"""The audit's table of tests, and when each can be made."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wordhood.diagnostics.audit import frequency_probes, geometry, stratification
from wordhood.diagnostics.audit.hubs import Neighbourhoods
from wordhood.diagnostics.audit.samples import Subject
from wordhood.diagnostics.frequency import COUNTS, Frequencies
from wordhood.diagnostics.grading import UNMEASURED, Outcome

FEWEST_WORDS = 25


class Test(NamedTuple):
    code: str | None
    """Culy's name for it."""
    needs_frequency: bool
    run: Callable[[Any], Outcome]
    searches: bool = False
    """Whether it takes the `Neighbourhoods` instead of the `Subject`."""


TESTS = {
    "frequency-encoded": Test("vfreq", True, frequency_probes.frequency_encoded),
    "similarity-skew": Test("sksim", False, stratification.similarity_skew),
    "similarity-by-frequency": Test("stfreq", True, stratification.similarity_by_frequency),
    "rank-by-frequency": Test("strank", True, stratification.rank_by_frequency),
    "reciprocity-by-frequency": Test("strecip", True, stratification.reciprocity_by_frequency),
    "power-law": Test("vpower", True, Neighbourhoods.power_law, True),
    "power-law-sampled": Test("vpowers", True, Neighbourhoods.sampled_power_law, True),
    "mean-dot-product": Test("dpmean", True, geometry.mean_dot_product),
    "dimension-values": Test("dims", False, geometry.dimension_values),
    "hubs": Test("hubs", False, Neighbourhoods.hubs, True),
    "hubs-by-frequency": Test("hubp", True, Neighbourhoods.hubs_by_frequency, True),
    "frequency-classifier": Test(None, True, frequency_probes.frequency_classifier),
    "cone": Test(None, False, geometry.cone),
}


class Audited(NamedTuple):
    outcomes: dict[str, Outcome]
    frequencies: Frequencies
    notes: list[str]


def run_tests(subject: Subject) -> dict[str, Outcome]:
    outcomes, neighbourhoods = {}, Neighbourhoods(subject)
    needed = "vectors and counts" if subject.frequencies.source == COUNTS else "vectors"
    too_few = f"It needs {FEWEST_WORDS} words with {needed}."
    for done, (name, test) in enumerate(TESTS.items()):
        subject.workers.report("Auditing", done / len(TESTS))
        if len(subject) < FEWEST_WORDS:
            outcomes[name] = Outcome(UNMEASURED, too_few)
        elif test.needs_frequency and subject.frequencies.percentiles is None:
            outcomes[name] = Outcome(UNMEASURED, "Frequency is unknown.")
        elif test.needs_frequency and not np.ptp(subject.percentiles):
            outcomes[name] = Outcome(UNMEASURED, "All words are equally frequent.")
        else:
            outcomes[name] = test.run(neighbourhoods if test.searches else subject)
    return outcomes
