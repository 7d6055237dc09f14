"""The page on which a rater answers a survey. It is given a form, and so cannot leak the key."""

import math

from wordhood.core.errors import counted
from wordhood.evaluation.survey.design import Form
from wordhood.report.display import environment

_QUESTIONS_A_MINUTE = 10


def page(form: Form) -> str:
    """One file, which needs no network."""
    cards = [card._asdict() for card in form.cards]
    template = environment().get_template("questionnaire.html")
    return template.render(
        form=form,
        size=counted(len(cards), "short question"),
        minutes=counted(math.ceil(len(cards) / _QUESTIONS_A_MINUTE), "minute"),
        data={"code": form.code, "name": form.name, "cards": cards},
    )
