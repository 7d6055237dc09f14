"""Names the one document, or author, on which a neighbour mostly rests, if there is one."""

import math
from collections.abc import Sequence

import numpy as np

from wordhood.arrays import Array
from wordhood.vectors.word_matrix import WordMatrix

_FALSE_ALARMS = 0.01
_MOST_EXACT = 60


def rests_on(
    vectors: WordMatrix, asked: Sequence[int], answers: Array, ranks: Array, k: int
) -> list[str | None]:
    """Name the source on which each neighbour rests, or None. `ranks` is (replicates, answers).

    That is one without which the replicates lose the neighbour, or else one that holds over half
    of the occurrences of the neighbour, or of a word that was `asked`.
    """
    sources, replicates = vectors.sources, vectors.replicates
    if sources is None or sources.main is None:
        return [None] * answers.size
    decisive = np.full(answers.size, -1)
    if len(ranks) and replicates and replicates.drawn is not None:
        decisive = _decisive(replicates.drawn, np.where(np.isnan(ranks), np.inf, ranks), k)
    main = sources.main
    found = ([own, main[row], *main[asked]] for own, row in zip(decisive, answers, strict=True))
    return [next((sources.name(source) for source in own if source >= 0), None) for own in found]


def _decisive(drawn: Array, ranks: Array, k: int) -> Array:
    """For each neighbour, the unit without which replicates rank it much worse, or -1.

    Each unit gets a Mann-Whitney test, corrected for the number of units.
    """
    runs, units = drawn.shape
    found, hits = np.full(ranks.shape[1], -1), ranks <= k
    lacking, without = ~drawn, runs - drawn.sum(axis=0)
    for answer in np.flatnonzero(hits.any(axis=0) & ~hits.all(axis=0)):
        own = ranks[:, answer]
        # Pairs of replicates in which the one that lacks the unit ranks the neighbour better.
        worse = (own > own[:, None]).sum(axis=1) + ((own == own[:, None]).sum(axis=1) - 1) / 2
        against = np.einsum("r,ru->u", worse, lacking) - without * (without - 1) / 2
        pairs = without * (runs - without)
        unit = np.argmin((against - pairs / 2) / np.sqrt(np.maximum(pairs, 1)))
        if not pairs[unit] or against[unit] > pairs[unit] / 4:
            continue
        lost = hits[lacking[:, unit], answer].mean() < hits[drawn[:, unit], answer].mean() / 2
        chance = _chance_of_so_few(math.ceil(against[unit]), int(without[unit]), runs)
        if lost and chance * units < _FALSE_ALARMS:
            found[answer] = unit
    return found


def _chance_of_so_few(inversions: int, chosen: int, runs: int) -> float:
    """P(U <= inversions) for the Mann-Whitney U, from the Gaussian binomial's coefficients."""
    if runs > _MOST_EXACT:  # The normal tail is a little too heavy, so it errs on the safe side.
        pairs = chosen * (runs - chosen)
        return math.erfc((pairs / 2 - inversions - 0.5) / math.sqrt(pairs * (runs + 1) / 6)) / 2
    ways = np.zeros(inversions + 1, object)
    ways[0] = 1
    for step in range(1, chosen + 1):
        shift = runs - chosen + step
        ways[shift:] = ways[shift:] - ways[:-shift]
        for first in range(min(step, ways.size)):
            ways[first::step] = np.cumsum(ways[first::step])
    return ways.sum() / math.comb(runs, chosen)
