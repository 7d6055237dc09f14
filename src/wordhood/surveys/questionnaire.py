"""The page on which a rater answers a survey. It is given a form, and so cannot leak the key."""

import math
from pathlib import Path

from wordhood.errors import counted
from wordhood.report.tables import environment
from wordhood.surveys.design import Form

_QUESTIONS_A_MINUTE = 10


def page(form: Form) -> str:
    """One file, which needs no network."""
    cards = [card._asdict() for card in form.cards]
    template = environment(Path(__file__).with_name("templates")).get_template("questionnaire.html")
    return template.render(
        form=form,
        size=counted(len(cards), "short question"),
        minutes=counted(math.ceil(len(cards) / _QUESTIONS_A_MINUTE), "minute"),
        data={"code": form.code, "name": form.name, "cards": cards},
    )
