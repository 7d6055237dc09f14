"""Times the GPU path on a real card, and checks that it repeats and agrees with the CPU path.

python -m benchmarks.gpu CORPUS
"""

import sys
import time
from unittest.mock import patch

import numpy as np

import wordhood
from wordhood.runtime.using import using
from wordhood.runtime.workers import Workers
from wordhood.training.methods import svd
from wordhood.vectors.search.nearest import nearest
from wordhood.vectors.space import Space


def timed(task, *arguments, **options):
    started = time.perf_counter()
    return task(*arguments, **options), time.perf_counter() - started


def top_ten(matrix, count):
    with Workers() as workers:
        return nearest(Space.of(matrix), np.arange(count), 10, np.arange(len(matrix)), workers).rows


def shared(one, other):
    return np.mean([np.isin(a, b).mean() for a, b in zip(one, other, strict=True)])


def compare(corpus, method, **options):
    """The seconds of the second run on the card, when its kernels are compiled."""
    on_cpu = wordhood.train(corpus, method, device="cpu", progress=False, **options)
    first = wordhood.train(corpus, method, progress=False, **options)
    second, seconds = timed(wordhood.train, corpus, method, progress=False, **options)
    count = min(len(first), 5000)
    agreement = shared(top_ten(on_cpu.matrix, count), top_ten(second.matrix, count))
    repeats = np.array_equal(first.matrix, second.matrix)
    print(f"{method}: {seconds:.2f} s; repeats: {repeats}; top 10 as on the CPU: {agreement:.1%}")
    return seconds


def main(source, words=1_000_000):
    corpus, factor, factorings = wordhood.Corpus.read(source), svd.truncated_svd, []

    def watched(*arguments):
        factorings.append(timed(factor, *arguments))
        return factorings[-1][0]

    for method in ("sgns", "cbow"):
        seconds = compare(corpus, method, dim=100, epochs=5)
        print(f"  {5 * corpus.tokens.size / seconds / 1e6:.1f} million corpus words a second")
    with patch.object(svd, "truncated_svd", watched):
        compare(corpus, "svd", dim=300)
    print(f"  The SVD alone: {factorings[-1][1]:.2f} s")
    matrix = np.random.default_rng(0).standard_normal((words, 300), np.float32)
    found, seconds = timed(top_ten, matrix, words)
    with using(device="cpu"):
        agreement = shared(found[:200], top_ten(matrix, 200))
    print(f"Top 10 of {words:,} random vectors: {seconds:.1f} s; as on the CPU: {agreement:.1%}")


if __name__ == "__main__":
    with using(device="gpu") as resources:
        if resources.gpu.interpreted:
            sys.exit("The interpreter's times say nothing of a card's. Unset TRITON_INTERPRET.")
        print(resources.gpu.record())
        main(sys.argv[1])
