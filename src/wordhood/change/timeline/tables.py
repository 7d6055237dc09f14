"""The tables of one word's history, after JeSemE (Hellrich and Hahn, 2017)."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from wordhood.arrays import Array
from wordhood.change.timeline.emotion import DIMENSIONS, Emotion
from wordhood.change.timeline.folds import FOLDS, unless_flat
from wordhood.change.timeline.timeline import FEWEST_IN_PERIOD, WELL_ATTESTED, Timeline
from wordhood.errors import counted
from wordhood.options import checked
from wordhood.results import Result, Row, Table
from wordhood.stats import FEWEST_FOLDS, NO_EVIDENCE, Estimate

MEASURES = ("ppmi", "chi2")


def describe_history(
    timeline: Timeline,
    about: Mapping[str, Any],
    verdict: Row | None,
    row: int,
    added: Sequence[int],
    k: int,
    emotion: Emotion | None,
) -> Result:
    """The history of the timeline's word in `row`. `verdict` is its row of the ranking."""
    word, periods, options = timeline.words[row], about["periods"], about["options"]
    others = [*timeline.main_neighbors(row, checked("k", k, int, 0, 100)), *added]
    parts = {
        "contexts": _contexts(timeline, row, periods, options["window"]),
        "frequency": _frequency(timeline, row, periods),
    }
    if emotion:
        parts["emotion"] = _emotion(timeline, row, periods, emotion)
    units = f"units of {options['unit']}" if options["unit"] else "documents"
    notes = [
        f"Ranges are 95% intervals, from how up to {FOLDS} random sets of each period's {units} "
        f"differ. With a word in fewer than {FEWEST_FOLDS} sets there is no range, and a "
        f"similarity is understated. With under {FEWEST_IN_PERIOD} occurrences there is none.",
        *([] if emotion else ["For emotion, give a rated lexicon, as in --lexicon warriner."]),
    ]
    return Result(
        _similar(timeline, row, periods, list(dict.fromkeys(others)), notes),
        kind="history",
        parts=parts,
        shown=list(parts),
        findings=[_finding(verdict)] if verdict else [],
        cautions=[
            "Neighbours and contexts are chosen as the best of the first and last periods, which "
            "flatters them there. Usage also differs with topic, so read each period's passages, "
            "as with --period 1950 --near WORD."
        ],
        method=(
            f"The history of {word!r} follows Hellrich and Hahn (2017). Its vector in each of "
            f"{len(periods)} periods is the à la carte embedding (Khodak et al., 2018) of its "
            f"contexts within {options['window']} words, in one space fitted without dates. "
            f"Intervals come from up to {FOLDS} random folds of each period's {units}."
        ),
        references=["hellrich2017jeseme", "khodak2018", *(["hellrich2018"] if emotion else [])],
    )


def _finding(row: Row) -> str:
    if row.q is None:
        return f"For {row.word!r} there is too little data to test for change."
    if row.verdict == NO_EVIDENCE:
        return f"There is no evidence that the usage of {row.word!r} changed (q = {row.q:.2g})."
    return (
        f"The usage of {row.word!r} differs, most clearly from {row.period} on (q = {row.q:.1g})."
    )


def _supported(estimate: Estimate, counts: Array) -> Estimate:
    """Keep an interval without width, such as 0 to 0, only where the word is frequent."""
    return Estimate(*np.where(counts < WELL_ATTESTED, unless_flat(estimate), estimate))


def _similar(
    timeline: Timeline, row: int, periods: list[str], others: list[int], notes: list[str]
) -> Table:
    found = np.reshape([timeline.similarity(row, other) for other in others], (-1, 3, len(periods)))
    return Table(
        {
            "word": [timeline.words[other] for other in others for _ in periods],
            "period": periods * len(others),
            **unless_flat(Estimate(*found.swapaxes(0, 1))).columns("similarity"),
        },
        title=f"Words similar to {timeline.words[row]!r}",
        notes=notes,
    )


def _contexts(timeline: Timeline, row: int, periods: list[str], window: int) -> Table:
    followed = timeline.followed[row].tolist()
    chosen = [
        (measure, place)
        for measure, contexts in enumerate(followed)
        for place, context in enumerate(contexts)
        if context >= 0 and context not in contexts[:place]
    ]
    measures, places = np.array(chosen, int).reshape(-1, 2).T
    scores = Estimate(*timeline.associations[row][:, measures, places].T)
    return Table(
        {
            "measure": [MEASURES[measure] for measure, _ in chosen for _ in periods],
            "word": [timeline.words[followed[m][place]] for m, place in chosen for _ in periods],
            "period": periods * len(chosen),
            **_supported(scores, timeline.counts[row]).columns("association"),
            "count": timeline.pairs[row][:, measures, places].T.ravel(),
        },
        title=f"Typical contexts of {timeline.words[row]!r}",
        notes=[
            f"Contexts stand within {counted(window, 'word')}. chi2 is the logarithm of χ². "
            "Both measures are 0 for a pair that is no more frequent than chance."
        ],
    )


def _frequency(timeline: Timeline, row: int, periods: list[str]) -> Table:
    return Table(
        {
            "word": [timeline.words[row]] * len(periods),
            "period": periods,
            "count": timeline.counts[row],
            **Estimate(*timeline.frequency[row].T * 1e6).columns("per_million"),
        },
        title=f"Frequency of {timeline.words[row]!r}",
    )


def _emotion(timeline: Timeline, row: int, periods: list[str], emotion: Emotion) -> Table:
    return Table(
        {
            "word": [timeline.words[row]] * len(periods) * len(DIMENSIONS),
            "dimension": [name for name in DIMENSIONS for _ in periods],
            "period": periods * len(DIMENSIONS),
            **_supported(emotion.history(timeline, row), timeline.counts[row]).columns("emotion"),
        },
        title=f"Emotion of {timeline.words[row]!r}",
        notes=[
            f"Emotion is induced from the {emotion.rows.size:,} rated words that are frequent "
            "here, in standard deviations from the period's average word."
        ],
    )
