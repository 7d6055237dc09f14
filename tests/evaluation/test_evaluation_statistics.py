"""Intervals and verdicts hold their error rates, by simulation."""

import numpy as np
import pytest
from scipy.stats import spearmanr
from support import unit

import wordhood
from wordhood.evaluation.benchmarks import open_benchmarks
from wordhood.evaluation.bootstrap import Bootstrap, Correlation, Ratio
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.vectors.parts.replicates import Replicates, pack

WORDS = [f"w{i}" for i in np.random.default_rng(0).permutation(300)]
TRUTH = np.random.default_rng(1).normal(size=(300, 10))


def noisy(generator, noise, words=300):
    return wordhood.Vectors(WORDS, TRUTH + generator.normal(0, noise, TRUTH.shape)).select(
        range(words)
    )


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    chosen = np.random.default_rng(2).integers(300, size=(400, 2))
    ratings = unit(TRUTH)[chosen].prod(axis=1).sum(axis=1)
    lines = (f"{WORDS[a]} {WORDS[b]} {r}\n" for (a, b), r in zip(chosen, ratings, strict=True))
    path = tmp_path_factory.mktemp("tests") / "pairs.txt"
    path.write_text("".join(lines))
    return path


def test_weights_act_like_repeated_items():
    generator = np.random.default_rng(0)
    x, y = generator.integers(6, size=(2, 40)).astype(float)
    weights, items = generator.poisson(size=(40, 5)), np.arange(40)
    found = Correlation(x, y, by_rank=True).weighted(items, items[:, None], weights.astype(float))
    assert found == pytest.approx([spearmanr(x.repeat(w), y.repeat(w))[0] for w in weights.T])


def test_analogies_are_resampled_and_split_by_word_pair(tmp_path):
    (tmp_path / "pairs.txt").write_text("".join(f"a{i} b{i}\n" for i in range(40)))
    (benchmark,) = open_benchmarks(tmp_path / "pairs.txt", BenchmarkOptions(task="analogy"))
    task, generator, hits = benchmark.task, np.random.default_rng(2), []
    for seed in range(100):
        # Whether a question is answered depends only on the pair that is asked for.
        right = (generator.random(40) < 0.5)[task.units[:, 1]]
        found = Bootstrap(task.units, 200, seed).estimate(Ratio(right), np.ones(len(task), bool))
        hits.append(found["low"] <= 0.5 <= found["high"])
    assert np.mean(hits) >= 0.9  # Resampling questions would cover about a quarter of the time.
    one, other = (set(task.members.reshape(-1, 4)[half].ravel()) for half in task.halves(0))
    assert len(one) == len(other) == 40
    assert not one & other


def test_groups_of_one_method_rarely_differ_and_a_worse_one_is_caught(pairs):
    generator = np.random.default_rng(3)

    def verdict(noise):
        # Runs vary in quality as a whole, which a test over items alone would call a difference.
        models = {f"a{i}": noisy(generator, generator.uniform(0.3, 0.7)) for i in range(5)}
        models |= {f"b{i}": noisy(generator, noise + generator.uniform(0.3, 0.7)) for i in range(5)}
        result = wordhood.evaluate(models, pairs, group=["a", "b"], resamples=100, threads=1)
        (row,) = result.parts["comparisons"]
        assert row.claim == "methods"
        return row.model if row.verdict == "better" else None

    assert np.mean([verdict(0) is not None for _ in range(60)]) <= 0.1
    assert [verdict(0.7) for _ in range(5)] == ["a"] * 5


def test_verdicts_between_files(pairs, cli, tmp_path):
    generator = np.random.default_rng(4)
    good = noisy(generator, 0.3)
    for name, model in {"good": good, "copy": good, "poor": noisy(generator, 1.5)}.items():
        model.export(tmp_path / f"{name}.txt")
    paths = [tmp_path / f"{name}.txt" for name in ("good", "copy", "poor")]
    rows = cli("evaluate", *paths, "--on", pairs, "--json").rows
    assert [row["verdict"] for row in rows] == ["no clear difference"] * 2 + ["worse"]
    rows = cli("evaluate", *paths, "--on", pairs, "--table", "comparisons", "--json").rows
    assert [(row["claim"], row["p"] < 0.05) for row in rows] == [
        ("files", False),
        ("files", True),
        ("files", True),
    ]
    done = cli("evaluate", *paths[::2], "--on", pairs, "--report", tmp_path / "page.html")
    assert "good.txt is better than poor.txt on pairs. This compares these files only" in done.out
    assert (tmp_path / "page.html").read_text("utf-8").count("<svg") >= 3


def test_a_smaller_vocabulary_gains_nothing(pairs):
    whole = noisy(np.random.default_rng(5), 0.5)
    result = wordhood.evaluate({"whole": whole, "part": whole.select(range(200))}, pairs)
    assert result[0].score == result[1].score
    assert result[0].covered == result[1].own_covered < result[0].own_covered == 400


def test_all_models_answer_among_the_same_candidates(tmp_path):
    rows = [[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 1, 2], [0, 1, 0.7]]
    large = wordhood.Vectors(["x", "b", "c", "d", "rival"], rows)
    (tmp_path / "one.txt").write_text(": section\nx b c d\n")
    assert wordhood.evaluate(large, tmp_path / "one.txt")[0].score == 0
    both = wordhood.evaluate([large, large.select(range(4))], tmp_path / "one.txt")
    assert both["score"][:2] == [1, 1]
    assert both[0].verdict == "too little data"


def test_replicates_of_one_kind_make_a_claim_about_methods(pairs):
    generator = np.random.default_rng(6)

    def model(noise, vary):
        runs = (pack(noisy(generator, noise).matrix) for _ in range(4))
        replicates = Replicates.collect(runs, vary=vary, unit="documents", units=10)
        return noisy(generator, noise).replace(replicates=replicates)

    models = {"a": model(0.3, "seed"), "b": model(1.5, "order"), "c": model(1.5, "documents")}
    result = wordhood.evaluate(models, pairs)
    assert result.parts["comparisons"]["claim"] == ["methods", "files", "files"]
    assert result["verdict"] == ["best", "worse", "worse"]
    own = [models["a"].replace(matrix=models["a"].replicates[i]) for i in range(4)]
    each = wordhood.evaluate(own, pairs, runs=0)["score"]
    ends = result[0].replicates_low, result[0].replicates_high
    assert ends == pytest.approx((min(each), max(each)), abs=1e-4)


def test_three_items_give_a_possible_difference_and_equal_answers_leave_doubt(tmp_path):
    generator = np.random.default_rng(7)
    one = noisy(generator, 0)
    choices = [[row.word for row in one.neighbors(word, k=2)] for word in WORDS[:15]]
    lines = [f"{word},{a},{b},1" for word, (a, b) in zip(WORDS, choices, strict=False)]
    matrix = one.matrix.copy()
    matrix[one.index[choices[0][0]]] *= -1
    found = []
    for size, other in [(3, one.replace(matrix=matrix)), (15, one)]:
        (tmp_path / "choice.csv").write_text("\n".join(lines[:size]))
        result = wordhood.evaluate([one, other], tmp_path / "choice.csv", task="synonym-choice")
        found += result.parts["comparisons"]
    assert -1 < found[0].low < 0 < found[0].difference == pytest.approx(1 / 3)
    assert found[0].high < 1
    # Models that disagree on 15% of all items still agree on 15 of them once in 11 times.
    assert -0.25 < found[1].low < -0.15 < 0.15 < found[1].high < 0.25


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"candidates": 50}, "candidates is for analogies"),
        ({"tag_column": 2, "task": "similarity"}, "tag_column is for your own tagging"),
        ({"prototypes": __file__, "task": "similarity"}, "prototypes is for selectional"),
        ({"unknown": "subwords"}, "no model has subwords"),
        ({"pearson": True, "task": "categorisation"}, "pearson is for tests with ratings"),
    ],
)
def test_an_option_that_no_test_uses_is_refused(pairs, options, message):
    with pytest.raises(wordhood.OptionError, match=message):
        wordhood.evaluate(wordhood.Vectors(WORDS, TRUTH), pairs, **options)
