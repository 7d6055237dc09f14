"""Repeat Culy's (2018) summary table: fastText, CBOW and GloVe on two novels.

    python examples/culy.py vanity-fair.txt heart-of-darkness.txt [-o DIR]

The texts are Project Gutenberg's numbers 599 and 219.
"""

import argparse
from pathlib import Path

import wordhood

SETTINGS = {"dim": 100, "window": 5, "min_count": 1}
METHODS = "fasttext", "cbow", "glove"
# Our defaults make many more passes over a small text than gensim's, which make five.
RECIPES = {
    "five passes": {
        "fasttext": {"epochs": 5, "learning_rate": 0.025, "subsample": 1e-3, "add_context": False},
        "cbow": {"epochs": 5, "learning_rate": 0.025, "subsample": 1e-3, "add_context": False},
        "glove": {"epochs": 5},
    },
    "defaults": {method: {} for method in METHODS},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novels", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=Path("culy-output"))
    given = parser.parse_args()
    for novel in given.novels:
        corpus = wordhood.Corpus.read(novel)
        for name, recipe in RECIPES.items():
            models = {m: wordhood.train(corpus, m, **SETTINGS, **recipe[m]) for m in METHODS}
            result = wordhood.audit(models)
            print(f"\n{novel.stem}, {name}: {corpus}\n{result.parts['summary'][:13].to_text()}")
            page = given.output / f"{novel.stem}-{name.replace(' ', '-')}.html"
            result.report(page, overwrite=True)
    print(f"\nThe charts are in {given.output}.")


if __name__ == "__main__":
    main()
