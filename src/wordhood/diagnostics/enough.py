"""`enough`: how much text it takes for half of a word's neighbours to recur in other text.

Models are trained on disjoint samples of growing size, and the overlap of their neighbours is
extended along a curve of fixed form. docs/enough.md gives the form and how well it predicts.
"""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Annotated, Any, NamedTuple

import numpy as np

from wordhood.arrays import Array
from wordhood.corpus.corpus import Corpus, Texts, read_corpus
from wordhood.corpus.options import ReadOptions
from wordhood.corpus.units import Units
from wordhood.errors import CorpusError, OptionError, WordError, counted
from wordhood.io.tables import WordList, chosen_words
from wordhood.keywords import public
from wordhood.results import Result, Table
from wordhood.runtime.using import WorkOptions
from wordhood.runtime.workers import Workers
from wordhood.stats import Estimate, Z, wilson_interval
from wordhood.training.methods.registry import METHODS
from wordhood.training.methods.stable import StableOptions, share_contexts
from wordhood.training.options import MethodOptions
from wordhood.training.replicates import Plan, distinct_tokens
from wordhood.training.sample import Sample, whole_sample
from wordhood.training.settings import TrainingOptions, method_options
from wordhood.training.sources import measure_spread
from wordhood.training.train import train_sample
from wordhood.training.vocabulary import Vocabulary, choose_words
from wordhood.vectors.postprocess import Processing
from wordhood.vectors.search.nearest import nearest
from wordhood.vectors.space import Space
from wordhood.vectors.vectors import Vectors

_K, _GOAL = 10, 0.5
_SPLITS = (16, 8, 4, 2, 2)
"""Into how many parts the text is split. The halves matter most, so they are drawn twice."""
_MOST_SAMPLES, _SHUFFLES, _UNEVENNESS = 3, 20, 1.4
_MULTIPLES = (1, 2, 4, 8, 16, 30)
"""The sizes that the curve is extended to, as multiples of the text."""
_FEWEST_DOCUMENTS = 10
_LEAST_COUNT, _COMMONEST, _FEWEST_WORDS, _MOST_WORDS = 40, 100, 20, 1000
_PEERS, _OWN_SHARE = 50, 1 / 3
_TRIALS = 7
"""A word's overlap scatters around its estimate as a share of this many trials does."""
# Overlap is 1 - (1 + x**_RISE)**-_LEVELLING, where x is in proportion to the text. These three
# were fitted on the German books and the addresses.
_RISE, _LEVELLING, _SLOPE_MARGIN = 1.2, 0.3, 0.25


@dataclass(frozen=True, eq=False)
class _DrawnSample:
    """One sample, and the split of the text that it comes from."""

    split: int
    """A place in `_SPLITS`."""
    sample: Sample
    owners: Array
    """The unit of each of its stretches."""

    @property
    def tokens(self) -> int:
        return int(np.diff(self.sample.stretches).sum())


class _Overlaps(NamedTuple):
    """What the samples of one size have in common."""

    tokens: int
    multiple: float
    """The size that they were meant to have, as a multiple of the text."""
    shares: dict[float, Array]
    """(pairs, words) for each size, as a multiple of the text, whose settings were tried."""


@public
def enough(
    texts: Texts,
    words: WordList | None = None,
    *,
    method: str = "stable",
    unit: str | None = None,
    training: TrainingOptions,
    reading: ReadOptions,
    workers: Annotated[Workers, WorkOptions],
) -> Result:
    """Estimate how much text would make half of a word's ten nearest neighbours recur.

    It takes as long as four to eight trainings on the whole text.

    Parameters
    ----------
    texts
        A `Corpus`, a study, or anything that `Corpus.read` takes.
    words
        A word, several, or the `Path` of a file of them. Each gets an estimate of its own.
    method
        The training method, as for `train`.
    unit
        A column, such as author, whose documents count as one source and stay in one sample.

    Returns
    -------
    Result
        The overlap between two samples of each size, with its 95% interval. Sizes over half of the
        text are extended, not measured. The part `needed` has the size at which overlap reaches a
        half, `words` the curves of the named words, and `followed` the words behind the main curve.

    Examples
    --------
    >>> wordhood.enough("speeches", "tax", dim=20).columns
    ['tokens', 'overlap', 'low', 'high', 'measured']
    """
    options = method_options(method, training.given)
    if getattr(options, "start_from", None):
        raise OptionError(
            "Samples that start from one model agree through that model, whatever their text. "
            "Leave start_from out."
        )
    asked = [] if words is None else chosen_words(words, "words", reading.side_encoding)
    corpus = read_corpus(texts, reading, workers)
    whole = whole_sample(corpus, options)
    least = max(_LEAST_COUNT, 8 * options.min_count)
    named = {word: _row(whole, word, options) for word in asked}
    followed, described = _followed(whole.vocabulary.counts, least)
    plan, cautions = _plan(corpus, unit)
    draws = _draws(corpus, plan, options)

    counts = whole.vocabulary.counts
    rows = {word: row for word, row in named.items() if 2 * counts[row] >= least}
    pools = _pools(whole, plan, rows, least // 2, workers)
    queries = np.unique(np.concatenate([followed, *pools.values()]))
    sizes = _measure(method, options, whole, draws, queries, workers)
    overall, slope = _overall_curve(sizes, np.searchsorted(queries, followed))
    curves = {
        word: _word_curve(sizes, np.searchsorted(queries, pool), slope)
        for word, pool in pools.items()
    }

    total = corpus.tokens.size
    tokens = np.array([*(size.tokens for size in sizes), *(total * m for m in _MULTIPLES)])
    subjects = [(None, None, overall), *((w, counts[r], curves.get(w)) for w, r in named.items())]
    needed = [_needed(*subject, tokens, len(sizes)) for subject in subjects]
    if options.suited_to(int(tokens[-1])) != options.suited_to(sizes[0].tokens):
        cautions.append(
            f"The defaults of {method} change with the size of the text, which can lower overlap, "
            "most of all for common words. The curve includes that. To hold them still, give "
            "--eigenvalue-weight and --context-share."
        )

    def table(curve: Estimate, title: str = "", notes: tuple[str, ...] = ()) -> Table:
        columns = {"tokens": tokens, **curve.row("overlap")}
        columns["measured"] = np.arange(tokens.size) < len(sizes)
        return Table(columns, title=title, notes=notes)

    meaning = (
        f"Overlap is the share of a word's top {_K} that two separate samples of that many tokens "
        f"have in common, or 0 if either lacks the word. Low and high are a 95% interval."
    )
    notes = meaning, f"At every size it is the mean of the same {described}."
    parts = {
        "needed": Table.from_rows(needed, title="Tokens for half of the neighbours to recur"),
        "followed": Table(
            {"word": [whole.vocabulary.words[row] for row in followed], "count": counts[followed]},
            title="The words that the curve follows",
        ),
    }
    if curves:
        tables = {word: table(curve) for word, curve in curves.items()}
        parts["words"] = Table.stack(tables, "word", "Overlap of the named words")
        cautions.append(
            "One word's overlap is very noisy, so two thirds of each named word's estimate comes "
            f"from up to {_PEERS} words of like frequency and spread. Its interval is rough."
        )
    return Result(
        table(overall, "Neighbours that recur, by amount of text", notes),
        kind="enough",
        parts=parts,
        findings=[_finding(row, tokens, total, least // 2) for row in needed],
        cautions=[
            *cautions,
            f"More text means more {plan.unit} of the same kind. Text of another kind changes the "
            "neighbours, and neighbours that recur need not be good ones.",
        ],
        method=f"Models ({method}) were trained on disjoint random samples of {plan.unit}, of "
        f"{tokens[0]:,} to {sizes[-1].tokens:,} tokens. The overlap of the {_K} nearest neighbours "
        f"was averaged over {described}, and extended to larger sizes.",
    )


def _row(whole: Sample, word: str, options: MethodOptions) -> int:
    """The word's row in the vocabulary of the whole text."""
    position = whole.corpus.find(word)
    if position is None:
        raise WordError(f"{word!r} does not occur in the text. Check the spelling.")
    if (row := int(whole.vocabulary.rows[position])) < 0:
        raise WordError(
            f"{word!r} occurs {counted(whole.corpus.count(word), 'time')}, and min_count "
            f"({options.min_count}), max_words or word_list leaves it without a vector. "
            "Leave the word out, or add more text."
        )
    return row


def _followed(counts: Array, least: int) -> tuple[Array, str]:
    """The rows of the words that the main curve follows, and a description of them."""
    frequent = int(np.count_nonzero(counts >= least))
    if frequent < _FEWEST_WORDS:
        raise CorpusError(
            f"There is too little text to tell how much is enough: it has "
            f"{counted(frequent, 'word')} with {least} or more occurrences, and a curve needs "
            f"{_FEWEST_WORDS}. Add more text."
        )
    commonest = min(_COMMONEST, frequent // 4)
    rows = np.unique(np.linspace(commonest, frequent - 1, _MOST_WORDS).astype(np.int64))
    return rows, (
        f"{rows.size:,} words, taken evenly from those that the whole text has {least} times or "
        f"more, without the {commonest} commonest"
    )


def _plan(corpus: Corpus, unit: str | None) -> tuple[Plan, list[str]]:
    """The units that samples are made of, and cautions about them."""
    units, documents = Units.of(corpus, unit), np.arange(len(corpus))
    cautions, tokens = units.report(documents), distinct_tokens(corpus, units)
    plan, share = Plan.of(corpus, units, documents, 0, "documents"), tokens.max() / tokens.sum()
    if units.column or (plan.units >= _FEWEST_DOCUMENTS and share <= 0.5):
        return plan, cautions
    reason = f"One document is {share:.0%} of the text"
    if plan.units < _FEWEST_DOCUMENTS:
        reason = f"The text is only {counted(plan.units, 'document')}"
    cautions.append(
        f"{reason}, so samples are made of contiguous blocks of it. Blocks differ less than "
        "documents do, so the overlap is optimistic: other documents would need more text."
    )
    return Plan.of_blocks(corpus, units, 0, "documents"), cautions


def _draws(corpus: Corpus, plan: Plan, options: MethodOptions) -> list[_DrawnSample]:
    """Disjoint samples from each split, leaving out splits whose parts are too small or uneven."""
    owners, dim = plan.owners, getattr(options, "dim", 2)
    lengths = np.bincount(owners, np.diff(plan.stretches)[:, 0])
    every_word = Vocabulary(corpus.words, corpus.counts, np.arange(len(corpus.words), dtype="i4"))
    draws = []
    for split, parts in enumerate(_SPLITS):
        generator, own = np.random.default_rng([options.seed, split]), []
        chosen = _even_parts(lengths, parts, generator)
        for has_unit in chosen:
            inside = has_unit[owners]
            counts = Sample(corpus, every_word, plan.stretches[inside]).counts
            if counts.max() >= options.min_count:
                vocabulary = choose_words(replace(corpus, counts=counts), options)
                sample = Sample(corpus, vocabulary, plan.stretches[inside])
                if sample.size >= dim:
                    own.append(_DrawnSample(split, sample, owners[inside]))
        if len(own) >= 2:
            draws += own
        elif parts <= 4 and len(chosen) < 2:
            share = lengths.max() / lengths.sum()
            raise CorpusError(
                f"The {plan.units} {plan.unit} are too few or too unequal to make samples of a "
                f"quarter and a half of the text: the largest is {share:.0%} of it. "
                "Choose a smaller unit, or add more text."
            )
        elif parts <= 4:
            raise CorpusError(
                f"There is too little text to tell how much is enough: a quarter of its "
                f"{corpus.tokens.size:,} tokens has fewer words than the {dim} dimensions. "
                "Add more text, or lower dim or min_count."
            )
    return draws


def _even_parts(lengths: Array, parts: int, generator: np.random.Generator) -> list[Array]:
    """Deal the units out at random, and give a mask of units for a few parts of the right size."""
    size, best = lengths.sum() / parts, list[Array]()
    for _ in range(_SHUFFLES):
        order, places = generator.permutation(lengths.size), np.empty(lengths.size, np.int64)
        places[order] = (np.cumsum(lengths[order]) - lengths[order] / 2) // size
        ratios = np.bincount(places, lengths) / size
        even = np.flatnonzero((ratios < _UNEVENNESS) & (ratios > 1 / _UNEVENNESS))
        if even.size > len(best):
            best = [places == part for part in even[:_MOST_SAMPLES]]
        if len(best) == min(parts, _MOST_SAMPLES):
            break
    return best


def _pools(
    whole: Sample, plan: Plan, rows: dict[str, int], least: int, workers: Workers
) -> dict[str, Array]:
    """For each word its own row, and then those of the words most like it in count and spread."""
    if not rows:
        return {}
    spread = measure_spread(replace(whole, stretches=plan.stretches), plan.owners, workers).spread
    assert spread is not None
    counts, pools = whole.vocabulary.counts, {}
    traits = np.log(np.column_stack([counts, spread])[counts >= least])
    # Where words are few, the nearest fifty would not be alike.
    peers = min(_PEERS, len(traits) // 4)
    for word, row in rows.items():
        distances = np.square(traits - traits[row]).sum(axis=1)
        distances[row] = -1
        pools[word] = np.argsort(distances, kind="stable")[: 1 + peers]
    return pools


def _measure(
    method: str,
    options: MethodOptions,
    whole: Sample,
    draws: list[_DrawnSample],
    queries: Array,
    workers: Workers,
) -> list[_Overlaps]:
    """Train on each sample, and compare the neighbours of the rows `queries` within each split.

    A sample is judged with the settings for its own size and with those for a half, so that sizes
    can be compared. The halves are also judged with the settings for each larger size.
    """
    total, words = whole.corpus.tokens.size, [whole.vocabulary.words[row] for row in queries]
    settings = {
        multiple: options.suited_to(round(multiple * total))
        for multiple in (*(1 / parts for parts in _SPLITS), *_MULTIPLES)
    }

    def job(item: tuple[int, _DrawnSample], own: Workers) -> dict[float, Array]:
        number, draw = item
        multiple = 1 / _SPLITS[draw.split]
        tried = (multiple, 0.5) if multiple < 0.5 else (0.5, *_MULTIPLES)
        suited = {other: settings[other] for other in tried}
        return _neighbours(method, draw, suited, options.seed + number, words, own)

    need = METHODS[method].memory(draws[-1].sample, settings[0.5])
    at_once = workers.budget.spare // max(1, need)
    found = workers.jobs(job, list(enumerate(draws)), stage="Training on samples", at_once=at_once)
    lists, sizes = dict(zip(draws, found, strict=True)), []
    for parts in dict.fromkeys(_SPLITS[draw.split] for draw in draws):
        alike = [draw for draw in draws if _SPLITS[draw.split] == parts]
        pairs = [(lists[a], lists[b]) for a, b in combinations(alike, 2) if a.split == b.split]
        shares = {m: np.array([_shared(a[m], b[m]) for a, b in pairs]) for m in lists[alike[0]]}
        tokens = round(np.mean([draw.tokens for draw in alike]))
        sizes.append(_Overlaps(tokens, 1 / parts, shares))
    return sizes


def _neighbours(
    method: str,
    draw: _DrawnSample,
    settings: dict[float, MethodOptions],
    seed: int,
    words: list[str],
    workers: Workers,
) -> dict[float, Array]:
    """For each of the settings, (words, k) neighbours as positions in the corpus's words, or -1."""
    sample, first = draw.sample, next(iter(settings.values()))
    if isinstance(first, StableOptions):  # Its settings differ only in steps that follow the SVD.
        first = replace(
            first, eigenvalue_weight=0.0, context_share=0.0, add_context=False, normalize="none"
        )
    model = train_sample(method, sample, replace(first, seed=seed), workers)
    weights = None
    if METHODS[method].discounts:
        weights = measure_spread(sample, draw.owners, workers).weights()
    positions = np.array([*(sample.corpus.index.get(word, -1) for word in model.words), -1])
    rows, lists = model.rows(words), dict[str, Array]()
    known = (rows >= 0) & ~model.empty[rows]
    found: dict[float, Array] = {}
    for multiple, options in settings.items():
        if (key := repr(options)) not in lists:
            space = _finished(model, options)
            best = nearest(space, rows[known], _K, model.precedence, workers, weights=weights)
            lists[key] = np.full((len(words), _K), -1)
            lists[key][known] = positions[best.rows]
        found[multiple] = lists[key]
    return found


def _finished(model: Vectors, options: MethodOptions) -> Space:
    """The vectors that these options give, from a model that `_neighbours` trained."""
    if not isinstance(options, StableOptions):
        return model.space
    assert model.contexts is not None
    arrays = model.matrix.copy(), model.contexts.copy(), model.singular_values
    share_contexts(*arrays[:2], options)
    return Space.of(Processing.within(options.record()).apply(*arrays)[0])


def _shared(one: Array, other: Array) -> Array:
    same = (one[:, :, None] == other[:, None, :]) & (one[:, :, None] >= 0)
    return same.sum(axis=(1, 2)) / _K


def _straightened(overlap: Any) -> Array:
    """Overlap on a scale where it rises in step with the logarithm of the amount of text."""
    return np.log(np.expm1(-np.log1p(-np.clip(overlap, 1e-3, 1 - 1e-3)) / _LEVELLING)) / _RISE


def _overlap(straightened: Array) -> Array:
    return -np.expm1(-_LEVELLING * np.logaddexp(0, _RISE * straightened))


def _curve(sizes: list[_Overlaps], weights: Array, slope: float) -> Array:
    """The weighted mean overlap of the words at each measured size, and then each extended one."""
    measured = [size.shares[size.multiple].mean(axis=0) @ weights for size in sizes]
    starts = [sizes[-1].shares[multiple].mean(axis=0) @ weights for multiple in _MULTIPLES]
    growth = np.log(np.array(_MULTIPLES) / 0.5)
    return np.append(measured, _overlap(_straightened(starts) + slope * growth))


def _overall_curve(sizes: list[_Overlaps], columns: Array) -> tuple[Estimate, float]:
    """The mean overlap of these words, and the slope along which it is extended."""
    # Small samples gain faster than the form says, as words pass min_count. That does not last,
    # but a text that gains more slowly is believed.
    last = sizes[-3:]
    heights = _straightened([size.shares[0.5][:, columns].mean() for size in last])
    slope = float(np.polyfit(np.log([size.tokens for size in last]), heights, 1)[0].clip(0, 1))
    weights = np.bincount(columns, minlength=sizes[0].shares[0.5].shape[1]) / columns.size
    value, margins = _curve(sizes, weights, slope), []
    for size in sizes:
        shares = size.shares[size.multiple][:, columns]
        of_words = shares.mean(axis=0).var(ddof=1) / columns.size
        of_pairs = shares.mean(axis=1).var(ddof=1) if len(shares) > 1 else 0
        margins.append(Z * np.sqrt(of_words + of_pairs))
    measured, extended = value[: len(sizes)], _straightened(value[len(sizes) :])
    at_half = np.diff(_straightened([measured[-1], measured[-1] + margins[-1]]))
    doubt = np.hypot(at_half, _SLOPE_MARGIN * np.log(np.array(_MULTIPLES) / 0.5))
    low = np.append(np.maximum(measured - margins, 0), _overlap(extended - doubt))
    high = np.append(np.minimum(measured + margins, 1), _overlap(extended + doubt))
    return Estimate(value, np.minimum(low, value), np.maximum(high, value)), slope


def _word_curve(sizes: list[_Overlaps], pool: Array, slope: float) -> Estimate:
    """The overlap of the first word of `pool`, drawn towards the mean of the others."""
    weights = np.zeros(sizes[0].shares[0.5].shape[1])
    weights[pool[0]], weights[pool[1:]] = _OWN_SHARE, (1 - _OWN_SHARE) / (pool.size - 1)
    value = _curve(sizes, weights, slope).clip(0, 1)
    slopes = (_curve(sizes, weights, slope + sign * _SLOPE_MARGIN) for sign in (-1, 1))
    ends = zip(wilson_interval(value * _TRIALS, _TRIALS), slopes, strict=True)
    below, above = (np.hypot(own - value, curve - value) for own, curve in ends)
    return Estimate(value, np.maximum(value - below, 0), np.minimum(value + above, 1))


def _needed(
    word: str | None, count: int | None, curve: Estimate | None, tokens: Array, whole: int
) -> dict[str, Any]:
    """A row of the part `needed`. `whole` is the place of the text's own size in `tokens`."""
    row: dict[str, Any] = {"word": word, "count": count}
    if curve is None:
        return row | dict.fromkeys(("overlap_now", "tokens", "low", "high"))
    sizes = Estimate(*(_crossing(tokens, own) for own in (curve.value, curve.high, curve.low)))
    return row | {"overlap_now": curve.value[whole], **sizes.row("tokens")}


def _crossing(tokens: Array, overlaps: Array) -> int | None:
    """The size from which overlap stays at the goal or above; None if it ends below."""
    below = np.flatnonzero(overlaps < _GOAL)
    if not below.size:
        return int(tokens[0])
    if below[-1] == tokens.size - 1:
        return None
    step = slice(below[-1], below[-1] + 2)
    logarithm = np.interp(_straightened(_GOAL), _straightened(overlaps[step]), np.log(tokens[step]))
    return round(float(np.exp(logarithm)))


def _finding(row: dict[str, Any], tokens: Array, total: int, least: int) -> str:
    word, size, low, high = (row[name] for name in ("word", "tokens", "low", "high"))
    if row["overlap_now"] is None:
        return f"{word} occurs {counted(row['count'], 'time')}, and an estimate needs {least}."
    whose = f"the neighbours of {word}" if word else "a word's neighbours, on average,"
    now = f"about {row['overlap_now']:.0%} recur with your {_amount(total)}"
    if size is None:
        sure = "probably " if low else ""
        return (
            f"Getting half of {whose} to recur is {sure}out of sight: it would take over "
            f"{_MULTIPLES[-1]} times as much text of the same kind, and {now} tokens."
        )
    if size == tokens[0]:
        return f"Half of {whose} recur even in samples of {_amount(size)} tokens; {now}."
    first = f"under {_amount(low)}" if low == tokens[0] else _amount(low)
    amount = (
        f"about {_amount(size)} tokens ({first} to {_amount(high) if high else 'out of sight'})"
    )
    if size <= total:
        enough_text = "is enough" if high and high <= total else "may be enough"
        return f"Your text {enough_text}: half of {whose} recur with {amount}, and {now}."
    return (
        f"Half of {whose} would recur with {amount} of the same kind, "
        f"{float(f'{size / total:.2g}'):g} times your text; {now}."
    )


def _amount(tokens: int) -> str:
    """To two significant digits."""
    rounded = float(f"{tokens:.2g}")
    for size, name in ((1e9, "billion"), (1e6, "million")):
        if rounded >= size:
            return f"{rounded / size:g} {name}"
    return f"{rounded:,.0f}"
