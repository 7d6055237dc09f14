"""`measure_change`: which words are used differently in different periods."""

from dataclasses import asdict
from typing import Annotated, Any

import numpy as np

from wordhood.change.contexts import FEWEST_OCCURRENCES, Contexts, fit_space
from wordhood.change.drift.drift import DESCRIPTIONS, REFERENCES, Drift, measure_drift
from wordhood.change.options import ChangeOptions
from wordhood.change.periods import Periods, split_periods
from wordhood.change.permutation.design import Design
from wordhood.change.permutation.scan import WordTest, scan_words
from wordhood.change.permutation.wording import (
    SPACE_REFERENCE,
    TEST_REFERENCES,
    TOPIC,
    UNITS,
    describe_test,
    too_little,
)
from wordhood.change.score_change import gold_table, read_gold
from wordhood.change.store import SEPARATOR, Change, ChangeResult, corpus_checksum
from wordhood.change.timeline.counts import count_histories
from wordhood.change.timeline.emotion import Emotion, read_lexicon
from wordhood.change.timeline.folds import assign_folds
from wordhood.change.timeline.timeline import PARTS, Timeline
from wordhood.corpus.corpus import Corpus, Texts, read_corpus
from wordhood.corpus.options import ReadOptions
from wordhood.errors import counted
from wordhood.io.folders import checksum
from wordhood.io.tables import column_name
from wordhood.keywords import public
from wordhood.results import Result, Table
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.using import WorkOptions
from wordhood.runtime.workers import Workers
from wordhood.stats import DIFFERS, false_discovery_rates, verdicts
from wordhood.training.options import MethodOptions
from wordhood.training.sample import Sample, whole_sample
from wordhood.version import software


@public
def measure_change(
    corpus: Texts,
    by: str = "year",
    *,
    options: ChangeOptions,
    reading: ReadOptions,
    workers: Annotated[Workers, WorkOptions],
) -> ChangeResult:
    """Rank a corpus's words by how much their usage differs between periods, and test each.

    Parameters
    ----------
    corpus
        A corpus, a study, or texts to read.
    by
        The metadata column that holds years, dates or the names of periods.

    Returns
    -------
    ChangeResult
        A row for each word, the most changed first. `history(word)` follows one word, and
        `save(folder)` stores the ranking with every word's history.

    Examples
    --------
    >>> change = wordhood.measure_change(corpus, edges=[1900], compare="none")
    >>> change.part("periods")["period"]
    ['179...-1899', '1900-20...']
    """
    options.refuse_unused()
    encoding = reading.side_encoding
    lexicon = None if options.lexicon is None else read_lexicon(options.lexicon, encoding)
    gold = None if options.gold is None else read_gold(options.gold, encoding)
    corpus = read_corpus(corpus, reading, workers)
    periods = split_periods(corpus, by, options)
    design = Design.of(corpus, periods.numbers, by, options.unit, options.within)
    periods = periods._replace(numbers=design.of_documents())
    with single_threaded_blas():
        whole = _frequent_words(corpus, options)
        timeline, tested = _test_words(whole, design, options, workers)
        emotion = lexicon and Emotion.of(lexicon, timeline, corpus.spelling)
        drift = measure_drift(whole, design, periods.labels, options, workers)

    ranking = _ranking(corpus, tested, periods, design)
    dim = timeline.anchors.shape[1]
    result = _result(ranking, _periods_table(corpus, periods, ranking), drift, design, dim, options)
    if gold:
        result.parts["gold"] = gold_table(result, gold, corpus.spelling.word)
        result.shown += ("gold",)
    about = {
        "by": column_name(by),
        "periods": periods.labels,
        "bounds": periods.bounds,
        "options": options.record(),
        "corpus": {"checksum": corpus_checksum(corpus), "fingerprint": corpus.fingerprint},
        "software": software("numpy", "numba", "scipy"),
    }
    # Names alone would not tell two versions of a file apart.
    inputs = {"lexicon": lexicon, "gold": [own.values for own in gold or ()]}
    if sums := {name: checksum(repr(own).encode()) for name, own in inputs.items() if own}:
        about["checksums"] = sums
    parts = {
        **{name: getattr(timeline, name) for name in PARTS},
        **{f"emotion_{name}": part for name, part in (asdict(emotion) if emotion else {}).items()},
        "result": result.record(),
        "shifts": _ambiguous_shifts(tested) or None,
        "spelling": corpus.spelling.record(),
        "documents": periods.numbers,
        "period_vectors": drift.vectors,
    }
    return Change(about, parts.get, lambda: corpus).result


def _frequent_words(corpus: Corpus, options: ChangeOptions) -> Sample:
    """The corpus with a vocabulary of the words to test. If none is frequent, its commonest."""
    least = min(options.min_count, int(corpus.counts.max()))
    return whole_sample(corpus, MethodOptions(min_count=least))


def _test_words(
    whole: Sample, design: Design, options: ChangeOptions, workers: Workers
) -> tuple[Timeline, dict[str, WordTest | None]]:
    corpus, words = whole.corpus, whole.vocabulary.words
    slots = assign_folds(design.of_documents(), design.units, options.seed)
    counts = count_histories(whole, slots, options.window, workers)
    model = fit_space(corpus, options, options.min_count, workers)
    contexts = Contexts(corpus, model, options.window, workers)
    numbers = np.array([corpus.index[word] for word in words])
    scan = scan_words(contexts, numbers, design, slots, options, workers)
    timeline = Timeline(words=words, **counts, **scan.arrays)
    return timeline, dict(zip(words, scan.tested, strict=True))


def _ambiguous_shifts(tested: dict[str, WordTest | None]) -> dict[str, dict[str, list[str]]]:
    """The lists that the ranking's cells cannot give back, as a word in them has the separator."""
    return {
        word: {"lost": own.lost, "gained": own.gained}
        for word, own in tested.items()
        if own and any(SEPARATOR in other for other in (*own.lost, *own.gained))
    }


def _ranking(
    corpus: Corpus, tested: dict[str, WordTest | None], periods: Periods, design: Design
) -> Table:
    found = {word: own for word, own in tested.items() if own}
    ranked = sorted(found, key=lambda word: (-found[word].score, found[word].p, word))
    listed = np.flatnonzero(corpus.counts >= FEWEST_OCCURRENCES)
    others = {*tested, *(corpus.words[number] for number in listed)} - found.keys()
    words = ranked + sorted(others, key=lambda word: (-corpus.count(word), word))

    def column(values: Any) -> list[Any]:
        return [*values, *[None] * len(others)]

    notes = list(design.notes)
    if unlisted := len(corpus.words) - len(words):
        rare = f"fewer than {FEWEST_OCCURRENCES} occurrences"
        notes.insert(0, f"Not listed: {counted(unlisted, 'word')} with {rare}.")
    rows = [found[word] for word in ranked]
    rates = false_discovery_rates(np.array(column(row.p for row in rows), float))
    return Table(
        {
            "word": words,
            "score": column(row.score for row in rows),
            "p": column(row.p for row in rows),
            "q": rates,
            "verdict": verdicts(rates),
            "period": column(periods.labels[row.period] for row in rows),
            "count": corpus.counts[[corpus.index[word] for word in words]].tolist(),
            "gained": column(SEPARATOR.join(row.gained) for row in rows),
            "lost": column(SEPARATOR.join(row.lost) for row in rows),
        },
        title="Words by change in usage",
        notes=[
            "score is the squared distance between a word's vectors before and after its clearest "
            "split, less the part that shuffled dates reach. period is the first one after the "
            "split. Period and neighbours mean little unless usage differs.",
            *notes,
        ],
    )


def _periods_table(corpus: Corpus, periods: Periods, ranking: Table) -> Table:
    slots, size = periods.numbers + 1, len(periods.labels) + 1
    lengths = np.diff(corpus.document_edges)
    pairs = zip(ranking["period"], ranking["verdict"], strict=True)
    changes = [period for period, verdict in pairs if verdict == DIFFERS]
    return Table(
        {
            "period": periods.labels,
            "documents": np.bincount(slots, minlength=size)[1:],
            "tokens": np.bincount(slots, lengths, size)[1:].astype(np.int64),
            "changes": [None, *map(changes.count, periods.labels[1:])],
        },
        title="Periods",
        notes=["changes counts the flagged words whose clearest split is at the period's start."],
    )


def _result(
    ranking: Table, periods: Table, drift: Drift, design: Design, dim: int, options: ChangeOptions
) -> Result:
    tested = sum(p is not None for p in ranking["p"])
    flagged, labels = ranking["verdict"].count(DIFFERS), periods["period"]
    span = f"{len(labels)} periods, from {labels[0]} to {labels[-1]}"
    share = (
        f"Over {span}, usage differs for {flagged:,} of {counted(tested, 'tested word')} "
        f"({flagged / max(tested, 1):.1%}), at a false-discovery rate of 5%."
    )
    untested = too_little(len(ranking) - tested, design, options)
    cautions = [TOPIC, "No evidence does not show that a word stayed the same."]
    if 2 * flagged > tested:
        cautions.append("Most words are flagged, so the periods differ as a whole: go by score.")
    if not options.unit:
        cautions.append(UNITS)
    method = (
        f"The corpus was split into {span}. {describe_test(design, dim, options, 'dates')} The "
        "statistic was the maximum over split points."
    )
    references = [SPACE_REFERENCE, *TEST_REFERENCES]
    if drift.tables:
        references += [*(REFERENCES[name] for name in drift.tables), "dubossarsky2017"]
        ways = " and ".join(DESCRIPTIONS[name] for name in drift.tables)
        method += (
            f" Periods were also compared by {ways}, "
            f"against {counted(options.controls, 'run')} with shuffled dates (Dubossarsky et al., "
            "2017)."
        )
    return Result(
        ranking,
        kind="change",
        parts={"periods": periods, **drift.tables},
        findings=[*([share] if tested else []), *untested, *drift.findings],
        cautions=cautions,
        method=method,
        references=references,
    )
