"""What an evaluation's tables say, in plain words."""

from collections.abc import Iterator, Sequence
from typing import Any

from wordhood.errors import counted, listing
from wordhood.evaluation.compare import ModelGroup
from wordhood.evaluation.options import EvaluationOptions
from wordhood.evaluation.tasks.task import Downstream
from wordhood.evaluation.trial import Trial
from wordhood.stats import BETTER, TOO_LITTLE

_CLAIMS = {
    "files": "This compares these files only: another seed might change it.",
    "methods": "This compares the methods as they were set, over several runs of each.",
}
_UNKNOWN = {
    "skip": "Items with an unknown word are left out of the score",
    "zero": "Items with an unknown word count as cosine 0, or as wrong",
    "subwords": "Items with a word that not even subwords give a vector are left out of the score",
}
_MOST_PAIRS = 15


def findings(trials: Sequence[Trial], comparisons: list[dict[str, Any]]) -> Iterator[str]:
    pairs: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for row in comparisons:
        pairs.setdefault((row["claim"], *sorted([row["model"], row["other"]])), []).append(row)
    for (claim, *names), rows in pairs.items() if len(pairs) <= _MOST_PAIRS else ():
        if tested := [row for row in rows if row["verdict"] != TOO_LITTLE]:
            yield f"{_wins_and_losses(names, tested)} {_CLAIMS[claim]}"
        else:
            yield f"There is too little data to compare {names[0]} and {names[1]}."
    if len(pairs) > _MOST_PAIRS:
        clear = sum(row["verdict"] == BETTER for row in comparisons)
        claims = " and ".join(dict.fromkeys(row["claim"] for row in comparisons))
        yield f"{clear:,} of {len(comparisons):,} comparisons of {claims} show a clear difference."
    if none := [trial.benchmark.name for trial in trials if not trial.scored.any()]:
        yield f"There is no score for {listing(none)}: too few of the words are known."
    if flat := [t.benchmark.name for t in trials if t.scored.any() and t.lacks_a_score()]:
        yield f"A score is missing for {listing(flat)}: too few items, or all values equal."
    if thin := [t.benchmark.name for t in trials if 0 < t.scored.mean() < 0.5]:
        yield (
            f"Under half of the items are covered in {listing(thin, 8)}, so those scores describe "
            "the commoner words, and cannot be set beside published ones."
        )


def _wins_and_losses(names: list[str], rows: list[dict[str, Any]]) -> str:
    def wins(name: str) -> list[str]:
        won = [row for row in rows if row["verdict"] == BETTER and row["model"] == name]
        partly = {row["benchmark"] for row in rows if row not in won}
        tests = (
            f"{row['benchmark']} by {row['metric']}"
            if row["benchmark"] in partly
            else row["benchmark"]
            for row in won
        )
        return list(dict.fromkeys(tests))

    one, other = sorted(names, key=lambda name: -len(wins(name)))
    total = len({row["benchmark"] for row in rows})
    if not wins(one):
        where = rows[0]["benchmark"] if total == 1 else f"any of the {total} benchmarks"
        return f"There is no clear difference between {one} and {other} on {where}."
    sentence = f"{one} is better than {other} on {listing(wins(one), 8)}"
    if wins(other):
        sentence += f", and worse on {listing(wins(other), 8)}"
    rest = total - len({row["benchmark"] for row in rows if row["verdict"] == BETTER})
    return sentence + (f"; no clear difference on {counted(rest, 'other')}." if rest else ".")


def notes(trials: Sequence[Trial], options: EvaluationOptions) -> Iterator[str]:
    yield "low and high bound a 95% bootstrap interval over the test's items."
    if not all(isinstance(trial.benchmark.task, Downstream) for trial in trials):
        yield f"{_UNKNOWN[options.unknown]}; score_all counts them as wrong."
        if len(trials[0].covered) > 1 and options.unknown != "zero":
            yield "All models are scored on the words that they share. own_covered is each alone."
    if any(isinstance(trial.benchmark.task, Downstream) for trial in trials):
        yield "Classifiers are scored on all items. Covered ones have a word with a vector."
    if runs := max(map(len, trials[0].replicates.values())):
        yield f"The replicates' range is over the first {runs}, which --runs sets."


def cautions(trials: Sequence[Trial], sides: Sequence[ModelGroup]) -> Iterator[str]:
    if few := [t.benchmark.name for t in trials if 0 < t.bootstrap.independent(t.scored) < 10]:
        yield f"Under ten independent items or classes make the interval rough for {listing(few)}."
    if len(sides) > 1:
        yield "No clear difference does not mean equal: the test may be too small to tell."
        kinds = {side.varied for side in sides}
        if None in kinds:
            yield "To compare methods, train with --replicates, or give several seeds and --group."
        if {"documents", "training"} <= kinds:
            yield "Runs on resampled documents and on other seeds do not compare, so files do."
        if not any(isinstance(trial.benchmark.task, Downstream) for trial in trials):
            yield "The winner here may lose in your own task. Try --on extrinsic, or your own file."


def method(trials: Sequence[Trial], options: EvaluationOptions, compared: bool) -> str:
    named = (
        f"{trial.benchmark.name} ({trial.benchmark.credit or trial.benchmark.kind})"
        for trial in trials
    )
    text = (
        f"Vectors were scored on {', '.join(named)}. {_UNKNOWN[options.unknown]}. Intervals are "
        f"95% Wilson intervals at the effective sample size that {options.resamples:,} Poisson "
        "bootstrap resamples gave."
    )
    if compared:
        text += " Differences were tested pairwise on the same resamples, with Holm's correction."
    return text
