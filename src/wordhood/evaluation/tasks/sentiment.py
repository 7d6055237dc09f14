"""Sentiment, or any labels of texts: logistic regression on summed word vectors."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import listing
from wordhood.evaluation.bootstrap import Metric, Ratio
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.tasks.sentences import bags, by_length, split_texts
from wordhood.evaluation.tasks.task import (
    FOLDS,
    Downstream,
    folds_of,
    grid_of,
    numbered,
    wrong_layout,
)
from wordhood.io.inputs import Input
from wordhood.runtime.workers import Workers
from wordhood.vectors.space import unit_length

MOST_LABELS = 200

# A small test may well have nearly as many labels as texts.
warnings.filterwarnings("ignore", "The number of unique classes is greater than 50%", UserWarning)


class Sentiment(Downstream):
    """Scored by cross-validation. Copies of a text stay in one fold."""

    def __init__(self, texts: list[str], labels: list[str], options: BenchmarkOptions) -> None:
        split = split_texts(texts, options)
        super().__init__(split, options, units=map(tuple, split), sections=labels)
        self._bags, self._labels = bags(self, split), numbered(labels)

    @classmethod
    def read(cls, files: Sequence[Input], options: BenchmarkOptions) -> Self:
        texts, labels = [], []
        for file in files:
            own_texts, own_labels = _labelled(file, options)
            texts += own_texts
            labels += [label.lower() for label in own_labels]
        kinds = sorted(set(labels))
        if not 2 <= len(kinds) <= MOST_LABELS or len(set(texts)) < 2 * FOLDS:
            raise files[0].error(
                f"{files[0].place} has {len(set(texts)):,} texts with the labels {listing(kinds)}. "
                f"It needs at least {2 * FOLDS} texts, and from 2 to {MOST_LABELS} labels in a "
                "column called label."
            )
        return cls(texts, labels, options)

    def learn(self, features: Array | None, workers: Workers) -> dict[str, Metric]:
        if features is None:
            inputs = self._bags.sign()
        else:
            inputs = unit_length(self._bags @ features).astype(np.float64)
            # One spread for all, so that the penalty favours no model for its scale.
            inputs -= inputs.mean(axis=0)
            inputs *= 3 / max(np.sqrt(inputs.var(axis=0).sum()), 1e-9)
        folds, right = folds_of(self.units[:, 0]), np.zeros(len(self), bool)
        for fold in np.unique(folds):
            workers.check()
            seen, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            guesses = _predict(inputs[seen], self._labels[seen], inputs[held])
            right[held] = guesses == self._labels[held]
        return {"accuracy": Ratio(right)}


def _predict(inputs: Any, labels: Array, unseen: Any) -> Any:
    from sklearn.linear_model import LogisticRegression

    if np.unique(labels).size < 2:
        return labels[:1] if labels.size else -1
    return LogisticRegression(max_iter=1000).fit(inputs, labels).predict(unseen)


def _labelled(file: Input, options: BenchmarkOptions) -> tuple[list[str], list[str]]:
    if file.suffix in (".pos", ".neg"):
        encoding = options.test_encoding if file.is_users else "cp1252"
        texts = [line for line in file.lines(encoding) if line.strip()]
        return texts, [file.suffix[1:]] * len(texts)
    grid = grid_of(file, options)
    if len(grid.header) < 2 or not grid.textual:
        raise wrong_layout(file, "a text and its label in two columns")
    text = (grid.named("text|review|sentence|tweet", grid.textual) or by_length(grid))[0]
    others = [place for place in range(len(grid.header)) if place != text]
    named = grid.named("label|sentiment|polarity|class|category", others)
    if not named and len(others) > 1:
        raise wrong_layout(file, "among several columns, the one to predict is called 'label'")
    return grid.texts(text), grid.texts((named or others)[0])
