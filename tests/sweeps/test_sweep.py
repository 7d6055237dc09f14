import numpy as np
import pytest
from scipy.stats import binomtest, ttest_1samp
from support import CLASSES, planted_texts

import wordhood
from wordhood.evaluation.bootstrap import Ratio
from wordhood.evaluation.tasks.synonyms import Synonyms
from wordhood.io.folders import manifest_bytes
from wordhood.stats import Scale
from wordhood.sweeps import effects, scores, sweep
from wordhood.sweeps.grid import GRIDS, make_grid
from wordhood.training.cooccurrence import window_counts
from wordhood.training.methods import svd


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    generator = np.random.default_rng(0)
    words = [f"{letter}{n}" for letter in CLASSES for n in range(20)]
    chosen = [generator.choice(words, 2, replace=False) for _ in range(300)]
    lines = (f"{a} {b} {(a[0] == b[0]) * 2 + generator.random():.3f}\n" for a, b in chosen)
    path = tmp_path_factory.mktemp("tests") / "pairs.txt"
    path.write_text("".join(lines))
    return path


def counted_calls(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(1) or original(*a, **k))
    return calls


def test_cells_equal_single_runs_but_share_counts_and_factors(planted, pairs, monkeypatch):
    counts = counted_calls(monkeypatch, window_counts, "PairCounter")
    factorings = counted_calls(monkeypatch, svd, "truncated_svd")
    grid = {"window": [1, 3], "negative": [1, 2], "dim": 6, "ppmi": {}}
    grid["svd"] = {"eigenvalue_weight": [0, 1], "add_context": [False, True]}
    cells = wordhood.sweep(planted, grid, on=pairs).parts["cells"]
    assert (len(cells), len(counts), len(factorings)) == (20, 2, 4)
    for row in cells[::3]:
        names = cells.columns[: cells.columns.index("benchmark")] + list(grid["svd"]) + ["dim"]
        settings = {name: row[name] for name in names if row[name] is not None}
        alone = wordhood.evaluate(wordhood.train(planted, **settings), pairs)[0]
        assert row.score == pytest.approx(alone.score)


def test_the_default_cells_equal_single_runs_beside_those_of_svd(planted, pairs):
    assert wordhood.sweep(planted, dim=[4, 6], on=pairs)["method"] == ["stable"]
    cells = wordhood.sweep(planted, method=["svd", "stable"], dim=6, on=pairs).parts["cells"]
    for row in cells:
        alone = wordhood.evaluate(wordhood.train(planted, row.method, dim=6), pairs)[0]
        assert row.score == pytest.approx(alone.score)


def test_an_interrupted_sweep_goes_on_where_it_stopped(planted, pairs, tmp_path, monkeypatch):
    settings = {"method": ["svd", "sgns"], "dim": [2, 4], "epochs": 1, "on": pairs, "threads": 1}
    whole, train, done = wordhood.sweep(planted, **settings), sweep.train_sample, []

    def stopping(*arguments):
        done.append(1)
        if len(done) == 4:
            raise KeyboardInterrupt
        return train(*arguments)

    monkeypatch.setattr(sweep, "train_sample", stopping)
    with pytest.raises(KeyboardInterrupt):
        wordhood.sweep(planted, output=tmp_path / "out", **settings)
    next((tmp_path / "out").glob("cells/*/scores.npy")).write_bytes(b"damaged")
    resumed = wordhood.sweep(planted, output=tmp_path / "out", **settings)
    assert len(done) == 4 + 2
    assert resumed.record() == whole.record()
    assert (tmp_path / "out" / "scores.csv").read_text("utf-8") == whole.to_csv()

    changed = tmp_path / pairs.name
    changed.write_text(pairs.read_text().replace(" 2.", " -2."))
    settings |= {"on": changed, "overwrite": True}
    again = wordhood.sweep(planted, output=tmp_path / "out", **settings)
    assert again[0].score < 0 < whole[0].score


def test_choosing_among_useless_settings_gains_nothing_on_the_other_half(
    planted, pairs, monkeypatch
):
    score, generator = scores.Scorer.score, np.random.default_rng(1)

    def of_noise(self, model, workers):
        return score(self, model.replace(matrix=generator.normal(size=model.matrix.shape)), workers)

    monkeypatch.setattr(scores.Scorer, "score", of_noise)
    settings = {"window": range(1, 9), "smoothing": np.linspace(0.5, 1, 8).tolist(), "by": "window"}
    result = wordhood.sweep(planted, method="ppmi", on=pairs, threads=1, **settings)
    assert abs(np.mean(result["score"])) < 0.04 < 0.06 < np.mean(result["best_on_test"])


def test_the_command_shows_what_a_setting_is_worth(cli, texts_folder, pairs, tmp_path):
    (tmp_path / "grid.toml").write_text(
        'methods = ["svd", "ppmi"]\nmin-count = 2\n[svd]\ndim = 3\n'
    )
    command = "sweep", texts_folder, "--grid", tmp_path / "grid.toml", "--on", pairs
    command += "--dim", "2,8", "--share", "0.5", "1", "-o", tmp_path / "out"
    cells = cli(*command, "--table", "cells", "--json").rows
    worth = cli(*command, "--table", "worth", "--json").rows
    (row,) = (row for row in worth if row["setting"] == "dim")
    low, high = ([c["score"] for c in cells if c["dim"] == dim] for dim in (2, 8))
    assert row["gain"] == pytest.approx(np.mean(high) - np.mean(low))
    assert row["low"] < row["gain"] < row["high"]
    done = cli(*command, "--by", "dim", "--report", tmp_path / "page.html")
    assert "What each setting is worth" in done.out
    assert "Quality by dimension" in (tmp_path / "page.html").read_text("utf-8")


def test_a_cell_that_cannot_be_trained_does_not_end_the_sweep(planted, pairs):
    with pytest.warns(wordhood.Notice, match="1 cell failed.*dim is 5000"):
        result = wordhood.sweep(planted, dim=[5000, 6], seed=1, on=pairs)
    assert result[0].chosen == "dim=6"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"windw": 2}, "Did you mean window"),
        ({"epochs": [1, 2]}, "does not apply to stable"),
        ({"window": [2, 0]}, "at least 1"),
        ({"method": "lsa"}, "no method 'lsa'"),
        ({"replicates": 2}, "no option replicates.*give several seeds"),
        ({"grid": {"pearson": True}}, "as --pearson"),
        ({"method": "sgns", "start_from": ["a/model", "b/model"]}, "have one name"),
        ({"by": "dim"}, "by names dim"),
        ({"window": range(1, 200), "dim": range(1, 200)}, "over the limit"),
    ],
)
def test_a_faulty_grid_is_refused_before_any_work(settings, message):
    with pytest.raises(wordhood.OptionError, match=message):
        wordhood.sweep("no such corpus", **settings)


def test_a_files_unused_settings_are_named():
    with pytest.warns(wordhood.Notice, match=r"does not use epochs.*\[ppmi\]"):
        make_grid({"method": "svd", "epochs": [1, 2], "ppmi": {"window": 2}}, {})


def test_the_included_grids():
    levy, schnabel, size = (make_grid(name, {}) for name in GRIDS)
    assert len({(cell.method, cell.options.window) for cell in levy.cells}) == 12
    assert [cell.options.dim for cell in schnabel.cells] == [50] * 6
    assert size.by == ["method", "share", "dim"]


def test_another_folder_is_never_written_to(planted, pairs, tmp_path):
    (tmp_path / "scores.csv").write_text("mine")
    with pytest.raises(wordhood.StorageError, match="not a wordhood sweep"):
        wordhood.sweep(planted, dim=4, on=pairs, output=tmp_path)


def test_intervals_allow_for_the_spread_between_seeds(planted, pairs, monkeypatch):
    # Every item agrees, so the doubt is that of the seeds. The cells come by window, then seed.
    levels = iter([0.01, 0.04, 0.07, 0.1, 0.04, 0.16])

    def of_level(self, model, workers):
        return {"pairs": {"spearman": np.full((3, 1 + scores.RESAMPLES), next(levels))}}

    monkeypatch.setattr(scores.Scorer, "score", of_level)
    grid = {"dim": 2, "window": [1, 2], "seed": [1, 2, 3], "by": "window"}
    result = wordhood.sweep(planted, grid, on=pairs, threads=1)
    (worth,) = result.parts["worth"]
    expected = ttest_1samp([0.09, 0, 0.09], 0).confidence_interval()
    assert (worth.low, worth.high) == pytest.approx(tuple(expected), abs=0.008)
    expected = ttest_1samp([0.01, 0.04, 0.07], 0).confidence_interval()
    assert (result[0].low, result[0].high) == pytest.approx(tuple(expected), abs=0.008)


def test_settings_that_make_no_difference_are_rarely_said_to_matter():
    generator, size = np.random.default_rng(0), 200
    settings = [{"method": "svd", "window": window} for window in range(10)]
    tests = [effects.BenchmarkMetric("choices", "accuracy", Scale(0, size, size))]
    weights = np.column_stack([np.ones(size), generator.poisson(size=(size, 200))])

    def findings(bonus):
        right = generator.random((10, 1, size)) < 0.6 + bonus * (np.arange(10) == 7)[:, None, None]
        worth = effects.worth_tables(settings, right @ weights / weights.sum(axis=0), tests)
        return effects.worth_findings(worth["worth"])[0]

    assert np.mean(["matters most" in findings(0) for _ in range(300)]) <= 0.06
    assert "window matters most: 7 in place of 0" in findings(0.3)


def test_a_few_disputed_items_decide_nothing(planted, tmp_path, monkeypatch):
    (tmp_path / "choice.csv").write_text("".join(f"a{n},a{n + 1},b{n},1\n" for n in range(12)))
    wrong = iter([0, 4])

    def answer(self, view, workers):
        return {"accuracy": Ratio(np.arange(12) >= next(wrong))}

    monkeypatch.setattr(Synonyms, "answer", answer)
    settings = {"on": tmp_path, "task": "synonym-choice", "threads": 1}
    result = wordhood.sweep(planted, method=["ppmi", "svd"], dim=4, **settings)
    (row,) = result.parts["comparisons"]
    assert row.p == binomtest(4, 4).pvalue
    assert row.low <= 0 < row.difference


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_overwrite_replaces_another_sweep_or_an_edited_table(planted, pairs, tmp_path):
    def run(corpus=planted, **settings):
        return wordhood.sweep(corpus, output=tmp_path, **{"on": pairs, "threads": 1} | settings)

    run(dim=2)
    (tmp_path / "notes.csv").write_text("mine")
    grid = {"method": ["stable", "ppmi"], "dim": [2, 3]}
    with pytest.warns(wordhood.Notice, match="Reusing 1 of 3"):
        run(**grid)
    before = files_in(tmp_path)
    fewer_texts = wordhood.Corpus.from_texts(planted_texts()[1:])
    for other in ({"dim": 2}, grid | {"pearson": True}, grid | {"corpus": fewer_texts}):
        with pytest.raises(wordhood.StorageError, match=r"another sweep.*--overwrite"):
            run(**other)
    assert files_in(tmp_path) == before

    (tmp_path / "worth.csv").write_text("edited")
    with pytest.raises(wordhood.StorageError, match=r"as the sweep wrote them: worth\.csv"):
        run(**grid)
    run(dim=2, overwrite=True)
    names = {path.stem for path in tmp_path.glob("*.csv")}
    assert names == {"scores", "overview", "cells", "notes"}
    assert len(list(tmp_path.glob("cells/*"))) == 1


def test_a_folder_without_checksums_resumes_and_keeps_its_tables(planted, pairs, tmp_path):
    wordhood.sweep(planted, dim=2, on=pairs, output=tmp_path)
    (tmp_path / "manifest.json").write_bytes(manifest_bytes("sweep", {}, {}))
    (tmp_path / "scores.csv").write_text("edited")
    with pytest.raises(wordhood.StorageError, match="another sweep"):
        wordhood.sweep(planted, dim=3, on=pairs, output=tmp_path)
    with pytest.warns(wordhood.Notice, match="Reusing 1 of 1"):
        wordhood.sweep(planted, dim=2, on=pairs, output=tmp_path)
    assert (tmp_path / "earlier-1" / "scores.csv").read_text() == "edited"


def test_a_cell_is_keyed_by_what_its_files_hold(planted, pairs, tmp_path, monkeypatch):
    trainings = counted_calls(monkeypatch, sweep, "train_sample")
    words = [f"{letter}{n}" for letter in CLASSES for n in range(20)]
    for name, own, expected in [("a", words, 1), ("b", words, 1), ("b", words[1:], 2)]:
        (listed := tmp_path / f"{name}.txt").write_text("\n".join(own))
        settings = {"word_list": listed, "output": tmp_path / "out", "overwrite": expected > 1}
        wordhood.sweep(planted, dim=2, on=pairs, **settings)
        assert len(trainings) == expected
