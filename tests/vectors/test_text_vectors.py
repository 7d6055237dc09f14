import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support import planted_texts, unit

from wordhood import Corpus, Notice, OptionError, Vectors

SENTENCES = planted_texts(documents=30, sentences=1, seed=5)


@pytest.mark.parametrize("count", [4, 30])
@pytest.mark.parametrize("weighting", ["mean", "sum", "sif"])
def test_text_vectors_follow_their_formulas(model, weighting, count):
    lists = [text.rstrip(".").split() for text in SENTENCES[:count]]
    weight = dict(zip(model.words, 1e-3 / (1e-3 + model.counts / model.counts.sum()), strict=True))
    terms = [
        [model[word] * (weight[word] if weighting == "sif" else 1) for word in words]
        for words in lists
    ]
    expected = np.array([(np.sum if weighting == "sum" else np.mean)(own, axis=0) for own in terms])
    if weighting == "sif":
        common = np.linalg.svd(expected)[2][0]
        expected -= np.outer(expected @ common, common)
    embedded = model.embed([f"Unheard, {text.upper()}" for text in SENTENCES[:count]], weighting)
    assert_allclose(embedded.matrix, expected, atol=1e-5)
    assert_allclose(embedded.unknown, [1 / (len(words) + 1) for words in lists])
    first = embedded.compare()[0]
    assert first.similarity == pytest.approx(unit(expected[0]) @ unit(expected[1]), abs=1e-4)
    assert first.similarity_low < first.similarity_high


def test_a_text_without_known_words_is_empty_not_similar(model):
    with pytest.warns(Notice, match="No word is known in 2 texts"):
        table = model.embed(["a1", "nothing here", ""]).compare()
    assert table["similarity"] == [None] * 3


def test_sif_needs_counts_and_enough_texts(model):
    for vectors, texts in ((model, SENTENCES[:2]), (Vectors(model.words, model.matrix), SENTENCES)):
        with pytest.raises(OptionError, match="sif"):
            vectors.embed(texts, "sif")


def test_the_command_takes_sentences_or_files(cli, model, model_folder, tmp_path):
    (tmp_path / "t.txt").write_text("a1 a2\nb1 zzz\n")
    typed = cli("embed", model_folder, "a1 a2", "b1 zzz", "--json").rows
    filed = cli("embed", model_folder, tmp_path / "t.txt", "--per-line", "--json").rows
    assert [row["vector"] for row in typed] == [row["vector"] for row in filed]
    assert (typed[1]["unknown"], typed[1]["vector"]) == (0.5, model["b1"].tolist())
    assert cli("embed", model_folder, "a1 a2", "--csv").out.startswith(
        "text,tokens,unknown,vector1,vector2"
    )
    assert "no file" in cli("embed", model_folder, "gone.txt").err


def test_rounding_error_is_not_a_similarity(model):
    assert model.embed(["a1 b1"] * 3, "sif").compare()["similarity"] == [None] * 3


def test_a_corpus_is_looked_up_in_the_models_spelling(model):
    assert model.embed(Corpus.from_tokens([["A1", "B2"]])).unknown.tolist() == [0]


FILE_WORDS = [
    *("u.s.", "u", "s", "e-mail", "e", "mail", "#metoo", "metoo", "c++", "c", "3.5", "no", "no."),
    *("the", "led", "new york", ",", "😂", "cafe\u0301"),
]


@pytest.fixture(scope="module")
def one_hot():
    return Vectors(FILE_WORDS, np.eye(len(FILE_WORDS)))


def words_of(embedded):
    return [
        sorted(word for word, uses in zip(FILE_WORDS, row, strict=True) for _ in range(int(uses)))
        for row in embedded.matrix
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("u.s.", ["u.s."]),
        ("no.", ["no."]),
        ("😂", ["😂"]),
        ("The U.S.-led e-mail, (#MeToo)!", ["#metoo", "e-mail", "led", "the", "u.s."]),
        ("C++ 3.5 and c-u 😂", ["3.5", "c", "c++", "u", "😂"]),
        ("the no. 3.5, no. The u.s.", ["3.5", "no", "no.", "the", "the", "u.s."]),
        ("the caf\u00e9", ["cafe\u0301", "the"]),
    ],
)
def test_a_files_own_words_are_found_in_running_text(one_hot, text, words):
    assert words_of(one_hot.embed(["the", text, "mail"], "sum")) == [["the"], words, ["mail"]]


def test_strings_and_frames_lose_their_markup_alike(one_hot):
    texts = ["<u>the</u> e-mail", None, "<p>u.s.</p>"]
    for source in (pd.Series(texts), {"text": texts}, [text or "" for text in texts]):
        assert words_of(one_hot.embed(source, "sum")) == [["e-mail", "the"], [], ["u.s."]]


def test_token_lists_are_taken_as_they_are(one_hot):
    embedded = one_hot.embed([["U.S.", "new york", "c-u", ","], ["the"]], "sum")
    assert words_of(embedded) == [[",", "new york", "u.s."], ["the"]]
    assert embedded.unknown.tolist() == [0.25, 0]


def test_frames_and_files_give_their_texts_not_their_keys(one_hot, cli, tmp_path):
    texts, expected = ["#metoo the u.s.", "e-mail"], [["#metoo", "the", "u.s."], ["e-mail"]]
    frame = pd.DataFrame({"led": [1, 2], "text": texts})
    for source in (frame, frame["text"], frame.to_dict("list"), iter(texts)):
        assert words_of(one_hot.embed(source, "sum")) == expected
    renamed = frame.rename(columns={"text": "said"})
    assert words_of(one_hot.embed(renamed, "sum", text_column="said")) == expected
    with pytest.raises(OptionError, match="text_column"):
        one_hot.embed(texts, text_column="said")
    one_hot.save(tmp_path / "model")
    (tmp_path / "t.txt").write_text("\n".join(texts))
    rows = cli("embed", tmp_path / "model", tmp_path / "t.txt", "--per-line", "--json").rows
    assert_allclose([row["vector"] for row in rows], one_hot.embed(texts).matrix)


def test_a_study_gives_its_corpus(study):
    embedded, expected = study.model.embed(study), study.model.embed(study.corpus)
    assert embedded.names == study.corpus.names
    assert np.array_equal(embedded.matrix, expected.matrix)
