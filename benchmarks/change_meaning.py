"""Checks of `contrast` and of histories on real texts.

Run `python -m benchmarks.change_meaning CHECK CORPUS`, on a prepared corpus with a year column.

  placebo   Split documents at random, and count how often `contrast` finds a difference.
  emotion   Compare induced emotion with the HistEmo ratings of the early 19th century.
"""

import argparse
from dataclasses import replace

import numpy as np
from scipy import stats

import wordhood
from wordhood.change.contexts import embed_contexts
from wordhood.change.timeline.emotion import DIMENSIONS, read_lexicon
from wordhood.io.datasets import fetch
from wordhood.stats import wilson_interval


def deal(uses, sizes, generator, documents):
    """Labels that give two groups of random documents about so many occurrences each."""
    labels, order = [None] * documents, iter(generator.permutation(uses.counts.size))
    for group, wanted in zip("ab", sizes, strict=True):
        while wanted > 0 and (place := next(order, None)) is not None:
            labels[uses.documents[place]] = group
            wanted -= uses.counts[place]
    return [label or "rest" for label in labels]


def placebo(corpus, given):
    contexts, generator = embed_contexts(corpus), np.random.default_rng(1)
    words = np.flatnonzero((corpus.counts >= 600) & (corpus.counts < 5000))
    for sizes in ((20, 500), (50, 50), (250, 250)):
        p = []
        for word in generator.choice(words, given.splits):
            labels = deal(contexts.uses(word), sizes, generator, len(corpus))
            if "b" not in labels:
                continue
            split = replace(corpus, metadata={"placebo": labels})
            # Only the metadata differ, so these need not be worked out again.
            vars(split).update(fingerprint=corpus.fingerprint, index=corpus.index)
            settings = {"model": contexts, "groups": ["a", "b"], "progress": False}
            p += wordhood.contrast(split, corpus.words[word], "placebo", **settings)["p"]
        tested = np.array([own for own in p if own is not None])
        low, high = wilson_interval(np.sum(tested < 0.05), tested.size)
        print(
            f"{sizes[0]} against {sizes[1]}: {np.mean(tested < 0.05):.1%} ({low:.1%} to {high:.1%})"
            f" of {tested.size:,} splits; {given.splits - tested.size} had too little data"
        )


def emotion(corpus, given):
    """There is no German lexicon at hand, so each German word is induced from the other rated."""
    gold = dict(read_lexicon(fetch(f"histemo-gold-{given.language}")[0]))
    lexicon = "warriner" if given.language == "en" else gold
    edges = {"en": [1810, 1860], "de": [1810, 1840]}[given.language]
    result = wordhood.measure_change(corpus, edges=edges, lexicon=lexicon, compare="none")
    period = result.change.periods[1]
    induced = {
        word: [row.emotion for row in result.history(word).part("emotion") if row.period == period]
        for word in gold
        if word in result.change
    }
    words = [word for word, values in induced.items() if None not in values]
    print(f"{len(words)} of {len(gold)} words have a vector in {period}")
    modern = dict(read_lexicon("warriner")) if given.language == "en" else {}
    for place, name in enumerate(DIMENSIONS):
        found = stats.pearsonr(*([own[w][place] for w in words] for own in (gold, induced)))
        low, high = found.confidence_interval()
        print(f"{name}: r = {found.statistic:.2f} ({low:.2f} to {high:.2f})")
        if rated := [word for word in words if word in modern]:
            plain = stats.pearsonr(*([own[w][place] for w in rated] for own in (gold, modern)))
            print(f"  the modern ratings themselves: r = {plain.statistic:.2f}, {len(rated)} words")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("check", choices=["placebo", "emotion"])
    parser.add_argument("corpus")
    parser.add_argument("--splits", type=int, default=1000)
    parser.add_argument("--language", choices=["en", "de"], default="en")
    given = parser.parse_args()
    (placebo if given.check == "placebo" else emotion)(wordhood.Corpus.load(given.corpus), given)


if __name__ == "__main__":
    main()
