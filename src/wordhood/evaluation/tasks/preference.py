"""Selectional preference: is a plausible argument of a verb close to its typical arguments?"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple, Self

import numpy as np

from wordhood.arrays import Array
from wordhood.evaluation.bootstrap import Metric
from wordhood.evaluation.lookup import View
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.tasks.ratings import against_ratings, ratings_of
from wordhood.evaluation.tasks.sentences import bags
from wordhood.evaluation.tasks.task import (
    Task,
    grid_of,
    holds_only,
    users_file,
    without_tags,
    word_columns,
    wrong_layout,
)
from wordhood.io.inputs import Input
from wordhood.io.tables import Columns
from wordhood.runtime.workers import Workers

_ROLE_NAME = r"n?subj(ect)?|[di]?obj(ect)?|agent|patient|instrument|location|amod|arg\d"


class RatedArgument(NamedTuple):
    verb: str
    role: str
    argument: str
    rating: float


class Preference(Task):
    def __init__(self, rated: list[RatedArgument], options: BenchmarkOptions) -> None:
        typical = _held_out(rated) if options.prototypes is None else _listed(rated, options)
        super().__init__(
            [[item.argument] for item in rated],
            options,
            units=[item[:2] for item in rated],
            sections=[item.role for item in rated],
            other_words=(word for words in typical for word in words),
        )
        self._typical, self._ratings = bags(self, typical), np.array([i.rating for i in rated])

    @classmethod
    def read(cls, files: Sequence[Input], options: BenchmarkOptions) -> Self:
        rated = list[RatedArgument]()
        for file in files:
            grid = grid_of(file, options)
            columns = word_columns(grid)
            roles = role_columns(grid) or columns[2:3]
            named = grid.named("verb|head|predicate", columns)[:1]
            named += grid.named("noun|argument", columns)[:1]
            words = named if len(named) == 2 else [p for p in columns if p not in roles][:2]
            if len(words) < 2 or not grid.numeric:
                raise wrong_layout(file, "verb, argument, optionally a role, and a rating")
            of_file = file.name.partition("_")[0] if len(files) > 1 else ""
            verbs, arguments = (without_tags(grid.texts(place)) for place in words)
            own_roles = grid.texts(roles[0]) if roles else [of_file] * len(verbs)
            ratings = ratings_of(grid, max(words))
            rated += map(
                RatedArgument, map(str.lower, verbs), map(str.lower, own_roles), arguments, ratings
            )
        return cls(rated, options)

    def covered(self, known: Array) -> Array:
        return super().covered(known) & (self._typical @ known > 0)

    def answer(self, view: View, workers: Workers) -> dict[str, Metric]:
        prototypes = self._typical @ view.units
        return against_ratings(self, view.units[self.members], prototypes, self._ratings)


def role_columns(grid: Columns) -> list[int]:
    """Known by their heading, or by cells such as "subject" and "patient"."""
    named = grid.named("role|relation|slot")
    return named or [place for place in grid.textual if holds_only(grid, place, _ROLE_NAME)]


def _held_out(rated: list[RatedArgument]) -> list[list[str]]:
    """For each item, the other arguments of its verb that are rated above the role's median."""
    roles = {item.role for item in rated}
    middle = {role: median(i.rating for i in rated if i.role == role) for role in roles}
    plausible = defaultdict(list)
    for item in rated:
        if item.rating > middle[item.role]:
            plausible[item[:2]].append(item.argument)
    return [[word for word in plausible[item[:2]] if word != item.argument] for item in rated]


def _listed(rated: list[RatedArgument], options: BenchmarkOptions) -> list[list[str]]:
    """Each row holds a verb, its role if the test has roles, and one or more arguments."""
    file = users_file(options.prototypes)
    grid, roles = grid_of(file, options), {item.role for item in rated} - {""}
    typical = defaultdict[tuple[str, str], list[str]](list)
    for line, cells in grid.rows:
        verb, *words = [cells[place] for place in grid.textual if cells[place]] or [""]
        role = next((word for word in words[:2] if word.lower() in roles), "")
        if roles and not role:
            raise file.error(
                f"{file.place}, line {line}, names none of the test's roles, "
                f"{', '.join(sorted(roles))}. Write the verb, the role, then the arguments."
            )
        words = without_tags([word for word in words if word != role])
        typical[without_tags([verb.lower()])[0], role.lower()] += words
    if not any(item[:2] in typical for item in rated):
        raise file.error(f"{file.place} has none of the test's verbs, such as {rated[0].verb!r}.")
    return [typical.get(item[:2], []) for item in rated]
