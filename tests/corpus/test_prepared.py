"""A prepared corpus accepts the inputs that made it, under any name, and no others."""

from pathlib import Path

import pytest

from wordhood import Corpus, OptionError

RELEASED = Path(__file__).parents[1] / "stored" / "1"
SHEET = "file,year,party\na,1900,Whig\nb,1901,Tory\n"


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.txt").write_text("The cat is in New York. It is old-ish.")
    (tmp_path / "texts" / "b.txt").write_text("The dog is not.")
    return tmp_path / "texts"


@pytest.mark.parametrize(
    ("option", "content", "other"),
    [
        ("metadata", SHEET, SHEET.replace("1901", "1902")),
        ("metadata", SHEET, SHEET.replace("Tory", "")),
        ("metadata", SHEET, "file,year\na,1900\nb,1901\n"),
        ("metadata", SHEET, "file,year,party,n\na,1900,Whig,1\nb,1901,Tory,2\n"),
        ("stop_words", "the\nis\n", "the\nit\n"),
        ("phrases", "new york\nthe cat\n", "new york\nthe dog\n"),
        ("word_map", "cat,pet\ndog,pet\n", "cat,pet\ndog,hound\n"),
    ],
)
def test_a_file_counts_by_its_content(texts, tmp_path, option, content, other):
    used, copy = tmp_path / "given.csv", tmp_path / "copy.csv"
    used.write_text(content)
    copy.write_text(content)
    Corpus.read(texts, **{option: used}).save(tmp_path / "corpus")
    assert len(Corpus.read(tmp_path / "corpus", **{option: copy})) == 2
    used.write_text(other)
    with pytest.raises(OptionError, match=f"already prepared, and not with this {option}"):
        Corpus.read(tmp_path / "corpus", **{option: used})


@pytest.mark.parametrize(
    ("option", "value", "other"),
    [
        ("metadata", {"year": [1900, 1901]}, {"year": [1901, 1900]}),
        ("stop_words", ["the"], ["cat"]),
        ("word_map", {"cat": "pet"}, {"dog": "pet"}),
        ("tokenizer", lambda text: text.split(), lambda text: text.replace("-", " ").split()),
    ],
)
def test_so_does_what_is_given_in_memory(option, value, other):
    given = {"phrases": ["new york"], option: value}
    corpus = Corpus.from_texts(["The cat. In New York", "The old-ish dog."], **given)
    assert Corpus.read(corpus, **{option: value}) is corpus
    assert len(Corpus.read(corpus.where(document="2"), **{option: value})) == 1
    with pytest.raises(OptionError, match=f"not with this {option}"):
        Corpus.read(corpus, **{option: other})


def test_a_sheet_is_known_beside_the_texts_own_columns():
    texts = {"id": ["a", "b"], "text": ["x", "y"], "author": ["old", "kept"], "n": [1, 2]}
    sheet = {"id": ["a"], "author": ["new"]}
    corpus = Corpus.read(texts, metadata=sheet)
    assert Corpus.read(corpus, metadata=sheet) is corpus
    with pytest.raises(OptionError, match="not with this metadata"):
        Corpus.read(corpus, metadata=sheet | {"author": ["old"]})


def test_a_released_corpus_knows_its_sheet_and_a_study_serves_as_its_corpus():
    for folder in (RELEASED / "corpus", RELEASED / "study"):
        sheet = Corpus.read(folder).metadata
        assert Corpus.read(folder, metadata=sheet).metadata == sheet
        with pytest.raises(OptionError, match="not with this metadata"):
            Corpus.read(folder, metadata=sheet | {"year": sheet["year"][::-1]})
