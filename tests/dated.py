"""Synthetic dated corpora, in which chosen words keep chosen company."""

import numpy as np
import pandas as pd

import wordhood

TOPICS = "abcdef"


def dated_frame(metadata, uses, seed=0):
    """A document for each row of `metadata`. A background word's first letter is its topic.

    `uses(row)` lists (word, topic, times): that many sentences of the topic get the word.
    """
    generator, frame = np.random.default_rng(seed), pd.DataFrame(metadata)

    def sentence(topic, *extra):
        words = [f"{topic}{number}" for number in generator.integers(10, size=6)]
        place = generator.integers(7)
        return " ".join([*words[:place], *extra, *words[place:]]) + "."

    def document(row):
        sentences = [sentence(topic) for topic in TOPICS * 4]
        sentences += [sentence(topic, word) for word, topic, n in uses(row) for _ in range(n)]
        return " ".join(sentences)

    return frame.assign(text=[document(row) for row in frame.itertuples()])


def dated_corpus(metadata, uses, seed=0):
    return wordhood.Corpus.read(dated_frame(metadata, uses, seed), progress=False)


def century(row):
    """Over 1900 to 1959, one word changes in 1930, and the others only in frequency."""
    return [
        ("shifter", "a" if row.year < 1930 else "b", 4),
        ("steady", "c", 4),
        ("fading", "d", 12 if row.year < 1930 else 1),
        ("newcomer", "e", 5 * (row.year >= 1950)),
        ("scarce", "f", int(row.year % 20 == 0)),
    ]


YEARS = {"year": np.repeat(range(1900, 1960), 2)}


def by_word(result):
    return {row.word: row for row in result}
