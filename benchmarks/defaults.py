"""Score methods at their defaults and with other settings, on each half of the test sets.

Defaults are chosen on the first half, and the second is the one to report. For example:
python -m benchmarks.defaults english german:de --try svd svd,window=2 sgns,add_context=False
"""

import argparse
import time
import warnings
from ast import literal_eval
from statistics import mean

import wordhood
from benchmarks.quality import ENGLISH, GERMAN, scores
from wordhood.training.methods.registry import METHODS


def parse(trial):
    method, *settings = trial.split(",")
    pairs = (setting.split("=") for setting in settings)
    return method, {name: text if text[0].islower() else literal_eval(text) for name, text in pairs}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.defaults", description=__doc__)
    parser.add_argument("corpora", nargs="+", help="prepared corpora; add :de to a German one")
    parser.add_argument("--try", dest="trials", nargs="+", default=list(METHODS))
    parser.add_argument("--threads", type=int)
    parser.add_argument("--each", action="store_true", help="show each reported score")
    given = parser.parse_args()
    warnings.simplefilter("ignore", wordhood.Notice)
    corpora = [
        (
            wordhood.Corpus.load(name.removesuffix(":de")),
            GERMAN if name.endswith(":de") else ENGLISH,
        )
        for name in given.corpora
    ]
    print("For each corpus: mean score on the tuning half, on the reported half, and seconds.")
    for trial in given.trials:
        method, settings = parse(trial)
        cells = []
        for corpus, sets in corpora:
            start = time.perf_counter()
            vectors = wordhood.train(
                corpus, method, threads=given.threads, progress=False, **settings
            )
            seconds = time.perf_counter() - start
            tuning, reported = (
                scores(vectors.words, vectors.matrix, sets, half).values() for half in (0, 1)
            )
            each = "".join(f" {score:.3f}" for score in reported) if given.each else ""
            cells.append(f"{mean(tuning):.3f} {mean(reported):.3f} {seconds:4.1f}{each}")
        print(*cells, trial, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
