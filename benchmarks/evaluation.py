"""Time `evaluate` beside gensim, and check its verdicts on real training runs.

python -m benchmarks.evaluation speed MODEL      a model of about 70,000 words by 300
python -m benchmarks.evaluation verdicts CORPUS  English text of a few million tokens
"""

import argparse
import time
from statistics import median

import numpy as np

import wordhood
from wordhood.io.datasets import fetch

TESTS = ["ws353", "men", "simlex999", "rare-words", "google"]


def timed(job):
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def speed(path, repeats):
    """Reading the questions is inside both clocks, and the intervals are inside ours."""
    model, (questions,) = wordhood.load(path), fetch("google")
    wordhood.evaluate(model, progress=False)
    jobs = {
        "gensim, Google": lambda: theirs.evaluate_word_analogies(questions)[0],
        "wordhood, Google": lambda: wordhood.evaluate(model, "google", progress=False)[0].score,
        "wordhood, English suite": lambda: len(wordhood.evaluate(model, progress=False)),
    }
    theirs = model.to_gensim()
    rounds = [[timed(job) for job in jobs.values()] for _ in range(repeats)]
    for name, runs in zip(jobs, zip(*rounds, strict=True), strict=True):
        print(f"{name}: {runs[0][0]:.6g} in {median(seconds for _, seconds in runs):.2f} s")


def verdicts(path, seeds, trials):
    """Groups of five seeds: drawn at random from one method, then against a worse setting."""
    corpus, generator = wordhood.Corpus.read(path), np.random.default_rng(0)

    def trained(count, **settings):
        settings |= {"dim": 50, "min_count": 10, "progress": False}
        return [wordhood.train(corpus, "sgns", seed=seed, **settings) for seed in range(count)]

    def compared(one, other):
        models = {f"{g}{i}": m for g, own in (("a", one), ("b", other)) for i, m in enumerate(own)}
        result = wordhood.evaluate(models, TESTS, group=["a", "b"], resamples=200, progress=False)
        return result.parts["comparisons"]

    runs, alarms = trained(seeds, epochs=8), []
    for _ in range(trials):
        drawn = [runs[i] for i in generator.permutation(seeds)[:10]]
        table = compared(drawn[:5], drawn[5:])
        alone = [p < 0.05 for p in table["p_alone"] if p is not None]
        alarms.append(["better" in table["verdict"], np.mean(alone)])
    called, alone = np.mean(alarms, axis=0)
    print(f"One method called different in {called:.0%} of {trials} trials.")
    print(f"Before correction, {alone:.1%} of its tests have p < 0.05.")
    print(compared(runs[:5], trained(5, epochs=4)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["speed", "verdicts"])
    parser.add_argument("path")
    parser.add_argument("--repeats", type=int, default=3, help="of speed")
    parser.add_argument("--seeds", type=int, default=20, help="of verdicts; at least 10")
    parser.add_argument("--trials", type=int, default=50, help="of verdicts")
    given = parser.parse_args()
    if given.job == "speed":
        speed(given.path, given.repeats)
    else:
        verdicts(given.path, given.seeds, given.trials)


if __name__ == "__main__":
    main()
