"""Time `wordhood change` beside gensim training one skip-gram for each decade.

Run `python -m benchmarks.change_speed TEXTS`, on texts with a year column. Ours is the whole
command: reading, the test, period vectors, their control, histories and saving. gensim gets
tokenised files for free, and runs in its faster mode, corpus_file.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import wordhood
from benchmarks.contenders import SETTINGS, SUBSAMPLE


def time_change(texts, folder, threads):
    command = "change", texts, "-o", folder, "--by", "year", "--period", 10, "--threads", threads
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "wordhood", *map(str, command), "--overwrite", "--quiet"],
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - start


def time_gensim(corpus, folder, threads):
    from gensim.models import Word2Vec

    seconds, path = 0, Path(folder) / "decade.txt"
    for decade in sorted({year // 10 * 10 for year in corpus.metadata["year"]}):
        sentences = corpus.where(f"year={decade}..{decade + 9}").sentences()
        path.write_text("\n".join(map(" ".join, sentences)), "utf-8")
        start = time.perf_counter()
        Word2Vec(
            corpus_file=str(path),
            sg=1,
            vector_size=100,
            sample=SUBSAMPLE,
            workers=threads,
            **SETTINGS,
        )
        seconds += time.perf_counter() - start
    return seconds


def time_histories(folder):
    """Milliseconds for a history and for passages, for words from the commonest to the rarest."""
    opened = wordhood.open_change(folder)
    opened.warm()
    opened.passages(opened.timeline.words[0], opened.periods[0])
    for name, ask in {
        "history": opened.history,
        "passages": lambda word: opened.passages(word, opened.periods[len(opened.periods) // 2]),
    }.items():
        times = []
        for word in opened.timeline.words[::100]:
            start = time.perf_counter()
            ask(word)
            times.append(1000 * (time.perf_counter() - start))
        print(f"{name}: median {median(times):.1f} ms, slowest {max(times):.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--without-gensim", action="store_true")
    given = parser.parse_args()
    corpus, ours, theirs = wordhood.Corpus.read(given.texts, progress=False), [], []
    with tempfile.TemporaryDirectory() as folder:
        stored = Path(folder) / "change"
        # Compiles the kernels.
        first = min(corpus.metadata["year"])
        wordhood.measure_change(corpus.where(f"year<{first + 4}"), period=2, progress=False)
        for _ in range(given.repeats):
            ours.append(time_change(given.texts, stored, given.threads))
            if not given.without_gensim:
                theirs.append(time_gensim(corpus, folder, given.threads))
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
        print(f"wordhood change: {median(ours):.1f} s, {gigabytes:.2f} GB")
        if theirs:
            share = median(ours) / median(theirs)
            print(f"gensim: {median(theirs):.1f} s; wordhood takes {share:.2f} of that")
        time_histories(stored)


if __name__ == "__main__":
    main()
