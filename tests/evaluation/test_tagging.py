"""The downstream tasks: the CRF against CRFsuite, and planted signals against the baselines."""

import numpy as np
import pycrfsuite
import pytest
from scipy.sparse import csr_array

import wordhood
from wordhood.evaluation.benchmarks import open_benchmarks
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.solvers import crf
from wordhood.evaluation.tasks.tagging import spans
from wordhood.runtime.workers import Workers

# Spelling says nothing about the class, and most words are too rare to be learnt one by one.
CLASS = np.random.default_rng(0).integers(3, size=3000)
WORDS = [f"w{i:04}x" for i in range(3000)]
MODEL = wordhood.Vectors(
    WORDS, np.eye(6)[CLASS] + np.random.default_rng(1).normal(0, 0.1, (3000, 6))
)


def test_the_crf_reaches_the_weights_of_crfsuite(tmp_path, monkeypatch):
    monkeypatch.setattr(crf, "_TOLERANCE", 1e-12)
    generator = np.random.default_rng(0)
    words, vectors = generator.integers(20, size=(60, 5)), generator.normal(size=(20, 3))
    labels = (words + np.roll(words, 1, axis=1) * (generator.random((60, 5)) < 0.3)) % 3
    settings = {"c2": crf.PENALTY / 2, "epsilon": 1e-8, "delta": 1e-10, "feature.minfreq": -1e9}
    settings |= {"feature.possible_states": True, "feature.possible_transitions": True}
    trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)

    def features(sentence):
        return [
            {f"is {word % 7}": 1.0}
            | {f"own {d}": x for d, x in enumerate(vectors[word])}
            | {f"last {d}": x for d, x in enumerate(vectors[sentence[at - 1]]) if at}
            for at, word in enumerate(sentence)
        ]

    for sentence, tags in zip(words, labels, strict=True):
        trainer.append(features(sentence), list(map(str, tags)))
    trainer.train(str(tmp_path / "model"))
    theirs = pycrfsuite.Tagger()
    theirs.open(str(tmp_path / "model"))

    last = np.column_stack([np.full(60, -1), words[:, :-1]])
    around = np.column_stack([last.ravel(), words.ravel()])
    indicators = csr_array(np.eye(7, dtype=np.float32)[words.ravel() % 7])
    inputs = crf.Inputs(indicators, around, np.full(60, 5))
    with Workers(1) as workers:
        ours = crf.fit(inputs, vectors.astype(np.float32), labels.ravel(), 3, workers)
    expected = [[theirs.info().transitions[a, b] for b in "012"] for a in "012"]
    assert ours.weights.transitions == pytest.approx(np.array(expected), abs=0.01)
    guesses = [int(tag) for sentence in words for tag in theirs.tag(features(sentence))]
    assert np.mean(ours.predict(inputs, Workers(1)) == guesses) > 0.99


def test_spans_follow_conlleval():
    tags = ["B-A", "I-A", "I-B", "O", "I-A", "B-A", "I-A", "S-A", "B-A", "E-A", "I-A"]
    expected = {(0, 1, "A"), (2, 2, "B"), (4, 4, "A"), (5, 5, "A"), (6, 6, "A"), (7, 7, "A")}
    assert spans(tags, np.array([0] * 6 + [1] * 5)) == expected | {(8, 9, "A"), (10, 10, "A")}


def tagged(path, form, tags, seed=0, head=""):
    sentences = np.random.default_rng(seed).integers(3000, size=(100, 6))
    blocks = (
        head + "".join(form.format(n, WORDS[w], tags[CLASS[w]]) for n, w in enumerate(words, 1))
        for words in sentences
    )
    path.write_text("\n".join(blocks))
    return path


@pytest.mark.parametrize(
    ("name", "form", "tags", "head", "metric"),
    [
        ("a.txt", "{1} X {2}\n", ["O", "B-PER", "B-LOC"], "", "f1"),
        ("a.iob2", "{0}\t{1}\t{2}\t-\n", ["O", "B-PER", "B-LOC"], "# text = a b\n", "f1"),
        (
            "a.conllu",
            "{0}\t{1}\t_\t{2}" + "\t_" * 6 + "\n",
            "NVA",
            "1-2" + "\t_" * 9 + "\n",
            "accuracy",
        ),
    ],
)
def test_useful_vectors_beat_both_baselines_at_tagging(tmp_path, name, form, tags, head, metric):
    result = wordhood.evaluate(MODEL, tagged(tmp_path / name, form, tags, head=head))
    assert result["model"] == ["model", "random vectors", "no vectors"]
    assert result["verdict"] == ["best", "worse", "worse"]
    assert (result[0].metric, result[0].items) == (metric, 600)
    assert result[0].score > 0.95 > 0.55 > max(result["score"][1:])


def test_missing_words_count_against_a_model_downstream(tmp_path):
    test, train = (tagged(tmp_path / f"{n}.txt", "{1} {2}\n", "NVA", n) for n in (0, 1))
    half = MODEL.select(range(1500))
    sparse = MODEL.replace(matrix=csr_array(MODEL.matrix))
    result = wordhood.evaluate([MODEL, half, sparse], test, train_on=train)
    assert result[0].covered == 600 > 350 > result[1].covered
    assert min(result[0].score, result[2].score) > 0.95 > 0.8 > result[1].score


def test_sentiment_learns_a_planted_label_and_not_a_shuffled_one(tmp_path):
    generator = np.random.default_rng(2)
    labels = generator.integers(2, size=200)
    texts = [" ".join(generator.choice(np.array(WORDS)[own == CLASS], 4)) for own in labels]
    found = []
    for given in (labels, generator.permutation(labels)):
        # Each text stands twice, which would give its label away if copies crossed folds.
        rows = [
            f'{["Bad", "good"][x]},"{text}, too"\n' for text, x in zip(texts, given, strict=True)
        ]
        (tmp_path / "reviews.csv").write_text("Label,Text\n" + "".join(rows * 2))
        found.append(wordhood.evaluate(MODEL, tmp_path / "reviews.csv")["score"])
    assert found[0][0] == 1 > 0.9 > max(found[0][1:])
    assert max(found[1]) < 0.62


def test_the_published_downstream_sets_have_their_sizes(benchmark_data):
    sizes = {
        b.name: b.task.units[:, 0].max() + 1
        for b in open_benchmarks("extrinsic", BenchmarkOptions())
    }
    assert 10_650 < sizes.pop("mr") <= 10_662
    expected = {"conll2000": 2012, "ud-english-ewt": 2077, "uner-english-ewt": 2077, "wnut17": 1287}
    assert sizes == expected
