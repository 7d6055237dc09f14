"""Each count-based method and setting against a dense NumPy statement of its formula."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import planted_texts, unit

import wordhood
from wordhood import Corpus
from wordhood.training.methods.random_projection import projection

WEIGHTS = {
    "flat": lambda d, size: 1,
    "dynamic": lambda d, size: (size + 1 - d) / size,
    "harmonic": lambda d, size: 1 / d,
}


@pytest.fixture(scope="module")
def corpus():
    return Corpus.from_texts(planted_texts(documents=4))


def pair_counts(corpus, words, window=5, window_weighting="dynamic", subsample=0, delete_rare=True):
    index = {word: row for row, word in enumerate(words)}
    frequency = np.array([corpus.count(word) for word in words]) / sum(map(corpus.count, words))
    keep = np.minimum(1, np.sqrt((subsample or 1) / frequency))
    counts = np.zeros((len(words), len(words)))
    for sentence in corpus.sentences():
        ids = [index.get(word) for word in sentence if word in index or not delete_rare]
        for i, a in enumerate(ids):
            for j, b in enumerate(ids):
                if 0 < abs(i - j) <= window and None not in (a, b):
                    counts[a, b] += (
                        WEIGHTS[window_weighting](abs(i - j), window) * keep[a] * keep[b]
                    )
    return counts


def expected_counts(counts, smoothing=0.75):
    contexts = counts.sum(axis=0) ** smoothing
    return np.outer(counts.sum(axis=1), contexts / contexts.sum())


def ppmi(counts):
    return np.log(np.maximum(counts / expected_counts(counts), 1))


def assert_same_geometry(matrix, expected, atol=2e-3):
    assert_allclose(unit(matrix) @ unit(matrix).T, unit(expected) @ unit(expected).T, atol=atol)


@pytest.mark.parametrize("delete_rare", [True, False])
@pytest.mark.parametrize("subsample", [0, 0.005])
@pytest.mark.parametrize("window_weighting", WEIGHTS)
def test_ppmi_is_sparse_and_follows_every_window_setting(
    corpus, window_weighting, subsample, delete_rare
):
    settings = {
        "window": 3,
        "window_weighting": window_weighting,
        "subsample": subsample,
        "delete_rare": delete_rare,
    }
    vectors = wordhood.train(corpus, "ppmi", max_words=80, **settings)
    assert vectors.matrix.format == "csr"
    assert_allclose(
        vectors.matrix.toarray(), ppmi(pair_counts(corpus, vectors.words, **settings)), atol=1e-5
    )


@pytest.mark.parametrize("mode", ["clean", "dirty"])
def test_sampled_counts_average_to_weighted_ones_only_if_clean(corpus, mode):
    def counts(**options):
        vectors = wordhood.train(
            corpus,
            "svd",
            association="counts",
            dim=125,
            min_count=1,
            window=1,
            subsample=0.003,
            eigenvalue_weight=0.5,
            **options,
        )
        return vectors.matrix @ vectors.contexts.T

    weighted = counts()
    sampled = np.mean([counts(subsample_mode=mode, seed=seed) for seed in range(40)], axis=0)
    assert np.corrcoef(weighted.ravel(), sampled.ravel())[0, 1] > (0.99 if mode == "clean" else 0.9)
    # Deleting tokens brings others within reach, so more pairs are counted.
    assert sampled.sum() / weighted.sum() == (
        pytest.approx(1, abs=0.02) if mode == "clean" else pytest.approx(1.6, abs=0.4)
    )


@pytest.mark.parametrize("association", ["counts", "chi2"])
def test_svd_of_counts_and_chi_squared(corpus, association):
    vectors = wordhood.train(
        corpus, "svd", dim=7, subsample=0, association=association, eigenvalue_weight=1
    )
    matrix = counts = pair_counts(corpus, vectors.words)
    if association == "chi2":
        matrix = (counts - expected_counts(counts)) ** 2 / expected_counts(counts) * (counts > 0)
    left, values, _ = np.linalg.svd(matrix)
    assert_allclose(vectors.singular_values, values[:7], rtol=1e-4)
    assert_same_geometry(vectors.matrix, left[:, :7] * values[:7])


@pytest.mark.parametrize("frequency", [0, 0.01])
def test_hellinger_pca(corpus, frequency):
    settings = {"window": 3, "window_weighting": "flat", "subsample": 0}
    vectors = wordhood.train(
        corpus, "hpca", dim=6, context_frequency=frequency, eigenvalue_weight=0, **settings
    )
    counts = pair_counts(corpus, vectors.words, **settings)[
        :, vectors.counts >= frequency * vectors.counts.sum()
    ]
    left, values, _ = np.linalg.svd(np.sqrt(counts / counts.sum(axis=1, keepdims=True)))
    assert_allclose(vectors.singular_values, values[:6], rtol=1e-4)
    assert_same_geometry(vectors.matrix, left[:, :6])


@pytest.mark.parametrize("association", ["counts", "ppmi"])
def test_random_projection(corpus, association):
    vectors = wordhood.train(
        corpus, "random-projection", dim=2000, subsample=0, association=association, seed=3
    )
    counts = pair_counts(corpus, vectors.words)
    scores, matrix = (
        counts if association == "counts" else ppmi(counts),
        projection(len(counts), 2000, 3),
    )
    assert_allclose(vectors.matrix, scores @ matrix, atol=1e-3)
    sparsity = np.sqrt(len(counts))
    assert_allclose(np.unique(matrix), np.sqrt(sparsity / 2000) * np.array([-1, 0, 1]), rtol=1e-6)
    assert [np.mean(matrix > 0), np.mean(matrix < 0)] == pytest.approx(
        [0.5 / sparsity] * 2, rel=0.05
    )
    assert_same_geometry(vectors.matrix, scores, atol=0.15)


@pytest.mark.parametrize(
    ("square_root", "window", "frequency"), [(False, 2, 0), (True, 3, 0.005), (True, 1, 0)]
)
def test_two_step_cca(corpus, square_root, window, frequency):
    settings = {"square_root": square_root, "window": window, "context_frequency": frequency}
    vectors = wordhood.train(corpus, "tscca", dim=6, subsample=0, eigenvalue_weight=0, **settings)
    # One row a position, with sentences so far apart that no window reaches another.
    gap = [-1] * 2 * window
    ids = [
        i for s in corpus.sentences() for i in gap + [vectors.index[w] for w in s if w in vectors]
    ] + gap
    words = np.equal.outer(ids, range(len(vectors))).astype(float)
    contexts = words[:, vectors.counts >= frequency * vectors.counts.sum()]
    left, right = (
        np.hstack([np.roll(contexts, side * d, 0) for d in range(1, window + 1)])
        for side in (1, -1)
    )
    power = 0.5 if square_root else 1

    def whitening(one_hot):
        return one_hot.sum(axis=0)[:, None] ** (-power / 2)

    u, _, vt = np.linalg.svd(whitening(left) * (left.T @ right) ** power * whitening(right).T)
    of_left, of_right = whitening(left) * u[:, :6], whitening(right) * vt[:6].T
    states = np.hstack([left @ of_left, right @ of_right])
    cross = np.hstack([(words.T @ left) ** power @ of_left, (words.T @ right) ** power @ of_right])
    variances, axes = np.linalg.eigh(states.T @ states)
    u, values, _ = np.linalg.svd(whitening(words) * cross @ (axes / np.sqrt(variances)))
    assert_allclose(vectors.singular_values, values[:6], rtol=1e-3)
    assert_same_geometry(vectors.matrix, whitening(words) * u[:, :6])


@pytest.mark.parametrize(("shrinkage", "share"), [(0.7, 0), (3, 0.4)])
def test_stable_shrinks_scores_and_takes_the_noise_off_the_spectrum(corpus, shrinkage, share):
    settings = {"dim": 12, "subsample": 0.005, "shrinkage": shrinkage, "context_share": share}
    vectors = wordhood.train(corpus, "stable", **settings)
    meetings = pair_counts(corpus, vectors.words) / np.mean([1, 0.8, 0.6, 0.4, 0.2])
    scores = ppmi(pair_counts(corpus, vectors.words, subsample=0.005))
    left, values, right = np.linalg.svd(scores * meetings / (meetings + shrinkage))
    scales = (values[:12] ** 2 - 0.99 * values[11] ** 2) ** 0.25
    assert_same_geometry(vectors.matrix, (left + share * right.T)[:, :12] * scales)
    added = vectors.postprocess(add_context=True)
    assert_same_geometry(added.matrix, (left + right.T)[:, :12] * scales)
