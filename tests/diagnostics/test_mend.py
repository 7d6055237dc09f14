import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import norm
from sklearn.decomposition import PCA
from support import unit
from test_audit import COMMON, model_of, noise, shifted

import wordhood
from wordhood import OptionError
from wordhood.runtime.workers import Workers
from wordhood.vectors.parts.replicates import Replicates, pack
from wordhood.vectors.search.hubness import Csls, MutualProximity
from wordhood.vectors.search.nearest import nearest


def measured(matrix, metric):
    """The whole matrix of scores, by the published formulas."""
    cosines = unit(matrix) @ unit(matrix).T
    np.fill_diagonal(cosines, np.nan)
    if metric == "csls":
        density = -np.sort(-cosines)[:, :10].mean(axis=1)
        return 2 * cosines - density - density[:, None]
    distances = 1 - cosines
    nearer = norm.sf(distances, np.nanmean(distances, axis=0), np.nanstd(distances, axis=0))
    return nearer * nearer.T


def uneven(size, seed=0):
    return shifted(np.random.default_rng(2).lognormal(1, 0.5, size), size) + 0.3 * noise(
        size, seed=seed
    )


@pytest.mark.parametrize("metric", ["csls", "mutual-proximity"])
def test_neighbour_measures_follow_their_formulas_in_every_replicate(metric):
    matrix, other = uneven(1500, 1), uneven(1500, 2)
    replicates = Replicates.collect([pack(other.astype(np.float32))], vary="seed", unit="", units=1)
    vectors = model_of(matrix, replicates=replicates)
    scores, again = measured(matrix, metric), measured(replicates[0], metric)
    for row in (0, 700, 1499):
        table, best = (
            vectors.neighbors(vectors.words[row], metric=metric),
            np.argsort(-scores[row])[:10],
        )
        assert table["word"] == [vectors.words[own] for own in best]
        assert table["similarity"] == pytest.approx(scores[row, best], abs=1e-4)
        there = [1 + np.sum(again[row] > again[row, own]) for own in best]
        assert table["rank_low"] == np.minimum(there, range(1, 11)).tolist()
        assert table["rank_high"] == np.maximum(there, range(1, 11)).tolist()


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("metric", ["csls", "mutual-proximity"])
def test_all_words_neighbours_follow_the_same_formulas(metric, form):
    matrix, rows = uneven(300), np.arange(300)
    space = wordhood.Vectors(list(map(str, rows)), form(matrix)).space
    with Workers() as workers:
        own = (
            Csls(space, workers).prepare() if metric == "csls" else MutualProximity(space, workers)
        )
        found = nearest(space, rows, 10, rows, workers, rescore=own.rescore)
    assert own.shown(found.scores) == pytest.approx(
        -np.sort(-measured(matrix, metric))[:, :10], abs=1e-4
    )


@pytest.mark.parametrize("k", [1, 10, 700, 2000])
def test_the_blocked_top_k_breaks_ties_as_a_stable_sort_does(k):
    generator = np.random.default_rng(k)
    matrix = np.eye(4)[generator.integers(4, size=1500)] * generator.choice([-1, 1], (1500, 1))
    vectors, rows = model_of(matrix, counts=generator.integers(1, 9, 1500)), np.arange(0, 1500, 50)
    with Workers() as workers:
        found = nearest(vectors.space, rows, k, vectors.precedence, workers).rows
    for row, own in zip(rows, found, strict=True):
        order = np.lexsort((vectors.precedence, -matrix @ matrix[row]))
        assert own.tolist() == [*order[order != row][:k], *[-1] * (k - 1499)]


def test_centring_and_all_but_the_top_follow_their_formulas():
    matrix = shifted(8 * COMMON) * np.linspace(1, 3, 30)
    vectors = model_of(np.vstack([matrix, np.zeros(30)]))
    centred, pca = matrix - matrix.mean(axis=0), PCA(2).fit(matrix)
    assert wordhood.mend(vectors, "center").matrix[:-1] == pytest.approx(centred, abs=1e-5)
    mended = wordhood.mend(vectors, "all-but-the-top", components=2)
    assert mended.matrix[:-1] == pytest.approx(
        matrix - pca.inverse_transform(pca.transform(matrix)), abs=1e-4
    )
    assert mended.empty[-1]


@pytest.mark.parametrize(
    ("remedy", "test"),
    [
        ("center", "similarity-skew"),
        ("all-but-the-top", "frequency-encoded"),
        ("remove-frequency", "frequency-encoded"),
        ("csls", "hubs"),
        ("mutual-proximity", "hubs"),
    ],
)
def test_each_remedy_mends_what_it_is_for(remedy, test):
    result = wordhood.audit(model_of(shifted(7 * COMMON**3 + 2)), remedy=remedy)
    before, after = (row for row in result if row.test == test)
    clean = 0.5 if test == "frequency-encoded" else 0
    assert before.verdict != "none"
    assert after.value - clean < (before.value - clean) / 2
    assert after.model == f"model + {remedy}"


def test_mend_stores_a_model_whose_replicates_are_mended_too(cli, model_folder, tmp_path):
    flags = "--remedy", "center", "-o", tmp_path / "mended", "--table", "summary"
    assert "before" in cli("mend", model_folder, *flags).out
    done = cli("mend", model_folder, *flags[:4], "--overwrite", "--json")
    before, after = (row["value"] for row in done.rows if row["test"] == "similarity-skew")
    assert abs(after) < before / 2
    for matrix in wordhood.load(tmp_path / "mended").replicates:
        assert np.abs(matrix.mean(axis=0)).max() < 1e-4


def test_remedies_that_cannot_apply_are_explained():
    vectors = model_of(noise(50))
    for model, remedy, options, message in [
        (vectors, (), {}, "Give a remedy"),
        (vectors.replace(counts=[3] * 50), "remove-frequency", {}, "differ in frequency"),
        (vectors, "center", {"limit": 5}, "opening a file"),
        (vectors, "csls", {}, "--metric csls"),
        (vectors, "all-but-the-top", {"components": 30}, "below the 30"),
        (vectors, "center", {"components": 2}, "applies only"),
        (vectors, "center", {"language": "german"}, "only to dropping foreign-words"),
        (vectors.replace(matrix=csr_array(noise(50))), "center", {}, "sparse"),
        (
            vectors.replace(words=sorted(vectors), counts=None),
            "remove-frequency",
            {},
            "alphabetical",
        ),
    ]:
        with pytest.raises(OptionError, match=message):
            wordhood.mend(model, remedy, **options)


def test_parts_that_do_not_fit_the_new_space_are_named(planted):
    model = wordhood.train(planted, "fasttext", dim=4, epochs=1, buckets=100)
    for make in (lambda: wordhood.mend(model, "center"), lambda: wordhood.consensus([model] * 2)):
        with pytest.warns(wordhood.Notice) as notices:
            made = make()
        said = " ".join(str(notice.message) for notice in notices)
        assert ("no context vectors" in said, "no subwords" in said) == (True, True)
        assert (made.words, made.counts.tolist()) == (model.words, model.counts.tolist())
