"""Repeat Culy's (2018) summary table: fastText, CBOW and GloVe on two novels.

    python examples/culy.py vanity-fair.txt heart-of-darkness.txt [--gensim] [-o DIR]

The texts are Project Gutenberg's numbers 599 and 219.
"""

import argparse
from pathlib import Path

import wordhood

SETTINGS = {"dim": 100, "window": 5, "min_count": 1}
METHODS = "fasttext", "cbow", "glove"


def gensim_models(corpus):
    """At gensim's defaults, which make far fewer passes over a small text than ours do."""
    from gensim.models import FastText, Word2Vec

    sentences = list(corpus.sentences())
    return {
        f"gensim {name}": wordhood.from_gensim(trainer(sentences, min_count=1, workers=1).wv)
        for name, trainer in (("fasttext", FastText), ("cbow", Word2Vec))
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novels", nargs="+", type=Path)
    parser.add_argument("--gensim", action="store_true", help="also audit gensim's models")
    parser.add_argument("-o", "--output", type=Path, default=Path("culy-output"))
    given = parser.parse_args()
    for novel in given.novels:
        corpus = wordhood.Corpus.read(novel)
        models = {method: wordhood.train(corpus, method, **SETTINGS) for method in METHODS}
        result = wordhood.audit(models | (gensim_models(corpus) if given.gensim else {}))
        print(f"\n{novel.stem}: {corpus}\n{result.parts['summary'].to_text()}")
        result.report(given.output / f"{novel.stem}.html", overwrite=True)
    print(f"\nThe charts are in {given.output}.")


if __name__ == "__main__":
    main()
