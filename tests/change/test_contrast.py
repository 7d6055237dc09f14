"""`contrast`."""

import numpy as np
import pytest
from dated import dated_corpus
from scipy import stats

import wordhood
from wordhood.change.contexts import embed_contexts
from wordhood.report.charts import figures

PARTIES = ["left", "right", "centre"]


@pytest.fixture(scope="module")
def corpus():
    """Parties differ in "tax". They seem to in "war", as they speak in different eras."""
    generator = np.random.default_rng(0)
    party = np.repeat(PARTIES, 40)
    year = 1900 + generator.integers(60, size=120) + 30 * (party == "right")
    era = np.where(year < 1945, "early", "late")
    return dated_corpus(
        {"party": party, "year": year, "era": era, "speaker": np.arange(120) // 4}
        | {"camp": party, "date": [f"{own}-01-15" for own in year]},
        lambda row: [
            ("tax", "ab"[row.party == "right"], 3),
            ("war", "cd"[row.era == "late"], 3),
            ("road", "e", 12 if row.party == "left" else 1),
            ("rare", "f", int(row.Index < 3)),
        ],
    )


@pytest.fixture(scope="module")
def contrast(corpus):
    ready = embed_contexts(corpus)
    return lambda words, **settings: wordhood.contrast(
        corpus, words, "party", model=ready, progress=False, **settings
    )


def test_the_differing_word_is_found_with_its_group_neighbours_and_passages(contrast):
    result = contrast(["Tax", "road", "rare", "absent"], unit="speaker")
    assert result["verdict"] == ["usage differs", "no evidence", *["too little data"] * 2]
    assert (result[0].word, result[0].group, result[0].units) == ("tax", "right", 30)
    assert result[0].q == pytest.approx(2 * result[0].p)
    topics = {(row.group, row.neighbor[0]) for row in result.part("neighbors") if row.word == "tax"}
    assert topics == {("left", "a"), ("centre", "a"), ("right", "b")}
    quoted = [row for row in result.part("passages") if (row.word, row.group) == ("tax", "right")]
    assert len(quoted) == 2
    assert all("tax" in row.passage and "b" in row.passage for row in quoted)
    assert [figure.name for figure in figures(result) if figure.svg()] == [
        "contrast",
        "neighbors-1",
    ]


@pytest.mark.parametrize("setting", ["within", "covariates"])
def test_holding_the_era_fixed_removes_only_what_it_explains(contrast, setting):
    assert contrast("war")["verdict"] == ["usage differs"]
    result = contrast(["war", "tax"], groups=["LEFT", "right"], **{setting: "era"})
    assert result["verdict"] == ["no evidence", "usage differs"]


def test_each_covariate_gets_a_coefficient_and_a_test(contrast):
    table = contrast(["war", "tax"], covariates=["era", "year"]).part("coefficients")
    rows = {(row.word, row.term): row for row in table}
    assert rows["war", "era: late"].p < 1e-3 < rows["tax", "era: late"].p
    assert rows["war", "year (per standard deviation)"].p > 1e-3
    assert rows["war", "era: late"].score_low > 10 * rows["tax", "era: late"].score_high


def test_a_date_is_a_covariate_like_its_year(contrast):
    by_date, by_year = (contrast("war", covariates=name)[0] for name in ("date", "year"))
    assert by_date.score == pytest.approx(by_year.score, rel=1e-3)


def test_placebo_splits_of_20_against_500_contexts_keep_the_level():
    generator, words = np.random.default_rng(1), [f"w{n}" for n in range(40)]
    splits = {f"split{n}": generator.permutation(260) < 10 for n in range(6)}
    corpus = dated_corpus(
        splits, lambda row: [(word, generator.choice(list("abc")), 2) for word in words]
    )
    settings = {"model": embed_contexts(corpus), "progress": False}
    results = [wordhood.contrast(corpus, words, by, **settings) for by in splits]
    assert set(results[0].part("groups")["count"]) == {20, 500}
    p = np.concatenate([result["p"] for result in results])
    assert stats.binomtest(int(np.sum(p < 0.05)), p.size, 0.05).pvalue > 0.01


def test_the_command_takes_cased_vectors_from_elsewhere(corpus, cli, tmp_path):
    corpus.save(tmp_path / "corpus")
    model = wordhood.train(corpus, dim=8)
    wordhood.Vectors([w.upper() for w in model.words], model.matrix).export(tmp_path / "m.vec")
    command = "contrast", tmp_path / "corpus", "tax", "road", "--by", "party", "--json"
    for more in ([], ["--model", tmp_path / "m.vec", "--report", tmp_path / "page.html"]):
        assert [row["verdict"] for row in cli(*command, *more).rows] == [
            "usage differs",
            "no evidence",
        ]
    wordhood.train(corpus, "ppmi").save(tmp_path / "sparse")
    assert "need dense vectors" in cli(*command, "--model", tmp_path / "sparse").err


@pytest.mark.parametrize(
    ("words", "settings", "message"),
    [
        ("taxx", {}, "Close spellings: 'tax'"),
        ([], {}, "at least one word"),
        ("tax", {"groups": ["left"]}, "From 2 to"),
        ("tax", {"dim": 8}, "no effect beside a model"),
        ("tax", {"groups": ["left", "green"]}, "No document has the party 'green'"),
        ("tax", {"covariates": "party"}, "held fixed"),
        ("tax", {"covariates": "camp"}, "The groups follow from camp"),
        ("tax", {"covariates": "document"}, "--within instead"),
    ],
)
def test_mistakes_are_explained(contrast, words, settings, message):
    with pytest.raises(wordhood.WordhoodError, match=message):
        contrast(words, **settings)
