"""What is timed. Each contender runs in a process of its own, and prints its figures as JSON."""

import json
import resource
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

SETTINGS = {"window": 5, "min_count": 5}
"""The same for every peer, with subsampling at 1e-4, 5 negatives and 5 epochs."""
SUBSAMPLE = 1e-4
FILE_WORDS = 71_000

figures = {}


@contextmanager
def clock():
    """Imports and scoring are outside the clock."""
    start = time.perf_counter()
    yield
    figures["seconds"] = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    figures["megabytes"] = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def wordhood_read(raw, threads, **_):
    from wordhood import Corpus

    with clock():
        Corpus.read(raw, threads=threads, progress=False)


def gensim_read(raw, **_):
    from gensim.models import Word2Vec
    from gensim.utils import simple_preprocess

    with clock(), Path(raw).open(encoding="utf-8") as lines:
        Word2Vec().build_vocab(map(simple_preprocess, lines))


def wordhood(text, raw, **options):
    """From the text file, so reading is inside the clock."""
    from wordhood import train

    with clock():
        vectors = train(text, tokenized=True, progress=False, **options)
    return vectors.words, vectors.matrix


def gensim(text, raw, threads, mode, model="Word2Vec", sample=SUBSAMPLE, **options):
    """Making the list for the in-memory mode is outside the clock."""
    from gensim import models

    source = {"corpus_file": text} if mode == "file" else {"sentences": _sentences(text)}
    with clock():
        vectors = getattr(models, model)(
            **source, workers=threads, sample=sample, **SETTINGS, **options
        ).wv
    return vectors.index_to_key, vectors.vectors


def fasttext(text, threads, **_):
    from fasttext import train_unsupervised

    with clock():
        model = train_unsupervised(text, "skipgram", thread=threads, t=SUBSAMPLE, verbose=0)
    return model.words, np.array([model[word] for word in model.words])


def vector_file(text, tool, action, binary, **_):
    """A file of random vectors of 300 dimensions, as gensim writes it."""
    from gensim.models import KeyedVectors

    import wordhood
    from wordhood.vectors import export, load

    theirs = KeyedVectors(300)
    matrix = np.random.default_rng(0).normal(0, 0.2, (FILE_WORDS, 300))
    theirs.add_vectors([f"word{i}" for i in range(len(matrix))], matrix)
    ours, path = wordhood.from_gensim(theirs), f"{text}.{action}.{'bin' if binary else 'txt'}"
    if action == "load" and not Path(path).exists():
        theirs.save_word2vec_format(path, binary=binary)
    with clock():
        if action == "load":
            load.load(path) if tool == "wordhood" else KeyedVectors.load_word2vec_format(
                path, binary=binary
            )
        elif tool == "wordhood":
            export.export(ours, path, None, overwrite=True)
        else:
            theirs.save_word2vec_format(path, binary=binary)


def hyperhyper(text, dim, **_):
    from collections import Counter

    from hyperhyper import Bunch, Corpus

    counts = Counter(Path(text).read_text("utf-8").split())
    words = [word for word, count in counts.most_common() if count >= SETTINGS["min_count"]]
    pairs = {"window": SETTINGS["window"], "subsample_factor": SUBSAMPLE}
    with tempfile.TemporaryDirectory() as folder, clock():
        # Plain splitting is its fastest tokeniser. Its own filter counts lines, not tokens.
        corpus = Corpus.from_file(text, preproc_func=_split, keep_n=len(words), keep_tokens=words)
        bunch = Bunch(Path(folder, "bunch"), corpus)
        vectors = bunch.svd(dim=dim, pair_args=pairs, evaluate=False, keyed_vectors=True)
    return words, vectors[words]


def svd_alone(text, dim, threads, solver, **_):
    """Both solvers get the same PPMI matrix."""
    from unittest.mock import patch

    from scipy.sparse.linalg import svds

    import wordhood
    from wordhood.training.methods import svd

    ours = svd.truncated_svd

    def timed(matrix, *arguments):
        with clock():
            factors = ours(matrix, *arguments)
        if solver == "scipy":
            whole = matrix.to_scipy()
            with clock():
                exact = svds(whole, dim, random_state=0)[0]
            figures["top 10 shared"] = _shared_neighbours(factors.left, exact)
            return factors._replace(left=exact)
        return factors

    with patch.object(svd, "truncated_svd", timed):
        vectors = wordhood.train(
            text, "svd", tokenized=True, dim=dim, threads=threads, progress=False
        )
    return vectors.words, vectors.matrix


def _shared_neighbours(*matrices):
    """Over every twentieth word."""
    lists = []
    for matrix in matrices:
        unit = matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-30)
        batches = np.array_split(unit[::20], 20)
        lists.append(np.vstack([np.argpartition(-b @ unit.T, 11)[:, :11].copy() for b in batches]))
    return float(np.mean([(len(set(a) & set(b)) - 1) / 10 for a, b in zip(*lists, strict=True)]))


def _split(lines):
    return [line.split() for line in lines]


def _sentences(text):
    return _split(Path(text).read_text("utf-8").splitlines())


def main():
    figures.clear()
    trained = globals()[sys.argv[1]](**json.loads(sys.argv[2]))
    if trained:
        from benchmarks.quality import scores

        figures["scores"] = scores(*trained)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
