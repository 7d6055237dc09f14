"""Training further from a model keeps what the new text does not reach."""

import re
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import planted_texts, unit

import wordhood
from wordhood import Notice, Vectors

QUICK = {"epochs": 1, "subsample": 0}
OLD_TEXTS = [*planted_texts(12, 20), "a1 ancient a2 rare. " * 9]
NEW_TEXTS = [*planted_texts(12, 20, seed=1), "a1 novel a2. " * 9 + "b1 rare b2 rare."]


@pytest.mark.parametrize("method", ["sgns", "cbow", "glove", "fasttext", "cw"])
def test_words_that_the_new_text_lacks_are_kept_everywhere(method, tmp_path):
    first = wordhood.train(OLD_TEXTS, method, dim=7, **QUICK)
    first.save(tmp_path / "first")
    with pytest.warns(Notice, match="median cosine.*Kept .* words"):
        later = wordhood.train(
            NEW_TEXTS, method, start_from=tmp_path / "first", replicates=2, **QUICK
        )
    later.save(tmp_path / "later")
    later = wordhood.load(tmp_path / "later")

    counts = Counter(re.findall(r"\w+", " ".join(NEW_TEXTS)))
    assert set(later) == {*first, *(word for word in counts if counts[word] >= 5)}
    assert later.counts.tolist() == [counts[word] for word in later]
    assert later.dim == 7
    kept = ["ancient", "rare"]
    rows, old_rows = later.rows(kept), first.rows(kept)
    assert_allclose(later[kept], first[kept], atol=1e-6)
    assert_allclose(later.replicates[1][rows], first[kept], atol=1e-4)
    if first.contexts is not None:
        assert np.array_equal(later.contexts[rows], first.contexts[old_rows])
    if first.subwords:  # Only "ancient" has the n-grams of this word.
        assert np.array_equal(later["ancien"], first["ancien"])
    assert len(later.neighbors("ancient", 3)) == 3

    trained = [word for word in first if counts[word] >= 5]
    cosines = np.vecdot(unit(later[trained]), unit(first[trained]))
    assert later.info()[0].cosine_with_start == pytest.approx(np.median(cosines), abs=1e-3)
    assert later.provenance["start"]["name"] == "first"


def test_a_limited_vocabulary_counts_what_it_leaves_out():
    start = Vectors(["a1", "x", "y", "z"], np.eye(4))
    with pytest.warns(Notice, match="Left out 2 words of the starting model"):
        later = wordhood.train(
            NEW_TEXTS, "sgns", start_from=start, word_list=["a1", "a2", "x"], **QUICK
        )
    assert (set(later), later["x"].tolist()) == ({"a1", "a2", "x"}, [0, 1, 0, 0])


def test_a_word_list_is_recorded_by_content(tmp_path):
    def record(words):
        (tmp_path / "list.txt").write_text("\n".join(words))
        vectors = wordhood.train(NEW_TEXTS, "ppmi", word_list=tmp_path / "list.txt")
        return vectors.provenance["word_list"]

    words = ["a1", "a2", "a3", "b1", "b2"]
    assert record(words) == record(words[::-1]) != record([*words, "b3"])
