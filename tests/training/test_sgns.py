import numpy as np
import pytest
from gensim.models import Word2Vec
from numpy.testing import assert_allclose
from support import CASES, class_purity, nearest, overlap, planted_texts, unit

import wordhood
from wordhood import Corpus, Notice, TrainingError
from wordhood._native.random import GOLDEN, alias_table, draw, exact_power
from wordhood.arrays import aligned_zeros
from wordhood.training.sgd import descent, tiles
from wordhood.training.sgd.tiles import TILE


@pytest.mark.parametrize(("window", "width", "pool"), [(1, 16, 16), (5, 112, 32), (40, 176, 48)])
def test_a_tile_gives_the_loss_and_gradient_of_the_dense_definition(window, width, pool):
    generator, negative, rate = np.random.default_rng(window), 3, 0.05
    pattern = tiles.make_pattern(np.append(0, np.arange(window, 0, -1)) / window, negative, pool)
    scratch = tiles.make_scratch(pattern)
    rows, steps = (aligned_zeros((scratch.rows.size, width)) for _ in range(2))
    rows[:] = generator.normal(0, 0.6, rows.shape)
    sentences = np.cumsum(generator.random(pattern.positions) < 0.1).astype(np.float32)
    scratch.rows[:] = [row.ctypes.data for row in rows]
    mass = tiles.weigh_pairs(pattern, scratch, sentences, np.ones_like(sentences), window)
    loss = tiles.descend(pattern, scratch, 4 * width, np.float32(rate), steps.ctypes.data)

    inputs, near, noise = np.split(rows.astype(float), [TILE, TILE + pattern.positions])
    distance = np.abs(np.subtract.outer(np.arange(TILE) + window, np.arange(len(near))))
    same = np.equal.outer(sentences[window : window + TILE], sentences)
    plus = np.maximum(0, window + 1 - distance) / window * (distance > 0) * same
    minus = plus.sum(axis=1, keepdims=True) * negative / pool
    pull = plus / (1 + np.exp(inputs @ near.T))
    push = -minus / (1 + np.exp(-inputs @ noise.T))
    expected = np.vstack([pull @ near + push @ noise, pull.T @ inputs, push.T @ inputs])
    losses = plus * np.logaddexp(0, -inputs @ near.T), minus * np.logaddexp(0, inputs @ noise.T)
    assert mass == pytest.approx(plus.sum(), rel=1e-5)
    assert loss == pytest.approx(sum(part.sum() for part in losses), rel=1e-5)
    assert_allclose(steps, rate * expected, atol=2e-5)


def test_negatives_are_drawn_at_their_smoothed_rates():
    counts = np.array([5000, 0, 900, 40, 40, 7, 1])
    table = alias_table(exact_power(counts, 0.75))
    drawn = [draw(table, bits) for bits in np.arange(50_000, dtype=np.uint64) * GOLDEN]
    assert_allclose(np.bincount(drawn) / 50_000, counts**0.75 / (counts**0.75).sum(), atol=2e-4)


def test_the_loss_is_the_mean_over_pairs(planted):
    vectors = wordhood.train(
        planted,
        "sgns",
        dim=20,
        window=2,
        subsample=0,
        epochs=20,
        add_context=False,
        learning_rate=0.025,
    )
    scores = vectors.matrix.astype(float) @ vectors.contexts.T
    pairs = np.zeros_like(scores)
    for sentence in planted.sentences():
        ids = [vectors.index[word] for word in sentence]
        for distance, weight in ((1, 1), (2, 0.5)):
            np.add.at(pairs, (ids[distance:], ids[:-distance]), weight)
    pairs += pairs.T
    noise = vectors.counts**0.75 / (vectors.counts**0.75).sum()
    total = pairs * np.logaddexp(0, -scores) + 5 * np.outer(pairs.sum(1), noise) * np.logaddexp(
        0, scores
    )
    losses = vectors.provenance["figures"]["loss"]
    assert len(losses) == 20
    assert losses[-1] == pytest.approx(total.sum() / pairs.sum(), rel=0.01)
    assert losses[-1] < losses[0] < 6 * np.log(2)


@pytest.mark.parametrize(("window", "dim"), [(1, 7), (5, 100), (30, 33), (200, 130)])
def test_planted_classes_are_found_at_any_window_and_dimension(planted, window, dim):
    vectors = wordhood.train(planted, "sgns", window=window, dim=dim, subsample=0)
    assert vectors.matrix.shape == (125, dim)
    assert class_purity(vectors) > 0.98


def test_neighbours_agree_with_gensim(addresses):
    settings = {"min_count": 50, "epochs": 5}
    ours = wordhood.train(
        addresses,
        "sgns",
        dim=32,
        subsample=1e-3,
        add_context=False,
        learning_rate=0.025,
        **settings,
    )
    sentences = list(addresses.sentences())
    theirs = Word2Vec(sentences, sg=1, vector_size=32, workers=1, **settings).wv[ours.words]
    assert overlap(nearest(ours.matrix), nearest(theirs)) > 0.5


def test_a_burst_of_one_rare_word_harms_nothing(addresses):
    text = addresses.text[:4_000_000].tobytes().decode(errors="ignore")
    clean, burst = (
        wordhood.train([text, extra], "sgns", dim=32, subsample=1e-3, epochs=5, learning_rate=0.025)
        for extra in ("", "zyx " * 2000)
    )
    common = clean.words[100:600]
    cosines = [unit(m) @ unit(m).T for m in ([v[word] for word in common] for v in (clean, burst))]
    assert np.corrcoef(*(c.ravel() for c in cosines))[0, 1] > 0.88
    assert np.linalg.norm(burst.matrix, axis=1).max() < 15


@pytest.mark.parametrize("rate", [0.1, 0.25])
def test_a_high_rate_stays_stable(planted, rate):
    assert class_purity(wordhood.train(planted, "sgns", learning_rate=rate, subsample=0)) > 0.98


@pytest.mark.parametrize("copies", [16, 32, 64, 1000])
def test_many_copies_of_one_text_train_well(copies):
    text = planted_texts(documents=1, sentences=6400 // copies + 60)[0]
    vectors = wordhood.train([text] * copies, "sgns", subsample=0, dim=20)
    assert class_purity(vectors, k=3) > 0.9


@pytest.mark.parametrize("text", ["a b", "a " * 50_000, "a b c. " * 20_000])
def test_tiny_and_monotonous_texts_give_finite_vectors(text):
    vectors = wordhood.train(Corpus.from_texts([text]), "sgns", min_count=1, subsample=0)
    assert 0 < np.linalg.norm(vectors.matrix, axis=1).max() < 15


def test_words_past_the_ten_thousandth_of_a_line_are_trained():
    vectors = wordhood.train(CASES / "c01_long_line.txt", "sgns", subsample=0, dim=10, epochs=20)
    assert vectors.words[np.argmax(vectors.contexts @ vectors["velm"])] in ("osprit", "velm")
    assert np.linalg.norm(vectors["velm"]) > 0.5


@pytest.mark.parametrize("rate", [0.3, 1])
def test_divergence_is_an_error(planted, rate, monkeypatch):
    monkeypatch.setattr(descent, "LONGEST_STEP", np.inf)
    with pytest.raises(TrainingError, match=r"diverged.*Lower learning_rate"):
        wordhood.train(planted, "sgns", learning_rate=rate, subsample=0)


def test_too_little_text_gets_notices():
    with pytest.warns(Notice) as notices:
        wordhood.train(planted_texts(documents=30), "sgns", subsample=1e-3, epochs=1)
    assert "too small" in str(notices[0].message)
    assert "hardly moved" in str(notices[-1].message)


def test_a_word_without_any_context_is_empty_instead_of_random():
    vectors = wordhood.train([*planted_texts(), "Alone. " * 9], "sgns", subsample=0, epochs=1)
    assert np.flatnonzero(vectors.empty).tolist() == [vectors.index["alone"]]
