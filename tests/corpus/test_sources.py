"""Texts and metadata that are given in memory."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import python

from wordhood import Corpus, CorpusError, Notice, OptionError, Table, Vectors
from wordhood.corpus.read import read_like
from wordhood.corpus.spelling import Spelling

TEXTS = ["One text.", "Two texts.", "Three texts."]
WORDS = [["one", "text"], ["two", "texts"], ["three", "texts"]]
ABOUT = {"stars": [3, 1, 2], "year": [1900, None, 1902]}


def rows(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


class Dataset:
    """Like that of Hugging Face, it yields a row at a time in whichever format is set."""

    def __init__(self, columns, format="pandas"):
        self._columns, self._format = columns, format
        self.features, self.column_names = dict.fromkeys(columns), list(columns)

    def __len__(self):
        return len(rows(self._columns))

    def __iter__(self):
        return (pd.DataFrame([row]) if self._format else row for row in rows(self._columns))

    def with_format(self, type=None):
        return Dataset(self._columns, type)


class DatasetDict(dict):
    def with_format(self, type=None):
        return self


TABLES = {
    "pandas": lambda columns: pd.DataFrame(columns, index=[2, 3, 1]),
    "polars": pl.DataFrame,
    "lazy": pl.LazyFrame,
    "arrow": pa.table,
    "result": Table,
    "columns": dict,
    "series": lambda columns: {name: pd.Series(cells) for name, cells in columns.items()},
    "rows": rows,
    "stream": lambda columns: iter(rows(columns)),
    "dataset": Dataset,
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_any_table_serves_as_texts_and_as_metadata(table):
    whole = {"text": TEXTS} | ABOUT
    for corpus in (
        Corpus.read(table(whole)),
        Corpus.from_texts(table(whole)),
        Corpus.from_texts(TEXTS, metadata=table(ABOUT)),
        Corpus.read(table({"text": TEXTS}), metadata=table(ABOUT)),
        Corpus.from_tokens(WORDS, metadata=table(ABOUT)),
    ):
        assert (list(corpus.sentences()), corpus.metadata) == (WORDS, ABOUT)
    named = read_like(Spelling(), "memory", table({"id": ["a", "b", "c"], "text": TEXTS}))
    assert named.names == ["a", "b", "c"]


@pytest.mark.parametrize(
    "series", [pd.Series, pl.Series, pa.array, lambda v: pa.chunked_array([v])]
)
def test_a_series_keeps_the_place_of_a_missing_text(series):
    with pytest.warns(Notice, match="No words in 1 document: 1"):
        corpus = Corpus.read(series([None, *TEXTS[1:]]), metadata=pd.Series([4, 5, 6], name="N"))
    assert (corpus.documents()["tokens"], corpus.metadata) == ([0, 2, 2], {"n": [4, 5, 6]})
    assert list(Corpus.read(series(WORDS)).sentences()) == WORDS


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"a.txt": "One text."}, "must hold columns"),
        ({"text": TEXTS, "year": [1]}, "text has 3, year has 1"),
        ({"body": TEXTS}, "no column 'text', only body"),
        (DatasetDict(train=Dataset({"text": TEXTS})), "splits train"),
        (set(TEXTS), "no order"),
        ([pd.DataFrame({"text": TEXTS})], "list of tables"),
        (b"One text.", "got bytes"),
        ([1, 2], "Text 1 is int"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), "Two columns"),
        (type("Odd", (), {"columns": ["text"]})(), "not a kind of table"),
    ],
)
def test_what_is_not_understood_is_refused(source, message):
    for read in (Corpus.read, Corpus.from_texts):
        with pytest.raises(CorpusError, match=message):
            read(source)


def test_texts_pair_with_rows_by_position_unless_a_key_is_named(tmp_path):
    about = {"id": [3, 1, 2], "year": [1900, 1901, 1902]}
    with pytest.warns(Notice, match="metadata_key='id'"):
        assert Corpus.from_texts(TEXTS, metadata=about).metadata == about
    keyed = Corpus.from_texts(TEXTS, metadata=about, metadata_key="ID")
    assert keyed.metadata["year"] == [1901, 1902, 1900]
    pd.DataFrame(ABOUT).to_csv(tmp_path / "m.csv", index=False)
    assert Corpus.from_texts(TEXTS, metadata=tmp_path / "m.csv").metadata == ABOUT
    with pytest.raises(CorpusError, match="2 texts and 3 rows"):
        Corpus.from_texts(TEXTS[:2], metadata=about)
    with pytest.raises(OptionError, match="no column 'nr'"):
        Corpus.from_texts(TEXTS, metadata=about, metadata_key="nr")
    with pytest.raises(OptionError, match="got list"):
        Corpus.from_texts(TEXTS, metadata=[1900, 1901, 1902])


def test_named_texts_join_on_their_names_and_on_no_other_numbers():
    texts = {"id": [1, 2, 3], "text": TEXTS}
    assert Corpus.read(texts, metadata=ABOUT).metadata["year"] == ABOUT["year"]
    joined = Corpus.read(texts, metadata=ABOUT | {"id": [2, 3, 1]})
    assert joined.metadata["year"] == [1902, 1900, None]
    with pytest.raises(CorpusError, match="No column"):
        Corpus.read(texts, metadata=ABOUT | {"id": [7, 8, 9]})


def test_texts_and_metadata_that_were_sorted_apart_are_not_paired():
    frame = pd.DataFrame({"text": TEXTS, "year": [1902, 1900, 1901]})
    ordered, late = frame.sort_values("year"), frame[frame["year"] > 1900]
    for texts, about in ((ordered, frame), (frame, ordered), (late, ordered[:2])):
        for source in (texts["text"], texts[["text"]]):
            with pytest.raises(CorpusError, match="different indexes"):
                Corpus.read(source, metadata=about[["year"]])
    for texts, about in ((ordered, ordered), (late.reset_index(), late)):
        corpus = Corpus.from_texts(texts["text"], metadata=about[["year"]])
        assert corpus.metadata["year"] == about["year"].tolist()


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_any_table_can_be_embedded(table):
    vectors = Vectors(["one", "texts", "u.s."], np.eye(3))
    embedded = vectors.embed(table({"id": list("abc"), "text": ["One u.s.", None, "texts"]}), "sum")
    assert (embedded.names, embedded.matrix.tolist()) == (
        list("abc"),
        [[1, 0, 1], [0, 0, 0], [0, 1, 0]],
    )


@pytest.mark.parametrize("kind", ["pandas", "polars", "lazy", "arrow", "result", "dataset"])
def test_any_frame_serves_as_a_list_and_as_pairs(kind):
    stop = TABLES[kind]({"id": [1, 2, 3], "word": ["one", "two", "four"]})
    pairs = TABLES[kind]({"lemma": ["text", "3", "x"], "form": ["texts", "three", "y"]})
    assert Corpus.from_texts(TEXTS, stop_words=stop, word_map=pairs).words == ["text", "3"]


def test_a_key_may_be_a_column_that_several_texts_share():
    texts = {"text": TEXTS, "author": ["Sand", "Eliot", "Sand"]}
    authors = {"author": ["Eliot", "Sand"], "born": [1819, 1804]}
    corpus = Corpus.read(texts, metadata=authors, metadata_key="author")
    assert corpus.metadata["born"] == [1804, 1819, 1804]


def test_of_columns_that_differ_in_case_the_named_one_is_read(tmp_path):
    table = {"Text": ["upper"], "text": ["lower"], "Year": [1], "year": [1900]}
    frame = pd.DataFrame(table)
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    for source in (table, frame, tmp_path / "t.csv", tmp_path / "t.xlsx"):
        assert Corpus.read(source).words == ["lower"]
        corpus = Corpus.read(source, text_column="Text")
        assert corpus.words == ["upper"]
        assert corpus.metadata == {"text": ["lower"], "year (2)": [1], "year": [1900]}
    with pytest.raises(CorpusError, match="Either of Text, text"):
        Corpus.read(table, text_column="TEXT")


def test_a_list_of_texts_is_never_globbed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my notes").mkdir()
    (tmp_path / "my notes" / "a.txt").write_text("private")
    assert Corpus.read(["*", "* *", ".", "Some text"]).words == ["some", "text"]
    assert read_like(Spelling(), "memory", ["my notes"]).words == ["my", "notes"]
    assert Corpus.read(["my notes"]).words == Corpus.read(["my notes/*"]).words == ["private"]
    with pytest.raises(CorpusError, match="from_texts"):
        Corpus.read(["my notes", "Some text"])


def test_lists_of_paragraphs_are_not_tokens():
    lists = [["One text", "Two more texts."], ["Yes."]]
    expected = [["one", "text"], ["two", "more", "texts"], ["yes"]]
    for source in (lists, {"text": lists}, {"text": map(np.array, lists)}):
        assert list(Corpus.read(source).sentences()) == expected
    phrases = [["new york", "los angeles"], ["support vector machine", "rome"]]
    for source in (phrases, {"text": phrases}):
        assert list(Corpus.read(source).sentences()) == phrases
    with pytest.raises(CorpusError, match=r"row 2 lists.*--tokenized"):
        Corpus.read({"text": [["a"] * 20, ["a b c d e f g h i"]]})
    with pytest.warns(Notice, match="Most tokens are several words long"):
        Corpus.from_tokens([["the cat sat down", "the dog ran off"]])


@pytest.mark.parametrize(
    "cell",
    [
        "['New York', \"it's\"]",
        '["New York","it\\u0027s"]',
        "['New York' 'it\\'s']",
        'c("New York", "it\'s")',
    ],
)
def test_a_token_list_that_was_saved_as_text_is_a_list_again(cell):
    frame = pd.read_csv(io.StringIO(pd.DataFrame({"text": [cell]}).to_csv()))
    assert Corpus.read(frame, tokenized=True).words == ["New York", "it's"]


@pytest.mark.parametrize(
    "option", [{"per_line": True}, {"text_column": "b"}, {"metadata_key": "a"}]
)
def test_an_option_without_effect_is_refused(option):
    with pytest.raises(OptionError, match=next(iter(option))):
        Corpus.from_texts(TEXTS, **option)


def test_reading_needs_neither_pandas_nor_pyarrow(tmp_path):
    (tmp_path / "t.parquet").touch()
    script = (
        "import sys; sys.modules.update(pandas=None, pyarrow=None)\n"
        "from wordhood import Corpus\n"
        "print(Corpus.read({'text': ['a b']}, metadata=[{'year': 1900}]).metadata)\n"
        "Corpus.read(sys.argv[1])"
    )
    done = python("-c", script, tmp_path / "t.parquet")
    assert done.stdout == "{'year': [1900]}\n"
    assert "pip install 'wordhood[parquet]'" in done.stderr
