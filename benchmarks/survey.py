"""Do a survey's tests keep their promises, and can a rater beat the blinding?

Run `python -m benchmarks.survey`. Words have true meanings, models are noisy copies of them, and
simulated raters answer from the true meanings with noise of their own.
"""

import argparse
import csv
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np

import wordhood

RATERS_A_FORM = 3
WORDS = ["".join(letters) for letters in product("bdfgklmnps", "aeiou", "bdklmnst", "aeiou")]
ROWS = {word: row for row, word in enumerate(WORDS)}
COUNTS = 200_000 // np.arange(1, len(WORDS) + 1)
MEANINGS = np.random.default_rng(0).normal(size=(len(WORDS), 12))
MEANINGS /= np.linalg.norm(MEANINGS, axis=1, keepdims=True)


def informed_rater(sheet, generator):
    for row in sheet:
        options = MEANINGS[[ROWS[row[letter]] for letter in "ABCD" if row.get(letter)]]
        aim = MEANINGS[ROWS[row["word"]]] if row["word"] else -options.mean(axis=0)
        yield "ABCD"[np.argmax(options @ aim + 0.1 * generator.normal(size=len(options)))]


def counting_rater(sheet, generator):
    """Knows no word, and picks the option that occurs least often in the questionnaire."""
    uses = Counter(row.get(column) for row in sheet for column in ["word", *"ABCD"])
    for row in sheet:
        own = [uses[row[letter]] + generator.random() for letter in "ABCD" if row.get(letter)]
        yield "ABCD"[np.argmin(own)]


def trial(seed, noises, rater, **options):
    generator = np.random.default_rng([1, seed])
    matrices = [MEANINGS + noise * generator.normal(size=MEANINGS.shape) for noise in noises]
    models = {f"m{n}": wordhood.Vectors(WORDS, m, counts=COUNTS) for n, m in enumerate(matrices)}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "survey"
        forms = wordhood.build_survey(models, folder, seed=seed, progress=False, **options)
        lines = ["rater,question,answer"]
        for form, number in product(forms, range(RATERS_A_FORM)):
            sheet = list(csv.DictReader((folder / form.sheet).read_text("utf-8-sig").splitlines()))
            answers = zip(sheet, rater(sheet, generator), strict=True)
            lines += [f"{form.form}.{number},{row['question']},{letter}" for row, letter in answers]
        (folder / "answers" / "simulated.csv").write_text("\n".join(lines))
        return wordhood.score_survey(folder, permutations=999, progress=False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200, help="surveys of two equal models")
    most = parser.parse_args().trials
    for label, noises, trials in [
        ("equal", (0.1, 0.1), most),
        ("unequal", (0.1, 0.2), max(most // 4, 1)),
    ]:
        results = [trial(seed, noises, informed_rater) for seed in range(trials)]
        for study in ("comparative", "intruder"):
            pairs = [row for r in results for row in r.parts["comparisons"] if row.study == study]
            rows = [row for result in results for row in result if row.study == study]
            means = [np.mean([row.score for row in rows[model::2]]) for model in (0, 1)]
            inside = [row.low <= means[place % 2] <= row.high for place, row in enumerate(rows)]
            print(
                f"{label} models, {study}, {trials} surveys: scores {means[0]:.2f} and "
                f"{means[1]:.2f}, called different in "
                f"{np.mean([row.verdict == 'better' for row in pairs]):.1%}, "
                f"intervals hold the mean score in {np.mean(inside):.1%}"
            )
    for forms in (None, 1):
        seeds = range(min(most, 10))
        results = [trial(seed, (0.1, 0.1), counting_rater, forms=forms) for seed in seeds]
        found = np.mean([row.score for r in results for row in r if row.study == "intruder"])
        print(f"forms={forms}: counting words finds {found:.1%} of intruders (chance is 25%)")


if __name__ == "__main__":
    main()
