import numpy as np
import pytest
from scipy.stats import skew, spearmanr
from support import nearest, unit

import wordhood
from wordhood import OptionError, Vectors, WordError
from wordhood.report.charts import figures

SIZE, DIM = 800, 30
COMMON = np.linspace(1, 0, SIZE)
"""From 1 for the commonest word to 0."""


def noise(size=SIZE, dim=DIM, seed=0):
    return np.random.default_rng(seed).normal(size=(size, dim))


def model_of(matrix, **parts):
    size = len(matrix)
    words = [f"w{i}" for i in np.random.default_rng(1).permutation(size)]
    return Vectors(words, matrix, **{"counts": 200_000 // np.arange(1, size + 1)} | parts)


def shifted(amounts, size=SIZE):
    matrix = noise(size)
    matrix[:, 3] += amounts
    return matrix


def audit(vectors, **options):
    return {row.test: row for row in wordhood.audit(vectors, **options)}


@pytest.mark.parametrize(("size", "dim"), [(25, 4), (60, 300), (200, 20), (500, 2), (1200, 100)])
def test_random_vectors_are_clean(size, dim):
    vectors = model_of(noise(size, dim, size), contexts=noise(size, dim, 1))
    rows = audit(vectors).values()
    assert {row.verdict for row in rows} == {"none", "not measured"}
    assert {row.verdict for row in rows if row.code} == {"none"}
    assert len({row.code for row in rows} - {None}) == 11


@pytest.mark.parametrize(("amounts", "sign"), [(COMMON, "direct"), (1 - COMMON, "inverse")])
def test_frequency_along_a_direction_is_found_with_its_sign(amounts, sign):
    rows = audit(model_of(shifted(8 * amounts)))
    for test in ("similarity-by-frequency", "rank-by-frequency", "mean-dot-product"):
        assert rows[test].verdict in (f"moderate {sign}", f"strong {sign}")
    for test in ("dimension-values", "hubs-by-frequency"):
        assert rows[test].verdict == f"strong {sign}"
        assert (rows[test].value > 0) == (sign == "direct")
    assert rows["reciprocity-by-frequency"].verdict.endswith("direct")
    assert rows["frequency-encoded"].verdict in ("moderate", "strong")
    assert rows["frequency-classifier"].value > 0.75


@pytest.mark.parametrize(
    ("amounts", "verdicts"), [(COMMON, ("good", "so-so")), (1 - COMMON, ("inverse",))]
)
def test_the_power_law_follows_which_words_are_central(amounts, verdicts):
    rows = audit(model_of(shifted(4 + 2 * amounts)))
    assert rows["power-law"].verdict == rows["power-law-sampled"].verdict in verdicts


def test_values_follow_their_definitions():
    size = 250
    matrix = shifted(3 * np.linspace(1, 0, size) ** 2, size)
    rows, cosines = audit(model_of(matrix)), unit(matrix) @ unit(matrix).T
    a, b = np.nonzero(~np.eye(size, dtype=bool))
    lists, common = nearest(matrix, size), -np.arange(size)
    ranks, occurrences = np.argsort(lists), np.bincount(lists[:, :10].ravel(), minlength=size)
    means = (lists[:, :50] + 1).mean(axis=0)
    expected = {
        "similarity-skew": cosines[a, b].mean(),
        "similarity-by-frequency": spearmanr(cosines[a, b], common[a] + common[b])[0],
        "rank-by-frequency": spearmanr(-ranks[a, b], common[b])[0],
        "reciprocity-by-frequency": spearmanr(abs(ranks[a, b] - ranks[b, a]), abs(a - b))[0],
        "power-law": np.polyfit(np.log(np.arange(1, 51)), np.log(means), 1)[0],
        "mean-dot-product": spearmanr(matrix @ matrix.mean(axis=0), common)[0],
        "dimension-values": spearmanr(matrix[:, 3], common)[0],
        "hubs": skew(occurrences),
        "hubs-by-frequency": 1 - 2 * (np.flatnonzero(occurrences > 20).mean() + 0.5) / size,
    }
    assert {test: rows[test].value for test in expected} == pytest.approx(expected, abs=2e-3)


def test_a_common_direction_is_skew_but_no_frequency_effect():
    rows = audit(model_of(shifted(8)))
    assert rows["similarity-skew"].verdict == "strong"
    assert {row.verdict for row in rows.values() if row.frequency} == {"none"}


def test_a_cone_needs_contexts_that_point_the_other_way():
    words = shifted(8)
    assert audit(model_of(words, contexts=-words[::-1]))["cone"].verdict == "strong"
    assert audit(model_of(words, contexts=words[::-1]))["cone"].verdict == "none"


@pytest.mark.parametrize(
    "steps", [{"normalize": "column"}, {"normalize": "row", "add_context": True}]
)
def test_a_cone_is_not_measured_on_vectors_that_cannot_be_restored(steps):
    words = shifted(8, 60)
    processed = model_of(words, contexts=-words[::-1]).postprocess(**steps)
    assert audit(processed)["cone"].verdict == "not measured"


def test_sampling_agrees_with_exact_work_and_finds_a_lone_hub():
    matrix = noise(6000, 100)
    matrix[:, 0] += 4
    matrix[4321] = np.eye(100)[0]
    exact, sampled = (wordhood.audit(model_of(matrix), exact_words=n) for n in (6000, 3000))
    for row, estimate in zip(exact, sampled, strict=True):
        if row.test == "hubs":
            assert row.verdict == estimate.verdict == "strong"
            assert row.low is None
            assert estimate.low < estimate.value == pytest.approx(row.value, rel=0.1)
    assert f"{model_of(matrix).words[4321]} (about" in " ".join(sampled.findings)
    clean = audit(model_of(noise(6000)), exact_words=3000)
    assert {row.verdict for row in clean.values() if row.code} == {"none"}


def test_equal_counts_and_equal_vectors_make_no_effects():
    counts = np.repeat([50, 9, 5], [80, 120, 600])
    result = wordhood.audit(model_of(shifted(8 * COMMON), counts=counts))
    assert result.parts["frequency-encoded"]["threshold"] == [90, 75]
    assert (
        audit(model_of(noise(), counts=[5] * SIZE))["frequency-encoded"].verdict == "not measured"
    )
    rows = audit(model_of(np.ones((100, 3))))
    assert rows["rank-by-frequency"].value == rows["similarity-by-frequency"].value == 0


def test_without_counts_frequency_is_an_estimate_from_rank():
    vectors = model_of(shifted(8 * COMMON), counts=None)
    rows = audit(vectors)
    assert rows["rank-by-frequency"].verdict.endswith("direct")
    assert rows["rank-by-frequency"].frequency == "estimated from rank"
    assert rows["frequency-classifier"].value is None
    row = audit(vectors, known_count=f"{vectors.words[99]}=1,000")["frequency-classifier"]
    assert (row.value > 0.75, row.frequency) == (True, "estimated from rank")
    table = wordhood.estimate_counts(vectors, vectors.words[99], 1000)
    assert table["estimated_count"] == pytest.approx(100_000 / np.arange(1, SIZE + 1))
    with pytest.raises(WordError, match="known_count"):
        audit(vectors, known_count="absent=3")
    with pytest.raises(OptionError, match="dog=243500"):
        audit(vectors, known_count="dog")
    with pytest.raises(OptionError, match=r"no effect.*real counts"):
        audit(model_of(noise()), known_count="w1=3")


@pytest.mark.parametrize("seed", range(8))
def test_every_interval_is_possible_and_has_width(seed):
    generator = np.random.default_rng(seed)
    size, dim = generator.integers(25, 50), generator.choice([1, 2, 20])
    # From pure noise to vectors that hold little but frequency.
    trend = np.linspace(1, -seed % 2 - 1, size)[:, None] * [0, 3, 100, 1e4][seed // 2]
    matrix = noise(size, dim, seed) + trend
    result = wordhood.audit(model_of(matrix, contexts=-matrix))
    for row in (row for row in result[:13] if row.value is not None):
        is_share = row.test in ("frequency-encoded", "frequency-classifier")
        most = np.inf if row.test in ("hubs", "power-law", "power-law-sampled") else 1
        assert (0 if is_share else -most) <= row.value <= most, row
        # Hubs are counted exactly. Where vectors hardly vary, other values can be exact too.
        if row.low is not None or (row.test != "hubs" and dim > 1 and seed < 4 and row.value):
            assert (0 if is_share else -most) <= row.low <= row.value <= row.high <= most, row
            assert row.low < row.high, row
    for row in result.parts["frequency-encoded"]:
        assert 0 <= row.low <= row.accuracy <= row.high <= 1
        assert row.high - row.low > 0.05


@pytest.mark.parametrize("order", [{}, {"key": str.lower}, {"reverse": True}])
def test_an_alphabetical_file_gets_no_estimate(order):
    words = ["".join(letters) for letters in np.random.default_rng(0).choice([*"abcXYZ"], (200, 9))]
    vectors = Vectors(sorted(words, **order), noise(200))
    result = wordhood.audit(vectors)
    measured = {row.test for row in result if row.code and row.value is not None}
    assert measured == {"similarity-skew", "hubs"}
    assert "alphabetical" in result.notes[0]
    with pytest.raises(OptionError, match=r"no effect.*alphabetical"):
        wordhood.audit(vectors, known_count=(words[0], 5))
    with pytest.raises(OptionError, match="alphabetical"):
        wordhood.estimate_counts(vectors, words[0], 5)


def test_the_vocabulary_is_checked_and_filtered():
    sentence = "the in is that it for was with as on be at by not this but from or an he she"
    plain = sentence.split()
    plain += ["don't", "well-known", "u.s.", "café", "1984", "Paris", "1º"]
    odd = {
        "punctuation": [",", "...", "dog,", "(cat", "ended."],
        "phrases": ["New_York", "ad hoc"],
        "case-variants": ["The", "THE"],
        "other-scripts": ["λόγος", "東京"],
        "foreign-words": ["Wasser", "toujours"],
    }
    words = plain + [word for own in odd.values() for word in own]
    vectors = Vectors(words, noise(len(words)))
    found = {}
    for row in wordhood.audit(vectors).parts["vocabulary"]:
        found.setdefault(row.test, []).append(row.word)
    assert found == odd | {"missing-function-words": ["of", "and", "to", "a"]}
    assert wordhood.mend(vectors, drop=list(odd)).words == plain
    assert audit(vectors, drop="phrases")["phrases"].verdict == "none"
    assert audit(vectors, language="German")["missing-function-words"].value > 20


def test_models_stand_side_by_side_with_a_chart_for_each_test():
    models = {
        "plain": model_of(noise(200), contexts=noise(200)),
        "skewed": model_of(shifted(8, 200)),
    }
    result = wordhood.audit(models)
    row = result.parts["summary"][1]
    assert (row.test, row.plain[:4], row.skewed[:6]) == ("similarity-skew", "none", "strong")
    drawn = figures(type(result).of(result.record()))
    assert [figure.name for figure in drawn] == [*result["test"][:13], "vocabulary"]
    assert all(figure.svg().startswith("<svg") for figure in drawn)
    assert wordhood.audit(models, threads=1) == result


def test_the_command_takes_any_vectors(cli, planted, model_folder, tmp_path):
    wordhood.train(planted, "ppmi").save(tmp_path / "sparse")
    Vectors(["b", "a", "c"], np.eye(3)).export(tmp_path / "tiny.vec")
    paths = model_folder, tmp_path / "sparse", tmp_path / "tiny.vec"
    done = cli("audit", *paths, "--remedy", "csls", "--remedy", "mutual-proximity", "--json")
    hubs = [row for row in done.rows if row["test"] == "hubs"]
    assert [row["value"] is None for row in hubs] == [False] * 6 + [True] * 3
    assert "must be one of" in cli("audit", model_folder, "--remedy", "prayer").err
