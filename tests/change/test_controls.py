"""`compare_periods` subtracts each word's move in the control from its move in the real models."""

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.stats import ortho_group
from support import nearest, unit

import wordhood

WORDS = ["real", "both", "control", *(f"w{number}" for number in range(297))]
"""The first three move: in the real models, in both pairs, and in the control."""
NEIGHBORS = 20


def moved_pair(seed, rows):
    """A space, and a rotated noisy copy in which the words of `rows` point the other way."""
    generator = np.random.default_rng(seed)
    early = generator.normal(size=(len(WORDS), 12))
    late = early + 0.2 * generator.normal(size=early.shape)
    late[rows] = -early[rows]
    return early, late @ ortho_group.rvs(12, random_state=seed)


def distances(early, late, measure):
    if measure == "overlap":
        lists = zip(nearest(early, NEIGHBORS), nearest(late, NEIGHBORS), strict=True)
        return np.array([1 - len(set(a) & set(b)) / NEIGHBORS for a, b in lists])
    rotation, _ = orthogonal_procrustes(unit(early), unit(late))
    return 1 - (unit(early) @ rotation * unit(late)).sum(axis=1)


@pytest.mark.parametrize("measure", ["procrustes", "overlap"])
def test_a_planted_move_outranks_one_that_the_control_shows_too(measure):
    real, control = moved_pair(0, [0, 1]), moved_pair(1, [1, 2])
    models = [wordhood.Vectors(WORDS, matrix) for matrix in real]
    # In another order of words, which must not matter.
    controls = [wordhood.Vectors(WORDS[::-1], matrix[::-1]) for matrix in control]
    settings = {"neighbors": NEIGHBORS} if measure == "overlap" else {}

    result = wordhood.compare_periods(models, controls=controls, measure=measure, **settings)

    assert (result[0].word, result[-1].word) == ("real", "control")
    rows = {row.word: row for row in result}
    assert rows["both"].distance == pytest.approx(rows["real"].distance, abs=0.01)
    assert rows["both"].score == pytest.approx(0, abs=0.01)
    moved, by_chance = distances(*real, measure), distances(*control, measure)
    expected = {"distance": moved, "control": by_chance, "score": moved - by_chance}
    for column, values in expected.items():
        assert [rows[word][column] for word in WORDS] == pytest.approx(values, abs=1e-5), column
