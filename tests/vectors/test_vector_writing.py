import csv

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from support import CASES

import wordhood
from wordhood import FormatError, StorageError, Vectors
from wordhood.vectors.formats.registry import WRITERS

AWKWARD = [
    "=1+1",
    "'=x",
    "'",
    '"',
    '"a"',
    "a,b",
    "1847",
    "0.5",
    "nan",
    "new york",
    "a\tb",
    "\xa0",
    "é",
    "#",
    "word",
]
WORDS = st.lists(
    st.sampled_from(AWKWARD) | st.text(max_size=4), min_size=1, max_size=5, unique=True
)


@settings(max_examples=600, deadline=None, derandomize=True)
@given(st.sampled_from(list(WRITERS)), WORDS, st.integers(1, 4), st.data())
def test_every_export_reads_back_exactly_or_names_a_word(
    tmp_path_factory, format, words, dim, data
):
    matrix = data.draw(
        arrays(np.float32, (len(words), dim), elements=st.floats(-(2**40), 2**40, width=32))
    )
    folder = tmp_path_factory.mktemp("export")
    try:
        Vectors(words, matrix).export(folder / "v", format)
    except FormatError as refusal:
        message = str(refusal)
    else:
        back = wordhood.load(folder / "v")
        assert back.words == words
        assert_array_equal(back.matrix, matrix)
        return
    assert any(repr(word) in message for word in words) or "two dimensions" in message
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    ("name", "format", "options"),
    [
        ("v.txt", None, {}),
        ("v.vec.gz", None, {}),
        ("v.bin", None, {"binary": True}),
        ("v.txt", "glove", {"no_header": True}),
    ],
)
def test_gensim_reads_our_files_exactly(tmp_path, name, format, options):
    generator = np.random.default_rng(0)
    matrix = generator.normal(size=(3000, 20)) * 10.0 ** generator.integers(-30, 12, (3000, 1))
    vectors = Vectors([f"wört{i}" for i in range(3000)], matrix)
    vectors.export(tmp_path / name, format)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / name, **options)
    assert theirs.index_to_key == vectors.words
    assert_array_equal(theirs.vectors, vectors.matrix)


def test_csv_keeps_formulas_as_text(tmp_path):
    Vectors(["=SUM(A1)", "plain"], [[-1.5], [2]]).export(tmp_path / "v.csv")
    rows = list(csv.reader((tmp_path / "v.csv").read_text().splitlines()))
    assert rows == [["word", "d1"], ["'=SUM(A1)", "-1.5"], ["plain", "2.0"]]


def test_projector_files_are_numbers_and_labels(model, tmp_path):
    model.export(tmp_path / "v.tsv")
    assert_array_equal(np.loadtxt(tmp_path / "v.tsv", np.float32, delimiter="\t"), model.matrix)
    labels = (tmp_path / "v.metadata.tsv").read_text().splitlines()
    assert labels[:2] == ["word\tcount", f"{model.words[0]}\t{model.counts[0]}"]


def test_convert_and_queries_take_any_file_and_replace_nothing_unasked(cli, tmp_path):
    expected = cli("neighbors", CASES / "v01_plain.txt", "morrel", "--json").rows
    source = CASES / "v07_glove.zip"
    for name in ("a.bin", "b.csv", "model", "c.tsv", "d.vec.xz"):
        assert cli("convert", source, tmp_path / name).status == 0
        source = tmp_path / name
        assert cli("neighbors", source, "morrel", "--json").rows == expected
        assert cli("info", source, "--limit", 2, "--json").rows[0]["words"] == 2
    assert "--overwrite" in cli("convert", source, tmp_path / "a.bin").err
    assert "--format" in cli("convert", source, tmp_path / "e.xyz").err
    with pytest.raises(StorageError):
        wordhood.load(source).export(tmp_path / "model", "glove", overwrite=True)


def test_gensim_objects_convert_both_ways(planted):
    model = wordhood.train(planted, "svd", dim=8)
    there = wordhood.to_gensim(model)
    assert [word for word, _ in there.most_similar("a1")] == model.neighbors("a1")["word"]
    assert_array_equal(wordhood.from_gensim(there).counts, model.counts)
    assert (
        wordhood.from_gensim(KeyedVectors.load_word2vec_format(CASES / "v01_plain.txt")).counts
        is None
    )
    theirs = FastText(list(planted.sentences()), vector_size=8, bucket=500, epochs=1)
    assert_allclose(wordhood.from_gensim(theirs)["a1xé"], theirs.wv["a1xé"], atol=1e-6)
