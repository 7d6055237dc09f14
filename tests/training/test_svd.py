import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.sparse.linalg import svds
from support import nearest, overlap, planted_texts

import wordhood
from wordhood import Corpus, Notice, WordError
from wordhood.runtime.workers import Workers
from wordhood.training.linalg import lanczos
from wordhood.training.linalg.sparse import Band, SparseRows


def reference_ppmi(corpus, words, window=5, subsample=1e-4, smoothing=0.75, negative=1):
    index = {word: row for row, word in enumerate(words)}
    kept = [[index[w] for w in sentence if w in index] for sentence in corpus.sentences()]
    ids, line = np.concatenate(kept).astype(int), np.repeat(range(len(kept)), list(map(len, kept)))
    keep = np.minimum(1, np.sqrt((subsample or 1) * ids.size / np.bincount(ids)))
    counts = sp.csr_array((len(words),) * 2)
    for distance in range(1, window + 1):
        same = line[distance:] == line[:-distance]
        a, b = ids[distance:][same], ids[:-distance][same]
        weights = keep[a] * keep[b] * (window + 1 - distance) / window
        counts += sp.csr_array((weights, (a, b)), shape=counts.shape)
    counts = (counts + counts.T).tocoo()
    rows, contexts = counts.sum(axis=1), counts.sum(axis=0) ** smoothing
    pmi = np.log(counts.data * contexts.sum() / rows[counts.row] / contexts[counts.col])
    counts.data = np.maximum(pmi - np.log(negative), 0)
    return counts.tocsr()


def factor(matrix, dim):
    def rows(m):
        m = sp.csr_array(m, dtype=np.float32)
        return SparseRows([Band(0, m.indptr.astype(np.int64), m.indices, m.data)], m.shape[1])

    with Workers(2) as workers:
        return lanczos.truncated_svd(rows(matrix), rows(matrix.T), dim, workers)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    window=st.integers(1, 12),
    subsample=st.sampled_from([0, 1e-2, 1e-4]),
    smoothing=st.sampled_from([0.3, 0.75, 1.0]),
    negative=st.sampled_from([1, 3]),
    min_count=st.sampled_from([1, 6]),
)
def test_full_rank_factors_multiply_back_to_the_definition_of_ppmi(min_count, **options):
    corpus = Corpus.from_texts(planted_texts(documents=3, sentences=50))
    size = np.count_nonzero(corpus.counts >= min_count)
    vectors = wordhood.train(
        corpus, "svd", dim=size, min_count=min_count, eigenvalue_weight=0.5, **options
    )
    expected = reference_ppmi(corpus, vectors.words, **options).toarray()
    assert_allclose(vectors.matrix @ vectors.contexts.T, expected, atol=0.01)


def test_neighbours_equal_those_from_scipy(addresses):
    vectors = wordhood.train(addresses, "svd", dim=100, min_count=20)
    left, values, _ = svds(reference_ppmi(addresses, vectors.words), 100, random_state=0)
    assert overlap(nearest(vectors.matrix), nearest(left)) >= 0.99
    assert_allclose(vectors.singular_values, np.sort(values)[::-1], rtol=1e-4)
    assert_allclose(vectors.matrix.T @ vectors.matrix, np.eye(100), atol=1e-4)
    assert np.all(vectors.matrix.max(axis=0) >= -vectors.matrix.min(axis=0))


def test_every_copy_of_a_tied_singular_value_is_found():
    values = np.concatenate([np.full(100, 5.0), np.linspace(3, 0.1, 2900)])
    assert_allclose(factor(sp.diags_array(values), 110).values, values[:110], rtol=1e-3)


def test_a_flat_spectrum_converges_through_restarts():
    values = np.linspace(2, 1, 6000)
    assert_allclose(factor(sp.diags_array(values), 20).values, values[:20], rtol=1e-4)


def test_a_rank_below_the_krylov_size_leaves_zero_dimensions():
    generator = np.random.default_rng(0)
    matrix = sp.csr_array(generator.random((2500, 7)) @ generator.random((7, 300)))
    left, values, right, _ = factor(matrix, 40)
    assert np.count_nonzero(values) == 7
    assert_allclose(left * values @ right.T, matrix.toarray(), atol=2e-3)


def test_words_cut_off_from_the_rest_are_flagged(addresses):
    texts = [addresses.text[:3_000_000].tobytes().decode(errors="ignore"), "qqa qqb. qqc. " * 20]
    with pytest.warns(Notice, match="qqa, qqb, qqc"):
        vectors = wordhood.train(texts, "svd", dim=20)
    assert [w for w, empty in zip(vectors, vectors.empty, strict=True) if empty] == [
        "qqa",
        "qqb",
        "qqc",
    ]
    assert "qqa" not in vectors.neighbors("war", k=len(vectors))["word"]
    with pytest.raises(WordError, match="empty vector"):
        vectors.neighbors("qqa")


def test_the_order_of_documents_changes_no_byte():
    texts = planted_texts()
    forward, backward = (wordhood.train(t, "svd", dim=8) for t in (texts, texts[::-1]))
    assert forward.matrix.tobytes() == backward.matrix.tobytes()
