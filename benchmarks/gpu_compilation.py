"""Compiles every Triton kernel for a card that need not be there, and runs none of them.

    python -m benchmarks.gpu_compilation [COMPUTE_CAPABILITY]

The interpreter accepts code that the compiler refuses, so this is a check of its own. The kernels
get the arguments that real jobs give them. The default, 90, is an H100.
"""

import sys
from contextlib import suppress
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import triton
from triton.backends.compiler import GPUTarget
from triton.runtime.jit import JITFunction

import wordhood
from wordhood.runtime import gpu
from wordhood.runtime.workers import Workers
from wordhood.training.linalg import gpu as algebra
from wordhood.training.linalg import sparse
from wordhood.vectors.search import gpu as gpu_nearest


class Absent(gpu.Gpu):
    def __init__(self):
        self.interpreted, self._device = False, "cpu"

    def record(self):
        return {}


def launch_all():
    generator, card = np.random.default_rng(0), Absent()
    corpus = wordhood.Corpus.from_tokens(generator.choice(list("abcdefgh"), (20, 10)).tolist())
    for method in ("sgns", "cbow"):
        with suppress(wordhood.TrainingError):  # Since no kernel runs, nothing is learnt.
            wordhood.train(corpus, method, device="gpu", epochs=1, subsample=0, progress=False)
    band = sparse.Band(0, np.arange(6), np.arange(5, dtype=np.int32), np.ones(5, np.float32))
    rows = np.eye(5, 300, dtype=np.float32)
    with Workers(1) as workers:
        algebra.GpuSparseRows(sparse.SparseRows([band], 5), card).times(rows[:, :5], workers)
        gpu_nearest.search(rows, rows, np.arange(5), 2, card, workers)


def main():
    target, compiled = GPUTarget("cuda", int(sys.argv[1]) if sys.argv[1:] else 90, 32), {}
    run = JITFunction.run

    def only_compile(function, *arguments, warmup, **options):
        kernel = run(function, *arguments, warmup=True, **options)
        compiled[kernel.hash] = kernel

    triton.runtime.driver.set_active(
        SimpleNamespace(
            get_current_target=lambda: target,
            get_current_device=lambda: 0,
            get_current_stream=lambda _: 0,
        )
    )
    with patch.object(JITFunction, "run", only_compile), patch.object(gpu, "Gpu", Absent):
        launch_all()
    print("| Kernel | Shared memory | Tensor cores |\n" + "| --- " * 3 + "|")
    for kernel in compiled.values():
        print(f"| {kernel.name} | {kernel.metadata.shared:,} | {'mma' in kernel.asm['ptx']} |")


if __name__ == "__main__":
    main()
