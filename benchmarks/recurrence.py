"""Fits and tests the `recurrence` column of `neighbors`.

    python -m benchmarks.recurrence CORPORA --cache DIR [--write] [--plot FILE.svg]

CORPORA is a folder with english.txt.xz and english.articles.csv.xz, un-debates.jsonl.xz and
german-dta.tar.xz. Each run trains on one random half of a corpus and looks for the neighbours in
the other. Every figure is for a corpus that the fit left out. `--write` then fits on all four, for
each method and k that passed.
"""

import argparse
import json
from functools import cache
from pathlib import Path

import altair as alt
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.corpora import read_corpus
from benchmarks.halves import Run, measure
from wordhood.report.figure import GREY, Figure, chart_of
from wordhood.training.methods.registry import METHODS
from wordhood.vectors.queries import recurrence

M = 10**6
SMALL = ("dim", 100), ("min_count", 20)
RUNS = [
    Run("addresses", M),
    Run("addresses", M, options=SMALL),
    Run("addresses", M, options=SMALL, split=1),
    Run("addresses", M, options=(("dim", 200), ("window", 2)), split=2),
    Run("addresses", M, options=SMALL, unit="president_full"),
    Run("addresses", M // 4, options=(("dim", 100),)),
    Run("un", M),
    Run("un", 2 * M, options=SMALL),
    Run("un", M // 4, options=(("dim", 50),)),
    Run("un", 3 * M, unit="country"),
    Run("wikipedia", M),
    Run("wikipedia", 2 * M, options=SMALL),
    Run("wikipedia", M // 2, options=(("dim", 50), ("window", 10))),
    Run("wikipedia", 3 * M, options=(("min_count", 10),)),
    Run("german", M),
    Run("german", 4 * M, options=SMALL),
    Run("german", 2 * M, options=(("dim", 100), ("min_count", 10), ("window", 2)), unit="author"),
    # The features were chosen on the runs above, before those below were looked at.
    Run("wikipedia", 12 * M, options=(("min_count", 10),)),
    Run("wikipedia", M // 4, options=(("dim", 100),), longest=600),
    Run("german", 7 * M, options=(("min_count", 100), ("window", 10))),
    Run("addresses", M, options=SMALL, split=3),
    Run("un", 10 * M, options=(("dim", 100), ("min_count", 50))),
    Run("addresses", M, "sgns"),
    Run("un", M // 2, "sgns"),
    Run("wikipedia", M, "sgns"),
    Run("german", M, "sgns"),
    Run("un", 3 * M, "sgns", (("epochs", 5), ("min_count", 20))),
]
KS = 5, 10, 20
BANDS = {"5 to 19": 5, "20 to 99": 20, "100 to 499": 100, "500 or more": 500}
RANGED = "dim", "window", "min_count", "epochs"
SLACK = 2.5
"""Corpora and units may be this many times larger than those tried."""
GREATEST_ERROR = 0.05


def gather(folder, store):
    corpus = cache(lambda name: read_corpus(name, folder))
    store.mkdir(parents=True, exist_ok=True)
    for run in RUNS:
        if not (path := store / f"{run.name}.npz").exists():
            np.savez(path, **measure(corpus(run.corpus), run))
    return {run: dict(np.load(store / f"{run.name}.npz")) for run in RUNS}


def options_of(run):
    return METHODS[run.method].options(**dict(run.options)).suited_to(run.tokens).record()


def examples(run, raw, k, replicates):
    """Each neighbour's features, whether it recurs, and the band of its word's count."""
    words = np.column_stack([raw["rows"], raw["best"][:, :k]])
    evidence = recurrence.NeighborStatistics(
        similarities=raw["similarity"][:, :k],
        ranks=raw["ranks"][:replicates, :, :k],
        cosines=raw["cosines"][:replicates, :, :k],
        bars=raw["highest"][:replicates, :, k - 1 : k],
        counts=raw["counts"][words],
        lengths=raw["lengths"][:replicates, words],
        dim=options_of(run)["dim"],
    )
    bands = np.digitize(raw["counts"][raw["rows"]], list(BANDS.values())).repeat(k) - 1
    features = {name: values.ravel() for name, values in recurrence.features(evidence).items()}
    return features, (raw["outcome"][:, :k] <= k).ravel(), bands


def fit(sets):
    names = list(sets[0][0])
    matrix = np.vstack([np.column_stack(list(features.values())) for features, _, _ in sets])
    solver = LogisticRegression(solver="newton-cholesky", tol=1e-8)
    solver.fit(matrix, np.concatenate([recurs for _, recurs, _ in sets]))
    weights = dict(zip(names, solver.coef_[0].tolist(), strict=True))
    weights["constant"] += solver.intercept_[0]
    return {name: round(weight, 5) for name, weight in weights.items()}


def held_out(raws, k):
    """For each run and number of replicates: chance, outcome, band, support and cosine."""
    full, found = {run: examples(run, raw, k, 20) for run, raw in raws.items()}, {}
    for corpus in dict.fromkeys(run.corpus for run in raws):
        weights = fit([own for run, own in full.items() if run.corpus != corpus])
        for run in (run for run in raws if run.corpus == corpus):
            for number in (20, recurrence.FEWEST_REPLICATES):
                features, recurs, bands = examples(run, raws[run], k, number)
                chances = recurrence.chances(features, weights)
                columns = chances, recurs, bands, features["support"], features["cosine"]
                found[run, number] = np.array(columns)
    return found


def calibration_error(chances, recurs):
    """Over ten bins of equal width, the mean gap between chance and outcome, weighted by size."""
    return np.abs(np.bincount(bins(chances), chances - recurs)).sum() / chances.size


def bins(chances):
    return np.minimum(chances * 10, 9).astype(int)


def scores(columns):
    chances, recurs, bands, support, cosines = columns
    insides = [bands == band for band in range(len(BANDS))]
    errors = [calibration_error(chances[at], recurs[at]) if at.any() else None for at in insides]
    aucs = [roc_auc_score(recurs, predictor) for predictor in (chances, support, cosines)]
    return errors, aucs


def passes(found):
    """Whether every corpus is well calibrated in every band, and better ranked than by support."""
    numbers = 20, recurrence.FEWEST_REPLICATES
    marks = [scores(columns) for number in numbers for columns in pooled(found, number).values()]
    return all(
        None not in errors and max(errors) <= GREATEST_ERROR and aucs[0] > aucs[1]
        for errors, aucs in marks
    )


def cells(columns):
    errors, aucs = scores(columns)
    return ["" if value is None else f"{value:.3f}" for value in (*errors, *aucs)]


def pooled(found, replicates):
    by_corpus = {}
    for (run, number), columns in found.items():
        if number == replicates:
            by_corpus.setdefault(run.corpus, []).append(columns)
    return {corpus: np.hstack(runs) for corpus, runs in by_corpus.items()}


def show(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def show_verdicts(method, found):
    chances, recurs = np.hstack(list(pooled(found, 20).values()))[:2]
    verdicts = np.array([recurrence.verdict(chance) for chance in chances])
    for verdict in ("likely", "uncertain", "unlikely"):
        own = verdicts == verdict
        print(f"{method}: {own.mean():.1%} are {verdict}, and {recurs[own].mean():.1%} recur.")


def plot(found):
    rows = [
        {"corpus": corpus, "by": name, "said": said[at].mean(), "recur": columns[1, at].mean()}
        for corpus, columns in pooled(found, 20).items()
        for name, said in (("Support", columns[3]), ("Recurrence", columns[0]))
        for at in (bins(said) == number for number in range(10))
        if at.sum() >= 100
    ]
    panels, unit = [], alt.Scale(domain=[0, 1])
    for name in ("Support", "Recurrence"):
        x, y = alt.X("said:Q", title=name, scale=unit), alt.Y("recur:Q", title="Share that recurs")
        ideal = chart_of([{"said": end, "recur": end} for end in (0, 1)])
        lines = chart_of([row for row in rows if row["by"] == name]).mark_line(point=True)
        colour = alt.Color("corpus:N", title="Corpus left out")
        both = ideal.mark_line(color=GREY, strokeDash=[4, 4]) + lines.encode(color=colour)
        panels.append(both.encode(x=x, y=y).properties(width=230, height=230))
    return Figure("calibration", "", "", alt.hconcat(*panels)).svg()


def calibration(raws, ks):
    """The weights for one method, and the settings for which they hold."""
    options = [options_of(run) for run in raws]
    seen = {name: [own[name] for own in options] for name in RANGED if name in options[0]}
    ranges = {name: [min(values), max(values)] for name, values in seen.items()}
    tokens = [run.tokens for run in raws]
    lengths = [raw["counts"].sum() / raw["units"] for raw in raws.values()]
    sizes = {
        "tokens": (0.8 * min(tokens), SLACK * max(tokens)),
        "tokens in a unit": (min(lengths) / SLACK, SLACK * max(lengths)),
    }
    ranges |= {name: [int(float(f"{end:.2g}")) for end in ends] for name, ends in sizes.items()}
    fixed = {name: value for name, value in options[0].items() if name not in (*ranges, "seed")}
    weights = {k: fit([examples(run, raw, k, 20) for run, raw in raws.items()]) for k in ks}
    return {"ranges": ranges, "options": fixed, "weights": weights}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="keeps each run's raw results")
    parser.add_argument("--write", action="store_true", help="replace the stored calibration")
    parser.add_argument("--plot", type=Path, help="write the calibration plot of svd here")
    parser.add_argument("--each", action="store_true", help="also show each run, at k=10")
    given = parser.parse_args()
    raws, methods = gather(given.corpora, given.cache), {}
    for run, raw in raws.items():
        methods.setdefault(run.method, {})[run] = raw
    show("Method", "k", "Replicates", "Left out", *BANDS, "AUC", "of support", "of cosine")
    passed = {}
    for method, own in methods.items():
        for k in KS:
            found = held_out(own, k)
            if passes(found):
                passed.setdefault(method, []).append(k)
            for number in (20, recurrence.FEWEST_REPLICATES):
                for corpus, columns in pooled(found, number).items():
                    show(method, k, number, corpus, *cells(columns))
            for run in own if given.each and k == 10 else ():
                show(method, k, 20, run.name, *cells(found[run, 20]))
            if k == 10:
                show_verdicts(method, found)
            if given.plot and (method, k) == ("svd", 10):
                given.plot.write_text(plot(found), "utf-8")
    print("Passed, and so calibrated, are these values of k:", passed)
    if given.write:
        stored = {method: calibration(methods[method], ks) for method, ks in passed.items()}
        recurrence.CALIBRATION.write_text(json.dumps(stored, indent=1) + "\n")


if __name__ == "__main__":
    main()
