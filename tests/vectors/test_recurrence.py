"""What one model predicts about another, trained on the other half of the addresses."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import wordhood
from wordhood.corpus.rewrite import select


def halves_of(corpus, method, **options):
    """A split that the calibration has not seen."""
    order = np.random.default_rng(99).permutation(len(corpus))
    parts = (select(corpus, np.sort(half)) for half in np.array_split(order, 2))
    return [wordhood.train(part, method, dim=100, min_count=20, **options) for part in parts]


@pytest.fixture(scope="module")
def halves(addresses):
    return halves_of(addresses, "stable")


def outcomes(measured, fresh, asked, k):
    rows = []
    for words in asked:
        again = fresh.neighbors(words, k) if all(word in fresh for word in words) else []
        rows += [
            (r.recurrence, r.similarity, r.word in again) for r in measured.neighbors(words, k)
        ]
    return np.array(rows).T


def error(chances, recurs):
    gaps = np.bincount(np.minimum(chances * 10, 9).astype(int), chances - recurs)
    return np.abs(gaps).sum() / chances.size


@pytest.mark.parametrize(("k", "terms", "step"), [(10, 1, 6), (1, 1, 2), (40, 1, 12), (10, 2, 6)])
def test_recurrence_is_the_chance_of_recurring_in_the_other_half(halves, k, terms, step):
    words = halves[0].words[100:2100:step]
    asked = [[word, *halves[0].neighbors(word, 5)["word"][4 : 3 + terms]] for word in words]
    chances, similarities, recurs = outcomes(*halves, asked, k)
    assert error(chances, recurs) <= 0.05
    assert roc_auc_score(recurs, chances) > max(0.78, roc_auc_score(recurs, similarities))


def test_stable_neighbours_recur_more_often_and_svd_is_calibrated_without_its_spread(
    addresses, halves
):
    one, other = halves_of(addresses, "svd")
    asked = [[word] for word in one.words[100:3100:10]]
    chances, _, recurs = outcomes(one.with_sources(None), other, asked, 10)
    assert error(chances, recurs) <= 0.05
    assert outcomes(*halves, asked, 10)[2].mean() > 1.25 * recurs.mean()


def test_intervals_contain_their_estimate_and_mostly_the_other_half(halves):
    one, other = halves
    shared = [word for word in one.words if word in other]
    partners = np.random.default_rng(0).permutation(shared)
    near, far = [], []
    for word, partner in zip(shared[::12], partners, strict=False):
        rows = [(r, near) for r in one.neighbors(word)[::3] if r.word in other]
        pair = one.similarity(word, str(partner))[0]
        for row, covered in [*rows, (pair, far)] if partner != word else rows:
            assert -1 <= row.similarity_low <= row.similarity <= row.similarity_high <= 1
            again = float(other.similarity(word, row.get("other", row.word)))
            covered.append(row.similarity_low <= again <= row.similarity_high)
    assert 0.92 <= np.mean(near) <= 0.985
    assert 0.9 <= np.mean(far) <= 0.99


def test_verdicts_follow_recurrence(halves):
    rows = [row for word in halves[0].words[100:130] for row in halves[0].neighbors(word)]
    for verdict, low, high in (("unlikely", 0, 0.3), ("uncertain", 0.3, 0.7), ("likely", 0.7, 1.1)):
        own = [row.recurrence for row in rows if row.verdict == verdict]
        assert low <= min(own) <= max(own) < high


def changed(vectors, part, **changes):
    made = vectors.provenance
    return vectors.replace(provenance=made | {part: made[part] | changes})


UNCALIBRATED = {
    "50 neighbours": lambda v: v.neighbors("war", k=51),
    "3 words": lambda v: v.neighbors(["war", "peace", "army", "navy"]),
    "its own metric": lambda v: v.neighbors("war", metric="dot"),
    "nearest": lambda v: v.neighbors("war", least=True),
    "for stable": lambda v: v.replace(provenance=v.provenance | {"method": "x"}).neighbors("war"),
    "window of": lambda v: changed(v, "options", window=50).neighbors("war"),
    "default normalize": lambda v: v.postprocess(normalize="column").neighbors("war"),
    "tokens of": lambda v: changed(v, "corpus", tokens=5000).neighbors("war"),
    "whole model": lambda v: v.select(range(1000)).neighbors("war"),
    "as it was trained": lambda v: wordhood.mend(v, "center").neighbors("war"),
    "sources of": lambda v: v.with_sources(replace(v.sources, whole=2)).neighbors("war"),
    "over half": lambda v: v.with_sources(replace(v.sources, are_blocks=True)).neighbors("war"),
}


@pytest.mark.parametrize("reason", UNCALIBRATED)
def test_recurrence_is_empty_where_it_was_not_calibrated(halves, reason):
    table = UNCALIBRATED[reason](halves[0])
    assert set(table["recurrence"]) == set(table["similarity_low"]) == {None}
    assert set(table["verdict"]) == {"unmeasured"}
    assert reason in next(note for note in table.notes if "calibrated" in note)


def test_replicates_alone_give_support_and_ranges_that_hold_the_estimate(model):
    for place, row in enumerate(model.neighbors("a1"), 1):
        assert (row.verdict, row.recurrence) == ("uncalibrated", None)
        assert row.similarity_low <= row.similarity <= row.similarity_high
        assert row.rank_low <= place <= row.rank_high
