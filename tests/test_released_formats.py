"""What earlier releases stored still opens whole. Never regenerate the files under stored/."""

import json
from pathlib import Path

import pytest
from support import planted_texts

import wordhood

FORMAT_1 = Path(__file__).parent / "stored" / "1"


def test_a_corpus_of_format_1_opens():
    corpus = wordhood.Corpus.load(FORMAT_1 / "corpus")
    text = " ".join(planted_texts(documents=12, sentences=20, members=5))
    assert [" ".join(words) for words in corpus.sentences()] == text[:-1].split(". ")
    assert corpus.where("year>=1950", author="B").names == ["11.txt"]
    assert "a1" in corpus.quote("a1")[0].passage
    assert wordhood.verify(FORMAT_1 / "corpus").ok


@pytest.mark.parametrize(("name", "word"), [("svd", "a1"), ("ppmi", "a1"), ("fasttext", "a1x")])
def test_a_model_of_format_1_gives_the_answers_that_it_gave(name, word):
    expected = json.loads((FORMAT_1 / "neighbors.json").read_text())[name]
    for rank, stored in enumerate(expected, 1):  # A range now includes the model's own value.
        for column, own in {"similarity": stored["similarity"], "rank": rank}.items():
            if stored.get(f"{column}_low") is not None:
                stored[f"{column}_low"] = min(stored[f"{column}_low"], own)
                stored[f"{column}_high"] = max(stored[f"{column}_high"], own)
    for row, stored in zip(
        wordhood.load(FORMAT_1 / name).neighbors(word, 3), expected, strict=True
    ):
        assert {column: row[column] for column in stored} == pytest.approx(stored, abs=1e-6)
    assert wordhood.verify(FORMAT_1 / name).ok


def test_replicates_of_format_1_serve_the_later_analyses():
    assert 0 < wordhood.reliability(FORMAT_1 / "svd")[0].value <= 1


def test_a_study_of_format_1_opens_and_draws(tmp_path):
    """It is stored without its report, tables and figures, which are made from the rest."""
    study = wordhood.Study(FORMAT_1 / "study")
    assert (len(study.corpus), len(study.model.replicates)) == (12, 3)
    assert (study.results["change"][0].word, study.results["change"][0].count) == ("z4", 41)
    assert study.change.passages("a1", 1900)
    for name, result in study.results.items():
        result.report(tmp_path / f"{name}.html")
    assert "<svg" in (tmp_path / "audit.html").read_text("utf-8")
    assert "its range over the replicates" in (tmp_path / "neighbors.html").read_text("utf-8")
    wordhood.explore(FORMAT_1 / "study", export=tmp_path / "site")
    assert "a1" in (tmp_path / "site" / "index.html").read_text("utf-8")
