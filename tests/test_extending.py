"""A new training method takes one module and one line in the table."""

import shutil
from pathlib import Path

from support import planted_texts, python

import wordhood
from wordhood.training.methods.registry import METHODS

MODULE = '''
"""Each word's counts with the commonest words."""

from dataclasses import dataclass

import numpy as np

from wordhood.options import option
from wordhood.training.cooccurrence import window_counts
from wordhood.training.method import Fit, Method
from wordhood.training.options import WindowOptions


@dataclass(frozen=True, kw_only=True)
class PlainOptions(WindowOptions):
    columns: int = option(50, "How many of the commonest words are contexts.", low=1)


def fit(sample, options, workers):
    counts = window_counts.count_windows(sample, options, workers)
    return Fit(matrix=counts.times(np.eye(sample.size, options.columns), workers))


METHOD = Method(
    options=PlainOptions, fit=fit, memory=window_counts.memory, least_memory=lambda *_: 0
)
'''
LINE = '    "plain": __import__("wordhood.training.methods.plain", fromlist=["METHOD"]).METHOD,\n'


def test_a_new_method_gets_flags_replicates_storage_and_sweeps(texts_folder, tmp_path, model):
    # With its compiled kernels, which `model` has made.
    package = shutil.copytree(Path(wordhood.__file__).parent, tmp_path / "site" / "wordhood")
    (package / "training" / "methods" / "plain.py").write_text(MODULE)
    table = package / "training" / "methods" / "registry.py"
    table.write_text(table.read_text().replace('    "svd":', f'{LINE}    "svd":'))

    def run(*arguments):
        done = python("-m", "wordhood", *arguments, env={"PYTHONPATH": str(package.parent)})
        assert done.returncode == 0, done.stderr
        return done.stdout

    options = "--method", "plain", "--columns", 60, "--replicates", 2
    run("train", texts_folder, "-o", tmp_path / "model", *options)
    vectors = wordhood.load(tmp_path / "model")
    assert vectors.dim == vectors.info()[0].columns == 60
    assert {(row.word[0], row.support > 0) for row in vectors.neighbors("a0", 8)[:3]} == {
        ("a", True)
    }
    (tmp_path / "pairs.txt").write_text("a1 a2 9\na1 b2 1\nc1 c2 8\nc1 d2 2\n")
    grid = "--method", "plain", "--columns", "30,60", "--on", tmp_path / "pairs.txt"
    assert "columns" in run("sweep", texts_folder, *grid)


def test_a_new_method_makes_a_study(tmp_path, monkeypatch):
    monkeypatch.setitem(METHODS, "plain", METHODS["svd"])
    monkeypatch.setattr("wordhood.report.pages.figures", lambda result: [])
    settings = {"method": "plain", "replicates": 2, "benchmarks": False, "progress": False}

    done = wordhood.run_study(planted_texts(12, 20, members=6), tmp_path / "out", **settings)

    assert "by the method plain, with" in (done.path / "methods.txt").read_text()
