"""The audit's table of tests, and when each can be made."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wordhood.diagnostics.audit import frequency_probes, geometry, stratification
from wordhood.diagnostics.audit.grading import NONE, UNMEASURED, Effect, Measurement
from wordhood.diagnostics.audit.hubs import NeighborTests
from wordhood.diagnostics.audit.model import AuditedModel
from wordhood.diagnostics.frequency import COUNTS, Frequencies
from wordhood.diagnostics.vocabulary import KINDS, NO_LANGUAGE, language_of
from wordhood.errors import listing
from wordhood.vectors.languages import LANGUAGES, row_of
from wordhood.vectors.vectors import Vectors

FEWEST_WORDS = 25

_EXAMPLES = 20


class AuditTest(NamedTuple):
    code: str | None
    """Culy's name for it."""
    needs_frequency: bool
    run: Callable[[Any], Measurement]
    searches: bool = False
    """Whether it takes the `NeighborTests` instead of the `AuditedModel`."""


TESTS = {
    "frequency-encoded": AuditTest("vfreq", True, frequency_probes.frequency_encoded),
    "similarity-skew": AuditTest("sksim", False, stratification.similarity_skew),
    "similarity-by-frequency": AuditTest("stfreq", True, stratification.similarity_by_frequency),
    "rank-by-frequency": AuditTest("strank", True, stratification.rank_by_frequency),
    "reciprocity-by-frequency": AuditTest("strecip", True, stratification.reciprocity_by_frequency),
    "power-law": AuditTest("vpower", True, NeighborTests.power_law, True),
    "power-law-sampled": AuditTest("vpowers", True, NeighborTests.sampled_power_law, True),
    "mean-dot-product": AuditTest("dpmean", True, geometry.mean_dot_product),
    "dimension-values": AuditTest("dims", False, geometry.dimension_values),
    "hubs": AuditTest("hubs", False, NeighborTests.hubs, True),
    "hubs-by-frequency": AuditTest("hubp", True, NeighborTests.hubs_by_frequency, True),
    "frequency-classifier": AuditTest(None, True, frequency_probes.frequency_classifier),
    "cone": AuditTest(None, False, geometry.cone),
}


class ModelAudit(NamedTuple):
    """All that was found about one model."""

    measurements: dict[str, Measurement]
    frequencies: Frequencies
    notes: list[str]


def run_tests(model: AuditedModel) -> dict[str, Measurement]:
    measurements, neighbor_tests = {}, NeighborTests(model)
    needed = "vectors and counts" if model.frequencies.source == COUNTS else "vectors"
    too_few = f"It needs {FEWEST_WORDS} words with {needed}."
    for done, (name, test) in enumerate(TESTS.items()):
        model.workers.report("Auditing", done / len(TESTS))
        if len(model) < FEWEST_WORDS:
            measurements[name] = Measurement(UNMEASURED, too_few)
        elif test.needs_frequency and model.frequencies.percentiles is None:
            measurements[name] = Measurement(UNMEASURED, "Frequency is unknown.")
        elif test.needs_frequency and not np.ptp(model.percentiles):
            measurements[name] = Measurement(UNMEASURED, "All words are equally frequent.")
        else:
            measurements[name] = test.run(neighbor_tests if test.searches else model)
    return measurements


def check_vocabulary(vectors: Vectors, given_language: str | None) -> dict[str, Measurement]:
    """Count the words of each odd kind, and the function words that are missing."""
    language, measurements = language_of(vectors, given_language), {}
    for name, (find, what) in KINDS.items():
        if name == "foreign-words" and language is None:
            measurements[name] = Measurement(UNMEASURED, NO_LANGUAGE)
        else:
            words = [vectors.words[row] for row in find(vectors, language)]
            measurements[name] = _counted(what, words, len(vectors))
    measurements["missing-function-words"] = Measurement(UNMEASURED, NO_LANGUAGE)
    if language:
        listed = LANGUAGES[language].function_words
        missing = [word for word in listed if row_of(vectors, word) is None]
        what = f"Missing {language.capitalize()} function words"
        measurements["missing-function-words"] = _counted(what, missing, len(listed))
    return measurements


def _counted(what: str, words: list[str], among: int) -> Measurement:
    meaning = f"{what}: {listing([repr(word) for word in words]) or 'none'}."
    rows = [{"word": word} for word in words[:_EXAMPLES]]
    return Measurement("found" if words else NONE, meaning, Effect(len(words)), among, rows)
