import numpy as np
import pytest
from support import planted_texts, unit

import wordhood
from benchmarks.recurrence import split_half
from wordhood import Corpus, Notice, OptionError
from wordhood.training.options import MethodOptions, ReplicateOptions
from wordhood.training.resampling import make_plan
from wordhood.training.sample import Sample


def test_support_and_ranges_follow_their_definitions(model):
    table, query = model.neighbors("b3", k=5), model.index["b3"]
    cosines = np.array([unit(matrix) @ unit(matrix)[query] for matrix in model.replicates])
    cosines[:, query] = -2
    for row in table:
        own = cosines[:, model.index[row.word]]
        # Near-ties may fall either way within the precision of stored replicates.
        best, worst = (1 + (cosines > own[:, None] + slack).sum(axis=1) for slack in (1e-4, -1e-4))
        assert np.mean(worst <= 5) <= row.support <= np.mean(best <= 5)
        assert best.min() <= row.rank_low <= worst.min()
        assert best.max() <= row.rank_high <= worst.max()
        pair = model.similarity("b3", row.word)[0]
        for found in (row, pair):
            assert (found.similarity_low, found.similarity_high) == pytest.approx(
                (own.min(), own.max()), abs=1e-4
            )
    assert "6 replicates trained on resamples of 40 documents" in table.notes[0]


def test_a_replicate_is_the_model_of_its_resampled_documents():
    texts = planted_texts()
    corpus = Corpus.from_texts(texts)
    vectors = wordhood.train(corpus, dim=6, replicates=1)
    plan = make_plan(corpus, ReplicateOptions())
    sample, _ = plan.replicate(0, Sample(corpus, None, None), MethodOptions())
    drawn = np.searchsorted(plan.units[:, 0], sample.stretches[:, 0])
    assert len(drawn) == 40 > len(set(drawn))
    assert np.any(np.diff(drawn) < 0)
    direct = wordhood.train([texts[i] for i in drawn], dim=6)
    a, b = unit(vectors.replicates[0]), unit([direct[word] for word in vectors])
    assert np.abs(a @ a.T - b @ b.T).max() < 2e-4


@pytest.mark.parametrize("method", ["svd", "sgns"])
def test_a_word_from_one_document_is_a_miss_where_it_is_absent(method):
    texts = planted_texts()
    texts = [text + " twin y1 y2 y3." * 5 for text in texts]
    texts[0] += " lone y1 y2 y3." * 100
    vectors = wordhood.train(texts, method, dim=12, subsample=0, replicates=12)
    present = np.mean([matrix[vectors.index["lone"]].any() for matrix in vectors.replicates])
    assert 0 < present < 1
    for query, answer in (("twin", "lone"), ("lone", "twin")):
        table = vectors.neighbors(query, k=4)
        assert {row.word: row.support for row in table}[answer] == present
        assert "Some replicates lack" in table.notes[-1]


@pytest.mark.parametrize("vary", ["seed", "order"])
def test_seed_and_order_vary_sgns_and_are_refused_for_svd(planted, vary):
    vectors = wordhood.train(planted, "sgns", dim=8, replicates=2, vary=vary)
    assert not np.allclose(*vectors.replicates, atol=1e-3)
    assert "training noise only" in " ".join(vectors.neighbors("a1").notes)
    with pytest.raises(OptionError, match="measure nothing"):
        wordhood.train(planted, "svd", replicates=2, vary=vary)


@pytest.mark.parametrize("ending", [".", ""])
def test_too_few_documents_are_resampled_in_blocks_and_say_so(ending):
    text = " ".join(planted_texts()).replace(".", ending)
    with pytest.warns(Notice, match="100 contiguous blocks"):
        vectors = wordhood.train([text], dim=8, replicates=2)
    assert not np.allclose(*vectors.replicates, atol=1e-3)
    assert "100 blocks" in vectors.neighbors("a1").notes[0]


def test_without_replicates_reliability_is_said_to_be_unmeasured(model):
    bare = model.replace(replicates=None)
    assert bare.neighbors("a1")["support"] == [None] * 10
    for table in (
        bare.neighbors("a1"),
        bare.similarity("a1", "a2"),
        bare.odd_one_out(["a1", "a2", "b1"]),
    ):
        assert "unmeasured" in repr(table)


def test_support_predicts_recurrence_in_the_other_half_of_the_addresses(addresses):
    support, recurs = split_half(addresses, split=0, dim=100, min_count=20)
    assert np.mean(support >= 0.9) >= 0.05
    assert recurs[support >= 0.9].mean() >= 0.75
    assert recurs[support < 0.2].mean() <= 0.15
