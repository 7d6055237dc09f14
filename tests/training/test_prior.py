import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import unit

import wordhood
from wordhood import Vectors


@pytest.fixture(scope="module")
def plain_model(planted):
    return wordhood.train(planted, "stable", dim=6)


@pytest.fixture(scope="module")
def prior(plain_model):
    """In capitals, of another dimension, without "a1" and with a word of its own."""
    words = [word.upper() for word in plain_model.words if word != "a1"] + ["FOREIGN"]
    return Vectors(words, 1 + np.random.default_rng(0).normal(size=(len(words), 9)))


@pytest.fixture(scope="module")
def blend(planted, prior):
    return wordhood.train(planted, "stable", dim=6, start_from=prior)


def test_the_blend_is_the_best_fit_to_the_weighted_cosines(plain_model, prior, blend):
    words, counts = plain_model.words, plain_model.counts
    known = np.array(words) != "a1"
    theirs = np.zeros((len(words), 9))
    theirs[known] = unit(unit(prior.matrix[:-1]) - unit(prior.matrix[:-1]).mean(axis=0))
    share = np.where(known, np.sqrt(counts) / (np.sqrt(counts) + np.sqrt(10)), 1)
    own = unit(plain_model.matrix)
    cosines = np.sqrt(np.outer(share, share)) * (own @ own.T)
    cosines += np.sqrt(np.outer(1 - share, 1 - share)) * (theirs @ theirs.T)
    left, values, right = np.linalg.svd(cosines)

    assert (blend.words, blend.dim) == (words, 6)
    assert_allclose(blend.matrix @ blend.matrix.T, left[:, :6] * values[:6] @ right[:6], atol=1e-4)


def test_each_neighbour_says_whether_the_prior_alone_gives_it(prior, blend, tmp_path):
    blend.save(tmp_path / "model")
    stored = wordhood.load(tmp_path / "model")
    alone = Vectors([word.lower() for word in prior.words[:-1]], prior.matrix[:-1])
    for model in (stored, stored.select(range(len(stored))[::-1])):
        for settings in (
            {"metric": "cosine"},
            {"metric": "csls"},
            {"metric": "dot", "least": True},
        ):
            expected = alone.neighbors("b1", 15, **settings)["word"]
            table = model.neighbors("b1", 15, **settings)
            assert table["in_prior"] == [word in expected for word in table["word"]]
            assert set(table["in_prior"]) == {True, False}
    unknown = stored.neighbors("a1")
    assert not any(unknown["in_prior"])
    assert any("prior lacks a1" in note for note in unknown.notes)
    assert set(unknown["recurrence"]) == {None}


def test_a_model_without_a_prior_has_no_trace_of_one(plain_model):
    assert "in_prior" not in plain_model.neighbors("b1").columns
    assert "start_from" not in plain_model.provenance["options"]


def test_a_file_gives_the_same_on_any_threads_and_in_replicates(planted, prior, blend, tmp_path):
    prior.export(tmp_path / "prior.bin")
    with pytest.warns(wordhood.Notice) as notices:
        model = wordhood.train(
            planted, "stable", dim=6, start_from=tmp_path / "prior.bin", threads=3, replicates=2
        )
    assert any("not added. It lacks a1," in str(notice.message) for notice in notices)
    assert_array_equal(model.matrix, blend.matrix)
    assert len(model.replicates) == 2


@pytest.mark.parametrize(("keep_case", "expected"), [(False, [1, 0]), (True, [0, 1])])
def test_a_word_takes_its_commonest_spelling_unless_case_is_kept(keep_case, expected):
    start = Vectors(["China", "china", "tea"], [[1, 0], [0, 1], [1, 1]])
    texts = ["china and tea", "tea or china"] * 5
    model = wordhood.train(texts, "stable", dim=2, start_from=start, keep_case=keep_case)
    assert model.prior[model.index["china"]].tolist() == expected


def test_a_prior_that_cannot_serve_is_refused(planted):
    for start, message in [
        (Vectors(["un", "deux"], np.eye(2)), "same language"),
        (wordhood.train(planted, "ppmi"), "sparse"),
    ]:
        with pytest.raises(wordhood.OptionError, match=message):
            wordhood.train(planted, "stable", dim=6, start_from=start)
