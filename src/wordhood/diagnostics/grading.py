"""The outcome of one test of the audit, and how a value becomes a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.stats import rankdata

from wordhood.arrays import Array
from wordhood.stats import Z, jackknife_error

NONE, UNMEASURED = "none", "not measured"
CORRELATION_CUTS = 0.1, 0.3, 0.5
GROUPS = 20

_GRADES = NONE, "weak", "moderate", "strong"
EVIDENCE = 3.5
"""A smaller number of standard errors is taken for chance, since an audit makes many tests."""


class Effect(NamedTuple):
    value: float
    error: float = 0.0
    """The standard error, with words as the units."""

    @classmethod
    def jackknife(cls, value: float, without_each: Any) -> Self:
        """From the values that leaving out each group of words in turn gives."""
        return cls(value, float(jackknife_error(without_each)))

    def grade(self, cuts: Sequence[float], null: float = 0, evidence: float = EVIDENCE) -> str:
        """`cuts` are the least weak, moderate and strong values."""
        if self.value - null <= evidence * self.error:
            return NONE
        return _GRADES[sum(self.value >= cut for cut in cuts)]

    def signed_grade(
        self, cuts: Sequence[float] = CORRELATION_CUTS, evidence: float = EVIDENCE
    ) -> str:
        grade = self._replace(value=abs(self.value)).grade(cuts, evidence=evidence)
        return grade if grade == NONE else f"{grade} {'direct' if self.value > 0 else 'inverse'}"


@dataclass(frozen=True)
class Outcome:
    verdict: str
    meaning: str
    """The verdict in a plain sentence."""
    estimate: Effect | None = None
    words: int | None = None
    """How many words the value was measured on."""
    rows: list[dict[str, Any]] = field(default_factory=list)
    """What the test's chart shows."""
    limits: tuple[float, float] = -np.inf, np.inf

    def cells(self) -> dict[str, Any]:
        value, error = self.estimate or (np.nan, np.nan)
        low, high = np.clip(value + Z * (error or np.nan) * np.array([-1, 1]), *self.limits)
        return {"value": value, "low": low, "high": high, "verdict": self.verdict}


def by_sign(verdict: str, direct: str, inverse: str, none: str) -> str:
    return none if verdict == NONE else direct if verdict.endswith("direct") else inverse


def standard_ranks(values: Array) -> Array:
    """Ranks along the first axis with mean 0 and variance 1, or zeros if all are equal."""
    ranks = rankdata(values, axis=0) - (len(values) + 1) / 2
    return ranks / np.maximum(ranks.std(axis=0), 1e-12)


def spearman(one: Array, other: Array, *members: Array) -> Effect:
    """ρ over words, or over pairs, whose `members` are given so that the error is over words."""
    products = standard_ranks(one) * standard_ranks(other)
    value = float(products.mean())
    if not members:
        return Effect(value, 1 / np.sqrt(products.size - 1))
    first, second = (member % GROUPS for member in members)
    without = [products[(first != group) & (second != group)].mean() for group in range(GROUPS)]
    return Effect.jackknife(value, without)


def means_by(bands: Array, values: Array) -> Array:
    sizes = np.bincount(bands)
    return np.bincount(bands, values) / np.where(sizes > 0, sizes, np.nan)
