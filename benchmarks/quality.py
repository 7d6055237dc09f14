"""The five scores that decide whether two sets of vectors are of equal quality.

This shares no code with wordhood, so that it judges every trainer alike.
"""

import os
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

SIMILARITY = {
    "WS-353": "similarity/ws353/ws353.txt",
    "SimLex": "similarity/simlex999/simlex999.txt",
    "MEN": "similarity/men/bruni_men.txt",
    "RW": "similarity/rare-words/luong_rare.txt",
}
ANALOGIES = "analogy/google/questions-words.txt"
ANALOGY_WORDS = 30_000


def scores(words, matrix, half=None):
    """`words` are in order of frequency. `half`, 0 or 1, takes every other test item."""
    index = {word: row for row, word in enumerate(words)}
    unit = matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-30)
    results = {
        name: _similarity(_items(file, 3, half), index, unit) for name, file in SIMILARITY.items()
    }
    return results | {"Google": _analogies(_items(ANALOGIES, 4, half), index, unit[:ANALOGY_WORDS])}


def _items(file, fields, half):
    lines = (Path(os.environ["WORDHOOD_DATA"]) / file).read_text("utf-8").lower().splitlines()
    items = [line.split() for line in lines if line[:1] not in "#:"]
    return [item for item in items if len(item) == fields][half :: 1 if half is None else 2]


def _similarity(items, index, unit):
    known = [
        (index[a], index[b], float(rating)) for a, b, rating in items if {a, b} <= index.keys()
    ]
    cosines = [unit[a] @ unit[b] for a, b, _ in known]
    return float(spearmanr(cosines, [rating for *_, rating in known]).statistic)


def _analogies(items, index, unit):
    questions = np.array([[index.get(word, len(unit)) for word in item] for item in items])
    questions = questions[(questions < len(unit)).all(axis=1)]
    right = 0
    for batch in np.array_split(questions, len(questions) // 500 + 1):
        a, b, c, answer = batch.T
        cosines = (unit[b] - unit[a] + unit[c]) @ unit.T
        np.put_along_axis(cosines, batch[:, :3], -np.inf, axis=1)
        right += np.count_nonzero(cosines.argmax(axis=1) == answer)
    return right / len(questions)
