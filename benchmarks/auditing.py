"""Times the audit of a million words, and the exact top 10 beside gensim's loop.

    python -m benchmarks.auditing audit [--words 1000000]
    python -m benchmarks.auditing nearest MODEL

The audited vectors are synthetic, with frequency planted in them, a common direction and hubs.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import wordhood
from wordhood.runtime.workers import Workers
from wordhood.vectors.search.nearest import nearest

DIM = 300
LOOPED = 500


def write_synthetic(words, path):
    generator, ranks = np.random.default_rng(0), np.arange(1, words + 1)
    matrix = generator.standard_normal((words, DIM), np.float32)
    matrix[:, 0] += 6 * ranks[::-1] / words
    matrix[:, 1] += generator.lognormal(0.5, 0.6, words)
    names = [f"w{number}" for number in generator.permutation(words)]
    wordhood.Vectors(names, matrix, counts=5 * words // ranks).save(path)


def time_audit(words):
    """As a whole process, whose peak memory includes the mapped model."""
    with tempfile.TemporaryDirectory() as folder:
        write_synthetic(words, model := Path(folder) / "model")
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "wordhood", "audit", model, "--quiet"], check=True)
        seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{words:,} x {DIM}: {seconds:.0f} s, {used.ru_utime + used.ru_stime:.0f} s of CPU,", end=""
    )
    print(f" {used.ru_maxrss * 1024 / 1e9:.2f} GB at the peak")


def time_nearest(path):
    vectors = wordhood.load(path)
    rows, peer = np.flatnonzero(~vectors.empty), vectors.to_gensim()
    with Workers() as workers:
        nearest(vectors.space, rows[:1], 10, vectors.precedence, workers)  # Loads the kernels.
        start = time.perf_counter()
        found = nearest(vectors.space, rows, 10, vectors.precedence, workers).rows
        ours = (time.perf_counter() - start) / rows.size
    some = np.arange(0, rows.size, rows.size // LOOPED + 1)
    peer.fill_norms()
    start = time.perf_counter()
    lists = [peer.most_similar(vectors.words[row]) for row in rows[some]]
    theirs = (time.perf_counter() - start) / some.size
    shared = [
        vectors.index[word] in own
        for own, pairs in zip(found[some], lists, strict=True)
        for word, _ in pairs
    ]
    print(f"{ours * 1e3:.3f} ms a word, against {theirs * 1e3:.3f}: {theirs / ours:.1f} times.")
    print(f"{np.mean(shared):.2%} of gensim's neighbours are ours too.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["audit", "nearest"])
    parser.add_argument("model", nargs="?")
    parser.add_argument("--words", type=int, default=1_000_000)
    given = parser.parse_args()
    if given.job == "audit":
        time_audit(given.words)
    else:
        time_nearest(given.model)


if __name__ == "__main__":
    main()
