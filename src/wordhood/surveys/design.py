"""What a survey consists of. Only a `Form` is ever shown to raters."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any, NamedTuple

from wordhood.results import Table

COMPARATIVE = "comparative"
INTRUDER = "intruder"
DONT_KNOW = "?"
LETTERS = ascii_uppercase


@dataclass(frozen=True)
class QueryWord:
    word: str
    count: int | None
    classes: dict[str, str]
    """Its frequency band, part of speech and so on."""


@dataclass(frozen=True)
class Question:
    study: str
    query: str
    rank: int | None
    """The rank at which the models' neighbours are compared."""
    options: list[str]
    targets: dict[str, str]
    """For each model concerned, the option that counts for it: its neighbour or its intruder."""
    form: int = 0
    name: str = ""
    """Empty for a question that is not asked, because every model offers the same word."""


class Card(NamedTuple):
    """A question as raters get it."""

    name: str
    study: str
    word: str
    options: list[str]


class Form(NamedTuple):
    name: str
    """Serves as a file name."""
    title: str
    code: str
    cards: list[Card]


@dataclass(frozen=True)
class Survey:
    code: str
    """Starts the name of each question, so that answers to another survey are recognised."""
    title: str
    models: list[str]
    queries: list[QueryWord]
    questions: list[Question]
    vocabulary: list[str]
    """The words that the models share, among which their neighbours were sought."""
    method: str
    cautions: list[str]

    @classmethod
    def of(cls, record: dict[str, Any]) -> "Survey":
        parts: dict[str, Any] = {
            "queries": [QueryWord(**query) for query in record["queries"]],
            "questions": [Question(**question) for question in record["questions"]],
        }
        return cls(**record | parts)

    @property
    def asked(self) -> list[Question]:
        return [question for question in self.questions if question.name]

    def forms(self) -> list[Form]:
        cards: dict[int, list[Card]] = {}
        for question in self.asked:
            word = question.query if question.study == COMPARATIVE else ""
            card = Card(question.name, question.study, word, question.options)
            cards.setdefault(question.form, []).append(card)
        name = "questionnaire-{}" if len(cards) > 1 else "questionnaire"
        return [Form(name.format(n), self.title, self.code, own) for n, own in cards.items()]

    def key(self) -> Table:
        rows = (
            {
                "question": question.name or None,
                "form": question.form or None,
                "study": question.study,
                "query": question.query,
                "rank": question.rank,
                "model": model,
                "letter": LETTERS[question.options.index(word)] if question.name else None,
                "word": word,
            }
            for question in self.questions
            for model, word in question.targets.items()
        )
        note = "The word is the model's neighbour in the comparative study, and else its intruder."
        return Table.from_rows(rows, title="Key", notes=[note])

    def inventory(self) -> Table:
        rows = ({"word": q.word, "count": q.count, **q.classes} for q in self.queries)
        return Table.from_rows(rows, title="Query words")
