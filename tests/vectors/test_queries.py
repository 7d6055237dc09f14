import csv
import io
import json

import numpy as np
import pytest
from gensim.models import KeyedVectors
from support import planted_texts, unit

import wordhood
from wordhood import OptionError, Table, Vectors, WordError

WORDS = [f"w{i}" for i in range(300)]
MATRIX = np.random.default_rng(0).normal(size=(300, 12)).astype(np.float32)


@pytest.fixture(scope="module")
def ours():
    return Vectors(WORDS, MATRIX)


@pytest.fixture(scope="module")
def peer():
    vectors = KeyedVectors(12)
    vectors.add_vectors(WORDS, MATRIX)
    return vectors


def assert_same(table, pairs):
    assert table["word"] == [word for word, _ in pairs]
    assert table["similarity"] == pytest.approx([score for _, score in pairs], abs=1e-5)


def test_queries_equal_gensims(ours, peer):
    for a, b, c, d in np.reshape(WORDS[:40], (-1, 4)).tolist():
        assert_same(ours.neighbors(a), peer.most_similar(a))
        assert_same(ours.neighbors([a, b], 4, minus=[c, d]), peer.most_similar([a, b], [c, d], 4))
        assert_same(ours.analogy(a, b, c), peer.most_similar([b, c], [a]))
        assert ours.similarity(a, b)[0].similarity == pytest.approx(peer.similarity(a, b), abs=1e-6)
        assert ours.odd_one_out([a, b, c, d])[0].word == peer.doesnt_match([a, b, c, d])


def test_3cosmul_follows_its_formula(ours):
    a, b, c = (unit(MATRIX[:3]) @ unit(MATRIX[3:]).T + 1) / 2
    scores = b * c / (a + 0.001)
    expected = [(WORDS[3 + i], scores[i]) for i in np.argsort(-scores)[:10]]
    assert_same(ours.analogy("w0", "w1", "w2", rule="3cosmul"), expected)


def test_ties_go_to_the_more_frequent_word():
    vectors = Vectors("qabcd", [[1, 0]] + [[1, 1]] * 4, counts=[9, 1, 5, 5, 7])
    assert vectors.neighbors("q", k=3)["word"] == ["d", "b", "c"]


def test_a_large_k_lists_every_other_word_once(ours):
    assert sorted(ours.neighbors("w0", k=10**9)["word"]) == sorted(WORDS[1:])


def test_queries_pass_through_the_models_normalisation(model):
    assert model.neighbors("A1") == model.neighbors("a1")
    assert "A1" in model


def test_an_unknown_word_gets_spellings_or_its_count_and_is_not_stored(tmp_path):
    texts = [*planted_texts(), "a1 freedom a2. " * 9 + "Rumpelstiltskin a3 " * 3]
    wordhood.train(texts, dim=8).save(tmp_path / "model")
    vectors = wordhood.load(tmp_path / "model")
    with pytest.raises(WordError, match="Close spellings: 'freedom'"):
        vectors.neighbors("fredom")
    with pytest.raises(WordError, match="only 3 times, under the minimum count of 5"):
        vectors["RUMPELSTILTSKIN"]
    assert not any(b"umpelstilt" in file.read_bytes() for file in (tmp_path / "model").iterdir())


@pytest.mark.parametrize(
    "ask",
    [
        lambda v: v.neighbors("w0", k=0),
        lambda v: v.neighbors([]),
        lambda v: v.neighbors("w0", minus="w0"),
        lambda v: v.odd_one_out(["w0", "w1", "w1"]),
        lambda v: v.analogy("w0", "w1", "w2", rule="4cos"),
        lambda v: Vectors(["a", "a"], np.eye(2)),
        lambda v: Vectors(["a", "b"], [[1], [np.nan]]),
        lambda v: Vectors(["a"], np.eye(2)),
    ],
)
def test_meaningless_requests_are_refused(ours, ask):
    with pytest.raises(OptionError):
        ask(ours)


def test_vectors_are_immutable(model):
    with pytest.raises(ValueError, match="read-only"):
        model["a1"][0] = 1


def test_tables_export_values_and_keep_text_as_text():
    words = ["=1+1", "<b>", 'a,"b"', "\x1b[2J"]
    table = Table({"word": words, "items": np.float32([0.1, -2, np.nan, 3])})
    assert table[1].items == -2
    assert json.loads(table.to_json())[::2] == [
        {"word": "=1+1", "items": 0.1},
        {"word": 'a,"b"', "items": None},
    ]
    assert [row[0] for row in csv.reader(io.StringIO(table.to_csv()))][1:] == ["'=1+1", *words[1:]]
    assert table.to_pandas()["word"].tolist() == words
    assert "&lt;b&gt;" in table._repr_html_()
    assert "\x1b" not in repr(table)


@pytest.mark.parametrize("least", [False, True])
@pytest.mark.parametrize("metric", ["cosine", "dot", "euclidean"])
def test_metrics_and_the_least_similar(ours, metric, least):
    values = {
        "cosine": unit(MATRIX[1:]) @ unit(MATRIX[0]),
        "dot": MATRIX[1:] @ MATRIX[0],
        "euclidean": np.linalg.norm(MATRIX[1:] - MATRIX[0], axis=1),
    }[metric]
    order = np.argsort(values if least != (metric == "euclidean") else -values)[:10]
    table, column = (
        ours.neighbors("w0", metric=metric, least=least),
        "distance" if metric == "euclidean" else "similarity",
    )
    assert table["word"] == [WORDS[1 + i] for i in order]
    assert table[column] == pytest.approx(values[order], abs=1e-4)
    assert ours.similarity("w0", "w1", metric=metric)[column] == pytest.approx(values[:1], abs=1e-4)


def test_small_distances_between_long_vectors_keep_their_digits():
    table = Vectors("abcd", [[1000, 0], [1000, 0.3], [1000, 0.1], [1000, 0.2]]).neighbors(
        "a", metric="euclidean"
    )
    assert (table["word"], table["distance"]) == (["c", "d", "b"], pytest.approx([0.1, 0.2, 0.3]))
