"""One definition of an independent unit, in replicates, the permutation test and `axis`."""

import numpy as np
import pandas as pd
import pytest

import wordhood
from wordhood.change.permutation.design import Design
from wordhood.corpus.units import Units

WORDS = [f"w{number}" for number in range(60)]


def texts(number):
    """Each text has its own favourite words, and neither party nor year matters."""
    generator, places = np.random.default_rng(0), np.arange(number)
    shares = generator.dirichlet(np.full(60, 2.0), number)
    rows = {"text": [" ".join(generator.choice(WORDS, 300, p=own)) for own in shares]}
    rows |= {"party": np.array(["a", "b"])[places % 2], "year": 1900 + 100 * (places % 2)}
    # An author keeps to one party, and a country has both.
    return pd.DataFrame(rows | {"author": places % 12, "country": places // 10})


def read(*frames):
    return wordhood.Corpus.read(pd.concat(frames, ignore_index=True), progress=False)


def copied(frame, times):
    """Each copy claims to have an author of its own."""
    copies = pd.concat([frame] * (times - 1))
    return read(frame, copies.assign(author=100 + np.arange(len(copies))))


def width(table, name):
    return np.subtract(table[f"{name}_high"], table[f"{name}_low"])


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (None, [0, 1, 2, 0, 4, 5, 4, 7]),
        ("Document", [0, 1, 2, 0, 4, 5, 4, 7]),
        ("author", ["x", "x", "y", "x", "z", "(no author)", "z", "(no author)"]),
    ],
)
def test_copies_join_the_first_that_has_a_value_and_blanks_are_one_unit(column, expected):
    authors = ["x", "x", "y", "y", None, None, "z", None]
    corpus = read(pd.DataFrame({"text": [*"abcadedf"], "author": authors}))
    units = Units.of(corpus, column)
    names = expected if column == "author" else [corpus.names[number] for number in expected]
    assert [units.labels[number] for number in units.numbers] == names


@pytest.mark.parametrize(
    ("number", "unit"), [(12, None), (12, "document"), (24, "author"), (4, None), (1, None)]
)
def test_copies_leave_the_ranges_of_replicates_as_they_were(number, unit):
    frame = texts(number)
    plain, repeated = (
        wordhood.train(corpus, "ppmi", min_count=1, replicates=5, unit=unit)
        for corpus in (read(frame), copied(frame, 20))
    )
    assert repeated.replicates.describe() == plain.replicates.describe()
    for other in plain.words[1:6]:
        before, after = (model.similarity(plain.words[0], other) for model in (plain, repeated))
        assert width(after, "similarity") == pytest.approx(width(before, "similarity"), abs=1e-3)


@pytest.mark.parametrize("unit", [None, "document", "author"])
def test_copies_leave_the_ranges_of_an_axis_as_they_were(unit):
    settings = {"low": WORDS[:3], "high": WORDS[3:6], "by": "party", "dim": 5, "min_count": 1}
    before, after = (
        width(wordhood.axis(corpus, WORDS[6:], unit=unit, replicates=4, **settings), "position")
        for corpus in (read(texts(12)), copied(texts(12), 20))
    )
    assert after == pytest.approx(before, abs=0.01)


@pytest.mark.parametrize("unit", [None, "document", "author", "country"])
def test_copies_make_no_difference_between_groups(unit):
    plain, repeated, labels = read(texts(60)), copied(texts(60), 5), np.arange(300) % 2
    before = Design.of(plain, labels[:60], "party", unit)
    after = Design.of(repeated, labels, "party", unit)
    assert after.blocks.tolist() == before.blocks.tolist() * 5
    assert after.strata.tolist() == before.strata.tolist()
    result = wordhood.contrast(repeated, WORDS, "party", dim=10, unit=unit)
    assert set(result["verdict"]) == {"no evidence"}
    assert np.mean(np.array(result["p"]) < 0.05) < 0.15


def test_copies_make_no_difference_between_periods():
    assert (
        np.mean(np.array(wordhood.measure_change(copied(texts(60), 2), dim=10)["p"]) < 0.05) < 0.15
    )


def test_a_text_in_two_groups_trades_places_only_with_itself():
    frame = texts(12)
    corpus, labels = read(frame, frame[:1], frame[:1]), np.array([*[0, 1] * 6, 1, 0])
    design = Design.of(corpus, labels, "party", "author")
    assert design.blocks[0] == design.blocks[13] != design.blocks[12]
    strata = design.strata[design.blocks]
    assert np.flatnonzero(strata == strata[0]).tolist() == [0, 12, 13]
    assert design.description == "11 whole units of author"


def test_documents_without_a_value_are_one_block_in_each_group():
    corpus = read(texts(20).assign(author=[*"abcdefghij", *[None] * 10]))
    with pytest.warns(wordhood.Notice, match="one unit: 10 documents with no author"):
        design = Design.of(corpus, np.arange(20) % 2, "party", "author")
    assert design.of_documents().tolist() == [0, 1] * 10
    assert np.bincount(design.blocks).tolist() == [1] * 10 + [5, 5]
