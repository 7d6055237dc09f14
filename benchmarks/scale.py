"""Time and peak memory on a corpus, and on one ten times as long, under the same cap. Linux only.

    python -m benchmarks.scale CORPUS FOLDER [--methods svd sgns glove] [--memory 6GB]

FOLDER keeps the texts and corpora for the next run. It needs about 20 GB for the English corpus.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import wordhood
from benchmarks.growing import COPIES, write_copies
from wordhood.runtime.memory import parse_size

# By default the shorter text would get more epochs, which would flatter the ratio.
METHODS = {"svd": [], "sgns": ["--epochs", "5"], "glove": ["--epochs", "15"]}


def measure(arguments, memory):
    """Seconds, CPU seconds and peak resident bytes of one command, which cannot allocate more."""
    cap, started = parse_size(memory), time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "wordhood", *arguments, "--memory", memory, "--quiet"],
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)),
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: wordhood {' '.join(map(str, arguments))}")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def show(job, small, large):
    cells = [f"{run[0]:.1f} s ({run[1]:.0f} CPU), {run[2] / 1e9:.2f} GB" for run in (small, large)]
    ratios = f"{large[0] / small[0]:.1f}× ({large[1] / small[1]:.1f}× CPU)"
    print(f"| {job} | {' | '.join(cells)} | {ratios} |", flush=True)


def prepare(source, folder, memory):
    texts = [folder / f"texts{copies}" for copies in (1, COPIES)]
    # In a process of its own, since a child's peak starts from the size of its parent.
    if not (writer := os.fork()):
        for path, copies in zip(texts, (1, COPIES), strict=True):
            write_copies(wordhood.Corpus.read(source, progress=False), path, copies)
        os._exit(0)
    os.waitpid(writer, 0)
    runs = [measure(["prepare", path, "-o", path.with_suffix(".corpus")], memory) for path in texts]
    show("prepare", *runs)
    for path in texts:
        shutil.rmtree(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--methods", nargs="*", choices=METHODS, default=list(METHODS))
    parser.add_argument("--memory", default="6GB")
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    corpora = [options.folder / f"texts{copies}.corpus" for copies in (1, COPIES)]
    print("| Job | The corpus | Ten times as long | Ratio |\n" + "| --- " * 4 + "|")
    if not corpora[-1].exists():
        prepare(options.corpus, options.folder, options.memory)
    for method in options.methods:
        runs, model = [], options.folder / "model"
        for corpus in corpora:
            command = ["train", corpus, "-o", model, "--method", method, *METHODS[method]]
            runs.append(measure(command, options.memory))
            words = len(wordhood.load(model).words)
            shutil.rmtree(model)
        show(f"{method} ({words:,} words)", *runs)


if __name__ == "__main__":
    main()
