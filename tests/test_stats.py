"""Intervals and tests against SciPy and exact sums, and the numbers that results may hold."""

import numpy as np
import pytest
from scipy import stats
from survey_support import build, noisy_models, rows_of, simulate_raters, write_rows

import wordhood
from wordhood.evaluation.bootstrap import NO_UNIT, Bootstrap, Correlation, Ratio
from wordhood.stats import (
    Scale,
    bootstrap_interval,
    chance_test,
    holm,
    jackknife_variance,
    paired_test,
    score_interval,
    swap_test,
    wilson_interval,
)


def bootstrap_of(size, seed=0):
    return Bootstrap(np.column_stack([np.arange(size), np.full(size, NO_UNIT)]), 200, seed)


def resampled(right):
    return bootstrap_of(right.size).scores(Ratio(right), np.ones(right.size, bool))[None]


def test_holm_and_wilson_match_their_definitions():
    adjusted = holm([0.04, 0.01, np.nan, 0.03, 0.5])
    assert adjusted == pytest.approx([0.09, 0.04, np.nan, 0.09, 0.5], nan_ok=True)
    expected = stats.binomtest(7, 20).proportion_ci(method="wilson")
    assert wilson_interval(7, 20) == pytest.approx(expected)


@pytest.mark.parametrize("hits", [0, 3, 120, 400])
def test_many_right_and_wrong_answers_get_wilsons_interval(hits):
    right = np.arange(400) < hits
    found = score_interval(right.mean(), [jackknife_variance((hits - right) / 399)], Scale(0, 400))
    expected = stats.binomtest(hits, 400).proportion_ci(method="wilson")
    assert found[1:] == pytest.approx(tuple(expected), abs=5e-4)


@pytest.mark.parametrize("size", [1, 2, 5, 15, 60])
def test_the_interval_of_an_accuracy_covers_at_any_size(size):
    found = [
        bootstrap_interval(resampled(np.arange(size) < k), Scale(0, size)) for k in range(size + 1)
    ]
    for truth in (0.05, 0.2, 0.5, 0.8, 0.95):
        covers = [low <= truth <= high for _, low, high in found]
        assert stats.binom.pmf(range(size + 1), size, truth) @ covers > (0.92 if size > 2 else 0.9)


@pytest.mark.parametrize("size", [2, 3, 6, 15, 30])
def test_a_difference_of_accuracies_covers_and_is_never_rarer_than_its_signs(size):
    places, outcomes, found = np.arange(size), [], []
    for wins in range(size + 1):
        for losses in range(size + 1 - wins):
            one, other = resampled(places < wins), resampled(places >= size - losses)
            (_, low, high), p = paired_test(one, other, Scale(0, size, size))
            assert -1 <= low < high <= 1
            assert (p < 0.05) == (low > 0 or high < 0)
            assert p >= min(0.5 ** (wins + losses - 1), 1)
            outcomes.append([wins, losses, size - wins - losses])
            found.append([low, high, p])
    low, high, p = np.array(found).T
    for win, loss in [(0.02, 0.02), (0.2, 0.2), (0.5, 0.5), (0.1, 0), (0.3, 0.05), (0.9, 0.02)]:
        chances = stats.multinomial.pmf(outcomes, size, [win, loss, 1 - win - loss])
        assert chances @ ((low <= win - loss) & (win - loss <= high)) > 0.92
        assert win != loss or chances @ (p < 0.05) < 0.055


def test_many_items_get_the_paired_t_test():
    one, other = np.random.default_rng(0).random((2, 3000)) < [[0.53], [0.5]]
    bootstrap = Bootstrap(np.column_stack([np.arange(3000), np.full(3000, NO_UNIT)]), 2000, 0)
    sides = (bootstrap.scores(Ratio(own), np.ones(3000, bool))[None] for own in (one, other))
    gap, p = paired_test(*sides, Scale(0, 3000, 3000))
    expected = stats.ttest_rel(1.0 * one, 1.0 * other)
    assert gap[1:] == pytest.approx(tuple(expected.confidence_interval()), abs=1e-3)
    assert p == pytest.approx(expected.pvalue, rel=0.25)


@pytest.mark.parametrize(("size", "pearson"), [(5, 0.6), (15, 0), (15, 0.95), (80, 0.6)])
def test_intervals_cover_the_true_correlation_and_difference(size, pearson):
    generator, mask, hits = np.random.default_rng(1), np.ones(size, bool), []
    truth, scale = 6 / np.pi * np.arcsin(pearson / 2), Scale(-1, size)
    for seed in range(200):
        rated, noise, unrelated = generator.normal(size=(3, size))
        one, other = (
            bootstrap_of(size, seed).scores(Correlation(own, rated, by_rank=True), mask)[None]
            for own in (pearson * rated + np.sqrt(1 - pearson**2) * noise, unrelated)
        )
        found = bootstrap_interval(one, scale), paired_test(one, other, scale)[0]
        hits.append([low <= truth <= high for _, low, high in found])
    assert np.mean(hits, axis=0).min() >= 0.92
    assert size < 80 or np.mean(hits) <= 0.99


def test_the_swap_test_agrees_with_scipy():
    credits = np.random.default_rng(0).random((11, 2)) + np.array([0.2, 0])
    exact = stats.permutation_test(
        credits.T, lambda a, b: a.mean() - b.mean(), permutation_type="samples"
    )
    (p,) = swap_test(credits, np.ones_like(credits), [(0, 1)], 20_000, 0)
    assert p == pytest.approx(exact.pvalue, abs=0.01)


def test_unanimous_raters_count_as_one_against_chance():
    shares = np.eye(4)[np.zeros(12, int)]
    expected = stats.binomtest(6, 12, 0.25, alternative="greater").pvalue
    assert chance_test(shares, 6, 20_000, 0) == pytest.approx(expected, abs=0.006)


def check_intervals(result):
    """In every table, an interval is in range, holds its estimate, has width, and fits its p."""
    seen = 0
    for row in (row for table in [result, *result.parts.values()] for row in table):
        name = next(filter(row.__contains__, ["difference", "gain", "kappa", "mean", "score"]), "")
        low, high = (row.get(f"mean_{end}" if name == "mean" else end) for end in ("low", "high"))
        if low is None:
            assert high is None
            continue
        lowest = -1 if row.get("metric", "spearman").startswith(("spearman", "pearson")) else 0
        least, most = (lowest - 1, 1 - lowest) if name in ("difference", "gain") else (lowest, 1)
        assert least <= low <= row[name] <= high <= most, row
        assert high - low > 0.01, row
        if name in ("difference", "gain"):
            assert (row.get("p_alone", row.p) < 0.05) == (low > 0 or high < 0), row
        seen += 1
    return seen


def small_tests(folder, generator, size):
    """A file of each kind, about words of the planted corpus. A letter is a word's class."""

    def word(letters="abcd"):
        return f"{generator.choice(list(letters))}{generator.integers(12)}"

    lines = {
        "similarity": [f"{word()},{word()},{generator.random():.3f}" for _ in range(size)],
        "synonyms": [f"a{n},{word('b')},a{n + 1},{word('c')},2" for n in range(size)],
        "analogies": [": all", *(f"{word()} {word()} {word()} {word()}" for _ in range(size))],
        "outliers": ["words,outliers", *(f"a{n};a{n + 1},{word('b')}" for n in range(size))],
        "classes": ["word,category", *(f"{c}{n},{c}" for c in "abc" for n in range(size))],
    }
    for name, own in lines.items():
        (folder / f"{name}.csv").write_text("\n".join(own))
    return [folder / f"{name}.csv" for name in lines]


@pytest.mark.parametrize("size", [2, 3, 15])
def test_evaluate_gives_only_possible_intervals(model, tmp_path, size):
    generator, plain = np.random.default_rng(size), model.replace(replicates=None)
    models = {"runs": model, "runs again": model, "copy": plain}
    for name in ("noise 1", "noise 2"):
        models[name] = plain.replace(matrix=generator.normal(size=model.matrix.shape))
    tests = small_tests(tmp_path, generator, size)
    result = wordhood.evaluate(models, tests, group="noise", runs=2, resamples=100, threads=1)
    assert check_intervals(result) > 50


@pytest.mark.parametrize(("size", "seeds"), [(3, [1]), (6, [1, 2]), (15, [1])])
def test_sweep_gives_only_possible_intervals(planted, tmp_path, size, seeds):
    tests = small_tests(tmp_path, np.random.default_rng(size), size)
    grid = {"method": ["svd", "random-projection"], "dim": [2, 8], "seed": seeds}
    assert check_intervals(wordhood.sweep(planted, grid, on=tests, threads=1)) > 40


@pytest.mark.parametrize(("queries", "noise"), [(2, 0), (3, 1e6), (8, 0), (8, 0.3)])
def test_score_survey_gives_only_possible_intervals(tmp_path, queries, noise):
    build(noisy_models(a=0, twin=0, poor=5), tmp_path, queries=queries)
    simulate_raters(tmp_path, noise=noise, unsure=0)
    for _ in range(2):  # Then with most questions unanswered.
        result = wordhood.score_survey(tmp_path, models=noisy_models(new=0), permutations=199)
        assert check_intervals(result)
        for sheet in (tmp_path / "answers").iterdir():
            write_rows(sheet, rows_of(sheet)[::2])


@pytest.mark.parametrize("seed", range(4))
def test_score_change_gives_only_possible_intervals(seed):
    generator, words = np.random.default_rng(seed), [f"w{n}" for n in range(10 + seed)]
    scores = np.arange(1.0, len(words) + 1)
    verdicts = np.where(scores > 8, "usage differs", "no evidence")
    table = wordhood.Table({"word": words, "score": scores, "verdict": verdicts})
    for values in (scores, -scores, generator.permutation(scores)):
        for gold in (values, 1.0 * (values > np.sort(values)[7]), 1.0 * (values == values.max())):
            gold = dict(zip(words, gold, strict=True))
            assert check_intervals(
                wordhood.score_change(wordhood.Result(table, kind="change"), gold)
            )


@pytest.mark.parametrize("binary", [False, True])
def test_score_changes_intervals_cover_the_truth(binary):
    generator, words, hits = np.random.default_rng(0), [f"w{n}" for n in range(12)], []
    truth = stats.norm.cdf(2 / np.sqrt(2)) if binary else 6 / np.pi * np.arcsin(1 / np.sqrt(5))
    for _ in range(100):
        gold = 1.0 * (np.arange(12) < 4) if binary else generator.normal(size=12)
        table = wordhood.Table({"word": words, "score": 2 * gold + generator.normal(size=12)})
        ranking = wordhood.Result(table, kind="change")
        (row,) = wordhood.score_change(ranking, dict(zip(words, gold, strict=True)))
        hits.append(row.low <= truth <= row.high)
    assert np.mean(hits) >= 0.92
