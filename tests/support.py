"""Synthetic corpora and plain NumPy measures, which share no code with wordhood."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

CASES = Path(__file__).parent / "cases"
CLASSES = "abcdef"


def planted_texts(documents=40, sentences=150, members=20, seed=0, strays=0.0):
    """Each sentence draws on one class of words. A word's first letter is its class.

    `strays` adds that share of words from any class.
    """
    generator = np.random.default_rng(seed)
    weights = 1 / np.arange(2, members + 2)

    def sentence():
        letter = generator.choice(list(CLASSES))
        picks = generator.choice(members, generator.integers(4, 12), p=weights / weights.sum())
        words = [f"{letter}{n}" if generator.random() < 0.8 else f"z{n % 5}" for n in picks]
        if strays:
            words += [
                f"{generator.choice(list(CLASSES))}{n}"
                for n in picks
                if generator.random() < strays
            ]
            generator.shuffle(words)
        return " ".join(words) + "."

    return [" ".join(sentence() for _ in range(sentences)) for _ in range(documents)]


def unit(matrix):
    matrix = np.asarray(matrix, np.float64)
    return matrix / np.maximum(np.linalg.norm(matrix, axis=-1, keepdims=True), 1e-300)


def nearest(matrix, k=10, rows=None):
    rows = np.arange(len(matrix)) if rows is None else np.asarray(rows)
    cosines = unit(matrix)[rows] @ unit(matrix).T
    cosines[np.arange(len(rows)), rows] = -np.inf
    return np.argsort(-cosines, axis=1, kind="stable")[:, :k]


def discounted(vectors):
    """Rows whose products are a stable model's similarities."""
    return unit(vectors.matrix) * vectors.weights[:, None]


def bursty_texts():
    """Planted texts in which a third of the words keep to two documents, so are discounted."""
    texts = planted_texts(documents=20, members=9)
    return [
        re.sub(r"\b[a-f][258]\b", rf"\g<0>x{number // 2}", text)
        for number, text in enumerate(texts)
    ]


def overlap(lists, others):
    return np.mean([len(set(a) & set(b)) / len(a) for a, b in zip(lists, others, strict=True)])


def class_purity(vectors, k=5):
    """The share of planted words' neighbours that are of their own class. Chance is 1/6."""
    rows = [
        row for row, word in enumerate(vectors.words) if word[0] in CLASSES and word[1:].isdigit()
    ]
    matrix = vectors.matrix.toarray() if hasattr(vectors.matrix, "toarray") else vectors.matrix
    letters = np.array([word[0] for word in vectors.words])
    return np.mean(letters[nearest(matrix, k, rows)] == letters[rows, None])


def python(*arguments, env=(), **options):
    """Run another Python process."""
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | dict(env),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        **options,
    )
