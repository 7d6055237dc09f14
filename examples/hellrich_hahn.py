"""Repeat Hellrich and Hahn (2017): three runs each of SGNS, GloVe and SVD on 19th-century German.

    python examples/hellrich_hahn.py TEXTS [-o DIR]

TEXTS is a folder or archive of texts from the Deutsches Textarchiv (Berlin-Brandenburgische
Akademie der Wissenschaften), or a corpus prepared with --historical. Models in DIR are used again.
"""

import argparse
from pathlib import Path

import altair as alt

import wordhood
from wordhood.diagnostics.reliability.anchors import capitalised_words
from wordhood.report.charts.reliability import curves
from wordhood.report.figure import Figure

SETTINGS = {"dim": 300, "window": 5, "min_count": 100, "subsample": 0, "add_context": True}
METHODS = {"sgns": {"negative": 5, "epochs": 5}, "glove": {}, "svd": {}}


def three_runs(corpus, method, folder):
    paths = [folder / f"{method}-{seed}" for seed in (1, 2, 3)]
    for seed, path in enumerate(paths, 1):
        if not path.exists():
            wordhood.train(corpus, method, seed=seed, **SETTINGS, **METHODS[method]).save(path)
    return paths


def draw(results):
    sizes, bands = [], []
    for method, result in results.items():
        sizes += [{**row, "runs": method, "n": n} for n, row in enumerate(result[:10], 1)]
        bands += [
            {"runs": method, "band": row.band, "value": row["r@1"]}
            for row in result.parts["frequency"]
        ]
    panels = (
        curves(sizes, alt.X("n:Q", title="Neighbours (n)"), "r@n of 1,000 nouns"),
        curves(bands, alt.X("band:Q", title="Tenth of the nouns, common to rare"), "r@1"),
    )
    return Figure("curves", "", "", alt.hconcat(*(p.properties(width=260) for p in panels))).svg()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=Path("hellrich-hahn-output"))
    given = parser.parse_args()
    prepared = (given.texts / "manifest.json").exists()
    corpus = wordhood.Corpus.read(given.texts, **({} if prepared else {"historical": True}))
    nouns = [noun for noun in capitalised_words(corpus) if corpus.count(noun) >= 100]
    print(f"{corpus}, and {len(nouns):,} nouns")
    results = {}
    for method in METHODS:
        runs = three_runs(corpus, method, given.output)
        results[method] = wordhood.reliability(runs, words=nouns, word="herz")
        print(f"\n{method}\n{results[method]}")
    (given.output / "curves.svg").write_text(draw(results), "utf-8")
    print(f"\nBoth curves are in {given.output / 'curves.svg'}.")


if __name__ == "__main__":
    main()
