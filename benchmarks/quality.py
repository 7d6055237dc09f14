"""The scores that decide whether two sets of vectors are of equal quality.

This shares no code with wordhood, so that it judges every trainer alike.
"""

import os
import re
from pathlib import Path

import numpy as np
from scipy.sparse import diags_array, issparse
from scipy.stats import spearmanr

ENGLISH = {
    "WS-353": "similarity/ws353/ws353.txt",
    "SimLex": "similarity/simlex999/simlex999.txt",
    "MEN": "similarity/men/bruni_men.txt",
    "RW": "similarity/rare-words/luong_rare.txt",
    "Google": "analogy/google/questions-words.txt",
}
GERMAN = {
    "WS-353": "similarity/ws353-de/wordsim353-german.txt",
    "SimLex": "similarity/simlex999-de/simlex-german.txt",
    "Gur350": "similarity/gur350/wortpaare350.gold.pos.txt",
}
ANALOGY_WORDS = 30_000


def scores(words, matrix, sets=ENGLISH, half=None):
    """`words` are in order of frequency. `half`, 0 or 1, takes every other test item."""
    index = {word: row for row, word in enumerate(words)}
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    unit = diags_array(1 / np.maximum(lengths, 1e-30)) @ matrix
    results = {}
    for name, file in sets.items():
        lines = (
            (Path(os.environ["WORDHOOD_DATA"]) / file).read_text("utf-8-sig").lower().splitlines()
        )
        items = [
            re.split(r"[\s:,]+", line.strip())
            for line in lines
            if not re.match(r"[#:]|word ?1\t|$", line)
        ]
        task = _analogies if file.startswith("analogy") else _similarity
        results[name] = task(items[half :: 1 if half is None else 2], index, unit)
    return results


def _similarity(items, index, unit):
    known = [
        (index[a], index[b], float(rating)) for a, b, rating, *_ in items if {a, b} <= index.keys()
    ]
    first, second, ratings = map(list, zip(*known, strict=True))
    return float(spearmanr((unit[first] * unit[second]).sum(axis=1), ratings).statistic)


def _analogies(items, index, unit):
    unit = unit[:ANALOGY_WORDS]
    questions = np.array([[index.get(word, ANALOGY_WORDS) for word in item] for item in items])
    questions = questions[(questions < ANALOGY_WORDS).all(axis=1)]
    asked, places = np.unique(questions, return_inverse=True)
    cosines = (unit @ unit[asked].T.toarray()).T.copy() if issparse(unit) else unit[asked] @ unit.T
    right = 0
    for question, (a, b, c, _) in zip(questions, places.reshape(-1, 4), strict=True):
        merits = cosines[b] - cosines[a] + cosines[c]
        merits[question[:3]] = -np.inf
        right += int(merits.argmax() == question[3])
    return right / len(questions) if len(questions) else float("nan")
