"""Copies of a text are no further evidence."""

import numpy as np
import pandas as pd
import pytest

import wordhood

WORDS = [f"w{number}" for number in range(60)]


@pytest.fixture(scope="module")
def doubled():
    """Each text has its own favourite words, and neither party nor year matters."""
    generator = np.random.default_rng(0)
    shares = generator.dirichlet(np.full(60, 2.0), 60)
    texts = [" ".join(generator.choice(WORDS, 300, p=own)) for own in shares]
    rows = {"text": texts * 2, "party": ["a", "b"] * 60, "year": [1900, 2000] * 60}
    return wordhood.Corpus.read(pd.DataFrame(rows))


def test_copies_make_no_difference_between_groups_or_periods(doubled):
    assert np.mean(np.array(wordhood.contrast(doubled, WORDS, "party", dim=10)["p"]) < 0.05) < 0.15
    assert np.mean(np.array(wordhood.measure_change(doubled, dim=10)["p"]) < 0.05) < 0.15


def test_replicates_draw_copies_together(doubled):
    replicates = wordhood.train(doubled, dim=5, replicates=2).replicates
    assert (replicates.unit, replicates.units) == ("documents", 60)
