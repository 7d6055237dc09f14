"""Analogies: is the best answer to "a is to b as c is to what?" a right one?"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from pathlib import PurePosixPath
from typing import NamedTuple, Self

import numpy as np

from wordhood.arrays import Array
from wordhood.evaluation.bootstrap import Metric, Ratio
from wordhood.evaluation.lookup import Lookup, View
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.solvers.analogies import best_answers
from wordhood.evaluation.tasks.task import Task, grid_of, numbered
from wordhood.io.inputs import Input
from wordhood.io.limits import MAX_ITEMS
from wordhood.io.tables import Columns
from wordhood.runtime.workers import Workers

_SECTION = "type|section|category|relation|group"
_BATS_KINDS = {"I": "inflectional", "D": "derivational", "E": "encyclopedic", "L": "lexicographic"}
BATS_SECTION = re.compile(r"[IDEL]\d\d\b.*")


class AnalogyQuestion(NamedTuple):
    a: str
    b: str
    c: str
    answers: tuple[str, ...]
    section: str


class Analogies(Task):
    """The units are the word pairs, since each recurs in dozens of questions."""

    composes = False

    def __init__(self, questions: list[AnalogyQuestion], options: BenchmarkOptions) -> None:
        distinct = list(dict.fromkeys(question.answers for question in questions))
        super().__init__(
            [(a, b, c, answers[0]) for a, b, c, answers, _ in questions],
            options,
            sections=[question.section for question in questions],
            other_words=(word for answers in distinct for word in answers),
        )
        self._asked = self.members.reshape(-1, 4)[:, :3]
        pairs = np.sort(self.members.reshape(-1, 2), axis=1) @ [len(self.words), 1]
        self.units = np.unique(pairs, return_inverse=True)[1].reshape(-1, 2)
        self._answer_set = numbered(question.answers for question in questions)
        self._answers = np.array(
            [(i, self.index[word]) for i, answers in enumerate(distinct) for word in answers]
        )
        """Each set of right answers with each of its words."""
        self.sections = _kinds(self.sections) | self.sections

    @classmethod
    def read(cls, files: Sequence[Input], options: BenchmarkOptions) -> Self:
        questions = list[AnalogyQuestion]()
        for file in files:
            grid, name = grid_of(file, options), PurePosixPath(file.name).stem
            questions += _questions(grid, name, MAX_ITEMS - len(questions))
        if not questions:
            raise files[0].error(f"{files[0].place} has no questions, or only one pair of words.")
        return cls(questions, options)

    def rows_in(self, lookup: Lookup) -> Array:
        rows = lookup.rows(self.words)
        return np.where(np.isin(rows, lookup.candidates), rows, -1)

    def covered(self, known: Array) -> Array:
        sets, words = self._answers.T
        answerable = np.bincount(sets, known[words]) > 0
        return known[self._asked].all(axis=1) & answerable[self._answer_set]

    def answer(self, view: View, workers: Workers) -> dict[str, Metric]:
        items, lookup = np.flatnonzero(self.covered(view.known)), view.lookup
        asked, size = view.rows[self._asked[items]], len(lookup.model)
        given = best_answers(
            view.space, asked, lookup.candidates, lookup.commonest_spelling, workers
        )
        sets, words = self._answers[view.known[self._answers[:, 1]]].T
        right = np.zeros((2, len(self)), bool)
        found = np.isin(self._answer_set[items] * size + given, sets * size + view.rows[words])
        right[:, items] = found & (given >= 0)
        return {"3cosadd": Ratio(right[0]), "3cosmul": Ratio(right[1])}


def _questions(grid: Columns, section: str, room: int) -> Iterator[AnalogyQuestion]:
    """Rows of four words are questions. Rows of two are pairs, and any two of them make one."""
    named = grid.named(_SECTION)
    columns = [place for place in range(len(grid.header)) if place not in named]
    pairs, width = defaultdict(list), 0
    for line, cells in grid.rows:
        words = [cells[place] for place in columns if cells[place]]
        if cells[0].startswith(":"):
            section = " ".join(filter(None, cells)).lstrip(": ")
            continue
        width = width or len(words)
        if len(words) != width or width not in (2, 4):
            raise grid.file.error(
                f"{grid.file.place}, line {line}, has {len(words)} words. Give four on every line "
                "(a is to b as c is to d), or a pair on every line."
            )
        section = cells[named[0]] if named else section
        answers = tuple(filter(None, words[-1].split("/"))) or (words[-1],)
        if width == 4:
            yield AnalogyQuestion(words[0], words[1], words[2], answers, section)
        else:
            pairs[section].append((words[0], answers))
    if sum(len(own) * (len(own) - 1) for own in pairs.values()) > room:
        raise grid.file.error(
            f"The pairs of {grid.file.place} make over {MAX_ITEMS:,} questions. "
            "Put each relation under a line such as ': plurals', or use fewer."
        )
    for section, own in pairs.items():
        for (a, b), (c, answers) in permutations(own, 2):
            yield AnalogyQuestion(a, b[0], c, answers, section)


def _kinds(sections: dict[str, Array]) -> dict[str, Array]:
    """The customary groups of the Google and BATS sections."""
    kinds: dict[str, Array] = {}
    is_google = any(name.startswith("gram") for name in sections)
    for name, items in sections.items():
        if is_google:
            kind = "syntactic" if name.startswith("gram") else "semantic"
        elif BATS_SECTION.fullmatch(name):
            kind = _BATS_KINDS[name[0]]
        else:
            return {}
        kinds[kind] = kinds.get(kind, False) | items
    return kinds
