from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import wordhood
from wordhood.corpus.rewrite import select

OPTIONS = {"dim": 100, "min_count": 20}


@pytest.fixture(scope="module")
def halves(addresses):
    """A split that the calibration has not seen."""
    order = np.random.default_rng(99).permutation(len(addresses))
    one, other = (select(addresses, np.sort(half)) for half in np.array_split(order, 2))
    return wordhood.train(one, replicates=20, **OPTIONS), wordhood.train(other, **OPTIONS)


def test_recurrence_is_the_chance_of_recurring_in_the_other_half(halves):
    measured, fresh = halves
    rows = []
    for word in measured.words[100:2100:4]:
        again = fresh.neighbors(word)["word"] if word in fresh else []
        rows += [(r.recurrence, r.support, r.word in again) for r in measured.neighbors(word)]
    chances, support, recurs = np.array(rows).T

    def error(said):
        return np.abs(np.bincount(np.minimum(said * 10, 9).astype(int), said - recurs)).sum() / len(
            rows
        )

    assert error(chances) <= 0.05 < 0.1 < error(support)
    assert roc_auc_score(recurs, chances) > roc_auc_score(recurs, support) > 0.75
    assert recurs[support >= 0.9].mean() >= 0.7
    assert recurs[support < 0.2].mean() <= 0.15


def test_verdicts_follow_recurrence(halves):
    rows = [row for word in halves[0].words[100:130] for row in halves[0].neighbors(word)]
    for verdict, low, high in (("unlikely", 0, 0.3), ("uncertain", 0.3, 0.7), ("likely", 0.7, 1.1)):
        own = [row.recurrence for row in rows if row.verdict == verdict]
        assert low <= min(own) <= max(own) < high


def with_provenance(vectors, **changes):
    return vectors.replace(provenance=vectors.provenance | changes)


def with_options(vectors, **changes):
    return with_provenance(vectors, options=vectors.provenance["options"] | changes)


def with_replicates(vectors, **changes):
    return vectors.replace(replicates=replace(vectors.replicates, **changes))


UNCALIBRATED = {
    "k of": lambda v: v.neighbors("war", k=7),
    "by cosine": lambda v: v.neighbors("war", metric="dot"),
    "one word's": lambda v: v.neighbors(["war", "peace"]),
    "nearest": lambda v: v.neighbors("war", least=True),
    "for svd": lambda v: with_provenance(v, method="glove").neighbors("war"),
    "window of": lambda v: with_options(v, window=50).neighbors("war"),
    "default eigenvalue_weight": lambda v: v.postprocess(eigenvalue_weight=1).neighbors("war"),
    "tokens of": lambda v: with_provenance(v, corpus={"tokens": 5000}).neighbors("war"),
    "whole model": lambda v: v.select(range(1000)).neighbors("war"),
    "as it was trained": lambda v: wordhood.mend(v, "center").neighbors("war"),
    "resample whole": lambda v: with_replicates(v, vary="seed").neighbors("war"),
    "whole documents": lambda v: with_replicates(v, unit="blocks").neighbors("war"),
    "over half of the text": lambda v: with_replicates(v, homes=np.zeros(len(v), int)).neighbors(
        "war"
    ),
    "or more documents": lambda v: with_replicates(v, units=4).neighbors("war"),
    "or more replicates": lambda v: with_replicates(
        v, lengths=v.replicates.lengths[:5], drawn=None
    ).neighbors("war"),
}


@pytest.mark.parametrize("reason", UNCALIBRATED)
def test_recurrence_is_empty_where_it_was_not_calibrated(halves, reason):
    table = UNCALIBRATED[reason](halves[0])
    assert set(table["recurrence"]) == {None}
    assert set(table["verdict"]) == {"uncalibrated"}
    assert reason in next(note for note in table.notes if "calibrated" in note)


def test_without_replicates_the_verdict_is_unmeasured(halves):
    row = halves[1].neighbors("war")[0]
    assert (row.recurrence, row.verdict, row.rests_on) == (None, "unmeasured", None)
