from itertools import combinations

import numpy as np
import pytest
from support import nearest, overlap

import wordhood
from wordhood import OptionError, Vectors, WordError
from wordhood.diagnostics.reliability.anchors import capitalised_words
from wordhood.report.charts import figures

GENERATOR = np.random.default_rng(0)
WORDS = [f"w{i}" for i in GENERATOR.permutation(300)]
TRUTH = GENERATOR.normal(size=(300, 12))
COUNTS = np.arange(300, 0, -1)


def run(seed, noise=0.3, words=WORDS):
    """The same space, turned and disturbed."""
    generator = np.random.default_rng(seed)
    turn = np.linalg.qr(generator.normal(size=(12, 12)))[0]
    return Vectors(
        words, (TRUTH + noise * generator.normal(size=TRUTH.shape)) @ turn, counts=COUNTS
    )


def values(result):
    return {row.measure: row.value for row in result}


@pytest.mark.parametrize("number", [2, 3, 5])
def test_the_measures_follow_their_definitions(number):
    runs = [run(seed) for seed in range(number)]
    lists = np.array([nearest(own.matrix, 10, range(120)) for own in runs])

    def common(chosen, n=10):
        return np.array(
            [len(set.intersection(*map(set, own))) for own in chosen[..., :n].swapaxes(0, 1)]
        )

    def jaccard(chosen):
        return np.mean(common(chosen) / [len(set(own.ravel())) for own in chosen.swapaxes(0, 1)])

    expected = {f"r@{n}": common(lists, n).mean() / n for n in range(1, 11)}
    pairs = [overlap(a, b) for a, b in combinations(lists, 2)]
    expected |= {"j@10": jaccard(lists), "overlap@10": np.mean(pairs)}
    if number > 2:
        without = [jaccard(np.delete(lists, i, axis=0)) for i in range(number)]
        expected["j@10, one run left out"] = np.mean(without)
    result = wordhood.reliability(runs, top=120, word=WORDS[3])
    assert values(result) == pytest.approx(expected)
    assert result.parts["pairs"]["overlap"] == pytest.approx(pairs)
    assert result.parts["words"]["r@10"] == pytest.approx(common(lists) / 10)
    assert result.parts["neighbors"]["2"] == [WORDS[row] for row in lists[:, 3, 1]]
    agreed = set.intersection(*map(set, lists[:, 0]))
    assert set(result.parts["words"][0].in_every_run.split(", ")) == {WORDS[row] for row in agreed}


def test_words_are_matched_by_spelling_and_a_missing_anchor_scores_zero():
    model = run(0)
    shuffled = model.select(np.random.default_rng(1).permutation(300))
    assert set(wordhood.reliability([model, shuffled])["value"]) == {1}
    result = wordhood.reliability([model, model.select(range(1, 300))])
    first = result.parts["words"][0]
    assert (first["r@1"], first["j@10"], first.overlap, first.missing) == (0, 0, 0, 1)
    assert "lacks 1 word" in " ".join(result.cautions)


@pytest.mark.parametrize("noise", [0, 0.05, 0.5, 100])
@pytest.mark.parametrize("words", [2, 5, 30])
def test_every_interval_is_possible_and_has_width(noise, words):
    result = wordhood.reliability([run(seed, noise) for seed in range(3)], words=WORDS[:words])
    bands = [row for row in result.parts["frequency"] if row.words > 1]
    found = [(row.low, row.value, row.high) for row in result]
    for low, value, high in found + [(b.overlap_low, b.overlap, b.overlap_high) for b in bands]:
        assert 0 <= low <= value <= high <= 1
        assert high - low > 0.05


def test_intervals_cover_a_share_near_1_from_few_words():
    runs, generator = [run(seed, 0.02) for seed in (1, 2)], np.random.default_rng(0)
    truth = np.mean(np.equal(*(nearest(own.matrix, 1) for own in runs)))
    samples = (generator.choice(WORDS, 8, replace=False).tolist() for _ in range(20))
    rows = [wordhood.reliability(runs, k=1, words=words)[0] for words in samples]
    assert 0.85 < truth < 1
    assert sum(row.low <= truth <= row.high for row in rows) >= 19


def test_noise_in_rare_words_shows_by_frequency():
    noise = np.linspace(0, 1.5, 300)[:, None]
    bands = wordhood.reliability([run(seed, noise) for seed in (1, 2)]).parts["frequency"]
    assert bands[0].overlap_low > bands[4].overlap > bands[9].overlap_high
    assert (bands[0].count_low, bands[0].count_high) == (271, 300)


def test_a_word_list_chooses_the_commonest_of_its_words(tmp_path):
    (tmp_path / "nouns.txt").write_text("\n".join([WORDS[50], "absent", WORDS[7], WORDS[200]]))
    result = wordhood.reliability([run(1), run(2)], words=tmp_path / "nouns.txt", top=2)
    assert result.parts["words"]["word"] == [WORDS[7], WORDS[50]]
    assert "lacks 1 listed word: absent" in " ".join(result.cautions)


def test_nouns_are_capitalised_within_sentences():
    text = "Das Herz ſchlägt. Aber das Herz, aber die Thuͤr."
    text += " Er ſagt: Gut, wir leben das Leben.\nWir leben."
    corpus = wordhood.Corpus.from_texts([text], historical=True)
    assert capitalised_words(corpus) == ["herz", "thür"]


def test_a_deterministic_methods_perfect_score_is_not_called_true(planted):
    result = wordhood.reliability([wordhood.train(planted, dim=8, seed=seed) for seed in (1, 2)])
    assert set(result["noise"]) == {"seed"}
    assert min(result["value"]) > 0.99
    assert "does not mean that these neighbours are true" in result.findings[0]
    assert "Corpus noise is unmeasured" in result.cautions[0]


def test_seed_and_corpus_noise_are_reported_apart(planted, model):
    seeds = wordhood.train(planted, "sgns", dim=8, epochs=2, replicates=2, vary="seed")
    texts = wordhood.train(planted, "sgns", dim=8, epochs=2, replicates=2)
    result = wordhood.reliability({"svd": model, "seeds": seeds, "texts": texts})
    assert {row.comparison: row.noise for row in result} == {
        "between models": "settings",
        "svd": "corpus",
        "seeds": "seed",
        "texts": "corpus and seed",
    }
    lists = [nearest(matrix) for matrix in seeds.replicates]
    own = [row.value for row in result if row.comparison == "seeds"]
    assert own[-1] == pytest.approx(overlap(*lists), abs=0.01)
    assert [figure.svg()[:4] for figure in figures(result)] == ["<svg"] * 2


def test_the_command_takes_replicates_files_and_sparse_models(cli, model_folder, planted, tmp_path):
    assert cli("reliability", model_folder, "--runs", 3, "--json").rows[0]["runs"] == 3
    for seed in (1, 2):
        run(seed).export(tmp_path / f"{seed}.vec")
    done = cli("reliability", tmp_path / "1.vec", tmp_path / "2.vec", "--json")
    assert {row["noise"] for row in done.rows} == {"unknown"}
    assert "estimate" in done.err
    sparse = wordhood.train(planted, "ppmi", replicates=2)
    lists = [nearest(matrix.toarray()) for matrix in sparse.replicates]
    assert wordhood.reliability(sparse)[-1].value == pytest.approx(overlap(*lists), abs=0.01)


def test_mistakes_are_explained(model):
    with pytest.raises(OptionError, match="--replicates 20"):
        wordhood.reliability(run(0))
    with pytest.raises(OptionError, match="no word in common"):
        wordhood.reliability([run(0), model])
    with pytest.raises(OptionError, match="None of the listed"):
        wordhood.reliability(model, words=["absent"])
    with pytest.raises(WordError):
        wordhood.reliability(model, word="absent")


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / "1.txt", tmp_path / "2.txt"]
    for seed, path in enumerate(paths):
        run(seed).export(path)
    return paths


def test_every_analysis_reads_vector_files_with_the_options_of_load(cli, files):
    assert wordhood.reliability(iter(files), limit=40)[0].words == 40
    assert len(wordhood.consensus(files, limit=40)) == 40
    assert len(wordhood.mend(files[0], "center", limit=40)) == 40
    assert wordhood.audit(files[0], limit=20)[0].verdict == "not measured"
    assert len(wordhood.survival(files, WORDS[0], limit=4)) == 3
    flags = "--against", files[1], "--limit", 4, "--json"
    assert len(cli("survival", files[0], WORDS[0], *flags).rows) == 3
    assert "--against" in cli("survival", files[0], WORDS[0]).err


@pytest.mark.parametrize("flag", ["--words", "--nouns"])
def test_the_encoding_applies_to_the_list_of_words(cli, tmp_path, flag):
    words = ["größe", *WORDS[1:]]
    for seed in (1, 2):
        run(seed, words=words).save(tmp_path / str(seed))
    (tmp_path / "list.txt").write_text("größe" if flag == "--words" else "Die Größe.", "cp1252")
    flags = flag, tmp_path / "list.txt", "--encoding", "cp1252", "--table", "words", "--json"
    assert cli("reliability", tmp_path / "1", tmp_path / "2", *flags).rows[0]["word"] == "größe"


def test_a_smaller_vocabulary_is_not_taken_for_seed_noise(model):
    whole = model.replace(replicates=None)
    result = wordhood.reliability([whole.select(range(21)), whole])
    assert set(result["noise"]) == {"settings"}
    assert "share 21 words" in " ".join(result.cautions)
    assert "would share 50%" in " ".join(result.cautions)


@pytest.mark.parametrize("accents", [("\xe9", "e\u0301"), ("e\u0301", "\xe9")])
def test_composed_and_decomposed_accents_are_one_word_across_models(accents, tmp_path):
    plain = [run(1), run(2)]
    mixed = [run(n, words=[word + own for word in WORDS]) for n, own in enumerate(accents, 1)]
    assert values(wordhood.reliability(mixed)) == values(wordhood.reliability(plain))
    assert np.array_equal(wordhood.consensus(mixed).matrix, wordhood.consensus(plain).matrix)
    wordhood.build_survey(mixed, tmp_path / "poll", words=[WORDS[0] + accents[1]])
