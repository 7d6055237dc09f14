"""What one model shows about how well a query's answers would hold in other texts.

These are the inputs of the networks in `recurrence.py`. Changing one means fitting those again.
"""

from collections.abc import Sequence

import numpy as np

from wordhood.arrays import Array
from wordhood.vectors.space import Space, dense, inverse, is_sparse, scaled, top
from wordhood.vectors.word_matrix import WordMatrix

_CANDIDATES = 200
_CORE = 15


class Answers:
    """Every word's score for one query, whose `terms` are rows, added or subtracted by `signs`."""

    def __init__(
        self, vectors: WordMatrix, terms: Sequence[int], signs: Sequence[int], scores: Array
    ) -> None:
        self._vectors, self._terms, self._signs, self._scores = vectors, list(terms), signs, scores
        self._known = scores[~np.isnan(scores)]
        self.size = self._known.size
        self._mean = float(self._known.mean())
        self.deviation = max(float(self._known.std()), 1e-6)
        """The standard deviation of the scores, which is their unit here."""
        self._best = top(scores, _CANDIDATES, vectors.precedence)

    def ranks(self, rows: Array) -> Array:
        return 1 + np.array([np.count_nonzero(self._known > own) for own in self._scores[rows]])

    def predictors(self, rows: Array) -> dict[str, Array]:
        """For the words of these rows, which need not be neighbours."""
        space, best, terms = self._vectors.space, self._best, self._terms
        own, core = self._scores[rows], best[:_CORE]
        cosines = _cosines(space, np.concatenate([rows, core]), np.append(best, terms[0]))
        others = np.where(rows[:, None] == best, -1, cosines[: rows.size, :-1])
        with_query, nearest = cosines[: rows.size, -1:], np.sort(others, axis=1)[:, ::-1]
        found = {
            "score": own,
            "standard score": self._standard(own),
            "rank": np.log(self.ranks(rows)),
            "rank of the query for it": np.log1p((others > with_query).sum(axis=1)),
            "its nearest": (nearest[:, :5].mean(axis=1) - with_query[:, 0]) / self.deviation,
            "its cosine with the core": cosines[: rows.size, : core.size].mean(axis=1),
            "its cosine with the candidates": others.mean(axis=1),
            "cosine within the core": cosines[rows.size :, : core.size].mean(),
            "mean score": self._mean,
            "deviation": np.log(self.deviation),
            **{f"score {n}": self._standard(self._score_at(n)) for n in (1, 4, 12, 40, 200)},
            "terms": len(terms) - 1,
            "subtracts": min(self._signs) < 0,
            **self._of_words(rows),
            **_of_model(self._vectors),
        }
        return {name: np.broadcast_to(value, rows.shape) for name, value in found.items()}

    def margins(self, rows: Array, k: int) -> dict[str, Array]:
        """How far these rows are from leaving the top k."""
        own = self._scores[rows]
        leads = {
            f"lead over {times}k": np.arcsinh(
                3 * (own - self._score_at(times * k)) / self.deviation
            )
            for times in (1, 2, 4)
        }
        return leads | {"k": np.full(rows.shape, np.log(k))}

    def _standard(self, scores: Array | float) -> Array:
        return np.arcsinh((scores - self._mean) / self.deviation)

    def _score_at(self, rank: int) -> float:
        """The score that it takes to be in the top `rank`."""
        return float(self._scores[self._best[min(rank, self._best.size - 1)]])

    def _of_words(self, rows: Array) -> dict[str, Array]:
        vectors, terms, core = self._vectors, self._terms, self._best[:_CORE]
        counts, sources, lengths = vectors.counts, vectors.sources, vectors.space.lengths
        assert counts is not None
        spread = agreement = main = None
        if sources and sources.agreement is not None:
            spread, agreement, main = sources.spread, sources.agreement, sources.main
        # A model has its words by falling count, so these are of middling frequency.
        usual = np.median(lengths[len(lengths) // 10 :][:200])

        def facts(at: Array | list[int]) -> dict[str, Array]:
            count = np.maximum(counts[at], 1)
            found = {
                "count": np.log(count),
                "share of the text": np.log(count / vectors.provenance["corpus"]["tokens"]),
                "length": np.log(lengths[at] / max(usual, 1e-9) + 1e-3),
            }
            if spread is not None and agreement is not None:
                found |= {"spread": np.log(np.maximum(spread[at], 1)), "agreement": agreement[at]}
            return found

        found = facts(rows)
        found |= {f"{name} of the query": own.min() for name, own in facts(terms).items()}
        found |= {f"{name} of the core": own.mean() for name, own in facts(core).items()}
        if agreement is not None and main is not None:
            middles = {"like the query": max(terms), "of 100 uses": int((counts > 100).sum())}
            for name, row in middles.items():
                around = agreement[max(row - 100, 0) : row + 100]
                found[f"agreement of words {name}"] = around.mean()
            found["agreement of the candidates"] = agreement[self._best].mean()
            found["same source"] = (main[rows] >= 0) & np.isin(main[rows], main[terms])
        return found


def _of_model(vectors: WordMatrix) -> dict[str, float]:
    made, sources = vectors.provenance, vectors.sources
    whole = sources.whole if sources else 0
    return {
        f"method {made['method']}": 1,
        "dimensions": 0 if is_sparse(vectors.matrix) else np.log(vectors.dim),
        "window": np.log(made["options"]["window"]),
        "contexts": made["options"].get("add_context") or made["options"].get("context_share", 0),
        "epochs": np.log(made["options"].get("epochs", 1)),
        "words": np.log(len(vectors)),
        "has spread": whole > 0,
        "sources": np.log(max(whole, 1)),
    }


def _cosines(space: Space, rows: Array, columns: Array) -> Array:
    one, other = (scaled(space.matrix[at], inverse(space.norms[at]), 0) for at in (rows, columns))
    # Unlike a matrix product, vecdot gives the same bits on any number of threads.
    return dense(one @ other.T) if is_sparse(one) else np.vecdot(one[:, None], other)
