"""The permutation test itself, on simulated context vectors."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from wordhood.change.options import UsageOptions
from wordhood.change.periods import splits
from wordhood.change.permutation.design import Design
from wordhood.change.permutation.observations import Observations
from wordhood.change.permutation.significance import (
    permutation_test,
    second_round,
    tail_probability,
)
from wordhood.change.permutation.statistic import Evidence, Shuffler
from wordhood.change.timeline.folds import rate
from wordhood.change.windows import Uses
from wordhood.runtime.blas import single_threaded_blas
from wordhood.stats import jackknife

DIM = 16
BRIEF = UsageOptions(permutations=999, min_count=2)


@pytest.fixture(autouse=True, scope="module")
def _one_thread():
    with single_threaded_blas():
        yield


def observe(generator, counts, *, strata=None, shifts=0.0, covariates=None, own_style=0.3):
    """Each document has a style of its own, and each occurrence adds noise."""
    size = len(counts)
    noise = generator.normal(size=(size, DIM)) / np.sqrt(counts)[:, None]
    means = own_style * generator.normal(size=(size, DIM)) + noise + shifts
    uses = Uses(np.arange(size), counts, (means * counts[:, None]).astype(np.float32))
    strata = np.zeros(size, int) if strata is None else strata
    design = Design(np.arange(size), strata, np.zeros(size, int), np.arange(size), "")
    return Observations(uses, design, covariates)


def p_value(observed, labels, name, options=BRIEF):
    return permutation_test(observed, labels, splits(labels.max() + 1), options, str(name)).p


def assert_level(p_values):
    hits = int(np.sum(np.array(p_values) < 0.05))
    assert stats.binomtest(hits, len(p_values), 0.05).pvalue > 0.002, hits / len(p_values)


@pytest.mark.parametrize("periods", [2, 5, 20])
def test_statistic_matches_its_formula_with_strata_and_covariates(periods):
    generator, size = np.random.default_rng(periods), 90
    strata, covariates = np.sort(generator.integers(3, size=size)), generator.normal(size=(size, 2))
    counts, labels = generator.integers(1, 9, size), generator.permutation(size) % periods
    evidence = Evidence.of(observe(generator, counts, strata=strata, covariates=covariates))

    roots = np.sqrt(evidence.weights.astype(float))[:, None]
    known, raw = np.column_stack([np.eye(3)[strata], covariates]), splits(periods)[labels]
    left = raw - known @ np.linalg.lstsq(known * roots, raw * roots)[0]
    terms = left**2 * evidence.noise[:, None]
    lengths = np.square(left.T @ evidence.vectors).sum(axis=1)
    expected = (lengths - terms.sum(0)) / np.sqrt(terms.sum(0) ** 2 - np.square(terms).sum(0))

    actual = Shuffler(evidence, labels, splits(periods), 1).observed
    np.testing.assert_allclose(actual, expected, atol=2e-3)


def test_p_agrees_with_enumerating_every_arrangement():
    generator, labels = np.random.default_rng(0), np.repeat([0, 1], 5)
    for shift in (0, 0.3, 0.5):
        observed = observe(generator, generator.integers(1, 9, 10), shifts=shift * labels[:, None])
        evidence = Evidence.of(observed)
        every = [np.isin(range(10), late) for late in [range(5, 10), *combinations(range(10), 5)]]
        own, *others = (Shuffler(evidence, late, splits(2), 0).observed[0] for late in every)
        exact = np.mean(np.array(others) >= own - 1e-4)
        estimates = [p_value(observed, labels, name) for name in range(30)]
        assert np.median(estimates) == pytest.approx(exact, rel=0.2)


def test_few_units_never_give_a_smaller_p_than_they_can_support():
    generator, labels = np.random.default_rng(0), np.repeat([0, 1], 8)
    observed = observe(generator, np.full(16, 50), shifts=100.0 * labels[:, None])
    assert min(p_value(observed, labels, name) for name in range(20)) >= 2 / 12870 * 0.999


@pytest.mark.parametrize("sizes", [(5, 5), (5, 60), (8, 3, 9, 6)])
def test_the_level_holds_for_few_and_unequal_units(sizes):
    generator, labels = np.random.default_rng(1), np.repeat(range(len(sizes)), sizes)
    samples = (observe(generator, generator.zipf(2, labels.size)) for _ in range(1200))
    assert_level([p_value(observed, labels, name) for name, observed in enumerate(samples)])


@pytest.mark.parametrize("sizes", [(60, 60), (100, 20), (20, 100)])
def test_a_word_that_only_gets_rarer_is_not_flagged(sizes):
    generator, labels = np.random.default_rng(2), np.repeat([0, 1], sizes)
    counts = (1 + generator.poisson(np.where(labels, 0.5, 20)) for _ in range(600))
    p = [p_value(observe(generator, own), labels, name) for name, own in enumerate(counts)]
    assert np.mean(np.array(p) < 0.05) < 0.075
    assert min(p) > 1e-4


def test_a_covariate_removes_a_difference_that_it_explains_and_keeps_a_real_one():
    generator, labels = np.random.default_rng(3), np.repeat([0, 1], 30)

    def simulate(adjust, effect, name):
        era = (labels + generator.normal(size=60) * 0.7)[:, None]
        shifts, counts = 0.5 * era + effect * labels[:, None], generator.integers(1, 6, 60)
        observed = observe(generator, counts, shifts=shifts, covariates=era if adjust else None)
        return p_value(observed, labels, name)

    assert_level([simulate(True, 0, name) for name in range(600)])
    assert max(simulate(False, 0, name) for name in range(10)) < 0.05
    assert max(simulate(True, 0.5, name) for name in range(10)) < 0.05


@pytest.mark.parametrize("labels", [[0] * 4 + [1] * 40, [0] * 40, [0, 1] * 3])
def test_too_few_units_on_a_side_are_not_tested(labels):
    observed = observe(np.random.default_rng(0), np.full(len(labels), 30))
    assert permutation_test(observed, np.array(labels), splits(2), BRIEF, "word") is None


def test_the_distance_is_unbiased_at_any_sample_size():
    generator, shift = np.random.default_rng(4), 0.25
    for size in (6, 40):
        labels, identity = np.repeat([0, 1], [size, 40]), np.eye(DIM, dtype=np.float32)
        samples = (
            observe(
                generator, generator.integers(1, 5, labels.size), shifts=shift * labels[:, None]
            )
            for _ in range(400)
        )
        distances = [observed.coefficient(labels, identity).distance for observed in samples]
        assert np.mean(distances) == pytest.approx(DIM * shift**2, abs=0.12)


@pytest.mark.parametrize("freedom", [2, 10, 90])
def test_the_fitted_tail_does_not_overstate_evidence(freedom):
    """The largest of 8 χ² variables stands for the maximum over split points."""
    generator = np.random.default_rng(freedom)
    statistics = stats.chi2.isf(np.geomspace(1e-3, 1e-14, 200) / 8, freedom)
    truth, reached = 8 * stats.chi2.sf(statistics, freedom), []
    for _ in range(300):
        draws = generator.chisquare(freedom, (999, 8)).max(axis=1)
        reached.append(truth[tail_probability(draws, statistics) < 1e-5].max())
    assert 1e-9 < np.mean(reached) < 1.3e-5


def test_close_cases_get_more_shuffles_only_where_discoveries_are_scarce():
    scarce = np.concatenate([[1e-12, 1e-4, np.nan], np.linspace(0.01, 1, 5000)])
    places, most = second_round(scarce, 99_999)
    assert (places.tolist(), most) == ([1], 99_999)
    assert not second_round(np.full(5000, 1e-4), 99_999)[0].size


def test_the_jackknife_of_a_mean_is_the_t_interval():
    for folds in range(3, 11):
        values = np.random.default_rng(folds).normal(size=folds)
        without = (values.sum() - values) / (folds - 1)
        _, *ends = jackknife(values.mean(), without, np.ones(folds, bool))
        assert ends == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval(), abs=2e-3)


@pytest.mark.parametrize("spread", [0.01, 0.5])
def test_intervals_of_rates_cover_the_truth_also_for_bursty_words(spread):
    generator, trials = np.random.default_rng(5), np.full((2000, 10), 20_000)
    hits = generator.poisson(trials * 1e-3 * generator.gamma(spread**-2, spread**2, trials.shape))
    _, low, high = rate(hits, trials)
    assert 0.93 < np.mean((low < 1e-3) & (high > 1e-3)) < 0.995
