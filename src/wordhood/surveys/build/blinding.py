"""Shares the questions out over forms, then shuffles and names them."""

import json
from dataclasses import replace

import numpy as np

from wordhood.io.folders import checksum
from wordhood.surveys.design import COMPARATIVE, LETTERS, Question

_CONSONANTS = "bcdfghjkmnpqrstvwxz"
"""No spreadsheet takes a run of them for a number or a month, and they spell no word."""


def blind(groups: list[list[list[Question]]], forms: int, seed: int) -> tuple[str, list[Question]]:
    """The survey's code, and its questions in the order of the forms, with the unasked ones last.

    The groups go round the forms as in a Latin square, so that each form has its share of every
    model and word class, and a rater's strictness favours no model.
    """
    generator = np.random.default_rng(seed)
    dealt: list[list[Question]] = [[] for _ in range(forms)]
    unasked = []
    for position, of_query in enumerate(groups):
        for turn, group in enumerate(of_query):
            dealt[(position + turn) % forms] += [q for q in group if len(q.options) > 1]
            unasked += [question for question in group if len(question.options) == 1]
    asked = [
        replace(question, form=number, options=_shuffled_options(question.options, generator))
        for number, form in enumerate(filter(None, dealt), 1)
        for question in _shuffled(form, generator)
    ]
    code = _code(asked)
    named = [replace(question, name=f"{code}-{n}") for n, question in enumerate(asked, 1)]
    return code, named + unasked


def _shuffled(form: list[Question], generator: np.random.Generator) -> list[Question]:
    """Intruders come first, before the comparisons have shown which words go together."""
    # Sorted by what raters see anyway, so that even undoing the shuffle reveals nothing.
    form = sorted(form, key=_visible)
    shuffled = [form[place] for place in generator.permutation(len(form))]
    return sorted(shuffled, key=lambda question: question.study == COMPARATIVE)


def _shuffled_options(words: list[str], generator: np.random.Generator) -> list[str]:
    shuffled = [words[place] for place in generator.permutation(len(words))]
    # The word "a" goes under A, since raters may answer with the letter or with the word.
    for place, letter in enumerate(LETTERS[: len(words)]):
        if alike := [other for other, word in enumerate(shuffled) if word.upper() == letter]:
            shuffled[place], shuffled[alike[0]] = shuffled[alike[0]], shuffled[place]
    return shuffled


def _visible(question: Question) -> tuple[str, list[str]]:
    return question.query if question.study == COMPARATIVE else "", question.options


def _code(asked: list[Question]) -> str:
    digest = bytes.fromhex(checksum(json.dumps(list(map(_visible, asked))).encode()))
    return "".join(_CONSONANTS[byte % len(_CONSONANTS)] for byte in digest[:5])
