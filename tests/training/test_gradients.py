"""One round of each gradient method against finite differences of its loss, stated in NumPy."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import planted_texts

import wordhood
from wordhood import Corpus
from wordhood._native.random import GOLDEN, draw
from wordhood.arrays import aligned_zeros
from wordhood.training.methods import glove
from wordhood.training.sgd import descent
from wordhood.training.sgd.tiles import TILE
from wordhood.vectors.parts.ngrams import ngram_buckets

RATE = 1e-2
# Less than one tile, so that one epoch is one step.
CORPUS = partial(Corpus.from_texts, planted_texts(documents=1, sentences=7, members=3))
PLAIN = {"min_count": 1, "subsample": 0, "epochs": 1, "learning_rate": RATE, "dim": 5, "window": 2}


@pytest.fixture
def one_step(monkeypatch):
    """Train from large random weights. Gives the weights before, the step, and the words drawn."""

    def train(method, **options):
        seen, run = {}, descent.CpuRunner.train

        def watched(runner, text, *shares):
            learner = runner._learner
            learner.damping[:] = 1
            if method != "cw":
                learner.weights[:, :5] = np.random.default_rng(0).normal(
                    0, 0.5, (len(learner.weights), 5)
                )
            before = learner.weights.astype(float)
            run(runner, text, *shares)
            spots = text.keys[0, 0] + np.arange(learner.draws, dtype=np.uint64) * GOLDEN
            seen.update(
                before=before,
                step=learner.weights - before,
                drawn=[draw(learner.network.noise, s) for s in spots],
            )

        monkeypatch.setattr(descent.CpuRunner, "train", watched)
        monkeypatch.setattr(descent, "LONGEST_STEP", np.inf)
        monkeypatch.setattr("wordhood.training.sgd.gradient.check_health", lambda *_: None)
        corpus = CORPUS()
        assert corpus.tokens.size <= TILE
        vectors = wordhood.train(corpus, method, **PLAIN | options)
        sentences = [[vectors.index[word] for word in sentence] for sentence in corpus.sentences()]
        return vectors, sentences, seen["before"], seen["step"], seen["drawn"]

    return train


def downhill(loss, weights, entries):
    slopes = np.zeros_like(weights)
    for entry in entries:
        nudge = np.zeros_like(weights)
        nudge[entry] = 1e-6
        slopes[entry] = (loss(weights - nudge) - loss(weights + nudge)) / 2e-6
    return slopes


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("sgns", {}),
        ("sgns", {"subsample": 0.02, "subsample_mode": "weighted"}),
        ("cbow", {}),
        ("fasttext", {"buckets": 11, "min_ngram": 2}),
        ("fasttext", {"buckets": 11, "min_ngram": 2, "architecture": "cbow"}),
    ],
)
def test_negative_sampling(one_step, method, options):
    vectors, sentences, before, step, drawn = one_step(
        method, window_weighting="dynamic", negative=5, **options
    )
    size, is_cbow = len(vectors), "cbow" in (method, options.get("architecture"))
    parts = [[size + word] for word in range(size)]
    if method == "fasttext":
        for word, rows in zip(vectors.words, parts, strict=True):
            rows += list(
                2 * size
                + np.searchsorted(
                    vectors.subwords.used, ngram_buckets([word.encode()], 11, 2, 6)[1]
                )
            )
    ratio = options.get("subsample", 1) * vectors.counts.sum() / vectors.counts
    keep = np.minimum(1, np.sqrt(ratio) + ratio)
    total_weight = []

    def loss(weights):
        # word2vec and fastText give each part of a mean the whole step, as if it were a sum.
        def mean(terms):
            fixed = sum(w * before[rows].mean(axis=0) for w, rows in terms) / sum(
                w for w, _ in terms
            )
            return fixed + sum(w * (weights - before)[rows].sum(axis=0) for w, rows in terms)

        examples = []
        for ids in sentences:
            for i, word in enumerate(ids):
                near = [
                    ((3 - abs(i - j)) / 2, other)
                    for j, other in enumerate(ids)
                    if 0 < abs(i - j) <= 2
                ]
                if is_cbow:
                    examples.append((1, mean([(w, parts[other]) for w, other in near]), word))
                else:
                    own = mean([(1, parts[word])])
                    examples += [(w * keep[word] * keep[other], own, other) for w, other in near]
        total_weight[:] = [sum(w for w, _, _ in examples)]
        return sum(
            w
            * (
                np.logaddexp(0, -hidden @ weights[target])
                + 5 * np.logaddexp(0, weights[drawn] @ hidden).mean()
            )
            for w, hidden, target in examples
        )

    entries = [(row, row % 5) for row in range(len(before))]
    rows, columns = np.transpose(entries)
    assert_allclose(
        step[rows, columns] / RATE, downhill(loss, before, entries)[rows, columns], atol=2e-3
    )
    assert vectors.provenance["figures"]["loss"][0] == pytest.approx(
        loss(before) / total_weight[0], rel=1e-4
    )


def test_ranking_network(one_step):
    vectors, sentences, before, step, drawn = one_step("cw", hidden=6)
    size, units = len(vectors), 8

    def loss(weights):
        words, around, centre, rest = np.split(weights, np.cumsum([size + 1, 4 * units, units]))
        biases, in_score = rest.ravel()[: 2 * units].reshape(2, units)

        def score(context, word):
            layer = (
                around.reshape(units, -1) @ words[context].ravel() + centre @ words[word] + biases
            )
            return in_score @ np.clip(layer, -1, 1)

        padded = [[size] * 2 + ids + [size] * 2 for ids in sentences]
        windows = [ids[i : i + 5] for ids in padded for i in range(len(ids) - 4)]
        return sum(
            max(0, 1 - score([a, b, d, e], c) + score([a, b, d, e], fake))
            for (a, b, c, d, e), fake in zip(windows, drawn, strict=False)
        )

    entries = [(row, row % 5) for row in range(len(before) - 1)] + [
        (-1, column) for column in range(16)
    ]
    rows, columns = np.transpose(entries)
    assert_allclose(
        step[rows, columns] / RATE, downhill(loss, before, entries)[rows, columns], atol=1e-3
    )
    assert np.count_nonzero(step[rows, columns]) > size + 20
    assert vectors.provenance["figures"]["loss"][0] == pytest.approx(
        loss(before) / sum(map(len, sentences)), rel=1e-4
    )


def test_glove_steps_as_stanfords_program_does():
    generator = np.random.default_rng(0)
    weights, biases = aligned_zeros((8, 2, 32)), aligned_zeros((8, 16))
    weights[:, 0], biases[:, 0] = generator.normal(0, 0.5, (8, 32)), generator.normal(size=8)
    weights[:, 1] = biases[:, 1] = 1
    cells = np.array(
        [(*generator.integers((0, 4), (4, 8)), *generator.random(2)) for _ in range(50)],
        glove._CELL,
    )
    vectors, squares, bias, bias_squares = (
        a.astype(float) for a in (weights[:, 0], weights[:, 1], biases[:, 0], biases[:, 1])
    )
    loss = 0
    for word, context, target, weight in cells.tolist():
        error, pair = (
            vectors[word] @ vectors[context] + bias[word] + bias[context] - target,
            [word, context],
        )
        loss += weight * error**2 / 2
        steps = 0.05 * weight * error * vectors[pair[::-1]]
        vectors[pair] -= steps / np.sqrt(squares[pair])
        squares[pair] += steps**2
        bias[pair] -= weight * error / np.sqrt(bias_squares[pair])
        bias_squares[pair] += (weight * error) ** 2
    assert glove.train_cells(cells, weights, biases, np.float32(0.05)) == pytest.approx(
        loss, rel=1e-4
    )
    assert_allclose(weights[:, 0], vectors, atol=1e-4)
    assert_allclose(biases[:, 0], bias, atol=1e-4)


def test_glove_trains_on_every_cell_once_with_its_logarithm_and_weight(planted, monkeypatch):
    seen, train_cells = [], glove.train_cells
    monkeypatch.setattr(
        glove, "train_cells", lambda cells, *rest: seen.append(cells) or train_cells(cells, *rest)
    )
    vectors = wordhood.train(
        planted, "glove", epochs=1, window=2, x_max=30, window_weighting="harmonic", subsample=0
    )
    counts = np.zeros((125, 125))
    for sentence in planted.sentences():
        ids = [vectors.index[word] for word in sentence]
        for distance in (1, 2):
            np.add.at(counts, (ids[distance:], ids[:-distance]), 1 / distance)
    counts += counts.T
    cells = np.sort(np.concatenate(seen), order=["word", "context"])
    assert np.array_equal([cells["word"], cells["context"] - 125], np.nonzero(counts))
    assert_allclose(cells["target"], np.log(counts[counts > 0]), atol=1e-6)
    assert_allclose(cells["weight"], np.minimum(counts[counts > 0] / 30, 1) ** 0.75, rtol=1e-6)
