"""Each task against gensim, SciPy, a plain restatement, or a planted structure."""

import itertools

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.sparse import csr_array
from scipy.stats import pearsonr, spearmanr
from support import CASES, unit

import wordhood


def scores(model, on, **settings):
    result = wordhood.evaluate(model, on, progress=False, resamples=100, **settings)
    return {row.metric: row for row in result}


def write(path, rows, separator="\t"):
    path.write_text("".join(separator.join(map(str, row)) + "\n" for row in rows), "utf-8")
    return path


@pytest.fixture(scope="module")
def news(samples):
    """Real, cased vectors, as we and as gensim read them."""
    (path,) = samples.rglob("googlenews-3000.bin")
    return wordhood.load(path), KeyedVectors.load_word2vec_format(path, binary=True)


@pytest.fixture(scope="module")
def clustered():
    """Six classes of twenty words. A word's first letter is its class."""
    generator = np.random.default_rng(0)
    centres = generator.normal(size=(6, 30)).repeat(20, axis=0)
    words = [f"{letter}{n}" for n in range(20) for letter in "abcdef"]
    order = np.arange(120).reshape(6, 20).T.ravel()
    return wordhood.Vectors(words, (centres + generator.normal(0, 0.5, centres.shape))[order])


@pytest.fixture(scope="module")
def shapeless(clustered):
    return clustered.replace(matrix=np.random.default_rng(1).normal(size=clustered.matrix.shape))


@pytest.mark.parametrize("unknown", ["skip", "zero"])
@pytest.mark.parametrize("match_case", [False, True])
def test_similarity_equals_gensims(news, benchmark_data, unknown, match_case):
    path = benchmark_data / "similarity/ws353/ws353.txt"
    pearson, spearman, _ = news[1].evaluate_word_pairs(
        path, case_insensitive=not match_case, dummy4unknown=unknown == "zero"
    )
    settings = {"unknown": unknown, "match_case": match_case}
    row = scores(news[0], "ws353", **settings)["spearman"]
    assert row.score == pytest.approx(spearman.statistic, abs=1e-4)
    assert row.low < row.score < row.high
    assert 0 < row.covered < row.items == 353
    ours = scores(news[0], "ws353", pearson=True, **settings)["pearson"].score
    assert ours == pytest.approx(pearson.statistic, abs=1e-5)


@pytest.mark.parametrize(("match_case", "candidates"), [(False, 300_000), (True, 2000)])
def test_analogies_equal_gensims_in_every_section(news, benchmark_data, match_case, candidates):
    path = benchmark_data / "analogy/google/questions-words.txt"
    total, sections = news[1].evaluate_word_analogies(path, candidates, not match_case)
    result = wordhood.evaluate(news[0], "google", match_case=match_case, candidates=candidates)
    assert result[0].score == pytest.approx(total)
    assert result[0].score_all == pytest.approx(len(sections[-1]["correct"]) / 19544)
    ours = {row.section: row for row in result.parts["sections"] if row.metric == "3cosadd"}
    for section in sections[:-1]:
        right, row = len(section["correct"]), ours[section["section"]]
        assert row.covered == right + len(section["incorrect"])
        assert (row.score or 0) * row.covered == pytest.approx(right)
    assert ours["semantic"].items == 8869


@pytest.mark.parametrize("sparse", [False, True])
def test_both_analogy_rules_match_their_formulas(tmp_path, sparse):
    generator = np.random.default_rng(2)
    matrix = generator.normal(size=(700, 12))
    matrix = np.abs(matrix) * (matrix > -0.5) if sparse else matrix
    cosines = unit(matrix) @ unit(matrix).T
    shifted = cosines if sparse else (cosines + 1) / 2
    model = wordhood.Vectors([f"w{i}" for i in range(700)], csr_array(matrix) if sparse else matrix)
    rules = {
        "3cosadd": lambda a, b, c: cosines[b] - cosines[a] + cosines[c],
        "3cosmul": lambda a, b, c: shifted[b] * shifted[c] / (shifted[a] + 0.001),
    }
    for name, rule in rules.items():
        questions = []
        for asked in (generator.choice(700, 3, replace=False) for _ in range(200)):
            merits = rule(*asked)
            merits[asked] = -np.inf
            questions.append([f"w{i}" for i in (*asked, merits.argmax())])
        found = scores(model, write(tmp_path / "questions.txt", questions, " "))
        assert found.pop(name).score == 1
        assert found.popitem()[1].score < 1


def test_pairs_make_questions_and_any_listed_answer_is_right(tmp_path):
    base, offset = np.eye(5)[:4], np.eye(5)[4]
    words = ["p", "q", "r", "s", "ps", "qs", "rs", "ss"]
    model = wordhood.Vectors(words, np.vstack([base, base + offset]))
    rows = [["p", "ps"], ["q", "qs/absent"], ["r", "rs"], ["s", "absent/ss"], ["t", "ts"]]
    row = scores(model, write(tmp_path / "plurals.txt", rows), task="analogy")["3cosadd"]
    # The pair of s cannot be the example, as its first answer is unknown.
    assert (row.items, row.covered, row.score) == (20, 9, 1)


def test_the_awkward_cases(cli):
    (model,) = CASES.glob("v01*")
    (row,) = cli("evaluate", model, "--on", CASES / "b01_pairs_spaces.txt", "--json").rows
    assert (row["items"], row["covered"], row["score"]) == (5, 5, pytest.approx(0.9))
    row = cli("evaluate", model, "--on", CASES / "b03_analogy_oov.txt", "--json").rows[0]
    assert (row["items"], row["covered"], row["score"], row["score_all"]) == (4, 1, 1, 0.25)
    assert row["low"] < 0.5


def test_purity_finds_planted_classes_and_not_absent_ones(tmp_path, clustered, shapeless):
    path = write(tmp_path / "classes.txt", [(word, word[0]) for word in clustered.words])
    assert scores(clustered, path)["purity"].score == 1
    assert scores(shapeless, path)["purity"].score < 0.4
    # One word in five gets the next class's label, which no clustering can honour.
    moved = [(w, "bcdefa"["abcdef".index(w[0])] if int(w[1:]) < 4 else w[0]) for w in clustered]
    assert scores(clustered, write(path, moved))["purity"].score == pytest.approx(0.8)


@pytest.mark.parametrize("key", ["2", "B", "{0}9"])
def test_synonym_choice_takes_the_answer_as_number_letter_or_word(tmp_path, clustered, key):
    rows = [(f"{a}0", f"{b}1", f"{a}9", f"{b}2", key.format(a)) for a, b in ["ab", "cd", "ef"]]
    rows += [
        ("a0", "a3", "b9", "c1", key.format("b")),
        ("a0", "absent", "a9", "b1", key.format("a")),
    ]
    row = scores(clustered, write(tmp_path / "toefl.txt", rows))["accuracy"]
    assert (row.items, row.covered, row.score) == (5, 4, 0.75)


def test_a_tie_between_synonyms_is_wrong(tmp_path):
    model = wordhood.Vectors(["t", "x", "y"], [[1, 0], [1, 1], [1, 1]])
    path = write(tmp_path / "tie.txt", [("t", "x", "y", 1)])
    assert scores(model, path, task="synonym-choice")["accuracy"].score == 0


def test_outliers_agree_with_gensim(tmp_path, shapeless):
    theirs, generator = shapeless.to_gensim(), np.random.default_rng(3)
    rows = [generator.choice(shapeless.words, 5, replace=False).tolist() for _ in range(80)]
    found = scores(shapeless, write(tmp_path / "odd.txt", rows))
    expected = np.mean([theirs.doesnt_match(row) == row[-1] for row in rows])
    assert found["accuracy"].score == pytest.approx(expected)

    def position(row):
        compactness = [
            np.mean([theirs.similarity(*p) for p in itertools.combinations(set(row) - {word}, 2)])
            for word in row
        ]
        return np.argsort(np.argsort(compactness))[-1] / 4

    assert found["opp"].score == pytest.approx(np.mean(list(map(position, rows))))


def test_selectional_preference_by_listed_and_held_out_prototypes(tmp_path, clustered, shapeless):
    generator, rows = np.random.default_rng(4), []
    for verb, own in itertools.product(range(8), "abcdef"):
        fitting = [f"{own}{n}" for n in generator.choice(range(3, 20), 3, replace=False)]
        others = generator.choice([w for w in clustered if w[0] != own], 3, replace=False)
        rated = zip([*fitting, *others], [9, 8, 7, 3, 2, 1], strict=True)
        rows += [(f"verb{own}{verb}", word, rating) for word, rating in rated]
    path, settings = write(tmp_path / "rated.txt", rows), {"task": "selectional-preference"}
    assert scores(clustered, path, **settings)["spearman"].score > 0.7
    assert abs(scores(shapeless, path, **settings)["spearman"].score) < 0.15

    typical = {verb: [f"{verb[4]}{n}" for n in range(3)] for verb, _, _ in rows}
    listed = write(tmp_path / "typical.txt", [(verb, *words) for verb, words in typical.items()])
    cosines = [
        unit(shapeless[word]) @ unit(unit([shapeless[w] for w in typical[verb]]).mean(axis=0))
        for verb, word, _ in rows
    ]
    expected = spearmanr(cosines, [row[2] for row in rows]).statistic
    found = scores(shapeless, path, prototypes=listed)["spearman"].score
    assert found == pytest.approx(expected, abs=1e-4)


def test_sentence_similarity_is_that_of_mean_vectors(tmp_path, shapeless):
    generator, theirs = np.random.default_rng(5), shapeless.to_gensim()
    texts = generator.choice(shapeless.words, (40, 2, 5)).tolist()
    ratings = generator.random(40).round(3)
    rows = [
        (f"{' '.join(one).upper()}, absent.", " ".join(other), rating)
        for (one, other), rating in zip(texts, ratings, strict=True)
    ]
    path = write(tmp_path / "sts.tsv", [*rows, ("Nothing is known here", "a1 a2 a3 a4", 1)])
    row = scores(shapeless, path, pearson=True)["pearson"]
    expected = pearsonr([theirs.n_similarity(*pair) for pair in texts], ratings).statistic
    assert (row.items, row.covered, row.score) == (41, 40, pytest.approx(expected, abs=1e-4))


def test_a_learned_metric_finds_the_dimensions_that_matter_and_invents_none(tmp_path, shapeless):
    generator = np.random.default_rng(6)
    pairs = np.array([generator.choice(120, 2, replace=False) for _ in range(500)])
    planted = unit(shapeless.matrix)[pairs].prod(axis=1)[:, :3].sum(axis=1)
    found = []
    for ratings in (planted, generator.permutation(planted)):
        rows = [(*(shapeless.words[i] for i in p), r) for p, r in zip(pairs, ratings, strict=True)]
        found.append(scores(shapeless, write(tmp_path / "pairs.txt", rows), learned_metric=True))
    assert found[0]["spearman"].score < 0.5 < 0.95 < found[0]["spearman-learned"].score
    assert abs(found[1]["spearman-learned"].score) < 0.15


def test_subwords_stand_in_for_unknown_words_only_on_request(tmp_path, planted):
    model = wordhood.train(planted, "fasttext", dim=8, epochs=1, min_ngram=2)
    rows = [("a1", "a2", 9), ("a1", "b2", 1), ("a1", "a1x", 8), ("c1", "d3", 2)]
    path = write(tmp_path / "pairs.txt", rows)
    assert scores(model, path)["spearman"].covered == 3
    row = scores(model, path, unknown="subwords")["spearman"]
    cosines = [unit(model[a]) @ unit(model[b]) for a, b, _ in rows]
    assert row.covered == 4
    assert row.score == pytest.approx(spearmanr(cosines, [9, 1, 8, 2]).statistic)


def test_scores_by_frequency_show_where_a_model_fails(tmp_path, clustered):
    generator = np.random.default_rng(7)
    pairs = np.array([generator.choice(120, 2, replace=False) for _ in range(600)])
    ratings = unit(clustered.matrix)[pairs].prod(axis=1).sum(axis=1)
    matrix = clustered.matrix.copy()
    matrix[90:] = generator.normal(size=(30, 30))
    model = clustered.replace(matrix=matrix, counts=np.arange(120, 0, -1))
    rows = [(*(model.words[i] for i in p), r) for p, r in zip(pairs, ratings, strict=True)]
    path = write(tmp_path / "pairs.txt", rows)
    bands = {row.words: row for row in wordhood.evaluate(model, path).parts["frequency"]}
    assert bands["frequent"].score > 0.999
    assert abs(bands["rare"].score) < 0.2
    assert sum(row.covered for row in bands.values()) == 600
    by_letter = model.select(np.argsort(model.words)).replace(counts=None)
    assert "frequency" not in wordhood.evaluate(by_letter, path).parts


def test_every_published_set_has_its_published_size(news, benchmark_data):
    sizes = {
        "men": 3000, "mturk287": 287, "rare-words": 2034, "rg65": 65, "simlex999": 999,
        "ws353": 353, "ws353-rel": 252, "ws353-sim": 203, "bats": 98_000, "google": 19_544,
        "msr": 8000, "ap": 402, "battig-full": 5231, "bless": 200, "esslli2008-nouns": 44,
        "esslli2008-verbs": 45, "rdwp": 289, "sp10k": 6000, "8-8-8": 64, "wikisem500": 2812,
        "stsb": 1379, "gur350": 350, "gur65": 65, "zg222": 222, "simlex999-de": 999,
        "ws353-de": 350, "ws353-rel-de": 252, "ws353-sim-de": 201, "mueller-de": 10_840,
        "rdwp-de": 984, "mueller-de-outliers": 110,
    }  # fmt: skip
    result = wordhood.evaluate(news[0], ["english", "german"], resamples=100)
    found = dict(zip(result["benchmark"], result["items"], strict=True))
    assert found.pop("wikisem500-de") > 2000
    assert found == sizes
    assert wordhood.evaluate(news[0], ["english", "german"], resamples=100, threads=1) == result
