"""What holds for every method, and the settings that they share."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import class_purity, planted_texts, unit

import wordhood
from wordhood import Notice, OptionError, Vectors, WordError
from wordhood.training.methods.registry import METHODS
from wordhood.vectors.space import dense

GRADIENT = ["sgns", "cbow", "glove", "fasttext", "cw"]


@pytest.fixture(scope="module")
def planted():
    """GloVe learns only from pairs that occur, so the classes must meet now and then."""
    return wordhood.Corpus.from_texts(planted_texts(strays=0.15))


def small(method):
    dim = {} if method == "ppmi" else {"dim": 100 if method == "random-projection" else 7}
    return dim | {"subsample": 0}


@pytest.mark.parametrize("method", METHODS)
def test_planted_classes_replicates_progress_and_storage(planted, tmp_path, method):
    stages = set()
    vectors = wordhood.train(
        planted, method, replicates=2, progress=lambda stage, _: stages.add(stage), **small(method)
    )
    assert class_purity(vectors) > 0.95
    assert class_purity(vectors.replace(matrix=vectors.replicates[1])) > 0.9
    assert len(stages) > 1
    vectors.save(tmp_path / "model")
    stored = wordhood.load(tmp_path / "model")
    assert stored.neighbors("a1") == vectors.neighbors("a1")
    again = wordhood.train(planted, stored.provenance["method"], **stored.provenance["options"])
    assert np.array_equal(dense(again.matrix), dense(stored.matrix))


@pytest.mark.parametrize("mode", ["none", "dirty", "clean", "weighted"])
@pytest.mark.parametrize("method", ["stable", "svd", "sgns", "cbow", "glove", "tscca", "cw"])
def test_every_subsampling_mode_works_with_gaps(planted, method, mode):
    threshold = {} if mode == "none" else {"subsample": 0.005}
    vectors = wordhood.train(
        planted, method, dim=7, subsample_mode=mode, delete_rare=False, max_words=110, **threshold
    )
    assert class_purity(vectors) > 0.9


def test_sparse_vectors_answer_every_query_as_their_dense_copy_does(planted):
    sparse = wordhood.train(planted, "ppmi")
    full = Vectors(sparse.words, sparse.matrix.toarray(), counts=sparse.counts)
    texts = ["a1 a2", "b1 b2 b2", "a3 c1"]
    for ask in (
        lambda v: v.neighbors(["a1", "b2"], minus="c1", metric="dot"),
        lambda v: v.analogy("a1", "a2", "b1"),
        lambda v: v.similarity("a1", "a2"),
        lambda v: v.odd_one_out(["a1", "a2", "b1"]),
        lambda v: v.embed(texts).compare(),
        lambda v: v.embed(texts, "sif").compare(),
        lambda v: v.postprocess(normalize="both").neighbors("a1"),
    ):
        assert ask(sparse)["similarity"] == pytest.approx(ask(full)["similarity"], abs=1e-4)
    a, b, c = unit([full[word] for word in ("a1", "a2", "b1")]) @ unit(full.matrix).T
    (best,) = sparse.analogy("a1", "a2", "b1", k=1, rule="3cosmul")
    assert best.similarity == pytest.approx((b * c / (a + 0.001))[full.index[best.word]], rel=1e-4)


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("ppmi", {"dim": 5}, "dim does not apply to ppmi, only to stable, svd, sgns"),
        ("sgns", {"eigenvalue_weight": 1}, "only to stable, svd, hpca, tscca"),
        ("cw", {"window_weighting": "flat"}, "does not apply to cw"),
        ("svd", {"association": "chi2", "negative": 5}, "does not apply to chi2"),
        ("svd", {"word_list": ["a1"], "min_count": 2}, "min_count does not apply"),
        ("svd", {"subsample_mode": "none", "subsample": 0.01}, "no effect"),
        ("glove", {"replicates": 2, "vary": "order"}, "measure nothing"),
        (
            "svd",
            {"replicates": 2, "vary": "seed", "subsample_mode": "dirty", "subsample": 0.5},
            "measure nothing",
        ),
        ("svd", {"windw": 2}, "Did you mean window"),
    ],
)
def test_a_setting_without_effect_is_an_error(planted, method, settings, message):
    with pytest.raises(OptionError, match=message):
        wordhood.train(planted, method, **settings)


def test_a_word_list_or_a_maximum_fixes_the_vocabulary(planted):
    model = wordhood.train(planted, dim=5)
    with pytest.warns(Notice, match="1 word not in the corpus: absent"):
        vectors = wordhood.train(
            planted, "sgns", word_list=["A19", "absent", "a0", "z0"], subsample=0
        )
    assert (vectors.words, vectors.empty.tolist()) == (
        ["z0", "a0", "a19", "absent"],
        [False] * 3 + [True],
    )
    limited = wordhood.train(planted, max_words=30, dim=5)
    assert limited.words == model.words[:30]
    with pytest.raises(WordError, match="vocabulary was limited"):
        limited.neighbors(model.words[40])


@pytest.mark.parametrize("normalize", ["none", "row", "column", "both"])
def test_post_processing_follows_its_formula_and_equals_training_with_it(
    planted, cli, tmp_path, normalize
):
    plain = wordhood.train(planted, dim=8, eigenvalue_weight=0, add_context=False)
    expected = (plain.matrix + plain.contexts) * plain.singular_values**0.5
    expected = unit(expected.T).T if normalize in ("column", "both") else expected
    expected = unit(expected) if normalize in ("row", "both") else expected
    settings = {"eigenvalue_weight": 0.5, "add_context": True, "normalize": normalize}
    assert_allclose(wordhood.train(planted, dim=8, **settings).matrix, expected, atol=1e-5)
    plain.postprocess(eigenvalue_weight=1).save(tmp_path / "in")
    flags = "--eigenvalue-weight", 0.5, "--add-context", "--normalize", normalize
    assert cli("postprocess", tmp_path / "in", "-o", tmp_path / "out", *flags).status == 0
    assert_allclose(wordhood.load(tmp_path / "out").matrix, expected, atol=1e-5)


def test_post_processing_reaches_the_replicates_or_says_why_not(planted):
    model = wordhood.train(planted, dim=8, replicates=6)
    direct = wordhood.train(planted, dim=8, replicates=6, eigenvalue_weight=1)
    assert_allclose(
        unit(model.postprocess(eigenvalue_weight=1).replicates[3]),
        unit(direct.replicates[3]),
        atol=1e-3,
    )
    with pytest.raises(OptionError, match="--drop-replicates"):
        model.postprocess(add_context=not model.provenance["options"]["add_context"])
    with pytest.raises(OptionError, match="cannot be undone"):
        model.postprocess(normalize="row").postprocess(eigenvalue_weight=1)


@pytest.mark.parametrize("method", GRADIENT)
def test_training_can_start_from_a_model(planted, tmp_path, method):
    first = wordhood.train(planted, method, **small(method))
    first.save(tmp_path / "first")
    texts = [*planted_texts(seed=1), "a1 novel a2. " * 9]
    later = wordhood.train(
        texts,
        method,
        start_from=tmp_path / "first",
        epochs=1,
        learning_rate=1e-5,
        seed=2,
        **small(method),
    )
    assert_allclose([later[word] for word in first], first.matrix, atol=0.02)
    assert "novel" in later
    with pytest.raises(OptionError, match="7 dimensions"):
        wordhood.train(planted, method, start_from=first, dim=9)


@pytest.mark.parametrize("architecture", ["skipgram", "cbow"])
def test_fasttext_places_unknown_words_by_their_spelling(architecture):
    stems = dict(zip("abcdef", ("kara", "melo", "tuni", "bosh", "wyrd", "plex"), strict=True))
    texts = [text.translate(str.maketrans(stems)) for text in planted_texts()]
    vectors = wordhood.train(
        texts, "fasttext", architecture=architecture, subsample=0, dim=20, epochs=5
    )
    for stem in stems.values():
        assert all(word.startswith(stem) for word in vectors.neighbors(f"{stem}ish", k=5)["word"])


@pytest.mark.parametrize("method", ["stable", "svd", *GRADIENT])
def test_a_word_with_only_gaps_around_it_is_empty(method):
    texts = [*planted_texts(), *(f"q{i}x zebra q{i}y" for i in range(8))]
    vectors = wordhood.train(texts, method, delete_rare=False, **small(method))
    assert np.flatnonzero(vectors.empty).tolist() == [vectors.index["zebra"]]


def test_post_processing_keeps_unknown_words_comparable_or_gives_them_up(planted):
    vectors = wordhood.train(planted, "fasttext", epochs=1, **small("fasttext"))
    assert np.linalg.norm(vectors.postprocess(normalize="both")["a1x"]) == pytest.approx(1)
    with pytest.warns(Notice, match="no vectors for unknown words"):
        assert vectors.postprocess(add_context=True).subwords is None


def test_glove_starts_from_stanfords_long_vectors(addresses, samples):
    start = samples / "vectors" / "glove.6B.50d.first2446.txt"
    vectors = wordhood.train(addresses.where("year>2015"), "glove", dim=50, start_from=start)
    assert vectors.similarity("two", "three")[0].similarity > 0.8
