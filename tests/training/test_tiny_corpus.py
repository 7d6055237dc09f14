"""Defaults give way on a corpus too small for them, and only there."""

import numpy as np
import pytest
from gensim.test.utils import common_texts
from support import planted_texts

import wordhood
from wordhood import CorpusError, Notice, OptionError
from wordhood.training.methods.registry import METHODS

WORDS = {word for text in common_texts for word in text}


@pytest.mark.parametrize("given", [{}, {"min_count": 1}])
@pytest.mark.parametrize("method", METHODS)
def test_gensims_first_example_gives_every_word_a_vector(method, given):
    vectors = wordhood.train(common_texts, method, **given)
    assert (set(vectors), vectors.empty.any()) == (WORDS, False)
    defaults = METHODS[method].options().record()
    changed = dict(vectors.provenance["options"].items() - defaults.items())
    again = wordhood.train(common_texts, method, **changed)
    assert again.neighbors("graph") == vectors.neighbors("graph")


def test_the_changes_are_named_and_the_vectors_mean_something():
    with pytest.warns(Notice, match="training uses min_count=1, dim=2"):
        vectors = wordhood.train(common_texts)
    assert vectors.similarity("graph", "trees") > vectors.similarity("graph", "human") + 0.5


def test_given_settings_are_never_changed():
    with pytest.raises(CorpusError, match="No word occurs 5 times"):
        wordhood.train(common_texts, min_count=5)
    with pytest.raises(OptionError, match="dim is 300"):
        wordhood.train(common_texts, dim=300)
    assert set(wordhood.train(common_texts, min_count=3)) == {"system", "user", "trees", "graph"}
    assert wordhood.train(common_texts, "sgns", subsample=0.01).info()[0].subsample == 0.01


def test_defaults_that_serve_stay():
    tiny = [["a", "b", "c"], ["d", "e", "f"]] * 5
    assert wordhood.train(tiny, "ppmi").info()[0].min_count == 5
    larger = wordhood.train([*planted_texts(), "hapax a1"])
    assert "hapax" not in larger
    assert larger.dim == len(larger) // 5
    assert not np.any(larger.empty)
