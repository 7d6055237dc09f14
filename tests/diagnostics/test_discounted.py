"""Whatever lists a stable model's neighbours lists those that `neighbors` shows."""

import numpy as np
import pytest
from support import bursty_texts, discounted, nearest

import wordhood
from wordhood.explorer.site import Site
from wordhood.runtime.workers import Workers
from wordhood.study.neighborhood import links
from wordhood.surveys.pool import similarities


@pytest.fixture(scope="module")
def bursty():
    return wordhood.Corpus.from_texts(bursty_texts())


@pytest.fixture(scope="module")
def stable(bursty):
    return wordhood.train(bursty, dim=8, replicates=2)


def listed(model, word="a1", k=10):
    """By the definition. The plain cosine must give another list, or the test would be empty."""
    row, rows = model.index[word], discounted(model)
    best = [other for other in np.argsort(-rows @ rows[row]) if other != row][:k]
    assert set(best) != set(nearest(model.matrix, k, [row])[0])
    return [model.words[other] for other in best]


def test_reliability_and_the_explorer_discount_in_replicates(stable):
    runs = wordhood.reliability(stable, word="a1").parts["neighbors"]
    for number, run in enumerate(runs):
        expected = listed(stable.replace(matrix=stable.replicates[number]))
        assert [run[str(rank)] for rank in range(1, 11)] == expected
        assert Site([stable]).version(run.run).neighbors("a1")["word"] == expected


def test_survival_trains_the_models_that_train_gives(bursty, stable):
    result = wordhood.survival(bursty, "a1", methods="stable", windows=(5, 2), dim=8)
    assert result["word"] == listed(stable)
    narrow = wordhood.train(bursty, dim=8, window=2).neighbors("a1", 500)["word"]
    assert result["in stable 2"] == [narrow.index(word) + 1 for word in result["word"]]


def test_surveys_and_links_have_discounted_similarities(stable):
    products, rows = discounted(stable) @ discounted(stable).T, np.arange(5, len(stable))[::-1]
    with Workers(1) as workers:
        (found,) = similarities(stable, rows, [0], workers)
    assert found[1:] == pytest.approx(products[rows[0], rows[1:]], abs=1e-5)
    for link in links(stable, "a1", stable.neighbors("a1")):
        expected = products[stable.index[link.word], stable.index[link.other]]
        assert link.similarity == pytest.approx(expected, abs=1e-5)


def test_consensus_and_align_keep_the_discount_of_one_corpus(stable, model):
    assert np.array_equal(wordhood.consensus(stable).weights, stable.weights)
    assert wordhood.align(stable, model).neighbors("a1")["word"] == listed(stable)
    assert wordhood.consensus([stable, model]).weights is None


def test_the_audit_says_that_it_does_not_discount(stable):
    plain = stable.with_sources(None)
    audited, undiscounted = wordhood.audit(stable), wordhood.audit(plain)
    assert audited["value"] == undiscounted["value"]
    assert ["plain cosines" in " ".join(own.cautions) for own in (audited, undiscounted)] == [1, 0]


def test_defaults_that_follow_the_size_of_the_text_are_not_other_settings(stable):
    made = stable.provenance
    larger = made | {"corpus": made["corpus"] | {"fingerprint": "another"}}
    larger["options"] = made["options"] | {"eigenvalue_weight": 0.3, "context_share": 0.36}
    assert wordhood.reliability([stable, stable.replace(provenance=larger)])[0].noise == "corpus"
