import numpy as np
import pytest
from support import nearest, planted_texts
from test_reliability import WORDS, run

import wordhood
from wordhood import OptionError
from wordhood.report.charts import figures


def test_survival_gives_each_neighbours_rank_in_the_other_models():
    runs = {"one": run(1), "two": run(2), "three": run(3)}
    result = wordhood.survival(runs, WORDS[0], k=5)
    lists = {name: list(nearest(own.matrix, 299, [0])[0]) for name, own in runs.items()}
    places = np.array([[lists[name].index(row) + 1 for row in lists["one"][:5]] for name in runs])
    assert [result["in two"], result["in three"]] == places[1:].tolist()
    assert result.part("ranks")["model"] == ["two"] * 5 + ["three"] * 5
    assert result.part("ranks")["rank"] == places[1:].ravel().tolist()
    assert result["survival"] == (places[1:] <= 5).mean(axis=0).tolist()
    assert figures(result)[0].svg().startswith("<svg")


def test_a_neighbour_that_needs_a_wide_window_does_not_survive(cli, tmp_path):
    # `far` shares only distant contexts with `word`, and `twin` shares all.
    frames = " word n1 n2 d1 d2 d3 d4. twin n1 n2 d1 d2 d3 d4. far m1 m2 d1 d2 d3 d4."
    wordhood.Corpus.from_texts([t + frames * 5 for t in planted_texts(10)]).save(tmp_path / "c")
    flags = "--methods", "ppmi", "--windows", "6,1,2", "--json"
    rows = {row["word"]: row for row in cli("survival", tmp_path / "c", "word", *flags).rows}
    assert (rows["twin"]["verdict"], rows["twin"]["in ppmi 1"]) == ("survives", 1)
    assert (rows["far"]["verdict"], rows["far"]["survival"]) == ("fragile", 0)
    assert "occurs 0 times" in cli("survival", tmp_path / "c", "absent").err
    assert "whole number" in cli("survival", tmp_path / "c", "word", "--windows", "wide").err


@pytest.mark.parametrize("name", ["book.txt", "sheet.csv"])
def test_survival_still_trains_on_a_file_of_text(tmp_path, name):
    heading = {"book.txt": "Chapter 1", "sheet.csv": "text,year"}[name]
    (tmp_path / name).write_text("\n".join([heading, *(f"{t},1900" for t in planted_texts(2))]))
    result = wordhood.survival(tmp_path / name, "a1", methods="ppmi", windows=(2, 3))
    assert "in ppmi 3" in result.columns


def test_a_model_that_lacks_the_query_does_not_make_its_neighbours_fragile():
    models = {"one": run(1), "part": run(1).select(range(1, 300))}
    assert set(wordhood.survival(models, WORDS[0])["verdict"]) == {"unmeasured"}
    result = wordhood.survival(models | {"same": run(1)}, WORDS[0])
    assert set(result["verdict"]) == {"survives"}
    assert "is not in part" in result.cautions[0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"limit": 5}, "applies to vector files"), ({"methods": "ppmi", "dim": 5}, "dim does not")],
)
def test_survival_refuses_what_its_source_cannot_use(planted, model, settings, message):
    with pytest.raises(OptionError, match=message):
        wordhood.survival(planted, "a1", **settings)
    with pytest.raises(OptionError, match="windows applies to a corpus"):
        wordhood.survival([model, model], "a1", windows=3)


def test_a_study_alone_gives_its_corpus_and_in_a_list_its_model(study):
    corpus, model = wordhood.Corpus.load(study), wordhood.load(study)
    grid = {"methods": "ppmi", "windows": (2, 3)}
    assert wordhood.survival(study, "a1", **grid) == wordhood.survival(corpus, "a1", **grid)
    assert set(wordhood.survival([model, study], "a1")["verdict"]) == {"survives"}


def test_a_list_of_texts_is_trained_on():
    result = wordhood.survival(planted_texts(2), "a1", methods="ppmi", windows=range(2, 4))
    assert "in ppmi 3" in result.columns
