"""Models of known quality, and simulated raters who see only the questionnaire."""

import csv
from itertools import product

import numpy as np
from support import unit

import wordhood

WORDS = ["".join(letters) for letters in product("bdklmnstvz", "aeiou", "bdklmnst")]
COUNTS = 100_000 // np.arange(1, len(WORDS) + 1)
MEANINGS = unit(np.random.default_rng(1).normal(size=(len(WORDS), 8)))


def noisy_models(seed=0, **noise):
    """The true meanings, blurred by more or less noise."""
    generator = np.random.default_rng(seed)
    return {
        name: wordhood.Vectors(
            WORDS, MEANINGS + level * generator.normal(size=MEANINGS.shape), counts=COUNTS
        )
        for name, level in (noise or {"good": 0.02, "fair": 0.2, "poor": 0.8}).items()
    }


def build(models, folder, **settings):
    return wordhood.build_survey(models, folder, progress=False, **settings)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)


def sheets(folder):
    return [rows_of(path) for path in sorted((folder / "for-raters").glob("*.csv"))]


def simulated_answer(row, generator, noise=0.1, unsure=0.05):
    options = MEANINGS[[WORDS.index(row[letter]) for letter in "ABCDEF" if row.get(letter)]]
    fit = options @ (MEANINGS[WORDS.index(row["word"])] if row["word"] else -options.mean(axis=0))
    choice = np.argmax(fit + noise * generator.normal(size=len(fit)))
    return "?" if generator.random() < unsure else "ABCDEF"[choice]


def simulate_raters(folder, each=3, seed=0, **manner):
    """Fill in each form `each` times, into the survey's folder of answers."""
    generator = np.random.default_rng(seed)
    for (form, sheet), rater in product(enumerate(sheets(folder), 1), range(each)):
        rows = [row | {"answer": simulated_answer(row, generator, **manner)} for row in sheet]
        write_rows(folder / "answers" / f"simulated {form}{'abcdefg'[rater]}.csv", rows)
